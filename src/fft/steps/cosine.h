/* A cosine or sine transform as a Fourier transform between two edges. */
#ifndef FFT_STEPS_COSINE_H
#define FFT_STEPS_COSINE_H

#include "fft/steps/step.h"

/* One value that the form of an edge leaves out. A weight of 0 clears a real of the core. */
typedef struct {
    size_t signal, core;
    double weight;
} loose_end;

typedef struct {
    edge bulk;
    size_t end_count;
    loose_end ends[2];
} cosine_edge;

typedef struct {
    problem core; /* of one dense signal */
    cosine_edge entry, exit;
    /* Twiddle i is root first_root + i·root_step of this order; both edges have the same. */
    size_t twiddle_count, order, first_root, root_step;
    bool is_conjugate;
} cosine_method;

cosine_method cosine_method_for(const problem *task) PRIVATE(cosine_method_for);

/* One signal: the edges of the method around a core that is already built. */
const step *cosine_row_around(planner *plan, const problem *task, const kernel_table *kernels,
                              const cosine_method *method, const step *core)
    PRIVATE(cosine_row_around);

static inline root cosine_twiddle(const cosine_method *method, const root_table *roots, size_t i) {
    const size_t power = method->first_root + i * method->root_step;
    return root_directed(roots_get(roots, power < method->order ? power : power - method->order),
                         method->is_conjugate);
}

#endif
