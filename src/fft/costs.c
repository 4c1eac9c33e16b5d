#include "fft/costs.h"

#include <math.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/factors.h"

enum { PAGE_BYTES = 4096 };

const double *fixed_pass_costs(const kernel_table *kernels) {
    /* With twiddles: for 16 vector registers, and for 32. */
    static const double costs[2][LARGEST_PASS + 1] = {
        {0, 0, 2.2, 2.5, 2.7, 3.6, 3.7, 4.8, 4.2, 5.0, 5.4, 7.5, 5.6, 9.0, 0, 0, 5.6},
        {0, 0, 2.4, 2.6, 2.7, 3.3, 3.3, 4.2, 3.6, 4.4, 4.3, 6.0, 4.4, 7.0, 0, 0, 5.2}};
    return costs[has_wide_vectors(kernels)];
}

double odd_pass_cost(const kernel_table *kernels, size_t radix) {
    return vector_cost(kernels, 5 + 0.55 * (double)radix);
}

double chirp_pass_cost(const kernel_table *kernels, size_t radix, size_t padded, double passes) {
    return passes * (double)padded / (double)radix + vector_cost(kernels, 6);
}

double vector_cost(const kernel_table *kernels, double cycles) {
    /* Many processors do a 512-bit operation in two halves, or have fewer units for it. */
    return has_wide_vectors(kernels) ? 1.45 * cycles : cycles;
}

double sweep_cost(const kernel_table *kernels, size_t bytes) {
    const double per_line = bytes <= NEAR_CACHE     ? 0
                            : bytes <= MIDDLE_CACHE ? 1
                            : bytes <= FAR_CACHE    ? 3
                                                    : 10;
    return per_line * (double)element_bytes(kernels) / CACHE_LINE;
}

/* Of one butterfly on vectors of interleaved numbers. */
static double paired_butterfly_cost(size_t radix) {
    /* A prime radix takes more sums than a composite one. */
    const bool is_costly = radix >= 7 && is_prime(radix);
    /* A long one overflows the registers. */
    const double spills = radix > 20 ? 1.3 : 1;
    return spills * (double)radix * (is_costly ? 0.25 * (double)radix : 0.45 * log2((double)radix));
}

/* Of the whole pass that spreads one signal over the lanes. */
static double head_cost(const kernel_table *kernels, size_t radix, size_t columns) {
    const size_t half = half_lanes(kernels);
    const size_t groups = head_groups(kernels, radix);
    const double store = 2 + 0.5 * log2((double)kernels->lanes) +
                         (head_has_two_levels(kernels, radix, columns) ? 2 : 0);
    const double vector = paired_butterfly_cost(radix) + store * (double)(half * groups);
    /* Each row is a stream, and the more there are the worse they are prefetched. Whole pages
     * apart, more than eight evict each other. */
    const bool collide = radix > 8 && columns * complex_bytes(kernels) % PAGE_BYTES == 0;
    const double streams = collide ? 2.5 : radix > 16 ? 1.5 : 1;
    const double memory =
        sweep_cost(kernels, size_mul(columns * groups, 2 * element_bytes(kernels)));
    return vector_cost(kernels, vector) * (double)size_ceil_div(columns, half) +
           streams * (double)(groups + 1) * memory * (double)(columns * groups);
}

double bluestein_cost(const kernel_table *kernels, size_t radix, size_t columns, double passes) {
    const size_t elements = columns * head_groups(kernels, radix);
    return 2.2 * head_cost(kernels, radix, columns) + passes * (double)elements;
}

/* Of moving one element of a bundle in and out, if both sides were like this one. Rows are
 * transposed, whole vectors of columns are copied, and the rest go value by value. */
static double bundle_moving_cost(const kernel_table *kernels, const problem *task, signals side,
                                 size_t count) {
    const size_t lanes = kernels->lanes;
    const size_t reals = task->kind == FFTK_C2C ? 2 * task->length : task->length;
    const double one_by_one = 3 * (double)lanes;
    if (is_in_rows(side)) {
        const double rounds = (has_wide_vectors(kernels) ? 1.7 : 1.25) * log2((double)lanes);
        return reals >= lanes ? vector_cost(kernels, 3 + rounds) : one_by_one;
    }
    const double rest = count % lanes != 0 ? one_by_one / (double)size_ceil_div(count, lanes) : 0;
    return vector_cost(kernels, 5) + (is_in_columns(side) ? rest : one_by_one);
}

double bundles_cost(const kernel_table *kernels, const problem *task, size_t length, bool in_pairs,
                    double passes) {
    const size_t count = task->inner == 1 ? task->items : task->inner;
    const double moving = (bundle_moving_cost(kernels, task, problem_input(task), count) +
                           bundle_moving_cost(kernels, task, problem_output(task), count)) /
                          2;
    const double each = passes + moving +
                        2 * sweep_cost(kernels, size_mul(length, element_bytes(kernels))) +
                        (in_pairs ? vector_cost(kernels, 3) : 0) +
                        (kind_is_real_to_real(task->kind) ? vector_cost(kernels, 5) : 0);
    return (each * (double)length + 80) * (double)size_ceil_div(count, kernels->lanes) /
           (double)count;
}

