/* Times matrix products beside OpenBLAS's, in turn in one process, and checks one against the
 * other. Packing W counts, as it does for a BLAS. OpenBLAS is loaded at run time, if it is there.
 *
 *     matmul [ROWS DEPTH COLUMNS]
 */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "tensor/compare.h"
#include "tensor/convert.h"
#include "tensor/dispatch.h"
#include "tensor/matmul.h"

enum { ROUNDS = 7, LONGEST_SIDE = 1 << 16 };

/* The Fortran interface, which has one signature for all four types. */
typedef void gemm(const char *, const char *, const int *m, const int *n, const int *k,
                  const void *alpha, const void *a, const int *lda, const void *b, const int *ldb,
                  const void *beta, void *c, const int *ldc);

typedef struct {
    int rows, depth, columns;
} sides;

typedef struct {
    sides size;
    matmul_weights w;
    void *a, *w_elements, *packed, *ours, *theirs;
    unsigned threads;
    gemm *peer;
} trial;

static double seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *allocate(size_t bytes) {
    void *block = memory_allocate(bytes);
    if (block == NULL) {
        perror("matmul");
        exit(EXIT_FAILURE);
    }
    return block;
}

static void *random_matrix(dtype type, int rows, int columns) {
    const size_t count = (size_t)rows * (size_t)columns;
    char *elements = allocate(count * dtype_size(type));
    for (size_t i = 0; i < count; i++) {
        const double value[2] = {drand48() - 0.5, drand48() - 0.5};
        convert(type, elements + i * dtype_size(type), dtype_working(FFTK_DOUBLE, true), value, 1,
                NULL);
    }
    return elements;
}

static void run_ours(const trial *t) {
    const matmul_rows rows = {t->a, t->ours, (size_t)t->size.rows, t->w.depth, t->w.columns, false};
    matmul_pack(&t->w, t->packed, t->threads);
    matmul(&t->w, t->packed, &rows, t->threads);
}

/* A row-major A·W is the column-major W·A. */
static void run_theirs(const trial *t) {
    const double zero[2] = {0, 0};
    double one[2];
    convert(t->w.type, one, dtype_working(FFTK_DOUBLE, false), &(const double){1}, 1, NULL);
    const sides *s = &t->size;
    t->peer("N", "N", &s->columns, &s->rows, &s->depth, one, t->w_elements, &s->columns, t->a,
            &s->depth, zero, t->theirs, &s->columns);
}

static double speed_of(void (*run)(const trial *), const trial *t) {
    const double operations =
        (t->w.type.is_complex ? 8.0 : 2.0) * t->size.rows * t->size.depth * t->size.columns;
    const double start = seconds_now();
    run(t);
    return 1e-9 * operations / (seconds_now() - start);
}

static double disagreement(const trial *t) {
    const dtype wide = dtype_working(FFTK_DOUBLE, t->w.type.is_complex);
    const size_t count = (size_t)t->size.rows * t->w.columns;
    double *room = allocate(7 * count * sizeof *room);
    convert(wide, room, t->w.type, t->ours, count, NULL);
    convert(wide, room + 2 * count, t->w.type, t->theirs, count, NULL);
    const comparison found = compare(&(comparison_rule){.types = {wide, wide}}, room,
                                     room + 2 * count, count, room + 4 * count);
    free(room);
    return found.unmatched > 0 ? INFINITY : comparison_l2(&found);
}

static bool show_case(sides size, dtype type, unsigned threads, gemm *peer) {
    trial t = {.size = size, .threads = threads, .peer = peer};
    t.a = random_matrix(type, size.rows, size.depth);
    t.w_elements = random_matrix(type, size.depth, size.columns);
    t.ours = random_matrix(type, size.rows, size.columns);
    t.theirs = random_matrix(type, size.rows, size.columns);
    const size_t columns = (size_t)size.columns;
    t.w = (matmul_weights){type, t.w_elements, (size_t)size.depth, columns, columns, 1, false};
    t.packed = allocate(matmul_packed_bytes(&t.w));
    double ours = 0;
    double theirs = 0;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmax(ours, speed_of(run_ours, &t));
        theirs = peer != NULL ? fmax(theirs, speed_of(run_theirs, &t)) : 0;
    }
    printf("%6d %6d %7d  %-10s %7u %7.1f", size.rows, size.depth, size.columns, dtype_name(type),
           threads, ours);
    const double error = peer != NULL ? disagreement(&t) : 0;
    if (peer != NULL) {
        printf(" %9.1f %6.2f %11.1e", theirs, ours / theirs, error);
    }
    printf("\n");
    void *const buffers[] = {t.a, t.w_elements, t.packed, t.ours, t.theirs};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        free(buffers[i]);
    }
    return error <= comparison_default_l2(type, type);
}

static bool show_size(sides size, void *library) {
    static const char *const names[] = {"sgemm_", "cgemm_", "dgemm_", "zgemm_"};
    bool agree = true;
    for (unsigned i = 0; i < 4; i++) {
        gemm *peer = library != NULL ? (gemm *)dlsym(library, names[i]) : NULL;
        agree &= show_case(size, dtype_working(i / 2, i % 2), 1, peer);
    }
    return agree;
}

static void *load_openblas(void) {
    void *library =
        setenv("OPENBLAS_NUM_THREADS", "1", 1) == 0 ? dlopen("libopenblas.so.0", RTLD_NOW) : NULL;
    char *(*configuration)(void) =
        library != NULL ? (char *(*)(void))dlsym(library, "openblas_get_config") : NULL;
    printf("fftk with %s; %s\n", isa_name(isa_in_use()),
           configuration != NULL ? configuration() : "OpenBLAS is not installed, and is left out");
    return library;
}

static int side_from(const char *text) {
    const long side = strtol(text, NULL, 10);
    return side > 0 && side <= LONGEST_SIDE ? (int)side : 0;
}

int main(int argc, char **argv) {
    static const sides usual[] = {{512, 512, 512}, {64, 64, 64}, {301, 777, 250}, {8192, 257, 80}};
    const sides asked = argc == 4
                            ? (sides){side_from(argv[1]), side_from(argv[2]), side_from(argv[3])}
                            : (sides){0};
    if (argc > 1 && (asked.rows == 0 || asked.depth == 0 || asked.columns == 0)) {
        (void)fprintf(stderr, "usage: %s [ROWS DEPTH COLUMNS]\n", argv[0]);
        return EXIT_FAILURE;
    }
    const sides *sizes = argc > 1 ? &asked : usual;
    void *library = load_openblas();
    printf("GFLOP/s, the best of %d rounds\n", ROUNDS);
    printf("  rows  depth columns  type       threads    fftk  OpenBLAS  ratio  difference\n");
    bool agree = true;
    for (size_t i = 0; i < (argc > 1 ? 1 : sizeof usual / sizeof *usual); i++) {
        agree &= show_size(sizes[i], library);
    }
    show_case(sizes[0], dtype_working(FFTK_SINGLE, true), 2, NULL);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
