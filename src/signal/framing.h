/* How a signal is cut into overlapping frames. */
#ifndef SIGNAL_FRAMING_H
#define SIGNAL_FRAMING_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { PAD_ZERO, PAD_REFLECT, PAD_NONE } pad_mode;

/* Frame k starts at sample k·hop − before. The last is the last that fits the padded signal. */
typedef struct {
    size_t size, hop;
    size_t before, after; /* samples of padding */
    bool reflect;         /* mirrored about the end samples, not zeros; size / 2 of them at most */
} framing;

/* Centres frame k on sample k·hop, unless the mode is PAD_NONE. */
framing framing_padded(size_t size, size_t hop, pad_mode pad);

/* The frames in `length` samples. An empty signal has none. */
size_t framing_count(const framing *cut, size_t length);

/* The samples from the start of a frame to the end of the last of `frames`, which is not 0. */
size_t framing_span(const framing *cut, size_t frames);

/* The sample that reflection puts at `position`, which may lie before or after the signal. */
size_t framing_mirror(ptrdiff_t position, size_t length);

#endif
