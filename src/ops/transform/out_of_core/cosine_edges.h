/* A cosine or sine transform of one line, as a Fourier transform, its *core*, between two edges.
 *
 * The entry makes the core's input from the line's, and the exit makes the line's output from the
 * core's. Types 2 and 3 have a real core of the same length, and type 1 a real one of the mirrored
 * signal. Type 4 has a complex one, of half the length if that is even. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_COSINE_EDGES_H
#define OPS_TRANSFORM_OUT_OF_CORE_COSINE_EDGES_H

#include "ops/transform/operation.h"

/* Evenly spaced places among real numbers. A complex number takes two. */
typedef struct {
    ptrdiff_t first, step;
} places;

/* Values of the line that are also reals of the core, but for a factor. */
typedef struct {
    places line, core;
    ptrdiff_t count;
    double weight;
} strand;

enum { MOST_STRANDS = 4, LONGEST_STEP = 2, ROOTS_PER_POINT = 8 };

/* What no strand reaches is zero, and a later strand overrides an earlier one. */
typedef struct {
    size_t count;
    strand strands[MOST_STRANDS];
    /* Unless the step is 0, the core's complex number k is multiplied by the root first_root +
     * k · root_step, of order ROOTS_PER_POINT times the line's size, in the core's direction. */
    size_t first_root, root_step;
} line_edge;

/* Unscaled, and with no placements. */
operation cosine_core(const operation *line);

/* The weights hold the line's norm, and what makes it an adjoint. */
line_edge cosine_edge_of(const operation *line, bool is_exit);

#endif
