#include "fft/isa.h"

#include <stdlib.h>
#include <string.h>

const char *isa_name(isa set) {
    static const char *const names[ISA_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    return names[set];
}

bool isa_available(isa set) {
    switch (set) {
#if defined(__x86_64__)
    case ISA_AVX512:
#if defined(WITHOUT_AVX512)
        return false;
#elif !defined(EMULATED_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    case ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case ISA_SSE2:
#elif defined(__aarch64__)
    case ISA_NEON:
#endif
    case ISA_SCALAR:
        return true;
    default:
        return false;
    }
}

bool isa_select(isa *set) {
    const char *wanted = getenv("FFTK_ISA");
    const bool forced = wanted != NULL && wanted[0] != '\0';
    for (isa candidate = ISA_SCALAR; candidate < ISA_COUNT; candidate++) {
        if (isa_available(candidate)) {
            *set = candidate;
            if (forced && strcmp(wanted, isa_name(candidate)) == 0) {
                return true;
            }
        }
    }
    return !forced;
}
