/* A case of the benchmark, written as [KIND]LENGTH[xLENGTH…][*BATCH]. The kind r is a real forward
 * transform, i a real inverse one, and dct1: to dst4: are the cosine and sine transforms. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include <stdbool.h>

#include "fft/fftk.h"

enum { CASE_RANK = 4 };

typedef struct {
    fftk_kind kind;
    fftk_precision precision;
    size_t rank;
    size_t shape[1 + CASE_RANK]; /* the batch, and then the transformed axes */
} bench_case;

bool case_parse(const char *text, fftk_precision precision, bench_case *parsed);

/* Points into the case. */
fftk_spec case_spec(const bench_case *which, unsigned threads);

size_t case_points(const bench_case *which);

/* 5·N·log2(N) for each complex transform and half that for a real one, by convention. */
double case_flops(const bench_case *which);

/* Each ends with NULL. */
extern const char *const MAIN_CASES[],
    *const AWKWARD_CASES[], *const CACHE_CASES[], *const SHORT_CASES[], *const COSINE_CASES[],
                                                                            *const THREAD_CASES[];

#endif
