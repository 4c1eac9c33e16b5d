#include <float.h>
#include <math.h>

#include "tensor/compare.h"
#include "unit/tensor.h"

START_TEST(summarises_values_of_any_size) {
    enum { COUNT = 101, CUT = 37 };
    static const double scales[] = {1, 0x1p1000, 0x1p-1000};
    use_isa(_i);
    for (size_t round = 0; round < sizeof scales / sizeof *scales; round++) {
        double values[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = ((double)i - 60) * scales[round];
        }
        values[0] = -INFINITY;
        values[COUNT - 1] = NAN;
        summary all = {0};
        const summary pieces[] = {summarise(values, 1), summarise(values + 1, CUT - 1),
                                  summarise(values + CUT, COUNT - CUT)};
        for (size_t i = 0; i < 3; i++) {
            summary_merge(&all, &pieces[i]);
        }
        ck_assert(all.finite == COUNT - 2 && all.non_finite == 2);
        ck_assert(all.least == -59 * scales[round] && all.greatest == 39 * scales[round]);
        const double squares = (59.0 * 60 * 119 + 39.0 * 40 * 79) / 6;
        ck_assert_double_eq_tol(all.rms / scales[round], sqrt(squares / 99), 1e-13);
    }
}
END_TEST

static comparison compared(dtype given_type, const void *given, dtype reference_type,
                           const void *reference, size_t count) {
    double scratch[3 * 8];
    comparison_rule rule = {.each = true, .rtol = 0.25, .atol = 0.5};
    comparison_types(given_type, reference_type, rule.types);
    return compare(&rule, given, reference, count, scratch);
}

START_TEST(finds_the_errors_and_where_they_are) {
    const dtype type = dtype_working(FFTK_DOUBLE, true);
    const double reference[] = {6, 8, 0, 0, 0, 10, 10, 10};
    const double given[] = {6, 11, 0, 0, 4, 10, 10, 10};
    comparison all = compared(type, given, type, reference, 2);
    const comparison rest = compared(type, given + 4, type, reference + 4, 2);
    comparison_merge(&all, &rest);
    ck_assert(all.errors.greatest == 4 && all.largest_at == 2 && all.outside == 1);
    ck_assert_double_eq_tol(comparison_l2(&all), 5.0 / 20, 1e-15);
    const comparison with_zeros = compared(type, reference, type, (double[4]){0}, 2);
    ck_assert_double_eq_tol(comparison_l2(&with_zeros), 10, 1e-14);
}
END_TEST

START_TEST(wants_the_same_nans_and_infinities) {
    const dtype type = dtype_working(FFTK_DOUBLE, false);
    const double reference[] = {NAN, INFINITY, 2, INFINITY, 1, NAN, DBL_MAX};
    const double given[] = {NAN, INFINITY, 3, -INFINITY, NAN, INFINITY, -DBL_MAX};
    const comparison alike = compared(type, given, type, reference, 3);
    ck_assert(alike.unmatched == 0 && alike.largest_at == 2);
    ck_assert_double_eq_tol(comparison_l2(&alike), 0.5, 1e-15);
    const comparison unlike = compared(type, given, type, reference, 7);
    ck_assert(unlike.unmatched == 3 && unlike.first_unmatched == 3);
    ck_assert(unlike.largest_at == 6 && unlike.outside == 1);
}
END_TEST

START_TEST(tells_long_integers_apart) {
    const int64_t given[] = {(INT64_C(1) << 62) + 1, -1};
    const uint64_t reference[] = {UINT64_C(1) << 62, UINT64_MAX};
    const dtype with_sign = {SCALAR_INT64, false};
    const dtype without = {SCALAR_UINT64, false};
    const comparison near = compared(with_sign, given, without, reference, 1);
    ck_assert(near.errors.greatest == 1 && comparison_l2(&near) > 0);
    ck_assert(compared(with_sign, given, without, reference, 2).errors.greatest == 0x1p64);
}
END_TEST

void add_compare_tests(TCase *cases) {
    add_for_each_isa(cases, summarises_values_of_any_size);
    tcase_add_test(cases, finds_the_errors_and_where_they_are);
    tcase_add_test(cases, wants_the_same_nans_and_infinities);
    tcase_add_test(cases, tells_long_integers_apart);
}
