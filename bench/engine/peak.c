#include "peak.h"

#include "race.h"

/* Enough chains to hide the latency, and few enough for 16 registers. */
enum { CHAINS = 12, ROUNDS = 10000 };

/* Each chain settles at 1. The empty statement keeps the compiler from seeing that. */
#define DEFINE_LOOP(name, real, bytes, attributes, registers)                                      \
    attributes static void name(void *unused) {                                                    \
        (void)unused;                                                                              \
        typedef real vector __attribute__((vector_size(bytes)));                                   \
        const vector half = (vector){0} + (real)0.5;                                               \
        vector chains[CHAINS] = {0};                                                               \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                            \
                vector next = chains[i] * half + half;                                             \
                __asm__ volatile("" : registers(next));                                            \
                chains[i] = next;                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define DEFINE_LOOPS(name, bytes, attributes, registers)                                           \
    DEFINE_LOOP(name##_single, float, bytes, attributes, registers)                                \
    DEFINE_LOOP(name##_double, double, bytes, attributes, registers)

#if defined(__x86_64__)
DEFINE_LOOPS(narrow, 16, , "+x")
DEFINE_LOOPS(avx2, 32, __attribute__((target("avx2,fma"))), "+x")
DEFINE_LOOPS(avx512, 64, __attribute__((target("avx512f"))), "+v")
#elif defined(__aarch64__)
DEFINE_LOOPS(narrow, 16, , "+w")
#else
DEFINE_LOOPS(narrow, 16, , "+m")
#endif

double peak_flops(isa set, fftk_precision precision) {
    const bool single = precision == FFTK_SINGLE;
    peer_plan loop = {.execute = single ? narrow_single : narrow_double};
    double bytes = 16;
#if defined(__x86_64__)
    if (set == ISA_AVX2) {
        loop.execute = single ? avx2_single : avx2_double;
        bytes = 32;
    } else if (set == ISA_AVX512) {
        loop.execute = single ? avx512_single : avx512_double;
        bytes = 64;
    }
#else
    (void)set;
#endif
    const double lanes = bytes / (double)(single ? sizeof(float) : sizeof(double));
    return 2 * lanes * CHAINS * ROUNDS / race_alone(&loop);
}
