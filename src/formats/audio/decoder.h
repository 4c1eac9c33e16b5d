/* A reader of audio that a library decodes, from a seekable input.
 *
 * Where a format's frames can be found and checked without decoding them, it cuts them into pieces.
 * Those are decoded side by side, and not at all if nobody reads them. The rest is decoded in
 * order. Where pieces start depends only on the file. */
#ifndef FORMATS_AUDIO_DECODER_H
#define FORMATS_AUDIO_DECODER_H

#include "formats/audio/wav.h"

/* A piece ends soon after it has so many elements. */
enum { PIECE_ELEMENTS = 1 << 18 };

typedef struct {
    size_t start, end;  /* its bytes */
    size_t lead;        /* elements that only bring the decoder into its state, and are dropped */
    size_t count;       /* those that follow them */
    size_t frame_bytes; /* for MP3 whose headers do not tell it */
} audio_piece;

typedef struct decoder decoder;

typedef struct {
    /* Finds the next piece, or leaves its count 0. It leaves all complaints to `go_on`. */
    bool (*cut)(decoder *self, audio_piece *piece);
    /* From many threads at once, and during `cut`. Damage only clears *is_whole. */
    bool (*decode)(const decoder *self, const audio_piece *piece, void *elements, bool *is_whole);
    /* Where no piece follows those that were read: holds the next block, which may be empty. */
    bool (*go_on)(decoder *self);
    void (*release)(decoder *self);
} decoder_methods;

/* The first member of each kind of decoder. */
struct decoder {
    file_reader base;
    const decoder_methods *methods;
    const void *held;
    dtype held_type;
    size_t first; /* the elements in `held` */
    size_t count;
    bool ended; /* nothing follows those and the pieces that were cut, not even a complaint */

    /* The rest is private. */
    audio_piece *pieces;
    size_t next_piece, piece_count, piece_room;
    struct piece_ring *ring; /* or NULL */
};

/* As file_wrap. */
void *decoder_push(opened_file *from, size_t size, const decoder_methods *methods);

/* Gives the tensor its layout, with a length if pieces make up all of the file. */
bool decoder_describe(decoder *self, opened_file *from, dtype type, size_t channels);

/* MP3 and the other MPEG layers, in those bytes of the input. */
bool mpeg_open(opened_file *from, size_t start, size_t end);

/* What libsndfile knows. The file's own header is at `start`, after any tags. *wav is set to what
 * that says, if it is a WAV's. */
bool sound_open(opened_file *from, size_t start, wav_contents *wav);

#endif
