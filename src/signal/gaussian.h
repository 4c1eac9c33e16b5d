/* Gaussian noise in which each value depends only on a key and its own index, so that any part of
 * it can be made alone and in any order. */
#ifndef SIGNAL_GAUSSIAN_H
#define SIGNAL_GAUSSIAN_H

#include <stddef.h>
#include <stdint.h>

enum { GAUSSIAN_LAYERS = 1024 };

/* Layers of equal area that cover exp(−x²/2), from the widest up. */
typedef struct {
    double width[GAUSSIAN_LAYERS + 1], height[GAUSSIAN_LAYERS + 1];
} gaussian_table;

void gaussian_prepare(gaussian_table *table);

/* Each seed has independent streams. */
uint64_t gaussian_key(uint64_t seed, uint64_t stream);

void gaussian_fill(const gaussian_table *table, uint64_t key, size_t first, size_t count,
                   double deviation, double *values);

#endif
