/* One decoder and one encoder, specialised by the compiler for each row of tensor/scalars.h. */
#include "tensor/convert_kernels.h"

#include "tensor/half.h"
#include "tensor/scalars.h"

typedef unsigned char byte;
typedef uint8_t words8 LANES_OF(uint8_t);
typedef uint16_t words16 LANES_OF(uint16_t);

/* Lane i of three-byte samples spans two words, and word i spans two samples. */
#define SAMPLE_WORD(i) (3 * (i) / 4)
#define SAMPLE_NEXT_WORD(i) (3 * (i) / 4 + 1)
#define SAMPLE_SHIFT(i) (24 * (i) % 32)
#define WORD_SAMPLE(i) (4 * (i) / 3)
#define WORD_NEXT_SAMPLE(i) (4 * (i) / 3 + 1)
#define WORD_SHIFT(i) (32 * (i) % 24)

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
KERNEL words unpack24(words packed) {
    const words shift = {EACH_LANE_OR_ONE(SAMPLE_SHIFT)};
    return SHUFFLE(packed, packed, SAMPLE_WORD) >> shift | SHUFFLE(packed, packed, SAMPLE_NEXT_WORD)
                                                               << 1 << (31 - shift);
}

KERNEL words pack24(words samples) {
    const words shift = {EACH_LANE_OR_ONE(WORD_SHIFT)};
    samples &= 0xffffff;
    return SHUFFLE(samples, samples, WORD_SAMPLE) >> shift |
           SHUFFLE(samples, samples, WORD_NEXT_SAMPLE) << (24 - shift);
}
#else
_Static_assert(LANES == 1, "big-endian machines have the scalar build only");
#define unpack24(packed) ((packed) >> 8)
#define pack24(samples) ((samples) << 8)
#endif

/* Three-byte samples touch a whole vector of words. */
KERNEL words load_words(const byte *from, size_t bytes) {
    if (bytes == 1) {
#define LANE_BYTE(i) from[i]
        return (words){EACH_LANE_OR_ONE(LANE_BYTE)};
    }
    if (bytes == 2) {
        words16 narrow;
        memcpy(&narrow, from, sizeof narrow);
#define LANE_NARROW(i) LANE(narrow, i)
        return (words){EACH_LANE_OR_ONE(LANE_NARROW)};
    }
    words whole;
    memcpy(&whole, from, sizeof whole);
    return bytes == 3 ? unpack24(whole) : whole;
}

KERNEL void store_words(byte *to, words value, size_t bytes) {
    const words16 half = CONVERTED(words16, value);
    const words8 quarter = CONVERTED(words8, half);
    const words whole = bytes == 3 ? pack24(value) : value;
    if (bytes == 1) {
        memcpy(to, &quarter, sizeof quarter);
    } else if (bytes == 2) {
        memcpy(to, &half, sizeof half);
    } else {
        memcpy(to, &whole, sizeof whole);
    }
}

/* 2^(bits − 1). */
KERNEL real half_range(scalar_type type) {
    return (real)((uint64_t)1 << (8 * scalars[type].bytes - 1));
}

/* A scaled type's value is (integer − zero) / scale. */
KERNEL real scale_of(scalar_type type) {
    return type == SCALAR_IQU8 ? (real)127.5 : half_range(type);
}

KERNEL real zero_of(scalar_type type) {
    return scalars[type].is_signed ? 0 : scale_of(type);
}

/* Few CPUs have vector conversions for the integers that an int32_t cannot hold. */
KERNEL bool goes_by_lane(scalar_type type) {
    return type == SCALAR_UINT32 || type == SCALAR_INT64 || type == SCALAR_UINT64;
}

typedef union {
    uint32_t uint32;
    int64_t int64;
    uint64_t uint64;
} long_integer;

KERNEL real load_long_integer(scalar_type type, const byte *from) {
    long_integer value = {.uint64 = 0};
    memcpy(&value, from, scalars[type].bytes);
    return type == SCALAR_UINT32  ? (real)value.uint32
           : type == SCALAR_INT64 ? (real)value.int64
                                  : (real)value.uint64;
}

