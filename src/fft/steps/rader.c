/* One complex transform of a prime length p, where p − 1 is smooth. In the order of the powers of a
 * generator g, all but the first value take part in a cyclic convolution:
 *
 *   X[g^−m] = x[0] + Σ x[g^q]·w^(g^(q − m)).
 *
 * A second forward transform stands for the inverse one, and turns g^−m into g^m. */
#include "fft/steps/rader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "fft/factors.h"
#include "fft/ranges.h"

/* With larger factors in p − 1, Bluestein is about as fast and more exact. */
enum { LARGEST_CYCLE_FACTOR = 31 };

typedef struct {
    step base;
    const kernel_table *kernels;
    const step *cycle;
    size_t count; /* p − 1 */
    const uint32_t *powers;
    const void *spectrum;
    double scale;
    size_t signal_bytes; /* the work starts with two signals */
    workers threads;
} rader_step;

typedef struct {
    const rader_step *self;
    const char *from;
    char *to;
    bool scatters;
} permutation;

static inline __attribute__((always_inline)) void permute(const permutation job, size_t first,
                                                          size_t end, const size_t bytes) {
    const uint32_t *powers = job.self->powers;
    if (job.scatters) {
#pragma GCC unroll 4
        for (size_t q = first; q < end; q++) {
            memcpy(job.to + powers[q] * bytes, job.from + q * bytes, bytes);
        }
    } else {
#pragma GCC unroll 4
        for (size_t q = first; q < end; q++) {
            memcpy(job.to + q * bytes, job.from + powers[q] * bytes, bytes);
        }
    }
}

/* With a constant size, each value is one move. Unless they are inlined first, Clang merges the two
 * calls. */
static void permute_range(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const permutation *job = context;
    if (job->self->kernels->real_bytes == sizeof(float)) {
        permute(*job, first, end, 2 * sizeof(float));
    } else {
        permute(*job, first, end, 2 * sizeof(double));
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const rader_step *self = (const rader_step *)base;
    const kernel_table *kernels = self->kernels;
    char *bins = (char *)work + self->signal_bytes;
    char *rest = bins + self->signal_bytes;
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        const permutation gather = {self, (const char *)in + offset, work, false};
        const permutation scatter = {self, work, (char *)out + offset, true};
        const root first = root_scaled(get_complex(kernels, gather.from, 0), self->scale);
        ranges_run(self->threads, self->count, MAX_LANES, permute_range, &gather);
        self->cycle->run(self->cycle, work, bins, rest, 1);
        const root sum = root_scaled(get_complex(kernels, bins, 0), self->scale);
        kernels->multiply_signal(bins, self->spectrum, self->count);
        put_complex(kernels, bins, 0, root_sum(first, root_scaled(sum, -1 / (double)self->count)));
        self->cycle->run(self->cycle, bins, work, rest, 1);
        ranges_run(self->threads, self->count, MAX_LANES, permute_range, &scatter);
        put_complex(kernels, scatter.to, 0, root_sum(first, sum));
    }
}

static uint64_t power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus) {
    uint64_t result = 1;
    for (; exponent > 0; exponent /= 2, base = base * base % modulus) {
        result = exponent % 2 == 1 ? result * base % modulus : result;
    }
    return result;
}

static bool is_generator(uint64_t candidate, uint64_t prime) {
    uint64_t left = prime - 1;
    for (uint64_t factor = 2; left > 1; factor++) {
        if (left % factor == 0 && power_modulo(candidate, (prime - 1) / factor, prime) == 1) {
            return false;
        }
        while (left % factor == 0) {
            left /= factor;
        }
    }
    return true;
}

