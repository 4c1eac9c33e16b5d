/* Which instruction set the vector kernels use. */
#ifndef FFT_ISA_H
#define FFT_ISA_H

#include <stdbool.h>

#include "base/private.h"

typedef enum { ISA_SCALAR, ISA_SSE2, ISA_AVX2, ISA_AVX512, ISA_NEON, ISA_COUNT } isa;

const char *isa_name(isa set) PRIVATE(isa_name);
bool isa_available(isa set) PRIVATE(isa_available);

/* The set that FFTK_ISA names, or the widest that the CPU has. False, with the widest in *set, if
 * FFTK_ISA names none that is available. */
bool isa_select(isa *set) PRIVATE(isa_select);

/* A source over vector.h exports one table, `const TYPE VECTOR_NAME(stem)`. ISA_TABLES(TYPE, stem)
 * gathers those of all builds as `stem[isa][fftk_precision]`. */
#if defined(__x86_64__) && defined(WITHOUT_AVX512)
#define ISA_BUILDS(X, ...)                                                                         \
    X(SCALAR, scalar, __VA_ARGS__) X(SSE2, sse2, __VA_ARGS__) X(AVX2, avx2, __VA_ARGS__)
#elif defined(__x86_64__)
#define ISA_BUILDS(X, ...)                                                                         \
    X(SCALAR, scalar, __VA_ARGS__)                                                                 \
    X(SSE2, sse2, __VA_ARGS__) X(AVX2, avx2, __VA_ARGS__) X(AVX512, avx512, __VA_ARGS__)
#elif defined(__aarch64__)
#define ISA_BUILDS(X, ...) X(SCALAR, scalar, __VA_ARGS__) X(NEON, neon, __VA_ARGS__)
#else
#define ISA_BUILDS(X, ...) X(SCALAR, scalar, __VA_ARGS__)
#endif

#define ISA_DECLARE(SET, set, type, stem)                                                          \
    extern const type fftk__##stem##_##set##_single, fftk__##stem##_##set##_double;
#define ISA_ROW(SET, set, stem)                                                                    \
    [ISA_##SET] = {&fftk__##stem##_##set##_single, &fftk__##stem##_##set##_double},
#define ISA_TABLES(type, stem)                                                                     \
    ISA_BUILDS(ISA_DECLARE, type, stem)                                                            \
    static const type *const stem[ISA_COUNT][2] = {ISA_BUILDS(ISA_ROW, stem)}

#endif