double cosine_halves_cost(const kernel_table *kernels, size_t length, double halves) {
    return halves + vector_cost(kernels, 2) * ((double)length / (double)kernels->lanes) + 80;
}

double real_matrix_cost(const kernel_table *kernels, const problem *task, size_t results,
                        bool takes_rows) {
    const size_t length = task->length;
    const size_t lanes = kernels->lanes;
    const double products =
        takes_rows
            ? (double)(length * size_ceil_div(results, lanes))
            : (double)(length * size_round_up(length, 8) * size_ceil_div(task->inner, lanes)) /
                  (double)task->inner;
    return vector_cost(kernels, 0.5 * products);
}

double cosine_row_cost(const kernel_table *kernels, size_t length, double core) {
    return core + vector_cost(kernels, 4) * ((double)length / (double)kernels->lanes) + 80;
}

double columns_cost(const kernel_table *kernels, size_t length, size_t inner, double passes) {
    const double each = passes + vector_cost(kernels, 3);
    return (each * (double)length + 30) * (double)size_ceil_div(inner, kernels->lanes);
}

double decimated_cost(const kernel_table *kernels, size_t radix, size_t length, double row,
                      double column) {
    const size_t columns = length / radix;
    const double sweeps =
        (double)(4 + radix) * sweep_cost(kernels, 3 * length * complex_bytes(kernels));
    const double moving = 1.2 + (vector_cost(kernels, 4) + sweeps) / (double)kernels->lanes;
    return (double)radix * row + (double)columns * column + moving * (double)length + 60;
}

double four_step_cost(const kernel_table *kernels, size_t rows, size_t columns, double first_sweep,
                      double second_sweep) {
    const size_t elements = rows * size_ceil_div(columns, kernels->lanes);
    const double sweeps = 6 * sweep_cost(kernels, 2 * rows * columns * complex_bytes(kernels));
    return first_sweep + (vector_cost(kernels, 6) + sweeps) * (double)elements + second_sweep + 60;
}

double matrix_cost(const kernel_table *kernels, size_t length, size_t elements) {
    const double each =
        vector_cost(kernels, 2.5) + sweep_cost(kernels, elements * element_bytes(kernels));
    return each * (double)elements + 1.5 * (double)length + 60;
}

double prime_blocks_cost(const kernel_table *kernels, size_t prime, size_t values) {
    const size_t blocks = size_ceil_div(prime / 2, values);
    const double each = 4 * (double)(values * blocks) + 3 * paired_butterfly_cost(2 * values);
    return vector_cost(kernels, each) * (double)size_ceil_div(blocks, half_lanes(kernels)) +
           3 * (double)prime;
}

double rader_cost(const kernel_table *kernels, size_t cycle_length, double cycle) {
    /* A move is a random access, which only the nearer caches serve quickly. */
    const size_t bytes = cycle_length * complex_bytes(kernels);
    const double move = bytes <= NEAR_CACHE ? 1 : bytes <= (size_t)4 * MIDDLE_CACHE ? 3 : 25;
    const double product = vector_cost(kernels, 4) / (double)kernels->lanes;
    return 2 * cycle + (2 * move + product) * (double)cycle_length + 60;
}

double real_decimated_cost(const kernel_table *kernels, size_t phases, size_t length, double row,
                           double column) {
    const size_t pairs = phases / 2 + 1;
    const double sweeps = 3 * sweep_cost(kernels, 2 * pairs * length * complex_bytes(kernels));
    const double moving = 1.5 + (vector_cost(kernels, 10) + sweeps) / (double)kernels->lanes;
    return (double)pairs * (row + moving * (double)length) + 0.5 * (double)length * column;
}

double real_even_cost(const kernel_table *kernels, size_t half, double paired) {
    /* A few bins are still on their way to memory, where wider loads must wait for them. */
    const double fixed = half <= 8 ? 65 : 35;
    return paired + vector_cost(kernels, 4) * ((double)half / (double)kernels->lanes) + fixed;
}

double real_odd_cost(const kernel_table *kernels, size_t length, double whole) {
    const double each =
        vector_cost(kernels, 4) + 3 * sweep_cost(kernels, length * complex_bytes(kernels));
    return whole + each * ((double)length / (double)kernels->lanes) + 50;
}

double real_single_cost(const kernel_table *kernels, size_t phases, size_t leaf, size_t leaves,
                        double passes) {
    const size_t half = half_lanes(kernels);
    const size_t groups = head_groups(kernels, phases);
    const size_t elements = groups * leaves * (leaf / 2 + 1);
    const double real_butterfly = (leaf % 2 == 0 ? 0.36 : 0.44) * (double)leaf * log2((double)leaf);
    const double transposing = (2 + 0.5 * log2((double)kernels->lanes)) * (double)(half * groups);
    const double spills = phases > 12 && !has_wide_vectors(kernels) ? 1.15 : 1;
    const double overlap = phases % kernels->lanes != 0 ? 1.1 : 1;
    const double cycles = real_butterfly * (double)(groups * leaves) +
                          spills * overlap * (paired_butterfly_cost(phases) + transposing) *
                              (double)size_ceil_div(leaf * leaves, 2 * half);
    /* Whole pages apart, more than eight rows of samples evict each other. */
    const bool collide = leaf > 8 && phases * leaves * kernels->real_bytes % PAGE_BYTES == 0;
    const double sweeps =
        (collide ? 8 : 2) * sweep_cost(kernels, 3 * elements * element_bytes(kernels));
    return vector_cost(kernels, cycles) + (passes + sweeps) * (double)elements + 45;
}

