/* What an algorithm is asked to do: the transform along one axis. */
#ifndef FFT_PROBLEM_H
#define FFT_PROBLEM_H

#include "fft/kind.h"

/* An item is `length` rows of `inner` signals side by side. */
typedef struct {
    fftk_kind kind;
    bool inverse;
    size_t length; /* of the real side */
    size_t inner;
    size_t items; /* in the whole tensor */
    double scale;
    unsigned threads; /* must not bear on the choice of algorithm, or the bits would vary */
} problem;

/* Each item is one complex signal with its values side by side. */
static inline bool is_complex_row(const problem *task) {
    return task->kind == FFTK_C2C && task->inner == 1;
}

/* A real signal whose samples can be taken in pairs, as complex numbers. */
static inline bool is_paired(const problem *task) {
    return kind_is_halved(task->kind) && task->length % 2 == 0;
}

#endif
