/* Pieces that threads decode ahead of their one reader, who gets them in order. The reader decodes
 * too, whenever it would have to wait. */
#ifndef FORMATS_AUDIO_PIECE_RING_H
#define FORMATS_AUDIO_PIECE_RING_H

#include "formats/audio/decoder.h"

typedef struct piece_ring piece_ring;

/* NULL if there is no memory. piece_ring_close takes that too. */
piece_ring *piece_ring_open(const decoder *owner);
void piece_ring_close(piece_ring *ring);

bool piece_ring_is_full(const piece_ring *ring);
bool piece_ring_is_empty(const piece_ring *ring);

void piece_ring_add(piece_ring *ring, const audio_piece *piece);

/* Gives the elements of the oldest piece, which last until another is added; or refuses it. */
bool piece_ring_take(piece_ring *ring, const void **elements, size_t *count);

#endif
