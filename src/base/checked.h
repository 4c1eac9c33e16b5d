/* Size arithmetic. The saturating forms give SIZE_MAX, which no allocation grants, so a chain of
 * them needs one check at its end. */
#ifndef BASE_CHECKED_H
#define BASE_CHECKED_H

#include <stddef.h>
#include <stdint.h>

static inline size_t size_add(size_t a, size_t b) {
    size_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t size_mul(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t size_ceil_div(size_t a, size_t b) {
    return a / b + (a % b != 0);
}

static inline size_t size_round_up(size_t a, size_t multiple) {
    return size_mul(size_ceil_div(a, multiple), multiple);
}

#endif
