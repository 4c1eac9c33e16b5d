/* What an algorithm is asked to do: the transform along one axis. */
#ifndef FFT_PROBLEM_H
#define FFT_PROBLEM_H

#include "fft/kind.h"

/* In reals: from one value of a signal to the next, and from one signal to the next. */
typedef struct {
    ptrdiff_t value, signal;
} spacing;

/* An item is `length` rows of `inner` signals side by side. If the problem is spaced, there is one
 * item, whose `inner` signals lie as `in` and `out` say. */
typedef struct {
    fftk_kind kind;
    bool inverse;  /* never for a cosine or sine kind, whose inverse is another kind */
    size_t length; /* of the real side */
    size_t inner;
    size_t items; /* in the whole tensor */
    double scale;
    unsigned threads;    /* must not bear on the choice of algorithm, or the bits would vary */
    bool is_orthonormal; /* cosine and sine kinds then weigh their ends */
    bool is_spaced;
    spacing in, out;
} problem;

/* One side of a problem. */
typedef struct {
    size_t values, parts; /* of a signal, and of a value */
    spacing apart;
} signals;

static inline signals problem_side(const problem *task, fftk_kind halving, spacing given) {
    const size_t values = task->kind == halving ? task->length / 2 + 1 : task->length;
    const size_t parts = task->kind == halving || task->kind == FFTK_C2C ? 2 : 1;
    const spacing dense = {(ptrdiff_t)(task->inner * parts),
                           (ptrdiff_t)(task->inner == 1 ? values * parts : parts)};
    return (signals){values, parts, task->is_spaced ? given : dense};
}

static inline signals problem_input(const problem *task) {
    return problem_side(task, FFTK_C2R, task->in);
}

static inline signals problem_output(const problem *task) {
    return problem_side(task, FFTK_R2C, task->out);
}

static inline bool is_in_rows(signals side) {
    return side.apart.value == (ptrdiff_t)side.parts;
}

static inline bool is_in_columns(signals side) {
    return side.apart.signal == (ptrdiff_t)side.parts;
}

static inline bool runs_backwards(const problem *task) {
    return task->is_spaced && (task->in.value < 0 || task->in.signal < 0 || task->out.value < 0 ||
                               task->out.signal < 0);
}

/* Each item is one complex signal with its values side by side. */
static inline bool is_complex_row(const problem *task) {
    return task->kind == FFTK_C2C && task->inner == 1;
}

/* A real signal whose samples can be taken in pairs, as complex numbers. */
static inline bool is_paired(const problem *task) {
    return kind_is_halved(task->kind) && task->length % 2 == 0;
}

#endif