/* x is within the type's range, or at the power of two that ends it. */
KERNEL void store_long_integer(scalar_type type, byte *to, real x) {
    long_integer value = {.uint64 = 0};
    if (type == SCALAR_UINT32) {
        value.uint32 = (uint32_t)x;
    } else if (type == SCALAR_INT64) {
        value.int64 = x < half_range(type) ? (int64_t)x : INT64_MAX;
    } else {
        value.uint64 = x < 2 * half_range(type) ? (uint64_t)x : UINT64_MAX;
    }
    memcpy(to, &value, scalars[type].bytes);
}

KERNEL vec decode_lanes(scalar_type type, const byte *from) {
    const scalar_traits traits = scalars[type];
    if (type == SCALAR_FLOAT64) {
        return vec_read(from);
    }
    if (goes_by_lane(type)) {
#define LANE_LONG(i) load_long_integer(type, from + (i)*traits.bytes)
        return (vec){EACH_LANE_OR_ONE(LANE_LONG)};
    }
    const words bits = load_words(from, traits.bytes);
    if (traits.kind == KIND_FLOAT) {
        return type == SCALAR_FLOAT16    ? from_float16(bits)
               : type == SCALAR_BFLOAT16 ? from_bfloat16(bits)
                                         : CONVERTED(vec, REINTERPRETED(floats, bits));
    }
    const unsigned spare = traits.is_signed ? 32 - 8 * (unsigned)traits.bytes : 0;
    const vec integer = CONVERTED(vec, REINTERPRETED(ints, bits << spare) >> spare);
    return traits.kind == KIND_SCALED ? (integer - zero_of(type)) / scale_of(type)
           : traits.kind == KIND_BOOL ? vec_at_most(integer, vec_splat(1))
                                      : integer;
}

/* Each encoder returns the mask of the lanes that the type could not hold. */
KERNEL vec_bits encode_float(scalar_type type, byte *to, vec x) {
    const words bits = type == SCALAR_FLOAT16    ? to_float16(x)
                       : type == SCALAR_BFLOAT16 ? to_bfloat16(x)
                                                 : REINTERPRETED(words, CONVERTED(floats, x));
    store_words(to, bits, scalars[type].bytes);
    /* Halfway from the greatest finite value to the next power of two. */
    const real overflow = (real)(type == SCALAR_FLOAT16    ? 0x1.ffep15
                                 : type == SCALAR_BFLOAT16 ? 0x1.ffp127
                                                           : 0x1.ffffffp127);
    return (vec_abs(x) >= overflow) & vec_is_finite(x);
}

/* To scaled + zero, without that addition, which could make a tie of what was none. */
KERNEL vec nearest_integer(scalar_type type, vec scaled) {
    const vec nearest = vec_round(scaled);
    if (type == SCALAR_IQU8) {
        return vec_choose(nearest > scaled, nearest + 127, nearest + 128);
    }
    return nearest + zero_of(type);
}

KERNEL vec_bits encode_integer(scalar_type type, byte *to, vec x) {
    const scalar_traits traits = scalars[type];
    const real least = traits.is_signed ? -half_range(type) : 0;
    const real end = least + 2 * half_range(type);
    const vec_bits is_nan = vec_is_nan(x);
    x = vec_choose(is_nan, vec_splat(0), x);
    if (traits.kind == KIND_SCALED) {
        x = nearest_integer(type, x * scale_of(type));
    }
    const vec held = vec_at_most(vec_at_least(x, vec_splat(least)), vec_splat(end - 1));
    if (goes_by_lane(type)) {
        for (size_t i = 0; i < LANES; i++) {
            store_long_integer(type, to + i * traits.bytes, LANE(held, i));
        }
    } else {
        store_words(to, REINTERPRETED(words, CONVERTED(ints, held)), traits.bytes);
    }
    return is_nan | (x - least <= -1) | (x >= end);
}

KERNEL vec_bits encode_lanes(scalar_type type, byte *to, vec x) {
    if (type == SCALAR_BOOL) {
        store_words(to, CONVERTED(words, (x != 0) & 1), 1);
    } else if (type == SCALAR_FLOAT64) {
        vec_write(to, x);
    } else {
        return scalars[type].kind == KIND_FLOAT ? encode_float(type, to, x)
                                                : encode_integer(type, to, x);
    }
    return (vec_bits){0};
}

