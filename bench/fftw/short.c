/* Short half-complex, Hartley and split transforms: the stand-in's time over that of FFTW_MEASURE.
 *
 *     bench-fftw-short STAND-IN [LENGTH…]
 *
 * With no lengths it takes all from 2 to 32, and gives their geometric mean and the worst. */
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#include "fftw/fftw3.h"

enum { BATCH = 1021, LONGEST = 256, MOST_LENGTHS = 31, ROUNDS = 7, POINTS_A_ROUND = 1 << 14 };
/* The arrays start at different places in a page, or their loads would wait for their stores. */
enum { ARRAY_BYTES = BATCH * LONGEST * 8 + 3 * 1024 + 64 };

typedef enum { R2HC, HC2R, DHT, SPLIT, SPLIT_R2C, SPLIT_C2R, KINDS } kind;
typedef enum { ALONE, ROWS, COLUMNS, LAYOUTS } layout;

typedef struct {
    void *handle;
    bool is_double;
} library;

typedef void any_function(void);
typedef void plan_function(void *plan);
typedef int wisdom_function(const char *path);
#define DIMENSIONS int, const fftw_iodim *, int, const fftw_iodim *
typedef void *real_planner(DIMENSIONS, void *, void *, const fftw_r2r_kind *, unsigned);
typedef void *halved_planner(DIMENSIONS, void *, void *, void *, unsigned);
typedef void *complex_planner(DIMENSIONS, void *, void *, void *, void *, unsigned);

/* The real and imaginary parts of the input, and then of the output. */
static _Alignas(64) char arrays[4][ARRAY_BYTES];

static void fail(const char *what, const char *which) {
    (void)fprintf(stderr, "%s: %s\n", what, which);
    exit(EXIT_FAILURE);
}

static any_function *find(library from, const char *name) {
    char symbol[64];
    (void)snprintf(symbol, sizeof symbol, "%s_%s", from.is_double ? "fftw" : "fftwf", name);
    any_function *function = (any_function *)dlsym(from.handle, symbol);
    if (function == NULL) {
        fail("no such function", symbol);
    }
    return function;
}

static void *make_plan(library with, kind which, layout lie, int n) {
    const int in_row = which == SPLIT_C2R ? n / 2 + 1 : n;
    const int out_row = which == SPLIT_R2C ? n / 2 + 1 : n;
    const fftw_iodim along = {n, lie == COLUMNS ? BATCH : 1, lie == COLUMNS ? BATCH : 1};
    const fftw_iodim batch = {BATCH, lie == COLUMNS ? 1 : in_row, lie == COLUMNS ? 1 : out_row};
    const int batches = lie != ALONE;
    if (which == SPLIT) {
        return ((complex_planner *)find(with, "plan_guru_split_dft"))(
            1, &along, batches, &batch, arrays[0], arrays[1], arrays[2], arrays[3], FFTW_MEASURE);
    }
    if (which == SPLIT_R2C) {
        return ((halved_planner *)find(with, "plan_guru_split_dft_r2c"))(
            1, &along, batches, &batch, arrays[0], arrays[2], arrays[3], FFTW_MEASURE);
    }
    if (which == SPLIT_C2R) {
        return ((halved_planner *)find(with, "plan_guru_split_dft_c2r"))(
            1, &along, batches, &batch, arrays[0], arrays[1], arrays[2], FFTW_MEASURE);
    }
    static const fftw_r2r_kind kinds[] = {FFTW_R2HC, FFTW_HC2R, FFTW_DHT};
    return ((real_planner *)find(with, "plan_guru_r2r"))(1, &along, batches, &batch, arrays[0],
                                                         arrays[2], &kinds[which], FFTW_MEASURE);
}

