/* The interface of FFTW 3, as libfftk-fftw3 offers it. FFTW's manual says what each function does.
 * This file is no part of FFTW. It keeps to C89, and leaves parameters unnamed so that no macro of
 * a program's can clash with them. */
#ifndef FFTW3_H
#define FFTW3_H

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD 1
#define FFTW_NO_TIMELIMIT (-1.0)

/* Every flag is accepted, and none changes a plan. */
#define FFTW_MEASURE 0U
#define FFTW_DESTROY_INPUT 0x1U
#define FFTW_UNALIGNED 0x2U
#define FFTW_CONSERVE_MEMORY 0x4U
#define FFTW_EXHAUSTIVE 0x8U
#define FFTW_PRESERVE_INPUT 0x10U
#define FFTW_PATIENT 0x20U
#define FFTW_ESTIMATE 0x40U
#define FFTW_ESTIMATE_PATIENT 0x80U
#define FFTW_BELIEVE_PCOST 0x100U
#define FFTW_NO_DFT_R2HC 0x200U
#define FFTW_NO_NONTHREADED 0x400U
#define FFTW_NO_BUFFERING 0x800U
#define FFTW_NO_INDIRECT_OP 0x1000U
#define FFTW_ALLOW_LARGE_GENERIC 0x2000U
#define FFTW_NO_RANK_SPLITS 0x4000U
#define FFTW_NO_VRANK_SPLITS 0x8000U
#define FFTW_NO_VRECURSE 0x10000U
#define FFTW_NO_SIMD 0x20000U
#define FFTW_NO_SLOW 0x40000U
#define FFTW_NO_FIXED_RADIX_LARGE_N 0x80000U
#define FFTW_ALLOW_PRUNING 0x100000U
#define FFTW_WISDOM_ONLY 0x200000U

/* The tags are part of the names that C++ gives to functions, so they must be FFTW's. */
enum fftw_r2r_kind_do_not_use_me {
    FFTW_R2HC,
    FFTW_HC2R,
    FFTW_DHT,
    FFTW_REDFT00,
    FFTW_REDFT01,
    FFTW_REDFT10,
    FFTW_REDFT11,
    FFTW_RODFT00,
    FFTW_RODFT01,
    FFTW_RODFT10,
    FFTW_RODFT11
};

/* A length, and its strides in the input and the output. */
struct fftw_iodim_do_not_use_me {
    int n, is, os;
};
struct fftw_iodim64_do_not_use_me {
    ptrdiff_t n, is, os;
};

/* Other headers, such as fftw3-mpi.h, build on the macros whose names start with FFTW_. */
#define FFTW_EXTERN extern
#define FFTW_CDECL
#define FFTW_CONCAT(first, second) first##second
#define FFTW_MANGLE_DOUBLE(name) FFTW_CONCAT(fftw_, name)
#define FFTW_MANGLE_FLOAT(name) FFTW_CONCAT(fftwf_, name)
#define FFTW_MANGLE_LONG_DOUBLE(name) FFTW_CONCAT(fftwl_, name)
#define FFTW_MANGLE_QUAD(name) FFTW_CONCAT(fftwq_, name)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */

/* After <complex.h> the types are C's own, unless the program has undefined one of its macros. */
#if defined(_Complex_I) && defined(complex) && defined(I) && !defined(FFTW_NO_Complex)
#define FFTW_DEFINE_COMPLEX(R, C) typedef R _Complex C
#define FFTK_FFTW_QUAD_COMPLEX(R, C) typedef _Complex float __attribute__((mode(TC))) C
#else
#define FFTW_DEFINE_COMPLEX(R, C) typedef R C[2]
#define FFTK_FFTW_QUAD_COMPLEX FFTW_DEFINE_COMPLEX
#endif

/* The ends of the planners' lists. Each is the name of a macro, since it holds commas. */
#define FFTK_FFTW_FLAGS(X) unsigned
#define FFTK_FFTW_SIGN(X) int, unsigned
#define FFTK_FFTW_KINDS(X) const X(r2r_kind) *, unsigned
#define FFTK_FFTW_THREE(R) R *, R *, R *
#define FFTK_FFTW_FOUR(R) R *, R *, R *, R *

