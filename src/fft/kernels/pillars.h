/* Spreading and gathering in a *pillar*: a tile of three axes that is deep, PILLAR_ROWS high and
 * one vector wide. Its points touch nearly the same cells of a plane. So a column of vectors stays
 * in registers while all the points that touch it pass by, with weights of 0 for the rows that they
 * miss. That is more arithmetic, but few loads and stores. */
#ifndef FFT_KERNELS_PILLARS_H
#define FFT_KERNELS_PILLARS_H

#include "fft/kernels/footprint.h"

#if BUILDS_PILLARS
enum { MOST_HELD_ROWS = WIDEST_DOUBLE + PILLAR_ROWS - 1 };

typedef struct {
    vec terms[BLOCK]; /* each point's share of the column in hand */
    /* For each point, the weights of plane 0 and of row 0, as offsets into the footprints. */
    int32_t planes[BLOCK], rows[BLOCK];
    touched_planes touching;
} pillar;

KERNEL void touch_column(const grid_geometry *geometry, pillar *work, const real *weights,
                         vec *cells, const bool spreads, const size_t rows) {
    const size_t row_step = geometry->row_vectors;
    const size_t plane_step = geometry->axes[0].patch_stride / VECTOR_CELLS;
    for (size_t z = 0; z < work->touching.count; z++) {
        uint64_t left = work->touching.points[z];
        if (left == 0) {
            continue;
        }
        vec *column = cells + z * plane_step;
        vec held[MOST_HELD_ROWS];
        UNROLLED
        for (size_t y = 0; y < rows; y++) {
            held[y] = column[y * row_step];
        }
        for (; left != 0; left &= left - 1) {
            const size_t i = (size_t)__builtin_ctzll(left);
            const real deep = weights[work->planes[i] + (ptrdiff_t)(z * BLOCK)];
            const real *across = weights + work->rows[i];
            const vec term = work->terms[i] * deep;
            vec sums[2] = {0};
            UNROLLED
            for (size_t y = 0; y < rows; y++) {
                if (spreads) {
                    held[y] += term * across[y * BLOCK];
                } else {
                    const vec product = held[y] * across[y * BLOCK];
                    sums[y % 2] = y < 2 ? product : sums[y % 2] + product;
                }
            }
            if (!spreads) {
                work->terms[i] += (sums[0] + sums[1]) * deep;
            }
        }
        if (spreads) {
            UNROLLED
            for (size_t y = 0; y < rows; y++) {
                column[y * row_step] = held[y];
            }
        }
    }
}

#define WIDTH_CASE(width)                                                                          \
    case (width):                                                                                  \
        if (spreads) {                                                                             \
            touch_column(geometry, work, weights, cells, true, (width) + PILLAR_ROWS - 1);         \
        } else {                                                                                   \
            touch_column(geometry, work, weights, cells, false, (width) + PILLAR_ROWS - 1);        \
        }                                                                                          \
        break;

__attribute__((noinline, unused)) static void touch_any_column(const grid_geometry *geometry,
                                                               pillar *work, const real *weights,
                                                               vec *cells, bool spreads) {
    switch (geometry->window.width) {
        WIDTH_CASE(11)
        WIDTH_CASE(12) WIDTH_CASE(13) WIDTH_CASE(14) WIDTH_CASE(15) WIDTH_CASE(16) default : break;
    }
}

/* `values` has a vector for each point: its value in every cell, or 0 to gather into. */
__attribute__((noinline, unused)) static void touch_pillar(const grid_geometry *geometry,
                                                           footprints *prints, size_t count,
                                                           vec *values, vec *patch, bool spreads) {
    const size_t width = geometry->window.width;
    pillar work;
    find_planes(geometry, prints, count, &work.touching);
    for (size_t i = 0; i < count; i++) {
        const int32_t z = (int32_t)(prints->cells[0][i] % PILLAR_DEPTH);
        const int32_t y = (int32_t)(prints->cells[1][i] % PILLAR_ROWS);
        work.planes[i] = (int32_t)i - z * BLOCK;
        work.rows[i] = (int32_t)i + (FIRST_ROW_WEIGHT - y) * BLOCK;
    }
    real *weights = prints->across;
    memset(weights + (size_t)WIDEST * BLOCK, 0, sizeof(real) * SPARE_ROWS * BLOCK);
    memset(weights + (FIRST_ROW_WEIGHT + width) * BLOCK, 0, sizeof(real) * SPARE_ROWS * BLOCK);
    const size_t weight_vectors = (geometry->row_vectors + 1) / 2;
    for (size_t v = 0; v < geometry->row_vectors; v++) {
        for (size_t i = 0; i < count; i++) {
            work.terms[i] =
                spreads ? values[i] * row_weights(prints->row + i * weight_vectors, v) : (vec){0};
        }
        touch_any_column(geometry, &work, weights, patch + v, spreads);
        for (size_t i = 0; !spreads && i < count; i++) {
            values[i] += work.terms[i] * row_weights(prints->row + i * weight_vectors, v);
        }
    }
}
#endif

#endif
