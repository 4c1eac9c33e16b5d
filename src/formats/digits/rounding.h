/* The decimal digits of a floating-point number, found in one step with integers.
 *
 * No library serves here: Debian has Ryu only for Rust, and Dragonbox, fmt and double-conversion
 * are C++. They also give the shortest digits, which are not always the ones defined below. */
#ifndef FORMATS_DIGITS_ROUNDING_H
#define FORMATS_DIGITS_ROUNDING_H

#include <stdbool.h>
#include <stdint.h>

/* Enough to bring every double to 17 digits. */
enum { LEAST_POWER = -293, GREATEST_POWER = 341 };

/* (high · 2^64 + low) · 2^exponent, where the top bit of `high` is set. */
typedef struct {
    uint64_t high, low;
    int exponent;
} power_of_ten;

typedef struct {
    power_of_ten rows[GREATEST_POWER - LEAST_POWER + 1];
} power_table;

void power_table_fill(power_table *powers);

/* d.ddd… · 10^exponent. `digits` has 9 places for a float and 17 for a double, of which those after
 * the first `precision` are zeros. */
typedef struct {
    uint64_t digits;
    int precision;
    int exponent;
} decimal;

/* Rounds a finite, positive value to the fewest of 15, 16 or 17 digits that read back as it, or of
 * 7, 8 or 9 if it is a float. Starting from these counts keeps a typed number as it was typed.
 * False for the rare value that lies too near a tie to tell. */
bool decimal_round(const power_table *powers, double value, bool is_single, decimal *rounded);

#endif
