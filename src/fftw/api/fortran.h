/* The old Fortran interface, once for each FORTRAN_NAME. Every argument is an address, and a result
 * is the first argument. */
#ifndef SUBROUTINE

#define SUBROUTINE(name, ...)                                                                      \
    void FORTRAN_NAME(name)(__VA_ARGS__);                                                          \
    void FORTRAN_NAME(name)(__VA_ARGS__)

#define FORTRAN_CALL(of, ...) CALL(of, .is_fortran = true, __VA_ARGS__)
#define FORTRAN_dft FORTRAN_CALL(COMPLEX_TO_COMPLEX, .at = {.in = in, .out = out}, .sign = *sign)
#define FORTRAN_dft_r2c FORTRAN_CALL(REAL_TO_COMPLEX, .at = {.in = in, .out = out})
#define FORTRAN_dft_c2r FORTRAN_CALL(COMPLEX_TO_REAL, .at = {.in = in, .out = out})
#define FORTRAN_r2r FORTRAN_CALL(REAL_TO_REAL, .at = {.in = in, .out = out}, .kinds = kind)
#define FORTRAN_split_dft CALL_split_dft
#define FORTRAN_split_dft_r2c CALL_split_dft_r2c
#define FORTRAN_split_dft_c2r CALL_split_dft_c2r

#define FORTRAN_GURU(family, ...)                                                                  \
    SUBROUTINE(plan_guru_##family, API(plan) * plan, const int *rank, const int *n, const int *is, \
               const int *os, const int *batch_rank, const int *batch_n, const int *batch_is,      \
               const int *batch_os, __VA_ARGS__) {                                                 \
        const call given = FORTRAN_##family;                                                       \
        *plan = standin_guru(&given, (dimension_list){*rank, .n = n, is, os},                      \
                             (dimension_list){*batch_rank, .n = batch_n, batch_is, batch_os});     \
    }

