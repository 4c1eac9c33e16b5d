#include "fft/lanes/chirp.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "fft/lanes/convolution.h"

struct lane_chirp {
    size_t length;
    const void *chirp;
    convolution filter;
};

const void *chirp_build(planner *plan, const kernel_table *kernels, size_t length, size_t count,
                        bool inverse) {
    void *chirp = planner_table(plan, count, complex_bytes(kernels));
    root_table roots;
    if (chirp == NULL || !planner_roots(plan, 2 * length, &roots)) {
        return NULL;
    }
    /* n² modulo 2N grows by odd numbers, and c[N − n] = ±c[n]. */
    const double mirror = length % 2 == 0 ? 1 : -1;
    for (size_t n = 0, square = 0; 2 * n <= length; n++) {
        const root value = root_directed(roots_get(&roots, square), inverse);
        put_complex(kernels, chirp, n, value);
        if (n > 0) {
            put_complex(kernels, chirp, length - n, root_scaled(value, mirror));
        }
        square += 2 * n + 1;
        square -= square >= 2 * length ? 2 * length : 0;
    }
    for (size_t n = length; n < count; n++) {
        put_complex(kernels, chirp, n, (root){0, 0});
    }
    roots_destroy(&roots);
    return chirp;
}

void *chirp_filter(planner *plan, const kernel_table *kernels, const void *chirp, size_t length,
                   size_t padded) {
    const size_t bytes = complex_bytes(kernels);
    char *filter = chirp != NULL ? planner_scratch(plan, padded, bytes) : NULL;
    if (filter == NULL) {
        return NULL;
    }
    memset(filter + length * bytes, 0, (padded - 2 * length + 1) * bytes);
    for (size_t n = 0; n < length; n++) {
        const root value = root_directed(get_complex(kernels, chirp, n), true);
        put_complex(kernels, filter, n, value);
        put_complex(kernels, filter, n > 0 ? padded - n : 0, value);
    }
    return filter;
}

/* In digit-reversed order, negation reverses all but the first block of each pass. */
static void even_out(const passes *core, void *spectrum) {
    const double scale = 1 / (double)core->length;
    put_complex(core->kernels, spectrum, 0,
                root_scaled(get_complex(core->kernels, spectrum, 0), scale));
    for (const pass *one = core->list; one < core->list + core->count; one++) {
        for (size_t low = one->span, high = one->radix * one->span - 1; low <= high;
             low++, high--) {
            const root mean = root_mean(get_complex(core->kernels, spectrum, low),
                                        get_complex(core->kernels, spectrum, high), scale);
            put_complex(core->kernels, spectrum, low, mean);
            put_complex(core->kernels, spectrum, high, mean);
        }
    }
}

static const void *build_spectrum(planner *plan, const lane_chirp *leaf) {
    const passes *core = leaf->filter.core;
    const kernel_table *kernels = core->kernels;
    void *spectrum = planner_table(plan, core->length, complex_bytes(kernels));
    void *filter = chirp_filter(plan, kernels, leaf->chirp, leaf->length, core->length);
    void *data = planner_scratch(plan, core->length, element_bytes(kernels));
    if (data != NULL) {
        const bundle one_signal = {
            .signals = 1, .value_step = 2, .part_step = 1, .values = core->length};
        kernels->load_bundle(filter, data, &one_signal, NULL);
        convolution_spectrum(core, data);
        kernels->store_bundle(data, spectrum, &one_signal, 1);
        even_out(core, spectrum);
    }
    free(data);
    free(filter);
    return spectrum;
}

const lane_chirp *lane_chirp_build(planner *plan, const kernel_table *kernels, size_t length,
                                   size_t *scratch_bytes) {
    double cost = 0;
    const size_t padded = convolution_length(plan, kernels, 2 * length - 1, &cost);
    lane_chirp *leaf = planner_node(plan, sizeof *leaf);
    const passes *core = passes_build(plan, kernels, padded, 1, FOR_CONVOLUTION);
    if (core == NULL) {
        return NULL;
    }
    *leaf =
        (lane_chirp){length, chirp_build(plan, kernels, length, length, false), {core, NULL, true}};
    leaf->filter.spectrum = build_spectrum(plan, leaf);
    *scratch_bytes = size_mul(padded, element_bytes(kernels));
    return leaf;
}

void lane_chirp_run(const lane_chirp *leaf, void *data, size_t span, size_t blocks, void *scratch) {
    const passes *core = leaf->filter.core;
    const kernel_table *kernels = core->kernels;
    const size_t bytes = element_bytes(kernels);
    for (size_t block = 0; block < blocks; block++) {
        for (size_t k = 0; k < span; k++) {
            char *first = (char *)data + (block * leaf->length * span + k) * bytes;
            kernels->multiply(scratch, 1, first, span, leaf->chirp, leaf->length, false);
            memset((char *)scratch + leaf->length * bytes, 0,
                   (core->length - leaf->length) * bytes);
            convolution_run(&leaf->filter, scratch, (workers){.count = 1});
            kernels->multiply(first, span, scratch, 1, leaf->chirp, leaf->length, true);
        }
    }
}
