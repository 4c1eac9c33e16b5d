/* Counts the samples in the pages of Ogg Vorbis and checks their sums, without decoding them. */
#ifndef FORMATS_AUDIO_VORBIS_WALK_H
#define FORMATS_AUDIO_VORBIS_WALK_H

#include "formats/audio/decoder.h"
#include "formats/audio/ogg_page.h"

/* Starts zeroed. */
typedef struct {
    size_t header_end;
    audio_piece rest; /* the start and the lead of what is in no piece */
    size_t samples;   /* before that */
    bool goes_on;     /* more pieces may be cut */
    bool is_done;     /* the pieces hold all of the stream */

    /* The rest is private. */
    input_file *input;
    size_t offset, end, channels;
    size_t block_sizes[2];
    uint64_t serial, next_number;
    uint64_t origin;   /* the position of the first sample */
    size_t counted;    /* samples in the pages that were passed */
    size_t last_block; /* the size of the last whole packet's, or 0 */
    size_t open_block; /* that of a packet that goes on in the next page, or 0 */
    bool agrees;       /* the last page's position did with the count */
    unsigned char *page;
    page_sums sums;
} vorbis_walk;

/* For a stream between two offsets. It is sure only of pages that are as encoders write them. */
bool vorbis_walk_begin(vorbis_walk *walk, input_file *input, size_t start, size_t end);

/* Unless it `may_end` the stream, the last piece is left as the rest. */
bool vorbis_walk_cut(vorbis_walk *walk, bool may_end, audio_piece *piece);

/* Leaves it zeroed. */
void vorbis_walk_release(vorbis_walk *walk);

#endif
