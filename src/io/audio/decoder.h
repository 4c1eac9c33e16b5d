/* A reader of audio that a library decodes block by block, from a seekable input. */
#ifndef IO_AUDIO_DECODER_H
#define IO_AUDIO_DECODER_H

#include "io/audio/wav.h"

/* The first member of each kind of decoder. */
typedef struct decoder decoder;
struct decoder {
    reader base;
    bool (*decode)(decoder *self); /* holds the next block, which may be empty */
    const void *held;
    dtype held_type;
    size_t first; /* the elements in `held` */
    size_t count;
    bool ended;
};

/* As reader_push. */
void *decoder_push(source_file *from, size_t size, bool (*decode)(decoder *self));

/* MP3 and the other MPEG layers, in those bytes of the input. */
bool mpeg_open(source_file *from, size_t start, size_t end);

/* What libsndfile knows. The file's own header is at `start`, after any tags. *wav is set to what
 * that says, if it is a WAV's. */
bool sound_open(source_file *from, size_t start, wav_contents *wav);

#endif
