/* Finds the frames of a FLAC stream and checks their sums, many times as fast as they decode. */
#ifndef FORMATS_AUDIO_FLAC_WALK_H
#define FORMATS_AUDIO_FLAC_WALK_H

#include "formats/audio/decoder.h"

/* The signature and the first block, which are all that a decoder needs before a frame. */
enum { FLAC_HEADER_BYTES = 42 };

/* Starts zeroed. */
typedef struct {
    size_t offset;     /* of the first frame that is in no piece */
    size_t samples;    /* before that frame */
    size_t block_size; /* its own samples, or 0 if it was not found */
    size_t declared;   /* samples of the stream, or SIZE_MAX */
    bool goes_on;      /* more pieces may be cut */

    /* The rest is private. */
    input_file *input;
    size_t end, channels, largest_block;
    unsigned char first_head[4];
    unsigned char *window; /* has `filled` bytes from `offset` on */
    size_t filled, window_bytes;
} flac_walk;

/* For the stream whose header is at `start`, and whose frames are between the other two offsets. */
bool flac_walk_begin(flac_walk *walk, input_file *input, size_t start, size_t frames, size_t end);

/* A frame joins a piece only if the next one follows it, so the last is always left. So is all from
 * anything unusual on. */
bool flac_walk_cut(flac_walk *walk, audio_piece *piece);

/* Leaves it zeroed. */
void flac_walk_release(flac_walk *walk);

#endif
