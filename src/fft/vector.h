/* The vector layer. A source that includes this is compiled once for each instruction set and
 * precision (see vector.am). It uses the compiler's vector types, so that a wide build also
 * compiles for a narrower CPU: an intrinsic must stand behind the compiler's own feature macro. */
#ifndef FFT_VECTOR_H
#define FFT_VECTOR_H

#include <stddef.h>
#include <string.h>

/* The name of a global in this build, with the prefix of base/private.h. */
#define VECTOR_PASTE(stem, set, precision) fftk__##stem##_##set##_##precision
#define VECTOR_EXPAND(stem, set, precision) VECTOR_PASTE(stem, set, precision)

#if VECTOR_DOUBLE
typedef double real;
#define REAL_BYTES 8
#define VECTOR_NAME(stem) VECTOR_EXPAND(stem, VECTOR_ISA, double)
#else
typedef float real;
#define REAL_BYTES 4
#define VECTOR_NAME(stem) VECTOR_EXPAND(stem, VECTOR_ISA, single)
#endif

/* UNROLLED goes before a loop of constant length: arrays indexed by it then live in registers.
 * With a sanitizer's checks, such code takes minutes a file to compile; COMPACT_KERNELS is for
 * that. The scalar build is compact too where every processor has vectors, since there it runs only
 * if FFTK_ISA asks for it. */
#if defined(COMPACT_KERNELS) || (VECTOR_BYTES == 0 && (defined(__x86_64__) || defined(__aarch64__)))
#define KERNEL static inline __attribute__((unused))
#define UNROLLED
#elif defined(__clang__)
#define KERNEL static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define KERNEL static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("GCC unroll 64")
#endif

#if VECTOR_BYTES == 0
#define LANES 1
typedef real vec;
#else
#define LANES (VECTOR_BYTES / REAL_BYTES)
typedef real vec __attribute__((vector_size(VECTOR_BYTES)));
#endif

/* EACH_LANE(f) is f(0), f(1) … f(LANES − 1). */
#define LANES_2(f, i) f(i), f((i) + 1)
#define LANES_4(f, i) LANES_2(f, i), LANES_2(f, (i) + 2)
#define LANES_8(f, i) LANES_4(f, i), LANES_4(f, (i) + 4)
#if LANES == 16
#define EACH_LANE(f) LANES_8(f, 0), LANES_8(f, 8)
#elif LANES == 8
#define EACH_LANE(f) LANES_8(f, 0)
#elif LANES == 4
#define EACH_LANE(f) LANES_4(f, 0)
#elif LANES == 2
#define EACH_LANE(f) LANES_2(f, 0)
#endif

/* SHUFFLE(a, b, f): lane i is lane f(i) of a followed by b. */
#if LANES == 1
#define SHUFFLE(a, b, f) (f(0) == 0 ? (a) : (b))
#elif defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, f) __builtin_shufflevector(a, b, EACH_LANE(f))
#else
#define SHUFFLE(a, b, f) __builtin_shuffle(a, b, (__typeof__((a) < (b))){EACH_LANE(f)})
#endif

typedef vec unaligned_vec __attribute__((aligned(REAL_BYTES), may_alias));

KERNEL vec vec_load(const real *from) {
    return *(const unaligned_vec *)from;
}

KERNEL void vec_store(real *to, vec value) {
    *(unaligned_vec *)to = value;
}

KERNEL vec vec_splat(real value) {
    return value - (vec){0};
}

/* LANES complex numbers, with their parts apart. */
typedef struct {
    vec re, im;
} cvec;

#define LANE_EVEN(i) (2 * (i))
#define LANE_ODD(i) (2 * (i) + 1)
#define LANE_ZIP_LOW(i) ((i) / 2 + (i) % 2 * LANES)
#define LANE_ZIP_HIGH(i) (((i) + LANES) / 2 + ((i) + LANES) % 2 * LANES)

/* From and to interleaved complex numbers. */
KERNEL cvec cvec_load(const real *from) {
    const vec low = vec_load(from);
    const vec high = vec_load(from + LANES);
    return (cvec){SHUFFLE(low, high, LANE_EVEN), SHUFFLE(low, high, LANE_ODD)};
}

KERNEL void cvec_store(real *to, cvec value) {
    vec_store(to, SHUFFLE(value.re, value.im, LANE_ZIP_LOW));
    vec_store(to + LANES, SHUFFLE(value.re, value.im, LANE_ZIP_HIGH));
}

#endif
