/* Sweeps over the cells of a non-uniform transform: to and from patches, and to and from modes. */
#ifndef FFT_KERNELS_CELLS_H
#define FFT_KERNELS_CELLS_H

#include "base/checked.h"
#include "fft/kernels/footprint.h"

#define LANE_REVERSED(i) (LANES - 1 - (i))

KERNEL void move_patch(const grid_geometry *geometry, size_t tile, vec *grid, vec *patch,
                       const bool adds) {
    const grid_axis *axes = geometry->axes;
    size_t first[GRID_AXES];
    size_t count[GRID_AXES];
    for (size_t at = GRID_AXES; at-- > 0; tile /= axes[at].tiles) {
        first[at] = tile % axes[at].tiles << axes[at].tile_bits;
        count[at] =
            size_min((size_t)1 << axes[at].tile_bits, axes[at].cells - first[at]) + axes[at].margin;
    }
    const size_t period = axes[LAST_AXIS].cells / VECTOR_CELLS;
    const size_t length = count[LAST_AXIS] / VECTOR_CELLS;
    const size_t start = first[LAST_AXIS] / VECTOR_CELLS;
    for (size_t i = 0, z = first[0]; i < count[0]; i++, z = z + 1 < axes[0].cells ? z + 1 : 0) {
        for (size_t j = 0, y = first[1]; j < count[1]; j++, y = y + 1 < axes[1].cells ? y + 1 : 0) {
            vec *far = grid + (z * axes[0].grid_stride + y * axes[1].grid_stride) / VECTOR_CELLS;
            vec *near =
                patch + (i * axes[0].patch_stride + j * axes[1].patch_stride) / VECTOR_CELLS;
            for (size_t k = 0, x = start; k < length; k++, x = x + 1 < period ? x + 1 : 0) {
                if (adds) {
                    far[x] += near[k];
                } else {
                    near[k] = far[x];
                }
            }
        }
    }
}

static void load_patch(const grid_geometry *geometry, size_t tile, const void *grid, void *patch) {
    move_patch(geometry, tile, (vec *)grid, patch, false);
}

static void add_patch(const grid_geometry *geometry, size_t tile, const void *patch, void *grid) {
    move_patch(geometry, tile, grid, (vec *)patch, true);
}

static void carry(void *total, void *part, size_t bytes) {
    vec *sums = total;
    vec *terms = part;
    for (size_t i = 0; i < bytes / sizeof(vec); i++) {
        const vec sum = sums[i] + terms[i];
        terms[i] -= sum - sums[i];
        sums[i] = sum;
    }
}

static void tabulate(const double *series, double step, size_t first, size_t end, void *factors) {
    enum { TOGETHER = 4 };
    wide_vec numbers = {0};
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
        numbers[lane] = (double)lane;
    }
    for (size_t k = first; k < end; k += (size_t)TOGETHER * WIDE_LANES) {
        wide_vec twice[TOGETHER];
        wide_vec last[TOGETHER];
        wide_vec before[TOGETHER];
        UNROLLED
        for (size_t i = 0; i < TOGETHER; i++) {
            const wide_vec frequency = (numbers + (double)(k + i * WIDE_LANES)) * step;
            twice[i] = 4 * frequency * frequency - 2;
            last[i] = before[i] = (wide_vec){0};
        }
        for (size_t term = CORRECTION_TERMS - 1; term > 0; term--) {
            UNROLLED
            for (size_t i = 0; i < TOGETHER; i++) {
                const wide_vec next = twice[i] * last[i] + (series[term] - before[i]);
                before[i] = last[i];
                last[i] = next;
            }
        }
        UNROLLED
        for (size_t i = 0; i < TOGETHER; i++) {
            *(wide_reals *)((real *)factors + k + i * WIDE_LANES) = __builtin_convertvector(
                twice[i] * last[i] / 2 + (series[0] - before[i]), wide_reals);
        }
    }
}

static void correct(const void *from, void *to, const void *factors, ptrdiff_t mode, size_t count,
                    double scale, bool conjugates) {
    const real *in = from;
    real *out = to;
    const real scales[2] = {(real)scale, (real)(conjugates ? -scale : scale)};
    const vec both = scales[0] * (vec){EACH_LANE(LANE_REAL)} -
                     scales[1] * (vec){EACH_LANE(LANE_NEGATED_IMAGINARY)};
    for (const ptrdiff_t end = mode + (ptrdiff_t)count; mode < end;) {
        const real *factor = (const real *)factors + (mode < 0 ? -mode : mode);
        size_t done = 1;
        if (mode + LANES <= end && (mode >= 0 || mode + LANES <= 1)) {
            vec some = vec_load(mode < 0 ? factor - (LANES - 1) : factor);
            some = mode < 0 ? SHUFFLE(some, some, LANE_REVERSED) : some;
            vec_store(out, vec_load(in) * (row_weights(&some, 0) * both));
            vec_store(out + LANES, vec_load(in + LANES) * (row_weights(&some, 1) * both));
            done = LANES;
        } else {
            out[0] = in[0] * (*factor * scales[0]);
            out[1] = in[1] * (*factor * scales[1]);
        }
        mode += (ptrdiff_t)done;
        in += 2 * done;
        out += 2 * done;
    }
}

#endif
