/* The interface of FFTW 3 in double and single precision, as libfftk-fftw3 offers it. It is written
 * from FFTW's manual, which says what each function does, and is no part of FFTW. */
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
#define FFTW_NO_SIMD 0x20000U
#define FFTW_WISDOM_ONLY 0x200000U

typedef enum {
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
} fftw_r2r_kind,
    fftwf_r2r_kind;

/* A length, and its strides in the input and the output. */
typedef struct {
    int n, is, os;
} fftw_iodim, fftwf_iodim;
typedef struct {
    ptrdiff_t n, is, os;
} fftw_iodim64, fftwf_iodim64;

/* After <complex.h>, these are C's own complex types. */
#if defined(_Complex_I) && !defined(__cplusplus) && !defined(FFTW_NO_Complex)
typedef double _Complex fftw_complex;
typedef float _Complex fftwf_complex;
#else
typedef double fftw_complex[2];
typedef float fftwf_complex[2];
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names. */

/* The basic, advanced and guru planners of one family. The rest of the arguments end each list. */
#define FFTK_FFTW_PLANNERS(P, family, IN, OUT, ...)                                                \
    P##plan P##plan_##family(int rank, const int *n, IN *in, OUT *out, __VA_ARGS__);               \
    P##plan P##plan_many_##family(int rank, const int *n, int howmany, IN *in, const int *inembed, \
                                  int istride, int idist, OUT *out, const int *onembed,            \
                                  int ostride, int odist, __VA_ARGS__);                            \
    P##plan P##plan_guru_##family(int rank, const P##iodim *dims, int howmany_rank,                \
                                  const P##iodim *howmany_dims, IN *in, OUT *out, __VA_ARGS__);    \
    P##plan P##plan_guru64_##family(int rank, const P##iodim64 *dims, int howmany_rank,            \
                                    const P##iodim64 *howmany_dims, IN *in, OUT *out,              \
                                    __VA_ARGS__);                                                  \
    void P##execute_##family(P##plan plan, IN *in, OUT *out);

#define FFTK_FFTW_FOURIER(P, family, IN, OUT, ...)                                                 \
    FFTK_FFTW_PLANNERS(P, family, IN, OUT, __VA_ARGS__)                                            \
    P##plan P##plan_##family##_1d(int n0, IN *in, OUT *out, __VA_ARGS__);                          \
    P##plan P##plan_##family##_2d(int n0, int n1, IN *in, OUT *out, __VA_ARGS__);                  \
    P##plan P##plan_##family##_3d(int n0, int n1, int n2, IN *in, OUT *out, __VA_ARGS__);

/* Real and imaginary parts in arrays of their own, which are the rest of the arguments. */
#define FFTK_FFTW_SPLIT(P, family, ...)                                                            \
    P##plan P##plan_guru_split_##family(int rank, const P##iodim *dims, int howmany_rank,          \
                                        const P##iodim *howmany_dims, __VA_ARGS__,                 \
                                        unsigned flags);                                           \
    P##plan P##plan_guru64_split_##family(int rank, const P##iodim64 *dims, int howmany_rank,      \
                                          const P##iodim64 *howmany_dims, __VA_ARGS__,             \
                                          unsigned flags);                                         \
    void P##execute_split_##family(P##plan plan, __VA_ARGS__);

#define FFTK_FFTW_PRECISION(P, REAL)                                                               \
    typedef struct P##plan_s *P##plan;                                                             \
    typedef void (*P##write_char_func)(char c, void *data);                                        \
    typedef int (*P##read_char_func)(void *data);                                                  \
                                                                                                   \
    FFTK_FFTW_FOURIER(P, dft, P##complex, P##complex, int sign, unsigned flags)                    \
    FFTK_FFTW_FOURIER(P, dft_r2c, REAL, P##complex, unsigned flags)                                \
    FFTK_FFTW_FOURIER(P, dft_c2r, P##complex, REAL, unsigned flags)                                \
    FFTK_FFTW_SPLIT(P, dft, REAL *ri, REAL *ii, REAL *ro, REAL *io)                                \
    FFTK_FFTW_SPLIT(P, dft_r2c, REAL *in, REAL *ro, REAL *io)                                      \
    FFTK_FFTW_SPLIT(P, dft_c2r, REAL *ri, REAL *ii, REAL *out)                                     \
    FFTK_FFTW_PLANNERS(P, r2r, REAL, REAL, const P##r2r_kind *kind, unsigned flags)                \
    P##plan P##plan_r2r_1d(int n0, REAL *in, REAL *out, P##r2r_kind kind0, unsigned flags);        \
    P##plan P##plan_r2r_2d(int n0, int n1, REAL *in, REAL *out, P##r2r_kind kind0,                 \
                           P##r2r_kind kind1, unsigned flags);                                     \
    P##plan P##plan_r2r_3d(int n0, int n1, int n2, REAL *in, REAL *out, P##r2r_kind kind0,         \
                           P##r2r_kind kind1, P##r2r_kind kind2, unsigned flags);                  \
                                                                                                   \
    void P##execute(P##plan plan);                                                                 \
    P##plan P##copy_plan(P##plan plan);                                                            \
    void P##destroy_plan(P##plan plan);                                                            \
    void P##cleanup(void);                                                                         \
    void P##set_timelimit(double seconds);                                                         \
    double P##cost(P##plan plan);                                                                  \
    double P##estimate_cost(P##plan plan);                                                         \
    void P##flops(P##plan plan, double *add, double *mul, double *fmas);                           \
    void P##print_plan(P##plan plan);                                                              \
    void P##fprint_plan(P##plan plan, FILE *file);                                                 \
    char *P##sprint_plan(P##plan plan);                                                            \
                                                                                                   \
    int P##init_threads(void);                                                                     \
    void P##cleanup_threads(void);                                                                 \
    void P##plan_with_nthreads(int threads);                                                       \
    int P##planner_nthreads(void);                                                                 \
    void P##make_planner_thread_safe(void);                                                        \
    void P##threads_set_callback(                                                                  \
        void (*loop)(void *(*work)(char *), char *jobs, size_t job_size, int count, void *data),   \
        void *data);                                                                               \
                                                                                                   \
    void P##forget_wisdom(void);                                                                   \
    void P##export_wisdom(P##write_char_func write_char, void *data);                              \
    void P##export_wisdom_to_file(FILE *file);                                                     \
    int P##export_wisdom_to_filename(const char *path);                                            \
    char *P##export_wisdom_to_string(void);                                                        \
    int P##import_wisdom(P##read_char_func read_char, void *data);                                 \
    int P##import_wisdom_from_file(FILE *file);                                                    \
    int P##import_wisdom_from_filename(const char *path);                                          \
    int P##import_wisdom_from_string(const char *text);                                            \
    int P##import_system_wisdom(void);                                                             \
                                                                                                   \
    void *P##malloc(size_t bytes);                                                                 \
    REAL *P##alloc_real(size_t count);                                                             \
    P##complex *P##alloc_complex(size_t count);                                                    \
    void P##free(void *block);                                                                     \
    int P##alignment_of(REAL *address);                                                            \
                                                                                                   \
    extern const char P##version[], P##cc[], P##codelet_optim[];

/* NOLINTEND(bugprone-macro-parentheses) */

FFTK_FFTW_PRECISION(fftw_, double)
FFTK_FFTW_PRECISION(fftwf_, float)

#ifdef __cplusplus
}
#endif

#endif
