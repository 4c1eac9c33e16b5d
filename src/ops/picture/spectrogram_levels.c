/* Folds frames into columns of pixels. A frame belongs to the column that holds its centre. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "ops/picture/spectrogram.h"
#include "signal/kernels.h"
#include "tensor/copy.h"

/* Powers up to about 2^this fit a double, with room for their gains. */
enum { MOST_POWER_EXPONENT = 600 };

/* Columns wait in a tile, and go to the picture together, in whole cache lines. */
enum { TILE_COLUMNS = 16 };

typedef struct {
    power_fold fold;
    size_t length, frames, rows, columns;
    row_source *sources;
    double *tiles; /* (signals, TILE_COLUMNS + 1, rows), since row_levels needs room */
    size_t tile;   /* the number of the one in hand */
    double *levels;
} pixel_map;

static size_t column_of(const pixel_map *map, size_t frame) {
    const size_t column = size_mul(frame * map->fold.cut.hop, map->columns) / map->length;
    return size_min(column, map->columns - 1);
}

static size_t first_frame_of(const pixel_map *map, size_t column) {
    const size_t sample = size_ceil_div(size_mul(column, map->length), map->columns);
    const size_t frame = size_min(size_ceil_div(sample, map->fold.cut.hop), map->frames);
    return column < map->columns ? frame : map->frames;
}

static size_t column_end(const void *context, size_t frame) {
    return first_frame_of(context, column_of(context, frame) + 1);
}

void spectrogram_scale(const power_fold *fold, double *power, double factor) {
    const double sum = analyser_describe(fold->engine)->window_sum;
    const size_t last = fold->bins - 1;
    const double sides[] = {1, fold->type.is_complex ? 1 : 2, analyser_sides(fold->engine, last)};
    const size_t ends[] = {1, last, fold->bins};
    for (size_t i = 0, bin = 0; i < sizeof ends / sizeof *ends; i++) {
        const double gain = (sides[i] / sum) * (sides[i] / sum) * factor;
        const size_t end = size_max(bin, ends[i]);
        signal_kernels_for(FFTK_DOUBLE)->rescale(power + bin, end - bin, 0, gain, 0);
        bin = end;
    }
}

static double *tile_of(const pixel_map *map, size_t signal) {
    return map->tiles + signal * (TILE_COLUMNS + 1) * map->rows;
}

static void place_tiles(const pixel_map *map) {
    const size_t first = map->tile * TILE_COLUMNS;
    for (size_t signal = 0; signal < map->fold.signals; signal++) {
        copy_transposed(map->levels + signal * map->rows * map->columns + first, map->columns,
                        tile_of(map, signal), map->rows,
                        size_min(TILE_COLUMNS, map->columns - first), map->rows, sizeof(double));
    }
}

/* The lift is the exponent of powers that are beyond a double. */
static bool fill_column(void *context, power_total *total) {
    pixel_map *map = context;
    const size_t column = column_of(map, total->first);
    const int exponent = total->sums->exponent;
    const int lift = exponent > MOST_POWER_EXPONENT ? exponent - MOST_POWER_EXPONENT : 0;
    if (column / TILE_COLUMNS != map->tile) {
        place_tiles(map);
        map->tile = column / TILE_COLUMNS;
    }
    spectrogram_scale(&map->fold, total->sums->values, ldexp(1 / total->divisor, exponent - lift));
    row_levels(map->sources, map->rows, total->sums->values, map->fold.bins, lift,
               tile_of(map, total->signal) + column % TILE_COLUMNS * map->rows);
    return true;
}

/* Where frames are farther apart than columns, a column without one shows the nearest. */
static void fill_empty_columns(const pixel_map *map) {
    for (size_t column = 0; column < map->columns; column++) {
        if (first_frame_of(map, column) == first_frame_of(map, column + 1)) {
            const double centre =
                ((double)column + 0.5) * (double)map->length / (double)map->columns;
            const size_t frame = (size_t)round(centre / (double)map->fold.cut.hop);
            const size_t nearest = column_of(map, size_min(frame, map->frames - 1));
            for (size_t row = 0; row < map->fold.signals * map->rows; row++) {
                map->levels[row * map->columns + column] =
                    map->levels[row * map->columns + nearest];
            }
        }
    }
}

bool spectrogram_levels(spectrogram *job, size_t columns, double *levels) {
    const resources *limits = job->input->limits;
    const size_t tiled = signals_count(&job->input->layout) * (TILE_COLUMNS + 1) * job->grid.rows;
    pixel_map map = {
        .length = signals_length(&job->input->layout), .rows = job->grid.rows, .columns = columns};
    power_fold *fold = &map.fold;
    if (!spectrogram_choose_frames(job, map.length, columns, fold)) {
        return false;
    }
    fold->stretch_end = column_end;
    fold->visit = fill_column;
    fold->context = &map;
    fold->held_bytes = tiled * sizeof *map.tiles;
    map.frames = framing_count(&fold->cut, map.length);
    map.levels = levels;
    map.sources = row_sources_create(&job->grid, fold->cut.size);
    map.tiles = calloc(tiled, sizeof *map.tiles);
    const bool well =
        ((map.sources != NULL && map.tiles != NULL) || report_no_memory(limits->report)) &&
        power_fold_plan(fold) && power_fold_run(fold);
    if (well) {
        place_tiles(&map);
        fill_empty_columns(&map);
    }
    power_fold_release(fold);
    free(map.sources);
    free(map.tiles);
    return well;
}
