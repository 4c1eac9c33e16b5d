/* A program that was built with the first release's header, of which released/ keeps a copy. */
#include "unit/engine/released/fftk.h"

#include <math.h>
#include <string.h>

#include "unit/unit.h"

enum { ROWS = 3, LENGTH = 10, BINS = LENGTH / 2 + 1 };

/* The spec stands among bytes that are not zero, so that reading past its end would show. */
static fftk_plan *plan_rows(fftk_kind kind, fftk_direction direction) {
    static const size_t shape[] = {ROWS, LENGTH};
    static const size_t axis = 1;
    fftk_spec specs[2];
    memset(specs, 0xff, sizeof specs);
    specs[0] =
        (fftk_spec){kind, FFTK_DOUBLE, direction, FFTK_NORM_BACKWARD, 2, shape, 1, &axis, 2, {0}};
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(specs, &plan), FFTK_OK);
    return plan;
}

/* Row r is an impulse at r, whose bin k is exp(−2πi·r·k/N). */
static void check_bin(const double bin[2], size_t row, size_t k) {
    const double angle = -2 * acos(-1) * (double)(row * k) / LENGTH;
    ck_assert_double_eq_tol(bin[0], cos(angle), 1e-14);
    ck_assert_double_eq_tol(bin[1], sin(angle), 1e-14);
}

START_TEST(a_complex_transform_runs_in_place) {
    double data[ROWS][LENGTH][2] = {{[0] = {1}}, {[1] = {1}}, {[2] = {1}}};
    fftk_plan *plan = plan_rows(FFTK_C2C, FFTK_FORWARD);
    ck_assert_int_eq(fftk_execute(plan, data, data, NULL), FFTK_OK);
    for (size_t i = 0; i < (size_t)ROWS * LENGTH; i++) {
        check_bin(data[i / LENGTH][i % LENGTH], i / LENGTH, i % LENGTH);
    }
    fftk_plan_destroy(plan);
}
END_TEST

START_TEST(real_transforms_are_dense_and_never_in_place) {
    const double samples[ROWS][LENGTH] = {{[0] = 1}, {[1] = 1}, {[2] = 1}};
    double bins[ROWS][BINS][2];
    double again[ROWS][LENGTH];
    fftk_plan *forward = plan_rows(FFTK_R2C, FFTK_FORWARD);
    fftk_plan *inverse = plan_rows(FFTK_C2R, FFTK_INVERSE);
    ck_assert_int_eq(fftk_execute(forward, samples, bins, NULL), FFTK_OK);
    ck_assert_int_eq(fftk_execute(forward, bins, bins, NULL), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_execute(inverse, bins, again, NULL), FFTK_OK);
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < LENGTH; i++) {
            check_bin(bins[row][i % BINS], row, i % BINS);
            ck_assert_double_eq_tol(again[row][i], samples[row][i], 1e-14);
        }
    }
    fftk_plan_destroy(forward);
    fftk_plan_destroy(inverse);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, a_complex_transform_runs_in_place);
    tcase_add_test(cases, real_transforms_are_dense_and_never_in_place);
}
