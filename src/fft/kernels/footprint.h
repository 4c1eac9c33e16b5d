/* The cells that each point of a block touches in its patch, and their weights. */
#ifndef FFT_KERNELS_FOOTPRINT_H
#define FFT_KERNELS_FOOTPRINT_H

#include "fft/kernels/locate.h"
#include "fft/prefetch_line.h"

/* Other builds have too few registers for pillars, or windows too narrow to gain. */
#define BUILDS_PILLARS (VECTOR_DOUBLE && VECTOR_BYTES == 64)

enum {
    BLOCK = VECTOR_DOUBLE ? 32 : 64, /* points at a time: what the stack has room for */
    VECTOR_CELLS = LANES / 2,
    WIDEST = VECTOR_DOUBLE ? WIDEST_DOUBLE : WIDEST_SINGLE,
    MOST_ROW_VECTORS = (WIDEST + 2 * VECTOR_CELLS - 2) / VECTOR_CELLS,
    MOST_WEIGHT_VECTORS = (MOST_ROW_VECTORS + 1) / 2,
    SPARE_ROWS =
        BUILDS_PILLARS ? PILLAR_ROWS - 1 : 0, /* of zeros, about the second axis's weights */
    FIRST_ROW_WEIGHT = WIDEST + SPARE_ROWS,
    POINT_GROUP = LANES > 4 ? LANES : 4, /* a block is filled up to a multiple of this */
};

#define LANE_REAL(i) (1 - (i) % 2)
#define LANE_NEGATED_IMAGINARY(i) (-((i) % 2))

/* A row of cells starts at a whole vector, with weights of 0 before the point's first cell. So no
 * load or store crosses a cache line, and a load that meets a recent store takes its value. */
typedef struct {
    vec row[BLOCK * MOST_WEIGHT_VECTORS];
    /* [cell][point]: along the first axis; and from FIRST_ROW_WEIGHT on, along the second. */
    real across[(FIRST_ROW_WEIGHT + WIDEST + SPARE_ROWS) * BLOCK];
    real offsets[BLOCK];
    uint32_t cells[GRID_AXES][BLOCK]; /* the first, in the grid */
    uint32_t starts[BLOCK];           /* the same in the patch, along all axes */
} footprints;

/* With a point in each lane. Cells at the same distance from the middle share their terms. */
KERNEL void weigh_across(const point_map *map, const real *offsets, size_t count, real *weights) {
    const size_t width = map->geometry.window.width;
    const size_t pairs = (map->geometry.window.terms + 1) / 2;
    for (size_t i = 0; i < count; i += LANES) {
        const vec t = vec_load(offsets + i);
        const vec square = t * t;
        for (size_t cell = 0; 2 * cell < width; cell++) {
            const real *powers = (const real *)map->powers + cell * WIDEST_DOUBLE;
            vec even = vec_splat(powers[2 * pairs - 2]);
            vec odd = vec_splat(powers[2 * pairs - 1]);
            for (size_t k = pairs - 1; k-- > 0;) {
                even = even * square + powers[2 * k];
                odd = odd * square + powers[2 * k + 1];
            }
            vec_store(weights + cell * BLOCK + i, even + odd * t);
            vec_store(weights + (width - 1 - cell) * BLOCK + i, even - odd * t);
        }
    }
}

/* With a cell in each lane, and several points at once to hide the latency. */
KERNEL void weigh_rows(const point_map *map, size_t count, footprints *block, const size_t vectors,
                       const size_t together) {
    const size_t terms = map->geometry.window.terms;
    for (size_t i = 0; i < count; i += together) {
        const vec *powers[4];
        vec t[4];
        vec sums[4][MOST_WEIGHT_VECTORS];
        UNROLLED
        for (size_t p = 0; p < together; p++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): in whole groups */
            const size_t shift = block->cells[LAST_AXIS][i + p] % VECTOR_CELLS;
            powers[p] = (const vec *)map->row_powers + shift * terms * vectors;
            t[p] = vec_splat(block->offsets[i + p]);
            UNROLLED
            for (size_t v = 0; v < vectors; v++) {
                sums[p][v] = powers[p][(terms - 1) * vectors + v];
            }
        }
        /* GCC misplaces an UNROLLED that ends a loop with no step of its own. */
        for (size_t k = terms - 1; k > 0; k--) {
            UNROLLED
            for (size_t p = 0; p < together; p++) {
                UNROLLED
                for (size_t v = 0; v < vectors; v++) {
                    sums[p][v] = sums[p][v] * t[p] + powers[p][(k - 1) * vectors + v];
                }
            }
        }
        UNROLLED
        for (size_t p = 0; p < together; p++) {
            UNROLLED
            for (size_t v = 0; v < vectors; v++) {
                block->row[(i + p) * vectors + v] = sums[p][v];
            }
        }
    }
}

