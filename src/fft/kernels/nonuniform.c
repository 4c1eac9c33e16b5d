/* The kernels of nonuniform/kernels.h. */

/* A vector must hold a cell, so the scalar build leaves short vectors to the compiler. */
#if VECTOR_BYTES == 0
#undef VECTOR_BYTES
#define VECTOR_BYTES 16
#ifndef COMPACT_KERNELS
#define COMPACT_KERNELS
#endif
#endif

#include "fft/kernels/cells.h"
#include "fft/kernels/pillars.h"

#define LANE_EVEN_CELL(i) ((i) / 2 * 4 + (i) % 2)
#define LANE_ODD_CELL(i) (LANE_EVEN_CELL(i) + 2)

static bool find_tiles(const point_map *map, size_t first, size_t count, uint32_t *restrict tiles) {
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

/* The work on a block of points. */
typedef struct {
    footprints prints;
    /* For each point: its value in every cell of a vector; or the sums that are gathered, whose
     * cells are still to be added. */
    vec values[BLOCK + 1];
} block_work;

/* The distances in a patch, in vectors. */
typedef struct {
    size_t width, row, plane;
} patch_steps;

/* A point's cells in one plane, or its one row. The result is what a gathering adds to its sum. */
KERNEL vec touch_plane(vec *cells, const footprints *prints, size_t point, vec value,
                       patch_steps steps, const bool spreads, const bool is_line,
                       const size_t vectors) {
    const vec *weights = prints->row + point * ((vectors + 1) / 2);
    const real *across = prints->across + (size_t)FIRST_ROW_WEIGHT * BLOCK + point;
    vec row[MOST_ROW_VECTORS];
    UNROLLED
    for (size_t v = 0; v < vectors; v++) {
        if (spreads) {
            row[v] = value * row_weights(weights, v);
            cells[v] += is_line ? row[v] : row[v] * across[0];
        } else {
            row[v] = is_line ? cells[v] : cells[v] * across[0];
        }
    }
    for (size_t y = 1; y < (is_line ? 0 : steps.width); y++) {
        const real weight = across[y * BLOCK];
        cells += steps.row;
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            if (spreads) {
                cells[v] += row[v] * weight;
            } else {
                row[v] += cells[v] * weight;
            }
        }
    }
    vec sum = row[0] * row_weights(weights, 0);
    UNROLLED
    for (size_t v = 1; v < vectors; v++) {
        sum += row[v] * row_weights(weights, v);
    }
    return sum;
}

KERNEL vec conjugate_value(const real *values, size_t index) {
    return values[2 * index] * (vec){EACH_LANE(LANE_REAL)} +
           values[2 * index + 1] * (vec){EACH_LANE(LANE_NEGATED_IMAGINARY)};
}

/* One point after another. */
KERNEL void touch_by_points(const point_map *map, point_list points, block_work *work,
                            const real *values, vec *patch, patch_steps steps, const bool spreads,
                            const size_t rank, const size_t vectors) {
    const point_arrays arrays = arrays_of(map, points.base, values);
    const footprints *prints = &work->prints;
    for (size_t i = 0; i < points.count; i++) {
        prefetch_point(&arrays, points.indices[i + POINTS_AHEAD], rank);
        vec value = spreads ? conjugate_value(values, points.indices[i]) : (vec){0};
        vec *cells = patch + prints->starts[i] / VECTOR_CELLS;
        if (rank < 3) {
            value = touch_plane(cells, prints, i, value, steps, spreads, rank == 1, vectors);
        }
        for (size_t z = 0; rank == 3 && z < steps.width; z++, cells += steps.plane) {
            const real weight = prints->across[z * BLOCK + i];
            const vec sum =
                touch_plane(cells, prints, i, value * weight, steps, spreads, false, vectors);
            value = spreads ? value : value + sum * weight;
        }
        if (!spreads) {
            work->values[i] = value;
        }
    }
}

__attribute__((unused)) static void take_values(const point_map *map, point_list points,
                                                block_work *work, const real *values,
                                                bool spreads) {
    const point_arrays arrays = arrays_of(map, points.base, values);
    for (size_t i = 0; i < points.count; i++) {
        prefetch_point(&arrays, points.indices[i + POINTS_AHEAD], GRID_AXES);
        work->values[i] = spreads ? conjugate_value(values, points.indices[i]) : (vec){0};
    }
}

/* With a wide window, a point's cells in a cube overflow the nearest cache, but a plane of the
 * patch does not. So each plane is finished for all the points. */
