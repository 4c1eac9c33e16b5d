/* The x86 instructions that compilers do not find by themselves. A macro is defined only where its
 * instruction exists, and each user has a portable form beside it.
 *
 * These are the built-in functions that immintrin.h wraps. That header takes longer to read than
 * most kernel files take to compile. */
#ifndef FFT_KERNELS_X86_H
#define FFT_KERNELS_X86_H

#include "fft/vector.h"

#if VECTOR_BYTES == 64 && defined(__AVX512F__)
enum { X86_USUAL_ROUNDING = 4, X86_ALL_LANES = (1 << LANES) - 1 };
#if LANES == 16 && !defined(__clang__)
enum { X86_TERNARY_LANES = -1 }; /* GCC takes this one mask as a signed number */
#else
enum { X86_TERNARY_LANES = X86_ALL_LANES };
#endif
#define X86_TERNARY(name, a, b, c)                                                                 \
    __builtin_ia32_##name##512_mask(a, b, c, X86_TERNARY_LANES, X86_USUAL_ROUNDING)
#define X86_UNARY(name, a) __builtin_ia32_##name##512_mask(a, a, X86_ALL_LANES)
#define X86_STORE(name, to, a) __builtin_ia32_##name##512(to, a)
#elif VECTOR_BYTES == 32 && defined(__FMA__)
#define X86_TERNARY(name, a, b, c) __builtin_ia32_##name##256(a, b, c)
#define X86_UNARY(name, a) __builtin_ia32_##name##256(a)
#define X86_STORE(name, to, a) __builtin_ia32_##name##256(to, a)
#endif

#ifdef X86_TERNARY
/* a·b − c in the even lanes, and a·b + c in the odd ones. */
#if VECTOR_DOUBLE
#define X86_MULTIPLY_ALTERNATING(a, b, c) X86_TERNARY(vfmaddsubpd, a, b, c)
#else
#define X86_MULTIPLY_ALTERNATING(a, b, c) X86_TERNARY(vfmaddsubps, a, b, c)
#endif

/* A store that bypasses the caches, and the fence after such stores. */
#ifdef __clang__
#define X86_STREAM(to, a) __builtin_nontemporal_store(a, to)
#elif VECTOR_DOUBLE
#define X86_STREAM(to, a) X86_STORE(movntpd, (real *)(to), a)
#else
#define X86_STREAM(to, a) X86_STORE(movntps, (real *)(to), a)
#endif
#define X86_FENCE() __builtin_ia32_sfence()

/* The first or second lane of each pair, twice. It costs nothing in a load, as Clang knows. */
#if !defined(__clang__) && VECTOR_DOUBLE
#define X86_FIRST_OF_PAIRS(a) X86_UNARY(movddup, a)
#elif !defined(__clang__)
#define X86_FIRST_OF_PAIRS(a) X86_UNARY(movsldup, a)
#define X86_SECOND_OF_PAIRS(a) X86_UNARY(movshdup, a)
#endif

/* a − b in the even lanes, and a + b in the odd ones. It leaves the multipliers free. */
#if VECTOR_BYTES == 32 && VECTOR_DOUBLE
#define X86_ADD_ALTERNATING(a, b) __builtin_ia32_addsubpd256(a, b)
#elif VECTOR_BYTES == 32
#define X86_ADD_ALTERNATING(a, b) __builtin_ia32_addsubps256(a, b)
#endif

/* On AMD this is much faster than the general permutation. */
#if VECTOR_BYTES == 32 && VECTOR_DOUBLE
#define X86_SWAP_HALVES(a) __builtin_ia32_vperm2f128_pd256(a, a, 1)
#endif
#endif

#endif
