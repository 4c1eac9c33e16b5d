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

typedef struct {
    const kernel_table *kernels;
    size_t length, shift;
    bool inverse;
    root_table roots;
    void *chirp;
} chirp_job;

/* The product of two numbers modulo a third, by doubling, since it may not fit. */
static size_t product_modulo(size_t a, size_t b, size_t modulus) {
    size_t product = 0;
    for (; b > 0; b /= 2, a = 2 * a % modulus) {
        product = (product + b % 2 * a) % modulus;
    }
    return product;
}

/* n² modulo 2N grows by odd numbers; c[−n] = c[n], and c[N − n] = ±c[n]. */
static void fill_chirp(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const chirp_job job = *(const chirp_job *)context;
    const size_t order = 2 * job.length;
    const double mirror = job.length % 2 == 0 ? 1 : -1;
    size_t square = product_modulo(first + job.shift, (order + first - job.shift) % order, order);
    for (size_t n = first; n < end; n++) {
        const root value = root_directed(roots_get(&job.roots, square), job.inverse);
        put_complex(job.kernels, job.chirp, job.shift + n, value);
        if (n <= job.shift) {
            put_complex(job.kernels, job.chirp, job.shift - n, value);
        } else {
            put_complex(job.kernels, job.chirp, job.length + job.shift - n,
                        root_scaled(value, mirror));
        }
        square += 2 * n + 1;
        square -= square >= order ? order : 0;
    }
}

static workers workers_for(planner *plan, const kernel_table *kernels, size_t count) {
    return planner_workers(plan, threads_worth(plan->threads, count * complex_bytes(kernels)));
}

const void *chirp_build(planner *plan, const kernel_table *kernels, size_t length, size_t shift,
                        size_t count, bool inverse) {
    chirp_job job = {kernels, length, shift, inverse,
                     .chirp = planner_table(plan, count, complex_bytes(kernels))};
    if (job.chirp == NULL || !planner_roots(plan, 2 * length, &job.roots)) {
        return NULL;
    }
    ranges_run(workers_for(plan, kernels, length), length / 2 + 1, MAX_LANES, fill_chirp, &job);
    for (size_t n = length; n < count; n++) {
        put_complex(kernels, job.chirp, n, (root){0, 0});
    }
    roots_destroy(&job.roots);
    return job.chirp;
}

typedef struct {
    const kernel_table *kernels;
    const void *chirp;
    size_t padded;
    void *filter;
} filter_job;

static void fill_filter(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const filter_job job = *(const filter_job *)context;
    for (size_t n = first; n < end; n++) {
        const root value = root_directed(get_complex(job.kernels, job.chirp, n), true);
        put_complex(job.kernels, job.filter, n, value);
        put_complex(job.kernels, job.filter, n > 0 ? job.padded - n : 0, value);
    }
}

void *chirp_filter(planner *plan, const kernel_table *kernels, const void *chirp, size_t length,
                   size_t padded) {
    const size_t bytes = complex_bytes(kernels);
    char *filter = chirp != NULL ? planner_scratch(plan, padded, bytes) : NULL;
    if (filter == NULL) {
        return NULL;
    }
    memset(filter + length * bytes, 0, (padded - 2 * length + 1) * bytes);
    ranges_run(workers_for(plan, kernels, length), length, MAX_LANES, fill_filter,
               &(filter_job){kernels, chirp, padded, filter});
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
        convolution_spectrum(core, data, (workers){.count = 1});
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
    *leaf = (lane_chirp){
        length, chirp_build(plan, kernels, length, 0, length, false), {core, NULL, true}};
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
