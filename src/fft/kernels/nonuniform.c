/* The kernels of nonuniform/kernels.h. */

/* A vector must hold a cell, so the scalar build leaves short vectors to the compiler. */
#if VECTOR_BYTES == 0
#undef VECTOR_BYTES
#define VECTOR_BYTES 16
#ifndef COMPACT_KERNELS
#define COMPACT_KERNELS
#endif
#endif

#include "base/checked.h"
#include "fft/kernels/footprint.h"

#define LANE_REAL(i) (1 - (i) % 2)
#define LANE_NEGATED_IMAGINARY(i) (-((i) % 2))
#define LANE_EVEN_CELL(i) ((i) / 2 * 4 + (i) % 2)
#define LANE_ODD_CELL(i) (LANE_EVEN_CELL(i) + 2)
#define LANE_REVERSED(i) (LANES - 1 - (i))

static bool find_tiles(const point_map *map, size_t first, size_t count, uint32_t *tiles) {
    memset(tiles, 0, POINT_BLOCK * sizeof *tiles);
    for (size_t at = first_axis(&map->geometry); at < GRID_AXES; at++) {
        const void *from = map->coordinates[at] + first * map->coordinate_bytes;
        double copy[POINT_BLOCK];
        const double *x = copy;
        if (count < POINT_BLOCK) {
            for (size_t i = 0; i < POINT_BLOCK; i++) {
                copy[i] = i >= count                               ? 0
                          : map->coordinate_bytes == sizeof(float) ? ((const float *)from)[i]
                                                                   : ((const double *)from)[i];
            }
        } else if (map->coordinate_bytes == sizeof(float)) {
            for (size_t i = 0; i < POINT_BLOCK; i++) {
                copy[i] = ((const float *)from)[i];
            }
        } else {
            x = from;
        }
        uint32_t cells[POINT_BLOCK];
        real offsets[POINT_BLOCK];
        if (!locate(&map->scales[at], x, POINT_BLOCK, cells, offsets)) {
            return false;
        }
        const uint32_t along = (uint32_t)map->geometry.axes[at].tiles;
        const unsigned bits = map->geometry.axes[at].tile_bits;
        for (size_t i = 0; i < POINT_BLOCK; i++) {
            const uint32_t tile = cells[i] >> bits;
            tiles[i] = tiles[i] * along + (tile < along ? tile : 0);
        }
    }
    return true;
}

/* The distances in a patch, in vectors. */
typedef struct {
    size_t width, row, plane;
} patch_steps;

KERNEL patch_steps steps_of(const grid_geometry *geometry) {
    return (patch_steps){geometry->window.width, geometry->axes[1].patch_stride / VECTOR_CELLS,
                         geometry->axes[0].patch_stride / VECTOR_CELLS};
}

KERNEL void spread_plane(vec *to, const vec *row, const footprints *block, size_t point,
                         patch_steps steps, const size_t vectors) {
    for (size_t y = 0; y < steps.width; y++, to += steps.row) {
        const real weight = block->across[1][y][point];
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            to[v] += row[v] * weight;
        }
    }
}

KERNEL void spread_block(const point_map *map, point_list points, const footprints *block,
                         const real *values, vec *patch, const size_t rank, const size_t vectors) {
    const patch_steps steps = steps_of(&map->geometry);
    const point_arrays arrays = arrays_of(map, points.base, values);
    for (size_t i = 0; i < points.count; i++) {
        prefetch_point(&arrays, points.indices[i + POINTS_AHEAD], rank);
        const real *parts = values + 2 * (size_t)points.indices[i];
        const vec value = parts[0] * (vec){EACH_LANE(LANE_REAL)} +
                          parts[1] * (vec){EACH_LANE(LANE_NEGATED_IMAGINARY)};
        vec *to = patch + block->starts[i] / VECTOR_CELLS;
        vec row[MOST_ROW_VECTORS];
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            row[v] = value * row_weights(block->row + i * ((vectors + 1) / 2), v);
            if (rank == 1) {
                to[v] += row[v];
            }
        }
        if (rank == 2) {
            spread_plane(to, row, block, i, steps, vectors);
        }
        for (size_t z = 0; rank == 3 && z < steps.width; z++, to += steps.plane) {
            vec scaled[MOST_ROW_VECTORS];
            UNROLLED
            for (size_t v = 0; v < vectors; v++) {
                scaled[v] = row[v] * block->across[0][z][i];
            }
            spread_plane(to, scaled, block, i, steps, vectors);
        }
    }
}

KERNEL void gather_plane(const vec *from, vec *row, const footprints *block, size_t point,
                         patch_steps steps, const size_t vectors) {
    UNROLLED
    for (size_t v = 0; v < vectors; v++) {
        row[v] = from[v] * block->across[1][0][point];
    }
    for (size_t y = 1; y < steps.width; y++) {
        const real weight = block->across[1][y][point];
        from += steps.row;
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            row[v] += from[v] * weight;
        }
    }
}

