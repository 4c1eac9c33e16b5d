/* Half-complex, Hartley and split transforms along a short axis, straight from one array to the
 * other. Beside so little arithmetic, copies round a transform of the engine's would take longest.
 */
#ifndef FFTW_SHORT_PLAN_H
#define FFTW_SHORT_PLAN_H

#include "fftw/request.h"
#include "fftw/short/kernels.h"

typedef struct short_plan short_plan;

/* One call that does all of a plan's work. It needs next to no stack. */
typedef struct {
    short_kernel *kernel; /* NULL if the plan takes more */
    short_layout layout;
} short_call;

static inline void short_call_run(const short_call *one, arrays at, size_t rounds) {
    one->kernel(&one->layout, at.in, at.out, at.in_imaginary, at.out_imaginary, rounds);
}

/* Whether there are kernels for this dimension, on this processor. */
bool short_suits(const call *of, const dimension *along) PRIVATE(short_suits);

/* The other dimensions are a batch, and the outermost comes first. The caller frees the
 * result, which is NULL if there is no memory. */
short_plan *short_plan_create(const call *of, const dimension *dimensions, size_t count,
                              size_t axis) PRIVATE(short_plan_create);

/* A result may take the place of its own signal, but not that of another. */
void short_plan_run(const short_plan *plan, const arrays *at) PRIVATE(short_plan_run);

short_call short_plan_as_call(const short_plan *plan) PRIVATE(short_plan_as_call);

#endif
