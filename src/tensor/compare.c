#include "tensor/compare.h"

#include <float.h>
#include <math.h>

#include "tensor/arithmetic.h"
#include "tensor/integer.h"
#include "tensor/part.h"

void comparison_types(dtype given, dtype reference, dtype types[2]) {
    const bool is_complex = given.is_complex || reference.is_complex;
    const bool whole = is_whole_number(given) && is_whole_number(reference) &&
                       (is_long_integer(given) || is_long_integer(reference));
    types[0] = (dtype){whole ? widest_integer(given.part) : SCALAR_FLOAT64, is_complex};
    types[1] = (dtype){whole ? widest_integer(reference.part) : SCALAR_FLOAT64, is_complex};
}

static double default_l2(dtype type) {
    return is_whole_number(type)                  ? 0
           : type.part == SCALAR_BFLOAT16         ? 2e-2
           : type.part == SCALAR_FLOAT16          ? 2e-3
           : dtype_precision(type) == FFTK_SINGLE ? 1e-5
                                                  : 1e-13;
}

double comparison_default_l2(dtype given, dtype reference) {
    return fmax(default_l2(given), default_l2(reference));
}

static double float_step(double magnitude, int least_exponent, int fraction_bits) {
    return ldexp(1, ilogb(fmax(magnitude, ldexp(1, least_exponent))) - fraction_bits);
}

double comparison_step(dtype type, double magnitude) {
    switch (type.part) {
    case SCALAR_FLOAT16:
        return float_step(magnitude, -14, 10);
    case SCALAR_BFLOAT16:
        return float_step(magnitude, FLT_MIN_EXP - 1, 7);
    case SCALAR_FLOAT32:
        return float_step(magnitude, FLT_MIN_EXP - 1, FLT_MANT_DIG - 1);
    case SCALAR_FLOAT64:
        return float_step(magnitude, DBL_MIN_EXP - 1, DBL_MANT_DIG - 1);
    case SCALAR_IQU8:
        return 1 / 127.5;
    default:
        return is_whole_number(type) ? 1 : ldexp(1, 1 - 8 * (int)scalars[type.part].bytes);
    }
}

static void subtract_integers(const dtype types[2], const uint64_t *given,
                              const uint64_t *reference, size_t count, double *errors,
                              double *sizes) {
    const size_t parts = types[0].is_complex ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        errors[i] = sizes[i] = 0;
        for (size_t part = 0; part < parts; part++) {
            const exact_integer a = integer_from_bits(types[0].part, given[i * parts + part]);
            const exact_integer b = integer_from_bits(types[1].part, reference[i * parts + part]);
            errors[i] =
                part == 0 ? integer_distance(a, b) : hypot(errors[i], integer_distance(a, b));
            sizes[i] = part == 0 ? (double)b.size : hypot(sizes[i], (double)b.size);
        }
    }
}

/* As NumPy's isclose with equal_nan: a complex number is NaN if either part is. */
static void settle_non_finite(dtype type, const double *given, const double *reference,
                              size_t count, double *errors, double *sizes, comparison *result) {
    const size_t last = type.is_complex ? 1 : 0;
    for (size_t i = 0; i < count; i++) {
        const double *a = given + i * (last + 1);
        const double *b = reference + i * (last + 1);
        if (isfinite(a[0]) && isfinite(a[last]) && isfinite(b[0]) && isfinite(b[last])) {
            errors[i] = fmin(errors[i], DBL_MAX);
            sizes[i] = fmin(sizes[i], DBL_MAX);
            continue;
        }
        const bool both_nan = isunordered(a[0], a[last]) && isunordered(b[0], b[last]);
        if (!both_nan && (a[0] != b[0] || a[last] != b[last]) && result->unmatched++ == 0) {
            result->first_unmatched = i;
        }
        errors[i] = sizes[i] = 0;
    }
}

static void summarise_both(const double *errors, const double *sizes, size_t count,
                           comparison *result) {
    result->errors = summarise(errors, count);
    result->references = summarise(sizes, count);
}

static double part_error(const dtype types[2], const void *given, const void *reference,
                         size_t place) {
    if (is_whole_number(types[0])) {
        return integer_distance(
            integer_from_bits(types[0].part, ((const uint64_t *)given)[place]),
            integer_from_bits(types[1].part, ((const uint64_t *)reference)[place]));
    }
    return fmin(fabs(((const double *)given)[place] - ((const double *)reference)[place]), DBL_MAX);
}

static double part_size(dtype type, const void *reference, size_t place) {
    return is_whole_number(type)
               ? (double)integer_from_bits(type.part, ((const uint64_t *)reference)[place]).size
               : fabs(((const double *)reference)[place]);
}

/* No part exceeds its magnitude, so few elements need a closer look. */
static part_errors compare_parts(const dtype types[2], const void *given, const void *reference,
                                 size_t count, const double *errors, const double *sizes) {
    const size_t parts = types[0].is_complex ? 2 : 1;
    part_errors found = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t part = 0; errors[i] > found.error && part < parts; part++) {
            const double error = part_error(types, given, reference, i * parts + part);
            if (error > found.error) {
                found.error = error;
                found.error_at = i;
            }
        }
        for (size_t part = 0; sizes[i] > found.reference && part < parts; part++) {
            found.reference =
                fmax(found.reference, part_size(types[1], reference, i * parts + part));
        }
    }
    return found;
}

enum { GROUP = 16 };
typedef double two_doubles __attribute__((vector_size(16)));
typedef int64_t two_flags __attribute__((vector_size(16)));

/* Counts a whole group, if it has no noise above `most` and no error that may be that of a lost
 * element. Nearly every group is settled here. */