#define FORTRAN_PLANNERS(family, ...)                                                              \
    FORTRAN_GURU(family, void *in, void *out, __VA_ARGS__)                                         \
    SUBROUTINE(plan_##family, API(plan) * plan, const int *rank, const int *n, void *in,           \
               void *out, __VA_ARGS__) {                                                           \
        *plan = plan_basic(FORTRAN_##family, *rank, n);                                            \
    }                                                                                              \
    SUBROUTINE(plan_many_##family, API(plan) * plan, const int *rank, const int *n,                \
               const int *howmany, void *in, const int *inembed, const int *istride,               \
               const int *idist, void *out, const int *onembed, const int *ostride,                \
               const int *odist, __VA_ARGS__) {                                                    \
        const call given = FORTRAN_##family;                                                       \
        *plan =                                                                                    \
            standin_advanced(&given, *rank, n, *howmany, (embedding){inembed, *istride, *idist},   \
                             (embedding){onembed, *ostride, *odist});                              \
    }                                                                                              \
    SUBROUTINE(plan_##family##_1d, API(plan) * plan, const int *n, void *in, void *out,            \
               __VA_ARGS__) {                                                                      \
        *plan = plan_basic(FORTRAN_##family, 1, n);                                                \
    }                                                                                              \
    SUBROUTINE(execute_##family, const API(plan) * plan, void *in, void *out) {                    \
        API(execute_##family)(*plan, in, out);                                                     \
    }

#define FORTRAN_FOURIER(family, ...)                                                               \
    FORTRAN_PLANNERS(family, __VA_ARGS__)                                                          \
    SUBROUTINE(plan_##family##_2d, API(plan) * plan, const int *n0, const int *n1, void *in,       \
               void *out, __VA_ARGS__) {                                                           \
        *plan = plan_basic(FORTRAN_##family, 2, (const int[]){*n0, *n1});                          \
    }                                                                                              \
    SUBROUTINE(plan_##family##_3d, API(plan) * plan, const int *n0, const int *n1, const int *n2,  \
               void *in, void *out, __VA_ARGS__) {                                                 \
        *plan = plan_basic(FORTRAN_##family, 3, (const int[]){*n0, *n1, *n2});                     \
    }

typedef struct {
    void (*read_char)(int *c, void *data);
    void *data;
} fortran_reader;

static int read_in_fortran(void *context) {
    const fortran_reader *reader = context;
    int next = EOF;
    reader->read_char(&next, reader->data);
    return next;
}

typedef struct {
    void (*write_char)(char *c, void *data);
    void *data;
} fortran_writer;

static void write_in_fortran(char next, void *context) {
    const fortran_writer *writer = context;
    writer->write_char(&next, writer->data);
}

#endif

FORTRAN_FOURIER(dft, const int *sign, const int *flags)
FORTRAN_FOURIER(dft_r2c, const int *flags)
FORTRAN_FOURIER(dft_c2r, const int *flags)
FORTRAN_PLANNERS(r2r, const fftw_r2r_kind *kind, const int *flags)
FORTRAN_GURU(split_dft, void *ri, void *ii, void *ro, void *io, const int *flags)
FORTRAN_GURU(split_dft_r2c, void *in, void *ro, void *io, const int *flags)
FORTRAN_GURU(split_dft_c2r, void *ri, void *ii, void *out, const int *flags)

SUBROUTINE(plan_r2r_2d, API(plan) * plan, const int *n0, const int *n1, real *in, real *out,
           const fftw_r2r_kind *kind0, const fftw_r2r_kind *kind1, const int *flags) {
    *plan = API(plan_r2r_2d)(*n1, *n0, in, out, *kind1, *kind0, (unsigned)*flags);
}

SUBROUTINE(plan_r2r_3d, API(plan) * plan, const int *n0, const int *n1, const int *n2, real *in,
           real *out, const fftw_r2r_kind *kind0, const fftw_r2r_kind *kind1,
           const fftw_r2r_kind *kind2, const int *flags) {
    *plan = API(plan_r2r_3d)(*n2, *n1, *n0, in, out, *kind2, *kind1, *kind0, (unsigned)*flags);
}

SUBROUTINE(execute, const API(plan) * plan) {
    API(execute)(*plan);
}

SUBROUTINE(execute_split_dft, const API(plan) * plan, real *ri, real *ii, real *ro, real *io) {
    API(execute_split_dft)(*plan, ri, ii, ro, io);
}

SUBROUTINE(execute_split_dft_r2c, const API(plan) * plan, real *in, real *ro, real *io) {
    API(execute_split_dft_r2c)(*plan, in, ro, io);
}

SUBROUTINE(execute_split_dft_c2r, const API(plan) * plan, real *ri, real *ii, real *out) {
    API(execute_split_dft_c2r)(*plan, ri, ii, out);
}

SUBROUTINE(copy_plan, API(plan) * copy, const API(plan) * plan) {
    *copy = API(copy_plan)(*plan);
}

SUBROUTINE(destroy_plan, const API(plan) * plan) {
    API(destroy_plan)(*plan);
}

SUBROUTINE(cost, double *cost, const API(plan) * plan) {
    *cost = API(cost)(*plan);
}

SUBROUTINE(estimate_cost, double *cost, const API(plan) * plan) {
    *cost = API(estimate_cost)(*plan);
}

SUBROUTINE(flops, const API(plan) * plan, double *add, double *mul, double *fmas) {
    API(flops)(*plan, add, mul, fmas);
}

SUBROUTINE(print_plan, const API(plan) * plan) {
    API(print_plan)(*plan);
}

SUBROUTINE(cleanup, void) {
    API(cleanup)();
}

SUBROUTINE(set_timelimit, const double *seconds) {
    API(set_timelimit)(*seconds);
}

SUBROUTINE(init_threads, int *succeeded) {
    *succeeded = API(init_threads)();
}

SUBROUTINE(cleanup_threads, void) {
    API(cleanup_threads)();
}

SUBROUTINE(plan_with_nthreads, const int *threads) {
    API(plan_with_nthreads)(*threads);
}

SUBROUTINE(planner_nthreads, int *threads) {
    *threads = API(planner_nthreads)();
}

SUBROUTINE(forget_wisdom, void) {
    API(forget_wisdom)();
}

SUBROUTINE(export_wisdom, void (*write_char)(char *c, void *data), void *data) {
    API(export_wisdom)(write_in_fortran, &(fortran_writer){write_char, data});
}

SUBROUTINE(import_wisdom, int *succeeded, void (*read_char)(int *c, void *data), void *data) {
    *succeeded = API(import_wisdom)(read_in_fortran, &(fortran_reader){read_char, data});
}

SUBROUTINE(import_system_wisdom, int *succeeded) {
    *succeeded = API(import_system_wisdom)();
}
