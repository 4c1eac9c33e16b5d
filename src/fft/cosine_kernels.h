/* The kernels of the cosine and sine transforms: one constant table for each build.
 *
 * Each such transform is a Fourier transform, its core, between two edges. An edge takes the signal
 * to the core's input, or the core's output to the result. steps/cosine.c says which. */
#ifndef FFT_COSINE_KERNELS_H
#define FFT_COSINE_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With x the signal, c the core's reals and z its complex numbers, for each i below the count: */
typedef enum {
    EDGE_DEAL,   /* c[i] is x[2i], and c[down − i] is x[2i + 1] */
    EDGE_FAN,    /* z[i] is x[up + i] and x[down − i], times a twiddle */
    EDGE_CROSS,  /* z[i] is x[2i] and x[down − 2i], times a twiddle; and the same from the end */
    EDGE_MIRROR, /* c[i] and c[down − i] are x[up + i]; only on the way in */
    EDGE_PART,   /* x[up + i] is c[2i]; only on the way out */
    /* In: c[i] and c[start + i] are x[i] ± x[down − i]. Out: they are x[2i] and x[2i + 1] */
    EDGE_HALVES,
    EDGE_FORMS
} edge_form;

typedef struct {
    edge_form form;
    size_t count;
    size_t start; /* the real of the core that stands for c[0] or z[0] */
    size_t up, down;
    double gains[2]; /* of the rising and of the falling values */
    bool alternates; /* a deal also changes the sign for each odd i */
    const void *cosines, *sines;
} edge;

/* For one signal, and i from `first` to before `end`, which are at least a vector apart. */
typedef void edge_kernel(const edge *shape, const void *in, void *out, size_t first, size_t end);

/* For a signal in each lane, an edge is a list of moves and one of turns. Both count in vectors. */
typedef struct {
    uint32_t signal, core;
} lane_move;

typedef struct {
    uint32_t rising, falling, core;
} lane_turn;

typedef struct {
    size_t move_count, turn_count;
    const lane_move *moves;
    const lane_turn *turns;
    const void *weights, *twiddles; /* a real for each move, and a complex number for each turn */
    double gains[2];
} lane_edge;

/* The signal's vectors are `step` reals apart. */
typedef void lane_edge_kernel(const lane_edge *shape, const void *in, void *out, ptrdiff_t step);

typedef struct {
    edge_kernel *enter[EDGE_FORMS], *leave[EDGE_FORMS];
    lane_edge_kernel *enter_lanes, *leave_lanes;
} cosine_table;

#endif