typedef enum { DECODE, ENCODE, ROUND, ADD_IMAGINARY, DROP_IMAGINARY, ADD_MAGNITUDES } step;

KERNEL vec_bits step_lanes(step what, scalar_type type, byte *to, const byte *from) {
    if (what == ENCODE) {
        return encode_lanes(type, to, vec_read(from));
    }
    if (what == DECODE) {
        vec_write(to, decode_lanes(type, from));
    } else if (what == ROUND) {
        vec_write(to, vec_round(vec_read(from)));
    } else if (what == ADD_IMAGINARY) {
        const vec re = vec_read(from);
        const vec im = vec_splat(0);
        vec_write(to, SHUFFLE(re, im, LANE_ZIP_LOW));
        vec_write(to + sizeof re, SHUFFLE(re, im, LANE_ZIP_HIGH));
    } else {
        const vec low = vec_read(from);
        const vec high = vec_read(from + sizeof low);
        const vec re = SHUFFLE(low, high, LANE_EVEN);
        const vec im = SHUFFLE(low, high, LANE_ODD);
        vec_write(to, what == DROP_IMAGINARY ? re : vec_abs(re) + vec_abs(im));
    }
    return (vec_bits){0};
}

/* The last elements go through padded buffers, which also take what pcm24 touches past them. */
KERNEL size_t step_all(step what, scalar_type type, byte *to, size_t to_size, const byte *from,
                       size_t from_size, size_t count) {
    const size_t reach = type == SCALAR_PCM24 ? 2 * LANES : LANES;
    vec_bits lost = {0};
    for (; count >= reach; count -= LANES, to += LANES * to_size, from += LANES * from_size) {
        lost += step_lanes(what, type, to, from) & 1;
    }
    while (count > 0) {
        const size_t taken = count < LANES ? count : LANES;
        byte padded_from[2 * sizeof(vec)] = {0};
        byte padded_to[2 * sizeof(vec)];
        memcpy(padded_from, from, taken * from_size);
        lost += step_lanes(what, type, padded_to, padded_from) & 1;
        memcpy(to, padded_to, taken * to_size);
        count -= taken;
        to += taken * to_size;
        from += taken * from_size;
    }
    return vec_bits_total(lost);
}

#define CODEC(name, bytes, ...)                                                                    \
    static void decode_##name(void *reals, const void *from, size_t count) {                       \
        step_all(DECODE, name, reals, sizeof(real), from, bytes, count);                           \
    }                                                                                              \
    static size_t encode_##name(void *to, const void *reals, size_t count) {                       \
        return step_all(ENCODE, name, to, bytes, reals, sizeof(real), count);                      \
    }
#define CODEC_ROW(name, ...) .decode[name] = decode_##name, .encode[name] = encode_##name,

#if VECTOR_DOUBLE
#define HELD_SCALARS(X) NARROW_SCALARS(X) WIDE_SCALARS(X)
#define SCALAR_REAL SCALAR_FLOAT64
#else
#define HELD_SCALARS(X) NARROW_SCALARS(X) X(SCALAR_IQU8, 1, /* see find_route */)
#define SCALAR_REAL SCALAR_FLOAT32
#endif

HELD_SCALARS(CODEC)

static void round_reals(void *to, const void *from, size_t count) {
    step_all(ROUND, SCALAR_REAL, to, sizeof(real), from, sizeof(real), count);
}

static void add_imaginary(void *to, const void *from, size_t count) {
    step_all(ADD_IMAGINARY, SCALAR_REAL, to, 2 * sizeof(real), from, sizeof(real), count);
}

static void drop_imaginary(void *to, const void *from, size_t count) {
    step_all(DROP_IMAGINARY, SCALAR_REAL, to, sizeof(real), from, 2 * sizeof(real), count);
}

static void add_magnitudes(void *to, const void *from, size_t count) {
    step_all(ADD_MAGNITUDES, SCALAR_REAL, to, sizeof(real), from, 2 * sizeof(real), count);
}

const convert_kernels VECTOR_NAME(converters) = {.round = round_reals,
                                                 .add_imaginary = add_imaginary,
                                                 .drop_imaginary = drop_imaginary,
                                                 .add_magnitudes = add_magnitudes,
                                                 HELD_SCALARS(CODEC_ROW)};
