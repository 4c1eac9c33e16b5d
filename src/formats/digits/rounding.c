#include "formats/digits/rounding.h"

#include <float.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

/* Up to here a power's odd part, 5^n, fits 64 bits. */
enum { GREATEST_EXACT_POWER = 27 };

/* Each step loses a few of the 128 bits' last units, so every row is good to 2^−113. */
void power_table_fill(power_table *powers) {
    for (int step = -1; step <= 1; step += 2) {
        wide bits = (wide)1 << 127;
        int exponent = -127;
        for (int power = 0; power >= LEAST_POWER && power <= GREATEST_POWER; power += step) {
            powers->rows[power - LEAST_POWER] =
                (power_of_ten){(uint64_t)(bits >> 64), (uint64_t)bits, exponent};
            bits = step > 0 ? (bits >> 3) * 5 : bits / 5;
            const int spare = __builtin_clzll((uint64_t)(bits >> 64));
            bits <<= spare;
            exponent += (step > 0 ? 4 : -1) - spare;
        }
    }
}

/* significand · 2^exponent, where one unit of the significand is the step to the next value. */
typedef struct {
    uint64_t significand;
    int exponent;
    bool is_nearer_below; /* a power of two has its lower neighbour at half a step */
} binary;

static inline binary take_apart(double value, bool is_single) {
    uint64_t bits = 0;
    if (is_single) {
        const float narrow = (float)value;
        uint32_t narrow_bits = 0;
        memcpy(&narrow_bits, &narrow, sizeof narrow);
        bits = narrow_bits;
    } else {
        memcpy(&bits, &value, sizeof value);
    }
    const int places = (is_single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    const int least_exponent = (is_single ? FLT_MIN_EXP : DBL_MIN_EXP) - 1 - places;
    const uint64_t one = (uint64_t)1 << places;
    const uint64_t fraction = bits & (one - 1);
    const int biased = (int)(bits >> places);
    return biased == 0
               ? (binary){fraction, least_exponent, false}
               : (binary){one | fraction, least_exponent + biased - 1, fraction == 0 && biased > 1};
}

/* A number times a power of ten, with 64 bits after the point. */
typedef struct {
    wide value;
    wide quarter_step;
    bool is_exact; /* otherwise both are within 2^−50 */
} scaled;

static inline scaled scale(const power_table *powers, binary number, int power) {
    const power_of_ten *factor = &powers->rows[power - LEAST_POWER];
    const int spare = __builtin_clzll(number.significand);
    const uint64_t full = number.significand << spare;
    const wide product = (wide)full * factor->high + (((wide)full * factor->low) >> 64);
    const int shift = -(number.exponent + factor->exponent + 62);
    return (scaled){
        .value = product >> (shift + spare - 66),
        .quarter_step = ((wide)factor->high << 64 | factor->low) >> shift,
        .is_exact = power >= 0 && power <= GREATEST_EXACT_POWER &&
                    shift <= 64 + __builtin_ctzll(factor->high),
    };
}

static inline wide distance(wide a, wide b) {
    return a > b ? a - b : b - a;
}

typedef enum { READS_BACK, READS_OTHERWISE, TOO_NEAR_TO_TELL } verdict;

/* Rounds to a multiple of `unit`. Ties go to the even side, both here and in reading back. */
static inline verdict try_rounding(scaled exact, binary number, bool is_single, uint64_t unit,
                                   uint64_t *digits) {
    const wide error = (wide)1 << 16;
    const uint64_t units = (uint64_t)(exact.value >> 64) / unit;
    const wide rest = exact.value - ((wide)(units * unit) << 64);
    const wide half = (wide)unit << 63;
    const bool goes_up = rest + units % 2 > half;
    const wide moved = goes_up ? 2 * half - rest : rest;
    const wide allowed = exact.quarter_step * (number.is_nearer_below && !goes_up ? 1 : 2);
    *digits = (units + goes_up) * unit;

    if (exact.is_exact && moved == allowed) {
        return number.significand % 2 == 0 ? READS_BACK : READS_OTHERWISE;
    }
    /* A float is read back by way of a double, whose own rounding can make a tie. */
    const wide doubt = is_single ? exact.value >> (DBL_MANT_DIG - 1) : error;
    if (distance(moved, allowed) <= doubt || (!exact.is_exact && distance(rest, half) <= error)) {
        return TOO_NEAR_TO_TELL;
    }
    return moved < allowed ? READS_BACK : READS_OTHERWISE;
}

/* floor(log10(2^exponent)), for every exponent of a double. */
static inline int decimal_exponent(int exponent) {
    enum { LOG10_OF_2 = 315653, POINT = 20, LIFT = 400 };
    return ((exponent * LOG10_OF_2 + (LIFT << POINT)) >> POINT) - LIFT;
}

bool decimal_round(const power_table *powers, double value, bool is_single, decimal *rounded) {
    const int most = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    const uint64_t too_long = is_single ? UINT64_C(1000000000) : UINT64_C(100000000000000000);
    const binary number = take_apart(value, is_single);
    int exponent = decimal_exponent(number.exponent + 63 - __builtin_clzll(number.significand));
    scaled exact = scale(powers, number, most - 1 - exponent);
    if ((uint64_t)(exact.value >> 64) >= too_long) {
        exponent++;
        exact = scale(powers, number, most - 1 - exponent);
    }

    uint64_t digits = 0;
    int precision = most - 2;
    verdict found = try_rounding(exact, number, is_single, 100, &digits);
    if (found == READS_OTHERWISE) {
        precision++;
        found = try_rounding(exact, number, is_single, 10, &digits);
    }
    if (found == READS_OTHERWISE) {
        precision++;
        found = try_rounding(exact, number, is_single, 1, &digits);
    }
    *rounded = digits == too_long ? (decimal){digits / 10, precision, exponent + 1}
                                  : (decimal){digits, precision, exponent};
    return found == READS_BACK;
}
