/* The cost model, by which the planner chooses among algorithms, radices and instruction sets.
 *
 * Costs are in cycles, roughly. Only their ratios matter, and no plan is ever timed. An algorithm's
 * cost is that of one signal. Where it has parts, the caller gives their costs: `passes` is that of
 * all the core's passes on one element. */
#ifndef FFT_COSTS_H
#define FFT_COSTS_H

#include "fft/planner.h"
#include "fft/problem.h"

/* Sizes that suit most current processors. They steer speed only. */
enum { NEAR_CACHE = 32 << 10, MIDDLE_CACHE = 512 << 10, FAR_CACHE = 16 << 20 };

enum { LARGEST_PASS = 16 };

/* The passes, each for one element. */

/* By radix, up to LARGEST_PASS, before vector_cost is applied. */
const double *fixed_pass_costs(const kernel_table *kernels) PRIVATE(fixed_pass_costs);
double odd_pass_cost(const kernel_table *kernels, size_t radix) PRIVATE(odd_pass_cost);
double chirp_pass_cost(const kernel_table *kernels, size_t radix, size_t padded, double passes)
    PRIVATE(chirp_pass_cost);

/* What `cycles` of work on a vector of up to 256 bits comes to with these kernels. */
double vector_cost(const kernel_table *kernels, double cycles) PRIVATE(vector_cost);

/* Of moving one element of an array of `bytes` in and out of the nearest cache once. */
double sweep_cost(const kernel_table *kernels, size_t bytes) PRIVATE(sweep_cost);

/* The algorithms, each named as its file in steps/. */

double bluestein_cost(const kernel_table *kernels, size_t radix, size_t columns, double passes)
    PRIVATE(bluestein_cost);
double bundles_cost(const kernel_table *kernels, const problem *task, size_t length, bool in_pairs,
                    double passes) PRIVATE(bundles_cost);
double cosine_halves_cost(const kernel_table *kernels, size_t length, double halves)
    PRIVATE(cosine_halves_cost);
double cosine_row_cost(const kernel_table *kernels, size_t length, double core)
    PRIVATE(cosine_row_cost);
double decimated_cost(const kernel_table *kernels, size_t radix, size_t length, double row,
                      double column) PRIVATE(decimated_cost);
double four_step_cost(const kernel_table *kernels, size_t rows, size_t columns, double first_sweep,
                      double second_sweep) PRIVATE(four_step_cost);
double matrix_cost(const kernel_table *kernels, size_t length, size_t elements)
    PRIVATE(matrix_cost);
double prime_blocks_cost(const kernel_table *kernels, size_t prime, size_t values)
    PRIVATE(prime_blocks_cost);
double rader_cost(const kernel_table *kernels, size_t cycle_length, double cycle)
    PRIVATE(rader_cost);
double real_decimated_cost(const kernel_table *kernels, size_t phases, size_t length, double row,
                           double column) PRIVATE(real_decimated_cost);
double real_even_cost(const kernel_table *kernels, size_t half, double paired)
    PRIVATE(real_even_cost);
double real_matrix_cost(const kernel_table *kernels, const problem *task, size_t results,
                        bool takes_rows) PRIVATE(real_matrix_cost);
double real_odd_cost(const kernel_table *kernels, size_t length, double whole)
    PRIVATE(real_odd_cost);
double real_single_cost(const kernel_table *kernels, size_t phases, size_t leaf, size_t leaves,
                        double passes) PRIVATE(real_single_cost);
double short_columns_cost(const kernel_table *kernels, size_t length) PRIVATE(short_columns_cost);
double short_rows_cost(const kernel_table *kernels, const problem *task) PRIVATE(short_rows_cost);
double single_cost(const kernel_table *kernels, size_t radix, size_t columns, double passes)
    PRIVATE(single_cost);
double tile_cost(const kernel_table *kernels, size_t rows, size_t groups, size_t last)
    PRIVATE(tile_cost);
double whole_tile_cost(const kernel_table *kernels, size_t rows, size_t columns)
    PRIVATE(whole_tile_cost);

/* Of short rows that are taken one by one. */
double lone_row_cost(const problem *task) PRIVATE(lone_row_cost);

/* Of one side of a signal. */
double staged_cost(size_t length, bool is_copied, bool is_row) PRIVATE(staged_cost);

/* Of all `inner` columns. */
double columns_cost(const kernel_table *kernels, size_t length, size_t inner, double passes)
    PRIVATE(columns_cost);

#endif
