/* Keeps very large and very small signals within the range of their type.
 *
 * Values are divided by a power of two, which changes none of their digits, and its exponent goes
 * along with the results: a result r stands for r·2^exponent. Ordinary signals have exponent 0. */
#ifndef SIGNAL_SCALING_H
#define SIGNAL_SCALING_H

#include <stdbool.h>
#include <stddef.h>

#include "tensor/dtype.h"

/* The exponent of values that are all 0. It is below every other, also when two are added. */
enum { EXPONENT_OF_SILENCE = -(1 << 20) };

/* The exponent that brings `peak` to about 2^target. It is 0 if the peak lies from 2^least to
 * 2^most, or is 0, or is not finite. */
int scaling_exponent(double peak, int least, int most, int target);

/* The greatest magnitude among the parts of elements of a working type. It is not finite if any
 * of them is not. */
double scaling_peak(dtype type, const void *elements, size_t count);

/* to = from·2^exponent, for elements of a working type. */
void scaling_apply(dtype type, void *to, const void *from, size_t count, int exponent);

/* The bits by which a sum of so many terms can outgrow them. */
int scaling_growth(size_t terms);

/* The least exponent that leaves `peak` room to grow by `bits` within the type. It is 0 for
 * ordinary values, and for a peak that is not finite. */
int scaling_excess(dtype type, double peak, int bits);

/* log10 of value·2^exponent, which may be beyond a double. */
double scaling_log10(double value, int exponent);

/* Totals of terms that come with different exponents. The caller owns the arrays. */
typedef struct {
    size_t count;
    double *values;
    double *excess; /* for scaled_sums_add: what rounding has added to each value; or NULL */
    int exponent;
} scaled_sums;

/* Call this first. */
void scaled_sums_clear(scaled_sums *sums);

/* The terms are reals of that precision. With an `excess`, the first makes good its rounding, so
 * the error does not grow with the number of terms. The second keeps the greatest, or a NaN. */
void scaled_sums_add(scaled_sums *sums, fftk_precision precision, const void *terms, int exponent);
void scaled_sums_max(scaled_sums *sums, fftk_precision precision, const void *terms, int exponent);

#endif
