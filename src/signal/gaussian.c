/* The ziggurat method: a point in a random layer nearly always lies under the curve. Its bits are
 * those of the generator SplitMix64, whose n-th output is a hash of n. */
#include "signal/gaussian.h"

#include <math.h>

/* Where the tail starts, if the layers are to reach a height of exactly 1. */
static const double TAIL_START = 4.038849846109505;
static const uint64_t GOLDEN_STEP = 0x9e3779b97f4a7c15;

static uint64_t hash(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static double bell(double x) {
    return exp(-x * x / 2);
}

void gaussian_prepare(gaussian_table *table) {
    const double tail = sqrt(M_PI_2) * erfc(TAIL_START * M_SQRT1_2);
    const double area = TAIL_START * bell(TAIL_START) + tail;
    table->width[0] = area / bell(TAIL_START);
    table->height[0] = 0;
    for (size_t layer = 1; layer < GAUSSIAN_LAYERS; layer++) {
        table->height[layer] = table->height[layer - 1] + area / table->width[layer - 1];
        table->width[layer] = sqrt(-2 * log(table->height[layer]));
    }
    table->width[GAUSSIAN_LAYERS] = 0;
    table->height[GAUSSIAN_LAYERS] = 1;
}

uint64_t gaussian_key(uint64_t seed, uint64_t stream) {
    return hash(hash(seed + GOLDEN_STEP) + stream * GOLDEN_STEP);
}

/* In (0, 1]. A value that needs more bits gets them by hashing those that it has. */
static double next_uniform(uint64_t *bits) {
    *bits = hash(*bits + GOLDEN_STEP);
    return (double)((*bits >> 11) + 1) * 0x1p-53;
}

static double from_tail(uint64_t bits) {
    for (;;) {
        const double beyond = -log(next_uniform(&bits)) / TAIL_START;
        if (-2 * log(next_uniform(&bits)) > beyond * beyond) {
            return TAIL_START + beyond;
        }
    }
}

/* The low bits pick the layer, and the others the place in it. */
static double from_bits(const gaussian_table *table, uint64_t bits) {
    for (;; bits = hash(bits + GOLDEN_STEP)) {
        const size_t layer = bits % GAUSSIAN_LAYERS;
        const double x = ((double)(int64_t)(bits >> 11) * 0x1p-52 - 1) * table->width[layer];
        if (fabs(x) < table->width[layer + 1]) {
            return x;
        }
        if (layer == 0) {
            return copysign(from_tail(bits), x);
        }
        const double *height = &table->height[layer];
        if (height[0] + next_uniform(&bits) * (height[1] - height[0]) < bell(x)) {
            return x;
        }
    }
}

void gaussian_fill(const gaussian_table *table, uint64_t key, size_t first, size_t count,
                   double deviation, double *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = deviation * from_bits(table, hash(key + (first + i) * GOLDEN_STEP));
    }
}