static bool count_plain_group(const double *errors, const double *sizes, double rounding,
                              double most, zero_elements *found) {
    two_flags stands_out = {0};
    two_flags noisy = {0};
    two_flags both_zero = {0};
    for (size_t i = 0; i < GROUP; i += 2) {
        const two_doubles error = {errors[i], errors[i + 1]};
        const two_doubles size = {sizes[i], sizes[i + 1]};
        const two_doubles noise = error - rounding * size;
        noisy -= (two_flags)(noise > 0);
        both_zero -= (two_flags)(error + size == 0);
        stands_out -= (two_flags)(noise > most) + (two_flags)(error == size);
    }
    if (stands_out[0] + stands_out[1] > both_zero[0] + both_zero[1]) {
        return false;
    }
    found->noisy += (size_t)(noisy[0] + noisy[1]);
    found->others -= (size_t)(both_zero[0] + both_zero[1]);
    return true;
}

/* Finds the excess too, in the same pass. */
static void find_zeros(const comparison_rule *rule, const double *given, const double *errors,
                       const double *sizes, size_t count, comparison *result) {
    const size_t last = rule->types[0].is_complex ? 1 : 0;
    zero_elements *found = &result->zeros;
    found->others = count;
    for (size_t first = 0; first < count; first += GROUP) {
        const double most = found->noise < result->excess ? found->noise : result->excess;
        if (first + GROUP <= count &&
            count_plain_group(errors + first, sizes + first, rule->rounding, most, found)) {
            continue;
        }
        for (size_t i = first; i < first + GROUP && i < count; i++) {
            const double noise = errors[i] - rule->rounding * sizes[i];
            if (errors[i] - rule->rtol * sizes[i] > result->excess) {
                result->excess = errors[i] - rule->rtol * sizes[i];
                result->excess_at = i;
            }
            if (given[i << last] != 0 || given[(i << last) + last] != 0) {
                found->noisy += noise > 0;
                found->noise = noise > found->noise ? noise : found->noise;
                continue;
            }
            found->others--;
            found->count += sizes[i] > 0;
            if (sizes[i] > found->greatest) {
                found->greatest = sizes[i];
                found->greatest_at = i;
            }
        }
    }
}

static void find_excess(double rtol, const double *errors, const double *sizes, size_t count,
                        comparison *result) {
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        if (errors[i] - rtol * sizes[i] > most) {
            most = errors[i] - rtol * sizes[i];
            result->excess_at = i;
        }
    }
    result->excess = most;
}

comparison compare(const comparison_rule *rule, const void *given, const void *reference,
                   size_t count, double *scratch) {
    const dtype type = rule->types[0];
    double *sizes = scratch;
    double *errors = scratch + count;
    if (is_whole_number(type)) {
        subtract_integers(rule->types, given, reference, count, errors, sizes);
    } else {
        subtract(type, errors, given, reference, count);
        part_take(PART_ABS, type, errors, errors, count);
        part_take(PART_ABS, type, sizes, reference, count);
    }
    comparison result = {0};
    summarise_both(errors, sizes, count, &result);
    if (result.errors.non_finite + result.references.non_finite > 0) {
        settle_non_finite(type, given, reference, count, errors, sizes, &result);
        summarise_both(errors, sizes, count, &result);
    }
    while (result.largest_at < count && errors[result.largest_at] != result.errors.greatest) {
        result.largest_at++;
    }
    for (size_t i = 0; rule->each && i < count; i++) {
        result.outside += errors[i] > rule->atol + rule->rtol * sizes[i];
    }
    if (rule->rounding > 0) {
        find_zeros(rule, given, errors, sizes, count, &result);
    } else if (!rule->each && rule->rtol > 0 && result.errors.greatest > 0) {
        find_excess(rule->rtol, errors, sizes, count, &result);
    }
    if (rule->by_parts) {
        result.parts = compare_parts(rule->types, given, reference, count, errors, sizes);
    }
    return result;
}

void comparison_merge(comparison *into, const comparison *more) {
    const size_t before = into->errors.finite;
    if (more->errors.greatest > into->errors.greatest) {
        into->largest_at = before + more->largest_at;
    }
    if (more->excess > into->excess) {
        into->excess = more->excess;
        into->excess_at = before + more->excess_at;
    }
    if (more->parts.error > into->parts.error) {
        into->parts.error = more->parts.error;
        into->parts.error_at = before + more->parts.error_at;
    }
    into->parts.reference = fmax(into->parts.reference, more->parts.reference);
    if (more->zeros.greatest > into->zeros.greatest) {
        into->zeros.greatest = more->zeros.greatest;
        into->zeros.greatest_at = before + more->zeros.greatest_at;
    }
    into->zeros.noise = fmax(into->zeros.noise, more->zeros.noise);
    into->zeros.noisy += more->zeros.noisy;
    into->zeros.count += more->zeros.count;
    into->zeros.others += more->zeros.others;
    if (into->unmatched == 0) {
        into->first_unmatched = before + more->first_unmatched;
    }
    into->outside += more->outside;
    into->unmatched += more->unmatched;
    summary_merge(&into->errors, &more->errors);
    summary_merge(&into->references, &more->references);
}

double comparison_l2(const comparison *result) {
    const double l2 = result->references.rms > 0
                          ? result->errors.rms / result->references.rms
                          : result->errors.rms * sqrt((double)result->errors.finite);
    /* No underflow may pass a tolerance of 0. */
    return result->errors.greatest > 0 ? fmin(fmax(l2, DBL_TRUE_MIN), DBL_MAX) : 0;
}
