/* Every conversion against a slow one in long double, which holds every value of every type. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "tensor/convert.h"
#include "unit/tensor.h"

typedef struct {
    int bits;
    int fraction_bits; /* of a floating type */
    bool is_signed;
    long double zero, scale; /* of a scaled type */
} description;

static const description described[SCALAR_COUNT] = {
    [SCALAR_BOOL] = {8, 0, false, 0, 0},        [SCALAR_INT8] = {8, 0, true, 0, 0},
    [SCALAR_INT16] = {16, 0, true, 0, 0},       [SCALAR_INT32] = {32, 0, true, 0, 0},
    [SCALAR_INT64] = {64, 0, true, 0, 0},       [SCALAR_UINT8] = {8, 0, false, 0, 0},
    [SCALAR_UINT16] = {16, 0, false, 0, 0},     [SCALAR_UINT32] = {32, 0, false, 0, 0},
    [SCALAR_UINT64] = {64, 0, false, 0, 0},     [SCALAR_FLOAT16] = {16, 10, true, 0, 0},
    [SCALAR_BFLOAT16] = {16, 7, true, 0, 0},    [SCALAR_FLOAT32] = {32, 23, true, 0, 0},
    [SCALAR_FLOAT64] = {64, 52, true, 0, 0},    [SCALAR_PCMU8] = {8, 0, false, 128, 128},
    [SCALAR_PCM8] = {8, 0, true, 0, 128},       [SCALAR_PCM16] = {16, 0, true, 0, 0x1p15},
    [SCALAR_PCM24] = {24, 0, true, 0, 0x1p23},  [SCALAR_PCM32] = {32, 0, true, 0, 0x1p31},
    [SCALAR_IQU8] = {8, 0, false, 127.5, 127.5}};

static size_t byte_place(size_t significance, size_t bytes) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? significance : bytes - 1 - significance;
}

static void put_bits(scalar_type type, unsigned char *scalars, size_t index, uint64_t bits) {
    const size_t bytes = (size_t)described[type].bits / 8;
    for (size_t i = 0; i < bytes; i++) {
        scalars[index * bytes + byte_place(i, bytes)] = (unsigned char)(bits >> 8 * i);
    }
}

static uint64_t get_bits(scalar_type type, const unsigned char *scalars, size_t index) {
    const size_t bytes = (size_t)described[type].bits / 8;
    uint64_t bits = 0;
    for (size_t i = 0; i < bytes; i++) {
        bits |= (uint64_t)scalars[index * bytes + byte_place(i, bytes)] << 8 * i;
    }
    return bits;
}

static int greatest_exponent(description type) {
    return (1 << (type.bits - type.fraction_bits - 2)) - 1;
}

static long double float_value(description type, uint64_t bits) {
    const int bias = greatest_exponent(type);
    const int exponent = (int)(bits >> type.fraction_bits) & (2 * bias + 1);
    const uint64_t one = (uint64_t)1 << type.fraction_bits;
    const uint64_t fraction = bits & (one - 1);
    const long double size = exponent == 2 * bias + 1 ? (fraction == 0 ? INFINITY : NAN)
                             : exponent == 0
                                 ? ldexpl(fraction, 1 - bias - type.fraction_bits)
                                 : ldexpl(one + fraction, exponent - bias - type.fraction_bits);
    return bits >> (type.bits - 1) ? -size : size;
}

static long double value_at(scalar_type part, const unsigned char *scalars, size_t index) {
    const description type = described[part];
    const uint64_t bits = get_bits(part, scalars, index);
    if (type.fraction_bits > 0) {
        return float_value(type, bits);
    }
    const bool negative = type.is_signed && bits >> (type.bits - 1);
    const long double integer = negative ? bits - ldexpl(1, type.bits) : bits;
    return part == SCALAR_BOOL ? bits != 0
           : type.scale != 0   ? (integer - type.zero) / type.scale
                               : integer;
}

static long double nearest_float(description type, long double x, size_t *lost) {
    if (!isfinite(x) || x == 0) {
        return x;
    }
    const int top = greatest_exponent(type);
    const int last_bit = (ilogbl(x) < 1 - top ? 1 - top : ilogbl(x)) - type.fraction_bits;
    const long double rounded = ldexpl(rintl(ldexpl(x, -last_bit)), last_bit);
    const bool overflows = ilogbl(rounded) > top;
    *lost += overflows;
    return overflows ? copysignl(INFINITY, x) : rounded;
}

