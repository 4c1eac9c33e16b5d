/* The pass of a single real transform that is next to its samples. */
#include "fft/real_passes.h"
#include "fft/vector.h"

#if LANES == 1
const real_leaf_table VECTOR_NAME(real_leaves_of) = {0};
#else
#include "fft/kernels/prefetch.h"
#include "fft/kernels/split.h"

typedef cvec number;
#define NUMBER(operation) cvec_##operation

/* Only the plain DFTs of butterfly.h are used. */
typedef cvec ends;

KERNEL cvec fetch(const ends *at, const int j) {
    return at[j];
}

KERNEL void deliver(ends *at, const int k, cvec value) {
    at[k] = value;
}

#include "fft/kernels/butterfly.h"
#include "fft/kernels/real_butterfly.h"

KERNEL void run(const real_leaves leaves, const void *from, void *to, const vec *next,
                const bool is_to_real, const int a, const int b) {
    for (const leaf_place *place = leaves.places; place < leaves.places + leaves.count; place++) {
        if (next != NULL) {
            prefetch_vectors(next, (size_t)a * (size_t)b);
            next += (ptrdiff_t)a * b;
        }
        const ptrdiff_t step = afresh((ptrdiff_t)leaves.sample_step);
        if (is_to_real) {
            butterfly_to_real((const cvec *)from + place->element, (real *)to + place->sample, step,
                              a, b);
        } else {
            butterfly_from_real((const real *)from + place->sample, step,
                                (cvec *)to + place->element, a, b);
        }
    }
}

#define RADICES(X) X(8, 1) X(3, 3) X(5, 2) X(3, 4) X(7, 2) X(5, 3) X(4, 4) X(5, 4) X(5, 5) X(8, 4)
#define DEFINE_ONE(name, is_to_real, a, b)                                                         \
    static void name##_##a##x##b(const real_leaves *leaves, const void *from, void *to,            \
                                 const void *next) {                                               \
        run(*leaves, from, to, next, is_to_real, a, b);                                            \
    }
#define DEFINE(a, b) DEFINE_ONE(from_real, false, a, b) DEFINE_ONE(to_real, true, a, b)
RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = {from_real_##a##x##b, to_real_##a##x##b, a},
const real_leaf_table VECTOR_NAME(real_leaves_of) = {{RADICES(ROW)}};
#endif
