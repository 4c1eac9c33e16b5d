/* One signal of each kind of long length. */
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

/* These limits are 1.25 times the error of pocketfft. */
START_TEST(as_exact_as_promised) {
    static const size_t promised[] = {1024, 1 << 20, 1000003};
    static const double limits[] = {1.0, 1.5, 3.1};
    check_within((fftk_spec){.rank = 1, .shape = &promised[_i], .threads = 2}, limits[_i]);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, long_length, 0, is_brief() ? LENGTHS : KINDS * LENGTHS);
    tcase_add_loop_test(cases, as_exact_as_promised, 0, is_brief() ? 1 : 3);
}