static double seconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* every POSIX system has this clock */
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The arrays hold zeros, which a plan that destroys its input leaves as they are. */
static double race(const library *rivals, kind which, layout lie, int n) {
    void *plans[2];
    double best[2] = {INFINITY, INFINITY};
    for (int side = 0; side < 2; side++) {
        plans[side] = make_plan(rivals[side], which, lie, n);
        if (plans[side] == NULL) {
            fail("no plan", side == 0 ? "the stand-in" : "FFTW");
        }
    }
    const int calls = 1 + POINTS_A_ROUND / (lie == ALONE ? n + 8 : n * BATCH);
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        plan_function *execute = (plan_function *)find(rivals[turn % 2], "execute");
        const double start = seconds();
        for (int call = 0; call < calls; call++) {
            execute(plans[turn % 2]);
        }
        best[turn % 2] = fmin(best[turn % 2], seconds() - start);
    }
    for (int side = 0; side < 2; side++) {
        ((plan_function *)find(rivals[side], "destroy_plan"))(plans[side]);
    }
    return best[0] / best[1];
}

static void print_cell(const library *rivals, kind which, layout lie, const int *lengths, int count,
                       bool shows_each) {
    double logarithms = 0;
    double worst = 0;
    int worst_length = 0;
    for (int i = 0; i < count; i++) {
        const double ratio = race(rivals, which, lie, lengths[i]);
        logarithms += log(ratio);
        worst_length = ratio > worst ? lengths[i] : worst_length;
        worst = fmax(worst, ratio);
        if (shows_each) {
            printf(" %.2f", ratio);
        }
    }
    if (!shows_each) {
        printf(" %.2f; %.2f at %d", exp(logarithms / count), worst, worst_length);
    }
    printf(" |");
}

static void print_table(const char *stand_in, bool is_double, const int *lengths, int count,
                        bool shows_each) {
    static const char *const names[] = {"R2HC", "HC2R", "DHT", "Split", "Split r2c", "Split c2r"};
    const char *wisdom = is_double ? "fftw-double.wisdom" : "fftw-single.wisdom";
    const library fftw = {dlopen(is_double ? "libfftw3.so.3" : "libfftw3f.so.3", RTLD_NOW),
                          is_double};
    if (fftw.handle == NULL) {
        (void)fprintf(stderr, "The short transforms are left out: %s\n", dlerror());
        return;
    }
    const library rivals[] = {{dlopen(stand_in, RTLD_NOW), is_double}, fftw};
    if (rivals[0].handle == NULL) {
        fail(stand_in, dlerror());
    }
    /* There is none before the first run, and without it the next one only plans again. */
    (void)((wisdom_function *)find(fftw, "import_wisdom_from_filename"))(wisdom);
    printf("\n| Time over FFTW's, %s | Alone | %d rows | %d columns |\n|---|---|---|---|\n",
           is_double ? "double" : "single", BATCH, BATCH);
    for (kind which = 0; which < KINDS; which++) {
        printf("| %s |", names[which]);
        for (layout lie = 0; lie < LAYOUTS; lie++) {
            print_cell(rivals, which, lie, lengths, count, shows_each);
        }
        printf("\n");
    }
    (void)((wisdom_function *)find(fftw, "export_wisdom_to_filename"))(wisdom);
}

int main(int argc, char **argv) {
    int lengths[MOST_LENGTHS];
    const int count = argc > 2 ? argc - 2 : MOST_LENGTHS;
    if (argc < 2 || count > MOST_LENGTHS) {
        fail("usage", "bench-fftw-short STAND-IN [LENGTH...]");
    }
    for (int i = 0; i < count; i++) {
        const long length = argc > 2 ? strtol(argv[i + 2], NULL, 10) : i + 2;
        if (length < 1 || length > LONGEST) {
            fail("not a short length", argv[i + 2]);
        }
        lengths[i] = (int)length;
    }
    print_table(argv[1], false, lengths, count, argc > 2);
    print_table(argv[1], true, lengths, count, argc > 2);
    return EXIT_SUCCESS;
}
