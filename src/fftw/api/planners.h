/* The public planners, in the precision of the file that includes this. */
#include "fftw/plan.h"

/* The arguments of a planner that differ by family, as a call. Flags change nothing. */
#define CALL(of, ...)                                                                              \
    ((void)flags, (call){PRECISION, of, .threads = (unsigned)planner_threads, __VA_ARGS__})
#define CALL_dft CALL(COMPLEX_TO_COMPLEX, .at = {.in = in, .out = out}, .sign = sign)
#define CALL_dft_r2c CALL(REAL_TO_COMPLEX, .at = {.in = in, .out = out})
#define CALL_dft_c2r CALL(COMPLEX_TO_REAL, .at = {.in = in, .out = out})
#define CALL_r2r CALL(REAL_TO_REAL, .at = {.in = in, .out = out}, .kinds = kind)
#define CALL_split_dft                                                                             \
    CALL(COMPLEX_TO_COMPLEX, .at = {ri, ro, ii, io}, .sign = FFTW_FORWARD, .is_split = true)
#define CALL_split_dft_r2c CALL(REAL_TO_COMPLEX, .at = {in, ro, NULL, io}, .is_split = true)
#define CALL_split_dft_c2r CALL(COMPLEX_TO_REAL, .at = {ri, out, ii, NULL}, .is_split = true)

static void *plan_basic(call given, int rank, const int *n) {
    const embedding dense = {NULL, 1, 0};
    return standin_advanced(&given, rank, n, 1, dense, dense);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */

#define GURU_PLANNER(name, family, DIM, field, ...)                                                \
    API(plan)                                                                                      \
    API(name##family)                                                                              \
    (int rank, const DIM *dims, int howmany_rank, const DIM *howmany_dims, __VA_ARGS__) {          \
        const call given = CALL_##family;                                                          \
        return standin_guru(&given, (dimension_list){rank, .field = dims},                         \
                            (dimension_list){howmany_rank, .field = howmany_dims});                \
    }

#define GURU_PLANNERS(family, ...)                                                                 \
    GURU_PLANNER(plan_guru_, family, fftw_iodim, narrow, __VA_ARGS__)                              \
    GURU_PLANNER(plan_guru64_, family, fftw_iodim64, wide, __VA_ARGS__)

#define PLANNERS(family, IN, OUT, ...)                                                             \
    GURU_PLANNERS(family, IN *in, OUT *out, __VA_ARGS__)                                           \
    API(plan) API(plan_##family)(int rank, const int *n, IN *in, OUT *out, __VA_ARGS__) {          \
        return plan_basic(CALL_##family, rank, n);                                                 \
    }                                                                                              \
    API(plan)                                                                                      \
    API(plan_many_##family)                                                                        \
    (int rank, const int *n, int howmany, IN *in, const int *inembed, int istride, int idist,      \
     OUT *out, const int *onembed, int ostride, int odist, __VA_ARGS__) {                          \
        const call given = CALL_##family;                                                          \
        return standin_advanced(&given, rank, n, howmany, (embedding){inembed, istride, idist},    \
                                (embedding){onembed, ostride, odist});                             \
    }

#define FOURIER_PLANNERS(family, IN, OUT, ...)                                                     \
    PLANNERS(family, IN, OUT, __VA_ARGS__)                                                         \
    API(plan) API(plan_##family##_1d)(int n0, IN *in, OUT *out, __VA_ARGS__) {                     \
        return plan_basic(CALL_##family, 1, &n0);                                                  \
    }                                                                                              \
    API(plan) API(plan_##family##_2d)(int n0, int n1, IN *in, OUT *out, __VA_ARGS__) {             \
        return plan_basic(CALL_##family, 2, (const int[]){n0, n1});                                \
    }                                                                                              \
    API(plan) API(plan_##family##_3d)(int n0, int n1, int n2, IN *in, OUT *out, __VA_ARGS__) {     \
        return plan_basic(CALL_##family, 3, (const int[]){n0, n1, n2});                            \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(readability-non-const-parameter): the types are FFTW's. */
FOURIER_PLANNERS(dft, API(complex), API(complex), int sign, unsigned flags)
FOURIER_PLANNERS(dft_r2c, real, API(complex), unsigned flags)
FOURIER_PLANNERS(dft_c2r, API(complex), real, unsigned flags)
PLANNERS(r2r, real, real, const fftw_r2r_kind *kind, unsigned flags)
GURU_PLANNERS(split_dft, real *ri, real *ii, real *ro, real *io, unsigned flags)
GURU_PLANNERS(split_dft_r2c, real *in, real *ro, real *io, unsigned flags)
GURU_PLANNERS(split_dft_c2r, real *ri, real *ii, real *out, unsigned flags)
/* NOLINTEND(readability-non-const-parameter) */

API(plan) API(plan_r2r_1d)(int n0, real *in, real *out, fftw_r2r_kind kind0, unsigned flags) {
    return API(plan_r2r)(1, &n0, in, out, &kind0, flags);
}

API(plan)
API(plan_r2r_2d)
(int n0, int n1, real *in, real *out, fftw_r2r_kind kind0, fftw_r2r_kind kind1, unsigned flags) {
    return API(plan_r2r)(2, (const int[]){n0, n1}, in, out, (const fftw_r2r_kind[]){kind0, kind1},
                         flags);
}

API(plan)
API(plan_r2r_3d)
(int n0, int n1, int n2, real *in, real *out, fftw_r2r_kind kind0, fftw_r2r_kind kind1,
 fftw_r2r_kind kind2, unsigned flags) {
    return API(plan_r2r)(3, (const int[]){n0, n1, n2}, in, out,
                         (const fftw_r2r_kind[]){kind0, kind1, kind2}, flags);
}
