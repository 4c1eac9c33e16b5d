/* The core: a transform in each lane of an array of elements, in place, by decimation in time.
 *
 * The input stands in digit-reversed order and the result in natural order. Passes go depth first,
 * so that each block is finished while it is in a cache. */
#ifndef FFT_LANES_PASSES_H
#define FFT_LANES_PASSES_H

#include "fft/lanes/radices.h"
#include "fft/planner.h"

typedef struct lane_chirp lane_chirp;

typedef struct {
    size_t radix;
    size_t blocks;
    size_t span;          /* in elements, between the inputs of a butterfly */
    const void *twiddles; /* NULL in the leaf */
    pass_kernel *fixed;   /* or else one of the next two */
    const void *odd_roots;
    const lane_chirp *chirp;
} pass;

typedef struct {
    const kernel_table *kernels;
    size_t length;
    size_t width; /* adjacent elements that belong to different transforms */
    bool inverse;
    const uint32_t *places; /* of the first element of each input; a convolution has none */
    size_t scratch_bytes;   /* for each thread */
    size_t count;
    pass list[];
} passes;

typedef enum { FOR_FORWARD, FOR_INVERSE, FOR_CONVOLUTION } passes_use;

static inline passes_use use_for(bool inverse) {
    return inverse ? FOR_INVERSE : FOR_FORWARD;
}

/* Places are 32 bits wide. */
static inline bool passes_can_hold(size_t elements) {
    return elements <= UINT32_MAX;
}

const passes *passes_build(planner *plan, const kernel_table *kernels, size_t length, size_t width,
                           passes_use use) PRIVATE(passes_build);

/* Runs the passes from `first` to before `end` over the whole array. */
void passes_run(const passes *core, void *data, size_t first, size_t end, void *scratch)
    PRIVATE(passes_run);

/* The same from the leaf, with scratch for each thread. */
void passes_share(const passes *core, void *data, size_t end, void *scratch, workers threads)
    PRIVATE(passes_share);

/* The highest pass before `end` whose blocks are enough to give each thread its own. */
size_t passes_shared_level(const passes *core, size_t end, unsigned threads)
    PRIVATE(passes_shared_level);

/* One pass above the leaf, with its butterflies shared among threads. Without a kernel it is an
 * odd pass, which needs scratch for each thread. */
void pass_share(const passes *core, size_t level, pass_kernel *kernel, void *data, void *scratch,
                workers threads) PRIVATE(pass_share);

static inline size_t pass_block_bytes(const passes *core, size_t level) {
    return core->list[level].radix * core->list[level].span * element_bytes(core->kernels);
}

/* The twiddles from butterfly `first` on. */
static inline const void *pass_twiddles(const passes *core, const pass *one, size_t first) {
    return one->twiddles == NULL ? NULL
                                 : (const char *)one->twiddles +
                                       first * (one->radix - 1) * complex_bytes(core->kernels);
}

#endif