KERNEL void touch_by_planes(const point_map *map, size_t count, block_work *work, vec *patch,
                            patch_steps steps, const bool spreads, const size_t vectors) {
    const footprints *prints = &work->prints;
    touched_planes planes;
    find_planes(&map->geometry, prints, count, &planes);
    for (size_t z = 0; z < planes.count; z++) {
        for (uint64_t left = planes.points[z]; left != 0; left &= left - 1) {
            const size_t i = (size_t)__builtin_ctzll(left);
            const size_t depth = z - (prints->cells[0][i] & planes.within_tile);
            const real weight = prints->across[depth * BLOCK + i];
            vec *cells = patch + prints->starts[i] / VECTOR_CELLS + depth * steps.plane;
            const vec sum = touch_plane(cells, prints, i, work->values[i] * weight, steps, spreads,
                                        false, vectors);
            if (!spreads) {
                work->values[i] += sum * weight;
            }
        }
    }
}

KERNEL void touch_block(const point_map *map, point_list points, block_work *work,
                        const real *values, vec *patch, const bool spreads, const size_t vectors) {
    const grid_geometry *geometry = &map->geometry;
    const patch_steps steps = {geometry->window.width,
                               geometry->axes[1].patch_stride / VECTOR_CELLS,
                               geometry->axes[0].patch_stride / VECTOR_CELLS};
    if (geometry->rank == 1) {
        touch_by_points(map, points, work, values, patch, steps, spreads, 1, vectors);
    } else if (geometry->rank == 2) {
        touch_by_points(map, points, work, values, patch, steps, spreads, 2, vectors);
    } else if (VECTOR_DOUBLE && vectors * VECTOR_CELLS >= WIDEST_SINGLE - 2 + 2 * VECTOR_CELLS) {
        /* Only a window of WIDEST_SINGLE cells or more needs that many vectors. */
        take_values(map, points, work, values, spreads);
        touch_by_planes(map, points.count, work, patch, steps, spreads, vectors);
    } else {
        touch_by_points(map, points, work, values, patch, steps, spreads, 3, vectors);
    }
}

KERNEL void run_block(const point_map *map, point_list points, block_work *work, const real *values,
                      vec *patch, bool spreads, const size_t vectors) {
    weigh_rows(map, points.count, &work->prints, (vectors + 1) / 2,
               vectors <= 4   ? 4
               : vectors <= 8 ? 2
                              : 1);
#if BUILDS_PILLARS
    if (map->geometry.has_pillars) {
        take_values(map, points, work, values, spreads);
        touch_pillar(&map->geometry, &work->prints, points.count, work->values, patch, spreads);
        return;
    }
#endif
    if (spreads) {
        touch_block(map, points, work, values, patch, true, vectors);
    } else {
        touch_block(map, points, work, values, patch, false, vectors);
    }
}

#define ROW_CASE(vectors)                                                                          \
    case (vectors):                                                                                \
        if ((vectors) <= MOST_ROW_VECTORS) {                                                       \
            run_block(map, points, work, values, patch, spreads, (vectors));                       \
        }                                                                                          \
        break;
#define ROW_CASES(n) ROW_CASE((n) + 1) ROW_CASE((n) + 2) ROW_CASE((n) + 3) ROW_CASE((n) + 4)

__attribute__((noinline)) static void run_any_block(const point_map *map, point_list points,
                                                    block_work *work, const real *values,
                                                    vec *patch, bool spreads) {
    find_footprints(map, points, &work->prints);
    switch (map->geometry.row_vectors) {
        ROW_CASES(0) ROW_CASES(4) ROW_CASES(8) ROW_CASES(12) default : break;
    }
}

KERNEL point_list block_at(point_list points, size_t first) {
    return (point_list){points.base, points.indices + first, size_min(points.count - first, BLOCK)};
}

static void spread(const point_map *map, point_list points, const void *values, void *patch) {
    block_work work;
    for (size_t first = 0; first < points.count; first += BLOCK) {
        run_any_block(map, block_at(points, first), &work, (const real *)values + 2 * points.base,
                      patch, true);
    }
}

static void gather(const point_map *map, point_list points, const void *patch, void *values) {
    block_work work;
    vec *sums = work.values;
    real *to = (real *)values + 2 * points.base;
    for (size_t first = 0; first < points.count; first += BLOCK) {
        const point_list some = block_at(points, first);
        run_any_block(map, some, &work, to, (vec *)patch, false);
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

const nonuniform_table VECTOR_NAME(nonuniform) = {
    LANES, find_tiles, spread, gather, load_patch, add_patch, carry, tabulate, correct};
