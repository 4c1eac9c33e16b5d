/* The headers of WAV and RF64. libsndfile loses samples from streams and from files whose sizes
 * were never filled in, and writes no WAV to a pipe. */
#ifndef IO_AUDIO_WAV_H
#define IO_AUDIO_WAV_H

#include "io/arrays/payload.h"

typedef struct {
    size_t offset; /* 0 if there is no such range */
    size_t size;
} byte_range;

typedef struct {
    bool is_plain; /* PCM or float, so that the payload is all there is to it */
    payload data;
    double rate;
    size_t size_offset; /* of the field that declares the data's size; 0 if no data was found */
    size_t size_width;
    byte_range signal; /* the body of fftk's own chunk */
} wav_contents;

/* Leaves *found zeroed if the input is something else. */
bool wav_inspect(input_file *input, wav_contents *found);

enum { WAV_MOST_WRITTEN = 128 };

/* For a real, interleaved tensor of a type that WAV has, whose length may be unknown. It is RF64
 * past 4 GiB. Gives the header's size. */
size_t wav_write_header(const layout *tensor, uint32_t rate, unsigned char *header);

#endif
