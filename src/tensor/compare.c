#include "tensor/compare.h"

#include <float.h>
#include <math.h>

#include "tensor/arithmetic.h"
#include "tensor/integer.h"
#include "tensor/part.h"

void comparison_types(dtype given, dtype reference, dtype types[2]) {
    const bool is_complex = given.is_complex || reference.is_complex;
    const bool whole = is_whole_number(given) && is_whole_number(reference);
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
    for (size_t i = 0; !rule->each && rule->rtol > 0 && i < count; i++) {
        if (errors[i] - rule->rtol * sizes[i] > result.excess) {
            result.excess = errors[i] - rule->rtol * sizes[i];
            result.excess_at = i;
        }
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