/* The basic, advanced and guru planners of one family. */
#define FFTK_FFTW_PLANNERS(X, family, IN, OUT, LAST)                                               \
    X(plan) X(plan##family)(int, const int *, IN *, OUT *, LAST(X));                               \
    X(plan)                                                                                        \
    X(plan_many##family)                                                                           \
    (int, const int *, int, IN *, const int *, int, int, OUT *, const int *, int, int, LAST(X));   \
    X(plan)                                                                                        \
    X(plan_guru##family)(int, const X(iodim) *, int, const X(iodim) *, IN *, OUT *, LAST(X));      \
    X(plan)                                                                                        \
    X(plan_guru64##family)                                                                         \
    (int, const X(iodim64) *, int, const X(iodim64) *, IN *, OUT *, LAST(X));                      \
    void X(execute##family)(X(plan), IN *, OUT *);

#define FFTK_FFTW_FOURIER(X, family, IN, OUT, LAST)                                                \
    FFTK_FFTW_PLANNERS(X, family, IN, OUT, LAST)                                                   \
    X(plan) X(plan##family##_1d)(int, IN *, OUT *, LAST(X));                                       \
    X(plan) X(plan##family##_2d)(int, int, IN *, OUT *, LAST(X));                                  \
    X(plan) X(plan##family##_3d)(int, int, int, IN *, OUT *, LAST(X));

/* Real and imaginary parts in arrays of their own. */
#define FFTK_FFTW_SPLIT(X, family, R, ARRAYS)                                                      \
    X(plan)                                                                                        \
    X(plan_guru_split##family)(int, const X(iodim) *, int, const X(iodim) *, ARRAYS(R), unsigned); \
    X(plan)                                                                                        \
    X(plan_guru64_split##family)                                                                   \
    (int, const X(iodim64) *, int, const X(iodim64) *, ARRAYS(R), unsigned);                       \
    void X(execute_split##family)(X(plan), ARRAYS(R));

#define FFTK_FFTW_FUNCTIONS(X, R, C)                                                               \
    typedef struct X(plan_s) * X(plan);                                                            \
    typedef enum fftw_r2r_kind_do_not_use_me X(r2r_kind);                                          \
    typedef struct fftw_iodim_do_not_use_me X(iodim);                                              \
    typedef struct fftw_iodim64_do_not_use_me X(iodim64);                                          \
    typedef void (*X(write_char_func))(char, void *);                                              \
    typedef int (*X(read_char_func))(void *);                                                      \
                                                                                                   \
    FFTK_FFTW_FOURIER(X, _dft, C, C, FFTK_FFTW_SIGN)                                               \
    FFTK_FFTW_FOURIER(X, _dft_r2c, R, C, FFTK_FFTW_FLAGS)                                          \
    FFTK_FFTW_FOURIER(X, _dft_c2r, C, R, FFTK_FFTW_FLAGS)                                          \
    FFTK_FFTW_SPLIT(X, _dft, R, FFTK_FFTW_FOUR)                                                    \
    FFTK_FFTW_SPLIT(X, _dft_r2c, R, FFTK_FFTW_THREE)                                               \
    FFTK_FFTW_SPLIT(X, _dft_c2r, R, FFTK_FFTW_THREE)                                               \
    FFTK_FFTW_PLANNERS(X, _r2r, R, R, FFTK_FFTW_KINDS)                                             \
    X(plan) X(plan_r2r_1d)(int, R *, R *, X(r2r_kind), unsigned);                                  \
    X(plan) X(plan_r2r_2d)(int, int, R *, R *, X(r2r_kind), X(r2r_kind), unsigned);                \
    X(plan)                                                                                        \
    X(plan_r2r_3d)(int, int, int, R *, R *, X(r2r_kind), X(r2r_kind), X(r2r_kind), unsigned);      \
                                                                                                   \
    void X(execute)(X(plan));                                                                      \
    X(plan) X(copy_plan)(X(plan));                                                                 \
    void X(destroy_plan)(X(plan));                                                                 \
    void X(cleanup)(void);                                                                         \
    void X(set_timelimit)(double);                                                                 \
    double X(cost)(X(plan));                                                                       \
    double X(estimate_cost)(X(plan));                                                              \
    void X(flops)(X(plan), double *, double *, double *);                                          \
    void X(print_plan)(X(plan));                                                                   \
    void X(fprint_plan)(X(plan), FILE *);                                                          \
    char *X(sprint_plan)(X(plan));                                                                 \
                                                                                                   \
    int X(init_threads)(void);                                                                     \
    void X(cleanup_threads)(void);                                                                 \
    void X(plan_with_nthreads)(int);                                                               \
    int X(planner_nthreads)(void);                                                                 \
    void X(make_planner_thread_safe)(void);                                                        \
    void X(threads_set_callback)(void (*)(void *(*)(char *), char *, size_t, int, void *),         \
                                 void *);                                                          \
                                                                                                   \
    void X(forget_wisdom)(void);                                                                   \
    void X(export_wisdom)(X(write_char_func), void *);                                             \
    void X(export_wisdom_to_file)(FILE *);                                                         \
    int X(export_wisdom_to_filename)(const char *);                                                \
    char *X(export_wisdom_to_string)(void);                                                        \
    int X(import_wisdom)(X(read_char_func), void *);                                               \
    int X(import_wisdom_from_file)(FILE *);                                                        \
    int X(import_wisdom_from_filename)(const char *);                                              \
    int X(import_wisdom_from_string)(const char *);                                                \
    int X(import_system_wisdom)(void);                                                             \
                                                                                                   \
    void *X(malloc)(size_t);                                                                       \
    R *X(alloc_real)(size_t);                                                                      \
    C *X(alloc_complex)(size_t);                                                                   \
    void X(free)(void *);                                                                          \
    int X(alignment_of)(R *);                                                                      \
                                                                                                   \
    extern const char X(version)[], X(cc)[], X(codelet_optim)[];

#define FFTW_DEFINE_API(X, R, C)                                                                   \
    FFTW_DEFINE_COMPLEX(R, C);                                                                     \
    FFTK_FFTW_FUNCTIONS(X, R, C)

/* NOLINTEND(bugprone-macro-parentheses) */

FFTW_DEFINE_API(FFTW_MANGLE_DOUBLE, double, fftw_complex)
FFTW_DEFINE_API(FFTW_MANGLE_FLOAT, float, fftwf_complex)

/* These two are only declared. A program that calls them links FFTW's library for them. */
FFTW_DEFINE_API(FFTW_MANGLE_LONG_DOUBLE, long double, fftwl_complex)
#if defined(__SIZEOF_FLOAT128__) && !defined(__clang__) && !defined(__CUDACC__) &&                 \
    (defined(__x86_64__) || defined(__i386__))
FFTK_FFTW_QUAD_COMPLEX(__float128, fftwq_complex);
FFTK_FFTW_FUNCTIONS(FFTW_MANGLE_QUAD, __float128, fftwq_complex)
#endif

#ifdef __cplusplus
}
#endif

#endif
