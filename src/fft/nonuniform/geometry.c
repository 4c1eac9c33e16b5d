#include "fft/nonuniform/geometry.h"

#include <float.h>
#include <math.h>

#include "base/checked.h"
#include "base/memory.h"

/* So that a cell and a tile can be counted in 32 bits, and no size overflows. */
static const size_t MOST_MODES_ALONG = (size_t)1 << 29;
static const size_t MOST_MODES = SIZE_MAX / 8192;

static const double NEAREST_CACHE_BYTES = 28 << 10; /* of which one point may take */
static const double LEAST_OVERSAMPLING = 1.2, MOST_OVERSAMPLING = 2.5;

/* The least multiple of `unit` from `least` on that has no prime factor above 7. Those with
 * many odd factors are slow, and are left out. */
static size_t quick_length(size_t least, size_t unit) {
    static const size_t odd_parts[] = {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 75};
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < sizeof odd_parts / sizeof *odd_parts; i++) {
        size_t length = unit * odd_parts[i];
        while (length < least) {
            length *= 2;
        }
        best = size_min(best, length);
    }
    return best;
}

/* Returns the least oversampling of any axis, which may be more than was asked for. */
static double set_cells(grid_geometry *geometry, double oversampling) {
    double least = MOST_OVERSAMPLING;
    geometry->cells = 1;
    for (size_t at = first_axis(geometry); at < GRID_AXES; at++) {
        grid_axis *axis = &geometry->axes[at];
        /* Rows hold whole vectors, and are transformed four at a time. */
        axis->cells =
            quick_length((size_t)ceil(oversampling * (double)axis->modes), at == LAST_AXIS ? 8 : 4);
        least = fmin(least, (double)axis->cells / (double)axis->modes);
        geometry->cells *= axis->cells;
    }
    return least;
}

static double error_of(const grid_geometry *geometry, size_t width, double oversampling) {
    const double rounding = geometry->cell_bytes == 2 * sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
    const double rank = (double)geometry->rank;
    return rank * window_aliasing(width, oversampling) +
           rounding * (2 + 0.75 * pow(window_gain(width, oversampling), rank));
}

/* In rough cycles: what does not depend on the shape of the tiles. */
static double common_cost(const grid_geometry *geometry, double points, size_t lanes) {
    const size_t vectors = (geometry->row_vectors + 1) / 2 + geometry->rank - 1;
    const double cells = (double)geometry->cells;
    /* Fresh memory is dear, and the transform of a line needs as much again. */
    const double bytes = (double)geometry->cell_bytes * (geometry->rank == 1 ? 2 : 1);
    return points * 0.8 * (double)(geometry->window.terms * vectors) +
           cells * (bytes + 3 * log2(cells) / (double)lanes);
}

/* The same for the points' cells, and for copying the patches that have points. */
static double tile_cost(const grid_geometry *geometry, double points, size_t lanes) {
    const double width = (double)geometry->window.width;
    const double vectors = (double)geometry->row_vectors;
    const double touched = pow(width, (double)geometry->rank - 1) * vectors;
    const double vector_bytes = (double)(lanes * geometry->cell_bytes) / 2;
    const double each_point = geometry->has_pillars ? 0.72 * width * (width + 7) * vectors
                              : touched * vector_bytes > NEAREST_CACHE_BYTES ? 2 * touched
                                                                             : 1.3 * touched;
    return points * each_point +
           fmin(points, (double)geometry->tiles) * 4 * (double)geometry->patch_bytes / vector_bytes;
}

/* Pillars need many registers, and gain only with wide windows. */
static bool allows_pillars(const grid_geometry *geometry, size_t lanes) {
    return geometry->rank == 3 && geometry->window.width > WIDEST_SINGLE &&
           lanes / 2 * geometry->cell_bytes == 64;
}