static long double expected_value(scalar_type part, long double x, bool rounds, size_t *lost) {
    const description type = described[part];
    if (part == SCALAR_BOOL) {
        return x != 0;
    }
    if (type.fraction_bits > 0) {
        return nearest_float(type, x, lost);
    }
    const long double least = type.is_signed ? -ldexpl(1, type.bits - 1) : 0;
    const long double number = isnan(x) ? 0 : x;
    const long double whole = part == SCALAR_IQU8 ? floorl(number * type.scale) + 128
                              : type.scale != 0   ? rintl(number * type.scale) + type.zero
                              : rounds            ? rintl(number)
                                                  : truncl(number);
    const long double held = fminl(fmaxl(whole, least), least + (ldexpl(1, type.bits) - 1));
    *lost += isnan(x) || held != whole;
    return (type.scale != 0 ? (held - type.zero) / type.scale : held) + 0;
}

static bool identical(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* The buffers end at a guard page and, since their length is odd, start unaligned. */
static void check_one_way(dtype to_type, dtype from_type, const unsigned char *given, size_t count,
                          bool rounds) {
    const size_t from_bytes = count * dtype_size(from_type);
    const size_t to_bytes = count * dtype_size(to_type);
    const size_t skew = count % 2;
    unsigned char *from = memcpy(guarded_allocate(from_bytes + skew), given, from_bytes);
    unsigned char *to = guarded_allocate(to_bytes + skew);
    convert_losses losses = {0};
    (rounds ? convert_nearest : convert)(to_type, to, from_type, from, count, &losses);
    size_t lost = 0;
    const size_t to_parts = to_type.is_complex ? 2 : 1;
    for (size_t i = 0; i < count * to_parts; i++) {
        const size_t at = i / to_parts * (from_type.is_complex ? 2 : 1);
        const long double re = value_at(from_type.part, given, at);
        const long double im = from_type.is_complex ? value_at(from_type.part, given, at + 1) : 0;
        const bool any_part = to_type.part == SCALAR_BOOL && !to_type.is_complex;
        const long double x = any_part ? re != 0 || im != 0 : i % to_parts == 0 ? re : im;
        const long double want = expected_value(to_type.part, x, rounds, &lost);
        if (!identical(value_at(to_type.part, to, i), want)) {
            ck_abort_msg("%s %La to %s gave %La, not %La", dtype_name(from_type), x,
                         dtype_name(to_type), value_at(to_type.part, to, i), want);
        }
    }
    const scalar_kind kind = dtype_kind(to_type);
    ck_assert_msg(losses.clipped == (kind == KIND_SCALED ? lost : 0) &&
                      losses.saturated == (kind == KIND_INTEGER ? lost : 0) &&
                      losses.overflowed == (kind == KIND_FLOAT ? lost : 0),
                  "%s to %s should lose %zu", dtype_name(from_type), dtype_name(to_type), lost);
    guarded_free(from, from_bytes + skew);
    guarded_free(to, to_bytes + skew);
}

static void check_conversion(dtype to_type, dtype from_type, const unsigned char *given,
                             size_t count) {
    check_one_way(to_type, from_type, given, count, false);
    check_one_way(to_type, from_type, given, count, true);
}

/* A power of two with a few bits set or cleared after it: ties, their neighbours, and limits. */
static uint64_t hard_bits(scalar_type part, uint64_t *state) {
    const description type = described[part];
    const uint64_t pick = random_bits(state);
    const int width = type.fraction_bits > 0 ? type.fraction_bits : type.bits;
    uint64_t bits = 0;
    for (uint64_t terms = pick % 4; terms > 0; terms--) {
        const uint64_t term = (uint64_t)1 << random_bits(state) % (uint64_t)width;
        bits += random_bits(state) % 2 == 0 ? term : -term;
    }
    if (type.fraction_bits > 0) {
        static const int exponents[] = {-150, -149, -134, -133, -127, -25, -24, -16, -15, -14, -8,
                                        -1,   0,    7,    8,    15,   16,  31,  32,  63,  64,  128};
        const int exponent = exponents[(pick >> 8) % (sizeof exponents / sizeof *exponents)];
        bits += (uint64_t)(exponent + greatest_exponent(type)) << width;
        bits ^= (pick >> 32 & 1) << (type.bits - 1);
        const uint64_t infinity = (uint64_t)(2 * greatest_exponent(type) + 1) << width;
        bits = (pick >> 40) % 32 == 0 ? infinity | (pick >> 48) % 2 : bits;
    }
    return (pick >> 56) % 8 == 0 ? random_bits(state) : bits;
}

START_TEST(converts_every_pair_of_types) {
    enum { MOST = 600 };
    use_isa(_i);
    uint64_t state = (uint64_t)_i;
    for (unsigned from = 0; from < 2 * SCALAR_COUNT; from++) {
        const dtype from_type = {(scalar_type)(from / 2), from % 2};
        for (unsigned to = 0; to < 2 * SCALAR_COUNT; to++) {
            unsigned char given[16 * MOST] = {0};
            const bool at_length = from % 2 + to % 2 == 0 || random_bits(&state) % 16 == 0;
            const size_t count = (at_length ? MOST : 40) - random_bits(&state) % 41;
            for (size_t i = 0; i < 2 * count; i++) {
                put_bits(from_type.part, given, i, hard_bits(from_type.part, &state));
            }
            check_conversion((dtype){(scalar_type)(to / 2), to % 2}, from_type, given, count);
        }
    }
}
END_TEST

START_TEST(widens_every_half_and_gets_it_back) {
    enum { COUNT = 1 << 16 };
    static unsigned char halves[2 * COUNT];
    static float widened[COUNT];
    const dtype single = {SCALAR_FLOAT32, false};
    use_isa(_i);
    for (scalar_type part = SCALAR_FLOAT16; part <= SCALAR_BFLOAT16; part++) {
        for (size_t i = 0; i < COUNT; i++) {
            put_bits(part, halves, i, i);
        }
        check_conversion(single, (dtype){part, false}, halves, COUNT);
        convert(single, widened, (dtype){part, false}, halves, COUNT, NULL);
        check_conversion((dtype){part, false}, single, (unsigned char *)widened, COUNT);
    }
}
END_TEST

START_TEST(rounds_once) {
    const double above_a_tie = 1 + 0x1p-11 + 0x1p-40;
    uint16_t half = 0;
    convert((dtype){SCALAR_FLOAT16, false}, &half, (dtype){SCALAR_FLOAT64, false}, &above_a_tie, 1,
            NULL);
    ck_assert_uint_eq(half, 0x3c01);
    const int64_t large = (INT64_C(1) << 62) + (INT64_C(1) << 38) + 1;
    float single = 0;
    convert((dtype){SCALAR_FLOAT32, false}, &single, (dtype){SCALAR_INT64, false}, &large, 1, NULL);
    ck_assert_float_eq(single, 0x1.000002p62F);
}
END_TEST

START_TEST(swaps_each_part_on_its_own) {
    const bool little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    static const struct {
        dtype type;
        const char *swapped;
    } cases[] = {{{SCALAR_IQU8, true}, "abcdefghijklmnop"},
                 {{SCALAR_FLOAT16, true}, "badcfehgijklmnop"},
                 {{SCALAR_PCM24, false}, "cbafedghijklmnop"},
                 {{SCALAR_FLOAT32, true}, "dcbahgfelkjiponm"},
                 {{SCALAR_INT64, false}, "hgfedcbaponmlkji"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char bytes[] = "abcdefghijklmnop";
        convert_byte_order(cases[i].type, BYTES_NATIVE, bytes, 2);
        convert_byte_order(cases[i].type, little ? BYTES_LITTLE : BYTES_BIG, bytes, 2);
        ck_assert_str_eq(bytes, "abcdefghijklmnop");
        convert_byte_order(cases[i].type, little ? BYTES_BIG : BYTES_LITTLE, bytes, 2);
        ck_assert_str_eq(bytes, cases[i].swapped);
    }
}
END_TEST

void add_convert_tests(TCase *cases) {
    if (LDBL_MANT_DIG >= 64) {
        add_for_each_isa(cases, converts_every_pair_of_types);
    }
    add_for_each_isa(cases, widens_every_half_and_gets_it_back);
    tcase_add_test(cases, rounds_once);
    tcase_add_test(cases, swaps_each_part_on_its_own);
}
