#include "fft/lanes/radices.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"

enum { LARGEST_CONVOLUTION_PASS = 9 };

/* How many passes of each fixed radix there are. */
typedef struct {
    unsigned char of[LARGEST_PASS + 1];
} census;

static double census_cost(const census *passes, const double *costs) {
    double cost = 0;
    for (size_t radix = 2; radix <= LARGEST_PASS; radix++) {
        cost += passes->of[radix] * costs[radix];
    }
    return cost;
}

/* Radix 16 serves as the leaf only: at a wider span its rows evict each other. */
static void add_twos(census *passes, size_t twos, const double *costs, bool may_have_16) {
    double best = INFINITY;
    for (size_t sixteens = 0; sixteens <= (may_have_16 && twos >= 4); sixteens++) {
        const size_t left = twos - 4 * sixteens;
        for (size_t fewer = 0; fewer <= size_min(left / 3, 1); fewer++) {
            const size_t eights = left / 3 - fewer;
            const size_t fours = (left - 3 * eights) / 2;
            const size_t last = (left - 3 * eights) % 2;
            const double cost = (double)sixteens * costs[16] + (double)eights * costs[8] +
                                (double)fours * costs[4] + (double)last * costs[2];
            if (cost < best) {
                best = cost;
                passes->of[16] = (unsigned char)sixteens;
                passes->of[8] = (unsigned char)eights;
                passes->of[4] = (unsigned char)fours;
                passes->of[2] = (unsigned char)last;
            }
        }
    }
}

/* Tries the ways to pair the factors 2 with 3 and 5. */
static census group_factors(size_t twos, size_t threes, size_t fives, const double *costs,
                            size_t largest, bool leaf_is_free) {
    census best = {{0}};
    double best_cost = INFINITY;
    const size_t most_tens = largest >= 10 ? size_min(twos, fives) : 0;
    for (size_t tens = 0; tens <= most_tens; tens++) {
        for (size_t twelves = 0; twelves <= (largest >= 12 ? 2U : 0U); twelves++) {
            for (size_t sixes = 0; sixes <= 2; sixes++) {
                if (twelves + sixes > threes || tens + 2 * twelves + sixes > twos) {
                    break;
                }
                const size_t left = threes - twelves - sixes;
                census passes = {{[3] = (unsigned char)(left % 2),
                                  [5] = (unsigned char)(fives - tens),
                                  [6] = (unsigned char)sixes,
                                  [9] = (unsigned char)(left / 2),
                                  [10] = (unsigned char)tens,
                                  [12] = (unsigned char)twelves}};
                add_twos(&passes, twos - tens - 2 * twelves - sixes, costs,
                         largest >= 16 && leaf_is_free);
                const double cost = census_cost(&passes, costs);
                if (cost < best_cost) {
                    best_cost = cost;
                    best = passes;
                }
            }
        }
    }
    return best;
}

static void add_pass(radices *list, size_t radix, double cost) {
    list->radix[list->count++] = radix;
    list->cost += cost;
}

/* The passes that have no fixed kernel: Bluestein's for the rough part, and direct butterflies. */
static void add_large_passes(radices *list, const planner *plan, const kernel_table *kernels,
                             size_t length) {
    const size_t rough = rough_part(plan, length);
    if (rough > 1) {
        double cost = 0;
        const size_t padded = convolution_length(plan, kernels, 2 * rough - 1, &cost);
        add_pass(list, rough, chirp_pass_cost(kernels, rough, padded, cost));
    }
    length /= rough;
    for (size_t prime = LARGEST_PASS + 1; length > 1; prime += 2) {
        for (size_t power = remove_factor(&length, prime); power > 0; power--) {
            add_pass(list, prime, odd_pass_cost(kernels, prime));
        }
    }
}

/* Eight rows at a span of a power of two fill a set of the nearest cache, so above the leaf three
 * passes of 4 beat two of 8. Higher up, where each pass is a sweep of a far cache, they do not.
 * So an 8 that has only passes of 4 above it goes last. */
static void split_eights(radices *list) {
    if (list->count >= 3 && list->radix[0] % 8 == 0 && list->radix[1] == 8 && list->radix[2] == 8) {
        memmove(&list->radix[3], &list->radix[2], (list->count++ - 2) * sizeof *list->radix);
        list->radix[1] = list->radix[2] = list->radix[3] = 4;
    } else if (list->count >= 4 && list->radix[0] % 8 == 0 && list->radix[1] == 8 &&
               list->radix[list->count - 1] == 4) {
        list->radix[1] = 4;
        list->radix[list->count - 1] = 8;
    }
}

radices radices_choose(const planner *plan, const kernel_table *kernels, size_t length,
                       bool for_convolution) {
    const double *costs = fixed_pass_costs(kernels);
    const size_t twos = remove_factor(&length, 2);
    const size_t threes = remove_factor(&length, 3);
    const size_t fives = remove_factor(&length, 5);
    const size_t sevens = remove_factor(&length, 7);
    const size_t elevens = remove_factor(&length, 11);
    const size_t thirteens = remove_factor(&length, 13);
    /* In 16 registers a leaf of 16 spills, which pays only while there are few passes. */
    const bool leaf_is_free = length == 1 && (has_wide_vectors(kernels) || twos < 9);
    census fixed =
        group_factors(twos, threes, fives, costs,
                      for_convolution ? LARGEST_CONVOLUTION_PASS : LARGEST_PASS, leaf_is_free);
    fixed.of[7] = (unsigned char)sevens;
    fixed.of[11] = (unsigned char)elevens;
    fixed.of[13] = (unsigned char)thirteens;

    radices list = {0};
    add_large_passes(&list, plan, kernels, length);
    for (size_t radix = LARGEST_PASS; radix >= 2; radix--) {
        for (size_t left = fixed.of[radix]; left > 0; left--) {
            add_pass(&list, radix, vector_cost(kernels, costs[radix]));
        }
    }
    size_t block_bytes = element_bytes(kernels);
    for (size_t i = 0; i < list.count; i++) {
        block_bytes = size_mul(block_bytes, list.radix[i]);
        list.cost += sweep_cost(kernels, block_bytes);
    }
    if (!has_wide_vectors(kernels) && !for_convolution) {
        split_eights(&list);
    }
    return list;
}

size_t convolution_length(const planner *plan, const kernel_table *kernels, size_t least,
                          double *cost) {
    /* Odd factors cost more than twos, so a few of them only serve to come close to `least`. */
    static const size_t odd_parts[] = {1, 3, 5, 7, 15, 21, 25, 35, 49, 75};
    size_t best = 0;
    double best_total = INFINITY;
    for (size_t i = 0; i < sizeof odd_parts / sizeof *odd_parts; i++) {
        size_t length = odd_parts[i];
        while (length < size_max(least, 2)) {
            length *= 2;
        }
        const double each = 2 * radices_choose(plan, kernels, length, true).cost;
        if (each * (double)length < best_total) {
            best_total = each * (double)length;
            best = length;
            *cost = each;
        }
    }
    return best;
}