/* Leaves a vector for each point, whose cells are still to be added. */
KERNEL void gather_block(const point_map *map, point_list points, const footprints *block,
                         const real *values, const vec *patch, vec *sums, const size_t rank,
                         const size_t vectors) {
    const patch_steps steps = steps_of(&map->geometry);
    const point_arrays arrays = arrays_of(map, points.base, values);
    for (size_t i = 0; i < points.count; i++) {
        prefetch_point(&arrays, points.indices[i + POINTS_AHEAD], rank);
        const vec *from = patch + block->starts[i] / VECTOR_CELLS;
        vec row[MOST_ROW_VECTORS];
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            row[v] = rank == 1 ? from[v] : (vec){0};
        }
        if (rank == 2) {
            gather_plane(from, row, block, i, steps, vectors);
        }
        for (size_t z = 0; rank == 3 && z < steps.width; z++, from += steps.plane) {
            vec plane[MOST_ROW_VECTORS];
            gather_plane(from, plane, block, i, steps, vectors);
            UNROLLED
            for (size_t v = 0; v < vectors; v++) {
                row[v] += plane[v] * block->across[0][z][i];
            }
        }
        const vec *weights = block->row + i * ((vectors + 1) / 2);
        vec sum = row[0] * row_weights(weights, 0);
        UNROLLED
        for (size_t v = 1; v < vectors; v++) {
            sum += row[v] * row_weights(weights, v);
        }
        sums[i] = sum;
    }
}

/* Spreads if there are no sums to gather into. */
KERNEL void run_block(const point_map *map, point_list points, footprints *block,
                      const real *values, vec *patch, vec *sums, const size_t vectors) {
    weigh_rows(map, points.count, block, (vectors + 1) / 2);
    UNROLLED
    for (size_t rank = 1; rank <= GRID_AXES; rank++) {
        if (rank == map->geometry.rank && sums == NULL) {
            spread_block(map, points, block, values, patch, rank, vectors);
        } else if (rank == map->geometry.rank) {
            gather_block(map, points, block, values, patch, sums, rank, vectors);
        }
    }
}

#define ROW_CASE(vectors)                                                                          \
    case (vectors):                                                                                \
        if ((vectors) <= MOST_ROW_VECTORS) {                                                       \
            run_block(map, points, block, values, patch, sums, (vectors));                         \
        }                                                                                          \
        break;
#define ROW_CASES(n) ROW_CASE((n) + 1) ROW_CASE((n) + 2) ROW_CASE((n) + 3) ROW_CASE((n) + 4)

__attribute__((noinline)) static void run_any_block(const point_map *map, point_list points,
                                                    footprints *block, const real *values,
                                                    vec *patch, vec *sums) {
    find_footprints(map, points, block);
    switch (map->geometry.row_vectors) {
        ROW_CASES(0) ROW_CASES(4) ROW_CASES(8) ROW_CASES(12) default : break;
    }
}

KERNEL point_list block_at(point_list points, size_t first) {
    return (point_list){points.base, points.indices + first, size_min(points.count - first, BLOCK)};
}

static void spread(const point_map *map, point_list points, const void *values, void *patch) {
    footprints block;
    for (size_t first = 0; first < points.count; first += BLOCK) {
        run_any_block(map, block_at(points, first), &block, (const real *)values + 2 * points.base,
                      patch, NULL);
    }
}

static void gather(const point_map *map, point_list points, const void *patch, void *values) {
    footprints block;
    vec sums[BLOCK + 1];
    real *to = (real *)values + 2 * points.base;
    for (size_t first = 0; first < points.count; first += BLOCK) {
        const point_list some = block_at(points, first);
        run_any_block(map, some, &block, to, (vec *)patch, sums);
        /* Each round adds neighbouring cells, and packs two vectors into one. */
        for (size_t cells = VECTOR_CELLS, left = some.count; cells > 1; cells /= 2) {
            sums[left] = (vec){0};
            left = (left + 1) / 2;
            for (size_t i = 0; i < left; i++) {
                sums[i] = SHUFFLE(sums[2 * i], sums[2 * i + 1], LANE_EVEN_CELL) +
                          SHUFFLE(sums[2 * i], sums[2 * i + 1], LANE_ODD_CELL);
            }
        }
        for (size_t i = 0; i < some.count; i++) {
            __builtin_memcpy(to + 2 * (size_t)some.indices[i], (const real *)sums + 2 * i,
                             2 * sizeof(real));
        }
    }
}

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

const nonuniform_table VECTOR_NAME(nonuniform) = {
    LANES, find_tiles, spread, gather, load_patch, add_patch, carry, tabulate, correct};
