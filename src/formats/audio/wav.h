/* The headers of WAV, RF64 and Wave64. libsndfile loses samples from streams and from files whose
 * sizes were never filled in, and takes some floating-point Wave64 for integers. */
#ifndef FORMATS_AUDIO_WAV_H
#define FORMATS_AUDIO_WAV_H

#include "formats/arrays/payload.h"
#include "formats/audio/chunks.h"

typedef struct {
    size_t offset; /* 0 if there is no such range */
    size_t size;
} byte_range;

typedef struct {
    const char *refusal; /* why it cannot be read, or NULL */
    bool is_cut;         /* before its samples, which is then the refusal */
    bool is_wave64;
    bool is_plain; /* PCM or float, so that the samples need no decoder */
    unsigned tag;  /* of the encoding */
    dtype type;    /* if plain */
    size_t channels;
    size_t sample_bits;
    size_t frame_bytes;
    double rate;

    byte_range data;       /* of size SIZE_MAX if the writer did not know it */
    byte_range size_field; /* where that size is declared */
    size_t file_end;       /* as declared, or 0 */

    byte_range signal; /* the body of fftk's own chunk */
    uint64_t signal_digest;
    bool is_radio; /* it has the `auxi` chunk of SDR programs */
    double center_frequency;
} wav_contents;

enum { WAV_MAGIC_BYTES = 12 };

/* Whether a header could start with these bytes, which may be fewer than WAV_MAGIC_BYTES. */
bool wav_starts(const unsigned char *bytes, size_t count);

/* Finds no data if the input is something else. A pipe keeps the header for a second reading. */
bool wav_inspect(input_file *input, wav_contents *found);

/* For a header that follows other data. A pipe forgets all up to its samples. */
bool wav_inspect_later(input_file *input, size_t offset, wav_contents *found);

/* Takes in fftk's own chunk or an `auxi` chunk, from after the samples of a seekable input. */
bool wav_read_description(input_file *input, const chunk *piece, wav_contents *wav);

/* Reads plain samples, and those of the WAVs that follow them in the input. `first` gains the
 * description that follows its samples. */
bool wav_open_plain(opened_file *from, wav_contents *first);

enum { WAV_MOST_WRITTEN = 128 }; /* and fftk's own chunk */

/* For a real, interleaved tensor of a type that WAV has, whose length may be unknown. It is RF64
 * past 4 GiB. `body` is that of fftk's chunk, which is left out if its size is 0. Gives the
 * header's size. */
size_t wav_write_header(const layout *tensor, uint32_t rate, const unsigned char *body,
                        size_t body_bytes, unsigned char *header);

#endif
