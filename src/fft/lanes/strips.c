#include "fft/lanes/strips.h"

#include "base/checked.h"

/* Rows are read in pieces of this size, which suits the prefetchers, if the strip stays in cache.
 */
enum { PIECE_BYTES = 256 };

size_t strip_gather(const passes *core, const void *in, void *data, const strip *shape) {
    const bool fused = core->count > 0 && core->list[0].fixed != NULL;
    const size_t radix = fused ? core->list[0].radix : 1;
    core->kernels->inner[radix].gather(in, data, shape, core->places,
                                       fused ? core->list[0].blocks : core->length, core->inverse);
    return fused;
}

strip_exit strip_find_exit(const passes *core, size_t first) {
    const outer_kernels *outer = core->kernels->outer;
    if (first < core->count && core->list[core->count - 1].fixed != NULL) {
        const pass *top = &core->list[core->count - 1];
        scatter_kernel *fused =
            core->count == 1 ? outer[top->radix].leaf : outer[top->radix].in_time;
        if (fused != NULL) {
            return (strip_exit){fused, top->twiddles, top->span, core->count - 1};
        }
    }
    return (strip_exit){outer[1].leaf, NULL, core->length * core->width, core->count};
}

size_t strip_pitch(const passes *core) {
    /* An odd pitch keeps the arrays from sharing cache sets. */
    return core->length | 1;
}

size_t strip_width(const kernel_table *kernels, size_t length) {
    const size_t bytes = element_bytes(kernels);
    const size_t fitting = MIDDLE_CACHE * 3 / 5 / size_mul(length, bytes);
    return kernels->lanes * size_max(size_min(PIECE_BYTES / bytes, fitting), 1);
}
