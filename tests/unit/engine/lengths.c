/* One signal of every short length. */
#include <math.h>
#include <stdlib.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

enum { LONGEST = 1024, LENGTHS_PER_CASE = 128, KINDS = 3 };

START_TEST(every_length) {
    const size_t first = (size_t)_i / KINDS * LENGTHS_PER_CASE + 1;
    const size_t step = is_brief() && first > 1 ? 13 : 1;
    for (size_t length = first; length < first + LENGTHS_PER_CASE; length += step) {
        fftk_spec spec = {.kind = (fftk_kind)(_i % KINDS), .rank = 1, .shape = &length};
        check_transform(spec);
        spec.direction = FFTK_INVERSE;
        spec.norm = (fftk_norm)(length % 3);
        check_transform(spec);
    }
}
END_TEST

START_TEST(the_reference_agrees_with_the_definition) {
    static const size_t lengths[] = {1, 2, 12, 61, 67, 256, 402};
    const size_t length = lengths[_i / 2];
    const int sign = _i % 2 == 0 ? -1 : 1;
    precise *fast = must_allocate(2 * length, sizeof *fast);
    precise *direct = fast + length;
    uint64_t seed = length;
    for (size_t n = 0; n < length; n++) {
        fast[n] = (precise){random_value(&seed), random_value(&seed)};
    }
    direct_dft(fast, direct, length, sign);
    reference_dft(fast, length, sign);
    for (size_t k = 0; k < length; k++) {
        ck_assert(hypotl(fast[k].re - direct[k].re, fast[k].im - direct[k].im) < 1e-16L);
    }
    free(fast);
}
END_TEST

START_TEST(forward_has_the_negative_exponent) {
    const size_t length = 4;
    const fftk_spec spec = {.precision = FFTK_DOUBLE, .rank = 1, .shape = &length};
    const double delayed[8] = {0, 0, 1};
    const double expected[8] = {1, 0, 0, -1, -1, 0, 0, 1};
    double *got = guarded_run(&spec, delayed, (placement){0});
    for (size_t i = 0; i < 8; i++) {
        ck_assert_double_eq(got[i], expected[i]);
    }
    free(got);
}
END_TEST

START_TEST(a_huge_impulse_does_not_overflow) {
    const size_t length = 17;
    const fftk_spec spec = {.kind = (fftk_kind)_i, .rank = 1, .shape = &length};
    const double impulse[2 * 17] = {2e38};
    float *got = guarded_run(&spec, impulse, (placement){0});
    for (size_t i = 0; i < output_reals(&spec); i++) {
        ck_assert_double_eq_tol(got[i], i % 2 == 0 ? 2e38 : 0, 1e32);
    }
    free(got);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, the_reference_agrees_with_the_definition, 0, 14);
    tcase_add_test(cases, forward_has_the_negative_exponent);
    tcase_add_loop_test(cases, a_huge_impulse_does_not_overflow, FFTK_C2C, FFTK_C2R);
    tcase_add_loop_test(cases, every_length, 0, KINDS * LONGEST / LENGTHS_PER_CASE);
}
