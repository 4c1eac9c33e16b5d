/* A separate signal in each lane: what the Fourier kinds and the cosine kinds have in common. */
#ifndef FFT_STEPS_BUNDLES_H
#define FFT_STEPS_BUNDLES_H

#include "fft/lanes/passes.h"
#include "fft/steps/step.h"

typedef struct bundles_step bundles_step;

/* Transforms one bundle, whose sides are `from` and `to`. */
typedef void bundle_function(const bundles_step *self, const void *in, void *out, char *data,
                             const bundle *from, const bundle *to);

struct bundles_step {
    step base;
    bundle_function *run_bundle;
    const passes *core;
    fftk_kind kind;     /* of the Fourier transform */
    recombination with; /* for a real transform of samples in pairs */
    bundle from, to;
    size_t inner;
    size_t input,
        scratch;  /* where the transform's input and the core's scratch stand in the data */
    size_t spare; /* and the bytes that were asked for besides */
    size_t worker_bytes;
    double scale;
    bool is_stream;
    workers threads;
};

/* Fills in all but run_bundle, for a task that rests on the Fourier transform `fourier`. False
 * after a failure. */
bool bundles_prepare(planner *plan, const problem *task, const problem *fourier,
                     const kernel_table *kernels, size_t spare_bytes, bundles_step *self)
    PRIVATE(bundles_prepare);

/* Input n is element bundles_places(self)[n], or n if that is NULL, from data + self->input on. The
 * result starts at `data`, and lacks a factor of self->scale. */
void bundles_transform(const bundles_step *self, char *data) PRIVATE(bundles_transform);

static inline const uint32_t *bundles_places(const bundles_step *self) {
    return self->kind == FFTK_C2R ? NULL : self->core->places;
}

/* Of one signal; infinite if it cannot be done this way. */
double bundles_cost_for(const planner *plan, const problem *task, const problem *fourier,
                        const kernel_table *kernels) PRIVATE(bundles_cost_for);

#endif