/* All but the weights of the rows. The points after the last of the list fill up the block. */
__attribute__((noinline, unused)) static void
find_footprints(const point_map *map, point_list points, footprints *block) {
    const size_t count = (points.count + POINT_GROUP - 1) / POINT_GROUP * POINT_GROUP;
    double x[GRID_AXES][BLOCK];
    for (size_t at = first_axis(&map->geometry); at < GRID_AXES; at++) {
        const void *from = map->coordinates[at] + points.base * map->coordinate_bytes;
        memset(&x[at][count - POINT_GROUP], 0, POINT_GROUP * sizeof(double));
        if (map->coordinate_bytes == sizeof(float)) {
            for (size_t i = 0; i < points.count; i++) {
                x[at][i] = ((const float *)from)[points.indices[i]];
            }
        } else {
            for (size_t i = 0; i < points.count; i++) {
                x[at][i] = ((const double *)from)[points.indices[i]];
            }
        }
    }
    memset(block->starts, 0, sizeof block->starts);
    for (size_t at = first_axis(&map->geometry); at < GRID_AXES; at++) {
        const grid_axis *axis = &map->geometry.axes[at];
        uint32_t *cells = block->cells[at];
        (void)locate(&map->scales[at], x[at], count, cells, block->offsets);
        const uint32_t mask = (1U << axis->tile_bits) - (at == LAST_AXIS ? VECTOR_CELLS : 1);
        const uint32_t stride = (uint32_t)axis->patch_stride;
        for (size_t i = 0; i < count; i += WIDE_LANES) {
            *(wide_cells *)(block->starts + i) += (*(wide_cells *)(cells + i) & mask) * stride;
        }
        if (at < LAST_AXIS) {
            weigh_across(map, block->offsets, count, block->across + at * FIRST_ROW_WEIGHT * BLOCK);
        }
    }
}

/* For each plane of a cube's patch, a bit for each point that touches it. */
typedef struct {
    uint64_t points[PILLAR_DEPTH + WIDEST];
    size_t count;
    uint32_t within_tile; /* masks a cell of the first axis */
} touched_planes;

KERNEL void find_planes(const grid_geometry *geometry, const footprints *prints, size_t count,
                        touched_planes *planes) {
    const size_t width = geometry->window.width;
    const uint32_t depth = 1U << geometry->axes[0].tile_bits;
    *planes = (touched_planes){.count = depth + width - 1, .within_tile = depth - 1};
    for (size_t i = 0; i < count; i++) {
        const size_t z = prints->cells[0][i] & planes->within_tile;
        planes->points[z] |= (uint64_t)1 << i;
        planes->points[z + width] |= (uint64_t)1 << i;
    }
    for (size_t z = 1; z < planes->count; z++) {
        planes->points[z] ^= planes->points[z - 1];
    }
}

/* The weights of a row's vector, each twice: for the two parts of a cell. */
#define LANE_TWICE_LOW(i) ((i) / 2)
#define LANE_TWICE_HIGH(i) (((i) + LANES) / 2)
KERNEL vec row_weights(const vec *weights, const size_t vector) {
    const vec both = weights[vector / 2];
    return vector % 2 == 0 ? SHUFFLE(both, both, LANE_TWICE_LOW)
                           : SHUFFLE(both, both, LANE_TWICE_HIGH);
}

/* What a later block will read of the caller's arrays, in which a tile's points lie far apart. */
typedef struct {
    const char *coordinates[GRID_AXES], *values;
    size_t coordinate_bytes;
} point_arrays;

KERNEL point_arrays arrays_of(const point_map *map, size_t base, const void *values) {
    point_arrays arrays = {.values = values, .coordinate_bytes = map->coordinate_bytes};
    for (size_t at = first_axis(&map->geometry); at < GRID_AXES; at++) {
        arrays.coordinates[at] = map->coordinates[at] + base * map->coordinate_bytes;
    }
    return arrays;
}

KERNEL void prefetch_point(const point_arrays *arrays, size_t index, const size_t rank) {
    prefetch_line(arrays->values + index * 2 * sizeof(real));
    UNROLLED
    for (size_t at = GRID_AXES - rank; at < GRID_AXES; at++) {
        prefetch_line(arrays->coordinates[at] + index * arrays->coordinate_bytes);
    }
}

#endif
