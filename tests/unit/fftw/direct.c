#include <math.h>
#include <stdlib.h>

#include "unit/fftw/problem.h"

static const long double PI = 3.14159265358979323846264338327950288L;

/* cos(π·step / half) for a whole turn of steps. A quarter turn is a whole number of them. */
typedef struct {
    long half;
    long double *cosines;
} circle;

static long double cosine(const circle *table, long step) {
    return table->cosines[step % (2 * table->half)];
}

static long double sine(const circle *table, long step) {
    return cosine(table, step + 3 * table->half / 2);
}

/* What input j adds to output k. `table` has 4·n steps to a half turn, with n ± 1 for type 1. */
static long double weight(const circle *table, fftw_r2r_kind kind, long n, long j, long k) {
    switch (kind) {
    case FFTW_R2HC:
        return 2 * k <= n ? cosine(table, 8 * j * k) : -sine(table, 8 * j * (n - k));
    case FFTW_HC2R:
        return 2 * j > n ? -2 * sine(table, 8 * (n - j) * k)
                         : (j == 0 || 2 * j == n ? 1 : 2) * cosine(table, 8 * j * k);
    case FFTW_DHT:
        return cosine(table, 8 * j * k) + sine(table, 8 * j * k);
    case FFTW_REDFT00:
        return (j == 0 || j == n - 1 ? 1 : 2) * cosine(table, 4 * j * k);
    case FFTW_REDFT01:
        return (j == 0 ? 1 : 2) * cosine(table, 2 * j * (2 * k + 1));
    case FFTW_REDFT10:
        return 2 * cosine(table, 2 * (2 * j + 1) * k);
    case FFTW_REDFT11:
        return 2 * cosine(table, (2 * j + 1) * (2 * k + 1));
    case FFTW_RODFT00:
        return 2 * sine(table, 4 * (j + 1) * (k + 1));
    case FFTW_RODFT01:
        return (j == n - 1 ? 1 : 2) * sine(table, 2 * (j + 1) * (2 * k + 1));
    case FFTW_RODFT10:
        return 2 * sine(table, 2 * (2 * j + 1) * (k + 1));
    default:
        return 2 * sine(table, (2 * j + 1) * (2 * k + 1));
    }
}

/* Row k has the weights of output k. */
static precise *matrix_along(const problem *task, int axis, int sign) {
    const long n = task->n[axis];
    const fftw_r2r_kind kind = task->family == R2R ? task->kinds[axis] : FFTW_DHT;
    circle table = {.half = 4 * (n + (kind == FFTW_RODFT00) - (kind == FFTW_REDFT00))};
    table.cosines = must_allocate(2 * (size_t)table.half, sizeof *table.cosines);
    for (long step = 0; step < 2 * table.half; step++) {
        table.cosines[step] = cosl(PI * (long double)step / (long double)table.half);
    }
    precise *matrix = must_allocate((size_t)(n * n), sizeof *matrix);
    for (long k = 0; k < n; k++) {
        for (long j = 0; j < n; j++) {
            matrix[k * n + j] = task->family == R2R ? (precise){weight(&table, kind, n, j, k), 0}
                                                    : (precise){cosine(&table, 8 * j * k),
                                                                sign * sine(&table, 8 * j * k)};
        }
    }
    free(table.cosines);
    return matrix;
}

void problem_solve(const problem *task, int sign, precise *data, size_t points) {
    size_t inner = points;
    for (int axis = 0; axis < task->rank; axis++) {
        const size_t n = (size_t)task->n[axis];
        precise *matrix = matrix_along(task, axis, sign);
        precise *row = must_allocate(n, sizeof *row);
        inner /= n;
        for (size_t start = 0, column = 0; start < points;) {
            precise *first = data + start + column;
            if (++column == inner) {
                column = 0;
                start += inner * n;
            }
            for (size_t j = 0; j < n; j++) {
                row[j] = first[j * inner];
            }
            for (size_t k = 0; k < n; k++) {
                precise sum = {0, 0};
                for (size_t j = 0; j < n; j++) {
                    const precise by = matrix[k * n + j];
                    sum.re += row[j].re * by.re - row[j].im * by.im;
                    sum.im += row[j].re * by.im + row[j].im * by.re;
                }
                first[k * inner] = sum;
            }
        }
        free(row);
        free(matrix);
    }
}
