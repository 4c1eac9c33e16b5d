/* The prime factors of a length. */
#ifndef FFT_FACTORS_H
#define FFT_FACTORS_H

#include <stdbool.h>
#include <stddef.h>

/* Divides by `factor` as often as it goes, and returns how often that was. */
static inline size_t remove_factor(size_t *length, size_t factor) {
    size_t power = 0;
    for (; *length % factor == 0; *length /= factor) {
        power++;
    }
    return power;
}

static inline bool is_prime(size_t number) {
    for (size_t factor = 2; factor <= number / factor; factor++) {
        if (number % factor == 0) {
            return false;
        }
    }
    return number > 1;
}

/* The product of the prime factors above `largest`. */
static inline size_t without_factors(size_t length, size_t largest) {
    remove_factor(&length, 2);
    for (size_t factor = 3; factor <= largest && length > 1; factor += 2) {
        remove_factor(&length, factor);
    }
    return length;
}

#endif