static void set_tiles(grid_geometry *geometry, size_t lanes) {
    static const unsigned bits[GRID_AXES][GRID_AXES] = {{0, 0, 11}, {0, 5, 5}, {3, 3, 4}};
    const size_t line = CACHE_LINE / geometry->cell_bytes;
    size_t in_grid = 1;
    size_t in_patch = 1;
    geometry->tiles = 1;
    for (size_t at = GRID_AXES; at-- > 0;) {
        grid_axis *axis = &geometry->axes[at];
        const bool is_row = at == LAST_AXIS;
        axis->tile_bits = bits[geometry->rank - 1][at] + (is_row && line == 8);
        if (geometry->has_pillars) {
            const size_t pillar[] = {PILLAR_DEPTH, PILLAR_ROWS, lanes / 2};
            axis->tile_bits = (unsigned)__builtin_ctzll(pillar[at]);
        }
        while (axis->tile_bits > 0 && axis->cells <= (size_t)1 << (axis->tile_bits - 1)) {
            axis->tile_bits--;
        }
        const size_t tile = (size_t)1 << axis->tile_bits;
        axis->tiles = size_ceil_div(axis->cells, tile);
        axis->margin = is_row                       ? (geometry->row_vectors - 1) * lanes / 2
                       : at >= first_axis(geometry) ? geometry->window.width - 1
                                                    : 0;
        axis->grid_stride = in_grid;
        axis->patch_stride = in_patch;
        geometry->tiles *= axis->tiles;
        in_patch *= tile + axis->margin;
        in_grid *=
            is_row ? size_max(axis->cells, size_round_up(axis->modes, STRIP_MODES)) : axis->cells;
        /* An odd number of lines keeps a column from falling into few sets of the cache. */
        in_grid += at > first_axis(geometry) && in_grid / line % 2 == 0 ? line : 0;
    }
    geometry->grid_bytes = in_grid * geometry->cell_bytes;
    geometry->patch_bytes = size_round_up(in_patch * geometry->cell_bytes, CACHE_LINE);
}

static void offer(grid_geometry tried, bool has_pillars, size_t points, size_t lanes,
                  grid_geometry *best, double *least_cost) {
    tried.has_pillars = has_pillars;
    set_tiles(&tried, lanes);
    const double cost =
        common_cost(&tried, (double)points, lanes) + tile_cost(&tried, (double)points, lanes);
    if (cost < *least_cost) {
        *least_cost = cost;
        *best = tried;
    }
}

bool geometry_choose(const fftk_nufft_spec *spec, double tolerance, size_t lanes,
                     grid_geometry *chosen) {
    const bool is_single = spec->precision == FFTK_SINGLE;
    grid_geometry tried = {.rank = spec->rank,
                           .cell_bytes = 2 * (is_single ? sizeof(float) : sizeof(double))};
    size_t modes = 1;
    for (size_t at = 0; at < GRID_AXES; at++) {
        const size_t length = at < first_axis(&tried) ? 1 : spec->shape[at - first_axis(&tried)];
        tried.axes[at] = (grid_axis){.modes = length, .cells = 1};
        modes = size_mul(modes, length);
        if (length > MOST_MODES_ALONG || modes > MOST_MODES) {
            return false;
        }
    }
    const size_t widest = is_single ? WIDEST_SINGLE : WIDEST_DOUBLE;
    double least_cost = INFINITY;
    double oversampling = LEAST_OVERSAMPLING - 0.01;
    while (oversampling < MOST_OVERSAMPLING) {
        oversampling = set_cells(&tried, fmin(oversampling + 0.01, MOST_OVERSAMPLING));
        size_t width = 2;
        while (width < widest &&
               (double)spec->rank * window_aliasing(width, oversampling) > tolerance) {
            width++;
        }
        width += width < widest && error_of(&tried, width, oversampling) > tolerance;
        tried.window = window_for(width, oversampling);
        tried.row_vectors = size_ceil_div(2 * width + lanes - 2, lanes);
        /* The bound is cautious: the finest grid meets any tolerance that a plan accepts. */
        const bool is_last_hope = oversampling == MOST_OVERSAMPLING && isinf(least_cost);
        if (is_last_hope || error_of(&tried, width, oversampling) <= tolerance) {
            offer(tried, false, spec->point_count, lanes, chosen, &least_cost);
            offer(tried, allows_pillars(&tried, lanes), spec->point_count, lanes, chosen,
                  &least_cost);
        }
    }
    return chosen->tiles < UINT32_MAX;
}
