/* One complex transform of a prime length of a few hundred, about as exact as a direct butterfly
 * and in a third of its products. In the order of the powers of a generator g, the sums and
 * differences of x[n] and x[−n] meet matrices of cosines and sines that are constant along each
 * antidiagonal:
 *
 *   X[±g^m] = x[0] + Σ (x[g^q] + x[−g^q])·Re w^(g^(q + m)) ± i·Σ (x[g^q] − x[−g^q])·Im w^(g^(q +
 * m)).
 *
 * So each square block of a matrix is a short convolution. The blocks of the signal are
 * transformed, summed directly bin by bin, and transformed again. One long convolution would be
 * quicker still, but its transforms round much more often. */
#include "fft/prime_blocks.h"

#include <math.h>

#include "base/checked.h"
#include "fft/factors.h"
#include "fft/steps/rader.h"

ISA_TABLES(prime_blocks_table, prime_blocks);

/* Below this, a direct butterfly has less error. */
enum { SHORTEST_PRIME = 200 };

typedef struct {
    step base;
    const prime_blocks_table *kernels;
    prime_tables tables;
} prime_blocks_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const prime_blocks_step *self = (const prime_blocks_step *)base;
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        self->kernels->transform(&self->tables, (const char *)in + offset, (char *)out + offset,
                                 work);
    }
}

/* The cosines of the angles of a block's transform. */
typedef struct {
    size_t bins;
    long double at[2 * LONGEST_BLOCK];
} circle;

/* With more digits than a table keeps. */
static long double sum_around(const circle *cosines, const double *entries, size_t angle,
                              size_t turn) {
    long double sum = 0;
    for (size_t t = 0; t + 1 < cosines->bins; t++) {
        sum += entries[t] * cosines->at[angle];
        angle = angle + turn < cosines->bins ? angle + turn : angle + turn - cosines->bins;
    }
    return sum;
}

/* The spectrum of a block is the inverse transform of the entries along two of its edges. */
static void fill_spectra(const problem *task, const kernel_table *kernels,
                         const prime_tables *tables, const root_table *roots, void *spectra) {
    const size_t values = tables->values;
    const long double scale = task->scale / (long double)(2 * values);
    circle cosines = {.bins = 2 * values};
    for (size_t t = 0; t < cosines.bins; t++) {
        cosines.at[t] = cosl(acosl(-1) * (long double)t / (long double)values);
    }
    for (size_t block = 0; block < 2 * tables->pitch; block++) {
        double entries[2][2 * LONGEST_BLOCK] = {{0}};
        for (size_t t = 0; t < 2 * values && block * values + t + 2 < task->length; t++) {
            const root value =
                root_directed(roots_get(roots, tables->powers[block * values + t]), task->inverse);
            entries[0][t] = value.re;
            entries[1][t] = value.im;
        }
        for (size_t row = 0; row < 2 * values; row++) {
            const double *side = entries[row / values];
            const size_t k = row % values;
            const long double im = k == 0 ? sum_around(&cosines, side, 0, values)
                                          : sum_around(&cosines, side, 3 * values / 2, k);
            put_complex(
                kernels, spectra, 2 * row * tables->pitch + block,
                (root){(double)(sum_around(&cosines, side, 0, k) * scale), (double)(im * scale)});
        }
    }
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t values = chosen->factor;
    const size_t blocks = size_ceil_div(task->length / 2, values);
    const size_t pitch = size_round_up(blocks, half_lanes(kernels));
    prime_blocks_step *self = planner_node(plan, sizeof *self);
    uint32_t *powers = planner_table(plan, task->length - 1, sizeof *powers);
    void *spectra = planner_table(plan, 4 * values * pitch, complex_bytes(kernels));
    if (self == NULL) {
        return NULL;
    }
    *self = (prime_blocks_step){
        step_for(task, kernels, run, work_part(6 * values * pitch, complex_bytes(kernels))),
        OF_SAME_BUILD(prime_blocks, kernels),
        {task->length, blocks, values, pitch, powers, spectra, task->scale}};
    root_table roots;
    if (planner_roots(plan, task->length, &roots)) {
        generator_powers(powers, task->length);
        fill_spectra(task, kernels, &self->tables, &roots, spectra);
        roots_destroy(&roots);
    }
    return &self->base;
}

void prime_blocks_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                        recipe *best) {
    if (!is_complex_row(task) || task->length < SHORTEST_PRIME ||
        task->length > plan->largest_direct || !is_prime(task->length) ||
        OF_SAME_BUILD(prime_blocks, kernels)->transform == NULL) {
        return;
    }
    for (size_t values = SHORTEST_BLOCK; values <= LONGEST_BLOCK; values += 2) {
        const double cost = prime_blocks_cost(kernels, task->length, values);
        recipe_offer(best, (recipe){cost, build, kernels, values});
    }
}