double short_columns_cost(const kernel_table *kernels, size_t length) {
    return vector_cost(kernels, paired_butterfly_cost(length) + 0.5 * (double)length) /
           (double)half_lanes(kernels);
}

double short_rows_cost(const kernel_table *kernels, const problem *task) {
    const size_t radix = is_paired(task) ? task->length / 2 : task->length;
    const size_t half = half_lanes(kernels);
    const double moving = 1.5 + 0.8 * log2((double)half);
    /* Real rows are transposed in whole vectors, and wide ones are shuffled no faster. */
    const double real_moving =
        (has_wide_vectors(kernels) ? 1.35 : 1) * moving * (double)size_round_up(radix, half);
    const double around =
        is_paired(task) ? real_moving + 1.5 * (double)radix : moving * (double)radix;
    /* The last few complex rows need a call of their own, and a copy if they are the only ones. */
    const bool is_uneven = !is_paired(task) && task->items % half != 0;
    const double call = !is_uneven ? 15 : task->items > half ? 40 : 120;
    const double each = vector_cost(kernels, paired_butterfly_cost(radix) + around);
    return (each * (double)size_ceil_div(task->items, half) + call) / (double)task->items;
}

double lone_row_cost(const problem *task) {
    return paired_butterfly_cost(task->length) + 1.5 * (double)task->length +
           8 / (double)task->items;
}

double single_cost(const kernel_table *kernels, size_t radix, size_t columns, double passes) {
    const size_t groups = head_groups(kernels, radix);
    /* Overlapping stores straddle cache lines, and the elements need room of their own. */
    const double exit = radix % kernels->lanes == 0 ? 0.9 + 0.1 * (double)groups : 2.5;
    const double each = passes + vector_cost(kernels, exit);
    return head_cost(kernels, radix, columns) + each * (double)(columns * groups) + 30;
}

double staged_cost(size_t length, bool is_copied, bool is_row) {
    return !is_copied ? 10 : (is_row ? 0.25 : 1.25) * (double)length + 20;
}

/* Of one element in a butterfly whose rows are `stride` bytes apart: the more of them share a set
 * of the nearest cache, the more they evict. */
static double crowding_cost(const kernel_table *kernels, size_t radix, size_t stride) {
    const size_t in_set = radix * size_min(stride & -stride, PAGE_BYTES) / PAGE_BYTES;
    return in_set > 2 ? 0.5 * (double)in_set * (double)element_bytes(kernels) / CACHE_LINE : 0;
}

/* Of one element, beyond the arithmetic. */
static double tile_memory_cost(const kernel_table *kernels, size_t rows, size_t groups,
                               size_t last) {
    const size_t number = complex_bytes(kernels);
    const size_t signal = rows * groups * last * number;
    /* The twiddles take twice the room of the signal, which is there three times. */
    const double sweep = sweep_cost(kernels, 5 * signal);
    if (has_wide_vectors(kernels)) {
        /* Most such processors have half as much again in their nearest cache. */
        return 5 * signal <= NEAR_CACHE * 3 / 2 ? 0 : (groups > 1 ? 8 : 4) * sweep;
    }
    const double sweeps = groups == 1 ? 1 : signal <= NEAR_CACHE ? 2 : 6;
    const double spills = groups > 12 ? (double)element_bytes(kernels) / CACHE_LINE : 0;
    return sweeps * sweep + spills + crowding_cost(kernels, rows, signal / rows) +
           crowding_cost(kernels, groups, last * half_lanes(kernels) * number) +
           crowding_cost(kernels, last, signal / last);
}

double tile_cost(const kernel_table *kernels, size_t rows, size_t groups, size_t last) {
    const size_t half = half_lanes(kernels);
    const size_t columns = groups * last;
    const double transposing = (1 + 0.3 * log2((double)half)) * (double)size_round_up(rows, half);
    const double middle = groups > 1 ? paired_butterfly_cost(groups) + 1.4 * (double)groups : 0;
    const double along = middle * (double)last + paired_butterfly_cost(last) * (double)groups;
    const double cycles =
        (paired_butterfly_cost(rows) + transposing) * (double)size_ceil_div(columns, half) +
        along * (double)size_ceil_div(rows, half);
    const size_t elements = size_ceil_div(rows * columns, kernels->lanes);
    return vector_cost(kernels, cycles) +
           tile_memory_cost(kernels, rows, groups, last) * (double)elements + 40;
}

double whole_tile_cost(const kernel_table *kernels, size_t rows, size_t columns) {
    return tile_cost(kernels, rows, 1, columns) - 35; /* it is one call, and has no loops */
}