/* Doubling the known run keeps the divisions independent of each other; g^((p − 1)/2) is −1. */
void generator_powers(uint32_t *powers, uint64_t prime) {
    const size_t half = prime / 2;
    uint64_t leap = 2;
    while (!is_generator(leap, prime)) {
        leap++;
    }
    powers[0] = 1;
    for (size_t known = 1; known < half; known *= 2, leap = leap * leap % prime) {
        for (size_t q = known; q < size_min(2 * known, half); q++) {
            powers[q] = (uint32_t)(powers[q - known] * leap % prime);
        }
    }
    for (size_t q = 0; q < half; q++) {
        powers[half + q] = (uint32_t)(prime - powers[q]);
    }
}

/* The bins are Gauss sums: each has the magnitude √p, and B[−k] = (−1)^k·conj(B[k]). Holding them
 * to that takes away three quarters of their rounding noise. */
static void even_out(const rader_step *self, void *spectrum) {
    const kernel_table *kernels = self->kernels;
    const double prime = (double)self->count + 1;
    const double scale = self->scale / (double)self->count;
    for (size_t k = 1; 2 * k <= self->count; k++) {
        const double sign = k % 2 == 0 ? 1 : -1;
        const root twin = get_complex(kernels, spectrum, self->count - k);
        const root mean = root_mean(get_complex(kernels, spectrum, k),
                                    (root){sign * twin.re, -sign * twin.im}, 1);
        const double excess = (mean.re * mean.re - prime + mean.im * mean.im) / (2 * prime);
        const root bin = root_scaled(root_sum(mean, root_scaled(mean, -excess)), scale);
        put_complex(kernels, spectrum, k, bin);
        put_complex(kernels, spectrum, self->count - k, (root){sign * bin.re, -sign * bin.im});
    }
}

static void fill_spectrum(planner *plan, const problem *task, const rader_step *self,
                          void *spectrum) {
    const size_t half = self->count / 2;
    char *filter = planner_scratch(plan, size_add(self->signal_bytes, self->cycle->work_bytes), 1);
    root_table roots;
    if (planner_roots(plan, task->length, &roots)) {
        for (size_t q = 0; q < half; q++) {
            const root value =
                root_directed(roots_get(&roots, self->powers[half - q]), task->inverse);
            put_complex(self->kernels, filter, half + q, value);
            put_complex(self->kernels, filter, q, root_directed(value, true));
        }
        roots_destroy(&roots);
        self->cycle->run(self->cycle, filter, spectrum, filter + self->signal_bytes, 1);
        even_out(self, spectrum);
    }
    free(filter);
}

static problem cycle_problem(const problem *task) {
    return (problem){FFTK_C2C, false, task->length - 1, 1, 1, 1, .threads = task->threads};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const problem shorter = cycle_problem(task);
    rader_step *self = planner_node(plan, sizeof *self);
    const step *cycle = axis_build(plan, &shorter);
    if (cycle == NULL) {
        return NULL;
    }
    const size_t signal_bytes = work_part(1, cycle->in_bytes);
    uint32_t *powers = planner_table(plan, shorter.length, sizeof *powers);
    void *spectrum = planner_table(plan, signal_bytes, 1);
    const step base = step_for(task, kernels, run, size_add(2 * signal_bytes, cycle->work_bytes));
    *self = (rader_step){base,
                         kernels,
                         cycle,
                         shorter.length,
                         powers,
                         spectrum,
                         task->scale,
                         signal_bytes,
                         planner_workers(plan, threads_worth(task->threads, signal_bytes))};
    if (spectrum != NULL) {
        generator_powers(powers, task->length);
        fill_spectrum(plan, task, self, spectrum);
    }
    return &self->base;
}

void rader_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                 recipe *best) {
    if (!is_complex_row(task) || kernels != plan->kernels[0] ||
        task->length <= plan->largest_direct || task->length > UINT32_MAX ||
        without_factors(task->length - 1, LARGEST_CYCLE_FACTOR) != 1 || !is_prime(task->length)) {
        return;
    }
    const problem shorter = cycle_problem(task);
    const double cost = rader_cost(kernels, shorter.length, axis_choose(plan, &shorter).cost);
    recipe_offer(best, (recipe){cost, build, kernels, 0});
}
