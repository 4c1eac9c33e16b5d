/* Building the passes: their kernels, twiddles and digit reversal. */
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/lanes/chirp.h"
#include "fft/lanes/passes.h"
#include "fft/ranges.h"

enum { TWIDDLE_RUN = 32, LEAST_MULTIPLIED = 4 * TWIDDLE_RUN };

/* Shorter tables are smaller than the memory that sharing them takes. */
enum { LEAST_SHARED_TWIDDLES = 2048 };

/* Which input a forward butterfly takes in a slot, and the other way round. */
static size_t digit_in_slot(size_t slot, size_t radix, bool inverse) {
    return inverse && slot > 0 ? radix - slot : slot;
}

typedef struct {
    const passes *core;
    const pass *one;
    const root_table *roots;
    void *table;
    root *fine; /* for multiply_twiddles: the first TWIDDLE_RUN of each slot */
} twiddle_job;

/* The twiddle that butterfly k has in a slot after the first. */
static inline root twiddle_of(const twiddle_job *job, size_t k, size_t slot) {
    const passes *core = job->core;
    const size_t power = digit_in_slot(slot, job->one->radix, core->inverse) * k * job->one->blocks;
    return root_directed(roots_get(job->roots, power), core->inverse);
}

static inline void put_twiddle(const twiddle_job *job, size_t k, size_t slot, root twiddle) {
    const size_t width = job->core->width;
    for (size_t butterfly = k * width; butterfly < (k + 1) * width; butterfly++) {
        put_complex(job->core->kernels, job->table, butterfly * (job->one->radix - 1) + slot - 1,
                    twiddle);
    }
}

static void look_up_twiddles(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const twiddle_job *job = context;
    for (size_t k = first; k < end; k++) {
        for (size_t slot = 1; slot < job->one->radix; slot++) {
            put_twiddle(job, k, slot, twiddle_of(job, k, slot));
        }
    }
}

/* A float cannot tell the product of two doubles from a root that was looked up, and a product is
 * several times as quick. */
static void multiply_twiddles(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const twiddle_job *job = context;
    const size_t radix = job->one->radix;
    for (size_t start = first; start < end; start += TWIDDLE_RUN) {
        for (size_t slot = 1; slot < radix; slot++) {
            const root coarse = twiddle_of(job, start, slot);
            const root *fine = job->fine + (slot - 1) * TWIDDLE_RUN;
            for (size_t k = 0; k < size_min(TWIDDLE_RUN, end - start); k++) {
                put_twiddle(job, start + k, slot, root_product(coarse, fine[k]));
            }
        }
    }
}

static void fill_twiddles(planner *plan, twiddle_job *job) {
    const kernel_table *kernels = job->core->kernels;
    const pass *one = job->one;
    const size_t butterflies = one->span / job->core->width;
    const bool multiplies = kernels->real_bytes == sizeof(float) && one->radix <= MAX_FIXED_RADIX &&
                            butterflies >= LEAST_MULTIPLIED;
    if (multiplies) {
        job->fine = planner_scratch(plan, (one->radix - 1) * TWIDDLE_RUN, sizeof *job->fine);
        if (job->fine == NULL) {
            return;
        }
        for (size_t i = 0; i < (one->radix - 1) * TWIDDLE_RUN; i++) {
            job->fine[i] = twiddle_of(job, i % TWIDDLE_RUN, i / TWIDDLE_RUN + 1);
        }
    }
    ranges_run(planner_workers(plan, threads_worth(plan->threads, one->span * (one->radix - 1) *
                                                                      complex_bytes(kernels))),
               butterflies, TWIDDLE_RUN, multiplies ? multiply_twiddles : look_up_twiddles, job);
    free(job->fine);
}

static void fill_odd_roots(const passes *core, size_t radix, const root_table *roots, void *table) {
    const size_t stride = core->length / radix;
    size_t at = 0;
    for (size_t k = 0; k <= radix / 2; k += ODD_OUTPUTS) {
        for (size_t term = 1; term <= radix / 2; term++, at += (size_t)2 * ODD_OUTPUTS) {
            for (size_t i = 0; i < ODD_OUTPUTS; i++) {
                const root value = roots_get(roots, (k + i) * term % radix * stride);
                put_real(core->kernels, table, at + i, value.re);
                put_real(core->kernels, table, at + ODD_OUTPUTS + i, -value.im);
            }
        }
    }
}

