/* A reader of audio that a library decodes block by block, from a seekable input. */
#ifndef FORMATS_AUDIO_DECODER_H
#define FORMATS_AUDIO_DECODER_H

#include "formats/audio/wav.h"

/* The first member of each kind of decoder. */
typedef struct decoder decoder;
struct decoder {
    file_reader base;
    bool (*decode)(decoder *self);  /* holds the next block, which may be empty */
    void (*release)(decoder *self); /* may be NULL */
    const void *held;
    dtype held_type;
    size_t first; /* the elements in `held` */
    size_t count;
    bool ended;
};

/* As file_wrap. */
void *decoder_push(opened_file *from, size_t size, bool (*decode)(decoder *self));

/* MP3 and the other MPEG layers, in those bytes of the input. */
bool mpeg_open(opened_file *from, size_t start, size_t end);

/* What libsndfile knows. The file's own header is at `start`, after any tags. *wav is set to what
 * that says, if it is a WAV's. */
bool sound_open(opened_file *from, size_t start, wav_contents *wav);

#endif
