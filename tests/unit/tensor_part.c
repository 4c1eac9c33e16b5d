#include <float.h>
#include <math.h>
#include <string.h>

#include "tensor/part.h"
#include "unit/tensor.h"

static long double expected_part(complex_part part, long double re, long double im) {
    const long double size = hypotl(re, im);
    switch (part) {
    case PART_IMAG:
        return im;
    case PART_ABS:
        return size;
    case PART_POWER:
        return re * re + im * im;
    case PART_DB:
        return size <= 1e-15L ? -300 : 20 * log10l(size);
    case PART_PHASE:
        return atan2l(im, re);
    default:
        return re;
    }
}

static double any_size_of_value(bool single, uint64_t *state) {
    static const double special[] = {0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, 1e-15};
    const uint64_t pick = random_bits(state) % 64;
    const double exponent = random_value(state) * (pick % 2 == 0 ? 4 : single ? 127 : 1023);
    return pick < 8 ? special[pick] : ldexp(random_value(state), (int)exponent);
}

static bool is_close(complex_part part, bool single, long double got, long double want) {
    const long double epsilon = single ? FLT_EPSILON : DBL_EPSILON;
    /* A rounding of the magnitude moves its level by 8.7 epsilons, however near 0 dB that is. */
    const long double floor = part == PART_DB ? 9 * epsilon : single ? FLT_MIN : DBL_MIN;
    if (isnan(want) || fabsl(want) > (single ? FLT_MAX : DBL_MAX)) {
        return isnan(want) ? isnan(got) : got == copysignl(INFINITY, want);
    }
    return fabsl(got - want) <= 2 * epsilon * fabsl(want) + floor;
}

static void check_part(complex_part part, dtype type, size_t count, uint64_t *state) {
    const bool single = type.part == SCALAR_FLOAT32;
    const dtype result = part_result_type(part, type);
    const size_t parts = type.is_complex ? 2 : 1;
    void *from = guarded_allocate(count * dtype_size(type));
    void *to = guarded_allocate(count * dtype_size(result));
    for (size_t i = 0; i < count * parts; i++) {
        set_scalar(type, from, i, any_size_of_value(single, state));
    }
    part_take(part, type, to, from, count);
    for (size_t i = 0; i < count; i++) {
        const long double re = scalar_at(type, from, i * parts);
        const long double im = type.is_complex ? scalar_at(type, from, 2 * i + 1) : 0;
        const long double got = scalar_at(type, to, result.is_complex ? 2 * i : i);
        if (!is_close(part, single, got, expected_part(part, re, im)) ||
            (result.is_complex && !is_close(part, single, scalar_at(type, to, 2 * i + 1),
                                            part == PART_CONJ ? -im : im))) {
            ck_abort_msg("part %d of %s (%Lg, %Lg) gave %.20Lg", part, dtype_name(type), re, im,
                         got);
        }
    }
    part_take(part, type, from, from, count);
    ck_assert_mem_eq(from, to, count * dtype_size(result));
    guarded_free(from, count * dtype_size(type));
    guarded_free(to, count * dtype_size(result));
}

START_TEST(takes_each_part_of_values_of_any_size) {
    use_isa(_i);
    uint64_t state = 1;
    for (complex_part part = PART_WHOLE; part <= PART_CONJ; part++) {
        for (unsigned i = 0; i < 4; i++) {
            check_part(part, dtype_working(i / 2, i % 2), 2003, &state);
            check_part(part, dtype_working(i / 2, i % 2), 1, &state);
        }
    }
}
END_TEST

START_TEST(round_levels_are_exact) {
    use_isa(_i);
    float levels[] = {0, 1, -1, 1e-20F};
    part_take(PART_DB, dtype_working(FFTK_SINGLE, false), levels, levels, 4);
    ck_assert(levels[0] == -300 && levels[1] == 0 && levels[2] == 0 && levels[3] == -300);
}
END_TEST

void add_part_tests(TCase *cases) {
    add_for_each_isa(cases, takes_each_part_of_values_of_any_size);
    add_for_each_isa(cases, round_levels_are_exact);
}