/* `roots` is NULL if there is nothing to fill. */
static void build_pass(planner *plan, passes *core, size_t level, const root_table *roots) {
    const kernel_table *kernels = core->kernels;
    pass *one = &core->list[level];
    if (level > 0) {
        void *twiddles = planner_table(plan, one->span * (one->radix - 1), complex_bytes(kernels));
        if (twiddles != NULL && roots != NULL) {
            fill_twiddles(plan, &(twiddle_job){core, one, roots, twiddles, NULL});
        }
        one->twiddles = twiddles;
    }
    if (one->radix <= MAX_FIXED_RADIX && kernels->inner[one->radix].leaf != NULL) {
        const inner_kernels *fixed = &kernels->inner[one->radix];
        one->fixed = level == 0 ? fixed->leaf : fixed->in_time;
    } else if (one->radix <= plan->largest_direct) {
        const size_t outputs = size_round_up(one->radix / 2 + 1, ODD_OUTPUTS);
        void *table = planner_table(plan, outputs * (one->radix / 2), complex_bytes(kernels));
        if (table != NULL && roots != NULL) {
            fill_odd_roots(core, one->radix, roots, table);
        }
        one->odd_roots = table;
        const size_t terms_bytes =
            size_round_up((one->radix - 1) * element_bytes(kernels), CACHE_LINE);
        core->scratch_bytes = size_max(core->scratch_bytes, terms_bytes);
    } else {
        one->chirp = lane_chirp_build(plan, kernels, one->radix, &core->scratch_bytes);
    }
}

/* The lowest digit of an input's number picks its block in the last pass, and so on down. */
static void fill_places(const passes *core, uint32_t *places) {
    size_t known = 1;
    places[0] = 0;
    for (size_t level = core->count; level-- > 0;) {
        const pass *one = &core->list[level];
        for (size_t digit = 1; digit < one->radix; digit++) {
            const size_t offset = digit_in_slot(digit, one->radix, core->inverse) * one->span;
            for (size_t n = 0; n < known; n++) {
                places[digit * known + n] = places[n] + (uint32_t)offset;
            }
        }
        known *= one->radix;
    }
}

typedef struct {
    const kernel_table *kernels;
    size_t length, width;
    passes_use use;
} passes_order;

static const void *build_passes(planner *plan, const void *context) {
    const passes_order *order = context;
    const kernel_table *kernels = order->kernels;
    const size_t length = order->length;
    const size_t width = order->width;
    const passes_use use = order->use;
    const radices chosen = radices_choose(plan, kernels, length, use == FOR_CONVOLUTION);
    passes *core = planner_node(plan, sizeof *core + chosen.count * sizeof(pass));
    if (core == NULL) {
        return NULL;
    }
    *core = (passes){kernels, length, width, use == FOR_INVERSE, .count = chosen.count};
    root_table roots;
    const bool has_roots = planner_roots(plan, length, &roots);
    for (size_t level = 0, span = width; level < chosen.count; span *= chosen.radix[level++]) {
        core->list[level] = (pass){.radix = chosen.radix[level], .span = span};
        core->list[level].blocks = length * width / span / chosen.radix[level];
        build_pass(plan, core, level, has_roots ? &roots : NULL);
    }
    if (has_roots) {
        roots_destroy(&roots);
    }
    uint32_t *places = use != FOR_CONVOLUTION ? planner_table(plan, length, sizeof *places) : NULL;
    if (places != NULL) {
        fill_places(core, places);
    }
    core->places = places;
    return plan->status == FFTK_OK ? core : NULL;
}

const passes *passes_build(planner *plan, const kernel_table *kernels, size_t length, size_t width,
                           passes_use use) {
    const passes_order order = {kernels, length, width, use};
    const size_t key[MOST_PART_WORDS] = {(uintptr_t)kernels, length, width, use};
    return length * width < LEAST_SHARED_TWIDDLES ? build_passes(plan, &order)
                                                  : planner_share(plan, build_passes, &order, key);
}
