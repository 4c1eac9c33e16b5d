/* One signal of each kind of long length. */
#include <math.h>
#include <stdlib.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

static const size_t lengths[] = {2048,
                                 4096,
                                 8192,
                                 65536,
                                 44100,
                                 48000,
                                 19683,
                                 15625,
                                 16807,
                                 14641,
                                 28561,
                                 4913 /* 17³ */,
                                 7429 /* 17·19·23 */,
                                 39601 /* 199² */,
                                 10007,
                                 65537 /* its n² overflows 32 bits */,
                                 20014 /* 2·10007 */,
                                 16144 /* 16·1009 */,
                                 47053 /* 211·223 */,
                                 54016 /* 256·211 */,
                                 8020 /* 20·401 */,
                                 14360 /* 40·359 */,
                                 3027 /* 3·1009 */,
                                 12289 /* a prime after a smooth number */};

enum { KINDS = 3 };

enum { LENGTHS = sizeof lengths / sizeof *lengths };

/* The first LENGTHS cases have each length once. */
START_TEST(long_length) {
    check_transform((fftk_spec){.kind = (fftk_kind)((_i % LENGTHS + _i / LENGTHS) % KINDS),
                                .direction = (fftk_direction)((_i + _i / LENGTHS) % 2),
                                .rank = 1,
                                .shape = &lengths[_i % LENGTHS]});
}
END_TEST

/* A prime, and a few long phases. The reference is slow here, so the next test does the way back.
 */
START_TEST(long_odd_real_length) {
    static const size_t odd[] = {131101, (size_t)3 * 43711};
    check_transform((fftk_spec){_i == 0 ? FFTK_R2C : FFTK_C2R,
                                .direction = (fftk_direction)(_i == 0), .norm = FFTK_NORM_ORTHO,
                                .rank = 1, .shape = &odd[_i]});
}
END_TEST

/* The last length has many short phases, and one bin in its last block. */
START_TEST(the_ends_of_a_real_spectrum_have_no_imaginary_parts) {
    static const size_t each_way[] = {225, 400, 1024, 131101, (size_t)257 * 577};
    const size_t length = each_way[_i];
    const size_t last = length % 2 == 0 ? length + 1 : 1;
    fftk_spec spec = {FFTK_R2C, FFTK_DOUBLE, .rank = 1, .shape = &length};
    double *signal = random_signal(length, length);
    double *bins = guarded_run(&spec, signal, (placement){0});
    ck_assert(bins[1] == 0 && bins[last] == 0);
    bins[1] = bins[last] = NAN;
    spec.kind = FFTK_C2R;
    spec.direction = FFTK_INVERSE;
    double *back = guarded_run(&spec, bins, (placement){0});
    size_t wrong = 0;
    for (size_t n = 0; n < length; n++) {
        wrong += !(fabs(back[n] - signal[n]) < 1e-13);
    }
    ck_assert_uint_eq(wrong, 0);
    free(back);
    free(bins);
    free(signal);
}
END_TEST

/* These limits are 1.25 times the error of pocketfft. */
START_TEST(as_exact_as_promised) {
    static const size_t promised[] = {1024, 1 << 20, 1000003};
    static const double limits[] = {1.0, 1.5, 3.1};
    check_within((fftk_spec){.rank = 1, .shape = &promised[_i], .threads = 2}, limits[_i]);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, long_length, 0, is_brief() ? LENGTHS : KINDS * LENGTHS);
    tcase_add_loop_test(cases, long_odd_real_length, 0, is_brief() ? 1 : 2);
    tcase_add_loop_test(cases, the_ends_of_a_real_spectrum_have_no_imaginary_parts, 0, 5);
    tcase_add_loop_test(cases, as_exact_as_promised, 0, is_brief() ? 1 : 3);
}
