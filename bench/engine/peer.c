#include "peer.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "fft/kind.h"

enum { FFTW_FORWARD = -1, FFTW_MEASURE = 0, FFTW_PRESERVE_INPUT = 16 };

typedef void any_function(void);
typedef int wisdom_function(const char *path);
typedef void plan_function(void *plan);
typedef void *complex_planner(int rank, const int *shape, int batch, void *in, const int *in_shape,
                              int in_step, int in_distance, void *out, const int *out_shape,
                              int out_step, int out_distance, int sign, unsigned flags);
typedef void *real_planner(int rank, const int *shape, int batch, void *in, const int *in_shape,
                           int in_step, int in_distance, void *out, const int *out_shape,
                           int out_step, int out_distance, unsigned flags);

typedef void *cosine_planner(int rank, const int *shape, int batch, void *in, const int *in_shape,
                             int in_step, int in_distance, void *out, const int *out_shape,
                             int out_step, int out_distance, const int *kinds, unsigned flags);
typedef void *one_cosine_planner(int length, void *in, void *out, int kind, unsigned flags);

/* MKL asks the first, and keeps its best kernels from other makers' processors unless it says yes.
 * Its later releases ask the second for the function to call. */
typedef int question(void);
question mkl_serv_intel_cpu_true;
question *mkl_serv_get_cpu_true(void);

int mkl_serv_intel_cpu_true(void) {
    return 1;
}

question *mkl_serv_get_cpu_true(void) {
    return mkl_serv_intel_cpu_true;
}

static any_function *find(const peer *with, const char *name) {
    char symbol[64];
    (void)snprintf(symbol, sizeof symbol, "%s_%s", with->prefix, name);
    any_function *function = (any_function *)dlsym(with->library, symbol);
    if (function == NULL) {
        (void)fprintf(stderr, "%s has no %s\n", with->name, symbol);
        exit(EXIT_FAILURE);
    }
    return function;
}

static peer load(const char *name, const char *path, fftk_precision precision) {
    const peer loaded = {name, dlopen(path, RTLD_NOW | RTLD_LOCAL),
                         precision == FFTK_SINGLE ? "fftwf" : "fftw", NULL};
    if (loaded.library == NULL) {
        (void)fprintf(stderr, "%s is left out: %s\n", name, dlerror());
    }
    return loaded;
}

static peer load_fftw(const char *name, const char *path, const char *wisdom,
                      fftk_precision precision) {
    peer fftw = load(name, path, precision);
    fftw.wisdom = wisdom;
    if (fftw.library != NULL) {
        /* There is none before the first run. */
        (void)((wisdom_function *)find(&fftw, "import_wisdom_from_filename"))(fftw.wisdom);
    }
    return fftw;
}

peer peer_open_fftw(fftk_precision precision) {
    const bool single = precision == FFTK_SINGLE;
    return load_fftw("FFTW", single ? "libfftw3f.so.3" : "libfftw3.so.3",
                     single ? "fftw-single.wisdom" : "fftw-double.wisdom", precision);
}

peer peer_open_wide_fftw(fftk_precision precision) {
    const bool single = precision == FFTK_SINGLE;
    const char *prefix = getenv("FFTW_WIDE");
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/lib/libfftw3%s.so.3", prefix != NULL ? prefix : "fftw-wide",
                 single ? "f" : "") >= PATH_MAX) {
        (void)fprintf(stderr, "FFTW_WIDE is too long\n");
        exit(EXIT_FAILURE);
    }
    return load_fftw("The wide FFTW", path,
                     single ? "fftw-wide-single.wisdom" : "fftw-wide-double.wisdom", precision);
}

peer peer_open_mkl(fftk_precision precision) {
    if (setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 1) != 0) {
        perror("setenv");
        exit(EXIT_FAILURE);
    }
    const char *path = getenv("MKL_LIBRARY");
    return load("MKL", path != NULL ? path : "libmkl_rt.so", precision);
}

peer_plan peer_prepare(const peer *with, const bench_case *which, void *in, void *out) {
    if (with->library == NULL) {
        return (peer_plan){0};
    }
    const int rank = (int)which->rank;
    int shape[CASE_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = (int)which->shape[1 + axis];
    }
    const int batch = (int)which->shape[0];
    const int last = (int)which->shape[rank];
    const int points = (int)case_points(which);
    const int bins = points / last * (last / 2 + 1);
    peer_plan made = {NULL, (plan_function *)find(with, "execute"),
                      (plan_function *)find(with, "destroy_plan")};
    if (which->kind == FFTK_C2C) {
        made.plan = ((complex_planner *)find(with, "plan_many_dft"))(
            rank, shape, batch, in, NULL, 1, points, out, NULL, 1, points, FFTW_FORWARD,
            FFTW_MEASURE);
    } else if (kind_is_real_to_real(which->kind)) {
        /* FFTW's numbers for DCT1 to DST4. MKL has no plan for a batch or several axes. */
        static const int numbers[] = {3, 5, 4, 6, 7, 9, 8, 10};
        const int kind = numbers[which->kind - FFTK_DCT1];
        const int kinds[CASE_RANK] = {kind, kind, kind, kind};
        made.plan = rank == 1 && batch == 1 ? ((one_cosine_planner *)find(with, "plan_r2r_1d"))(
                                                  last, in, out, kind, FFTW_MEASURE)
                                            : ((cosine_planner *)find(with, "plan_many_r2r"))(
                                                  rank, shape, batch, in, NULL, 1, points, out,
                                                  NULL, 1, points, kinds, FFTW_MEASURE);
    } else if (which->kind == FFTK_R2C) {
        made.plan = ((real_planner *)find(with, "plan_many_dft_r2c"))(
            rank, shape, batch, in, NULL, 1, points, out, NULL, 1, bins, FFTW_MEASURE);
    } else {
        made.plan = ((real_planner *)find(with, "plan_many_dft_c2r"))(
            rank, shape, batch, in, NULL, 1, bins, out, NULL, 1, points,
            rank == 1 ? FFTW_MEASURE | FFTW_PRESERVE_INPUT : FFTW_MEASURE);
    }
    if (with->wisdom != NULL &&
        !((wisdom_function *)find(with, "export_wisdom_to_filename"))(with->wisdom)) {
        (void)fprintf(stderr, "cannot write %s\n", with->wisdom);
    }
    return made;
}
