#include "ops/picture/plot_over_time.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"

enum { FREQUENCY, LOW, HIGH, FIRST_LEVEL };
enum { MOST_LINES = 8 };

typedef struct {
    double frequency, low, high;
} band_place;

typedef struct {
    const stream *table;
    size_t rows, signals;
    const double *cells; /* (FIRST_LEVEL + signals, rows) */
    band_place *bands;   /* rising */
    size_t band_count;
    double *times;
    size_t time_count;
} band_series;

static bool is_of_bands(const stream *table) {
    static const char *const fixed[FIRST_LEVEL] = {"frequency", "low", "high"};
    const char *const *names = table->labels.axes[0].names;
    bool is_so = table->layout.rank == 2 && !table->layout.type.is_complex && names != NULL &&
                 table->layout.shape[0] > FIRST_LEVEL && axis_is_time(&table->labels.axes[1]);
    for (size_t i = 0; is_so && i < FIRST_LEVEL; i++) {
        is_so = strcasecmp(names[i], fixed[i]) == 0;
    }
    return is_so;
}

static int rising(const void *left, const void *right) {
    const band_place *a = left;
    const band_place *b = right;
    return a->frequency != b->frequency ? (a->frequency > b->frequency ? 1 : -1)
                                        : (a->low > b->low) - (a->low < b->low);
}

/* False for the empty row of a stretch that had no answer. */
static bool band_of(const band_series *all, size_t row, band_place *band) {
    const double *cell = all->cells + row;
    *band =
        (band_place){cell[FREQUENCY * all->rows], cell[LOW * all->rows], cell[HIGH * all->rows]};
    return isfinite(band->frequency) && isfinite(band->low);
}

static double time_of(const band_series *all, size_t row) {
    return axis_coordinate(&all->table->labels.axes[1], all->rows, row);
}

static bool starts_stretch(const band_series *all, size_t row) {
    return row == 0 || time_of(all, row) != time_of(all, row - 1);
}

/* A last stretch of another length may have more bands, or fewer. */
static void list_places(band_series *all) {
    size_t count = 0;
    for (size_t row = 0; row < all->rows; row++) {
        count += band_of(all, row, &all->bands[count]);
        if (starts_stretch(all, row)) {
            all->times[all->time_count++] = time_of(all, row);
        }
    }
    qsort(all->bands, count, sizeof *all->bands, rising);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || rising(&all->bands[i], &all->bands[all->band_count - 1]) != 0) {
            all->bands[all->band_count++] = all->bands[i];
        }
    }
}

static void spread_levels(const band_series *all, double *levels) {
    for (size_t i = 0; i < all->signals * all->band_count * all->time_count; i++) {
        levels[i] = NAN;
    }
    for (size_t row = 0, times = 0; row < all->rows; row++) {
        band_place band;
        times += starts_stretch(all, row);
        const band_place *found =
            band_of(all, row, &band)
                ? bsearch(&band, all->bands, all->band_count, sizeof band, rising)
                : NULL;
        for (size_t signal = 0; found != NULL && signal < all->signals; signal++) {
            const size_t line = signal * all->band_count + (size_t)(found - all->bands);
            levels[line * all->time_count + times - 1] =
                all->cells[(FIRST_LEVEL + signal) * all->rows + row];
        }
    }
}

static bool label_bands(const band_series *all, axis_label *label) {
    const resources *limits = all->table->limits;
    const char *const *units = all->table->labels.axes[0].units;
    const char *unit = units != NULL && units[FREQUENCY][0] != '\0' ? units[FREQUENCY] : "Hz";
    if (all->band_count > MOST_LINES) {
        double *values = arena_allocate(limits, all->band_count, sizeof *values);
        for (size_t i = 0; values != NULL && i < all->band_count; i++) {
            values[i] = all->bands[i].frequency;
        }
        *label = (axis_label){.name = "frequency", .unit = unit, .values = values};
        return values != NULL;
    }
    const char **names = (const char **)arena_allocate(limits, all->band_count, sizeof *names);
    bool well = names != NULL;
    for (size_t i = 0; well && i < all->band_count; i++) {
        names[i] =
            arena_text(limits, "%.6g to %.6g %s", all->bands[i].low, all->bands[i].high, unit);
        well = names[i] != NULL;
    }
    *label = (axis_label){.names = names};
    return well;
}

static bool show_levels(const band_series *all, stream *table) {
    const axis_label columns = table->labels.axes[0];
    const layout tensor = {
        {SCALAR_FLOAT64, false}, ORDER_C, 3, {all->signals, all->band_count, all->time_count}};
    tensor_labels labels = {
        .axes = {{.names = columns.names + FIRST_LEVEL,
                  .units = columns.units != NULL ? columns.units + FIRST_LEVEL : NULL},
                 [2] = table->labels.axes[1]}};
    labels.axes[2].per = 0;
    labels.axes[2].values = all->times;
    if (all->band_count == 0) {
        return stream_fail(table, "no stretch has any band");
    }
    if (!label_bands(all, &labels.axes[1]) ||
        !budget_require(table->limits, layout_bytes(&tensor), "the levels of %zu bands",
                        all->band_count)) {
        return false;
    }
    double *levels = stream_chunk(table->limits, layout_bytes(&tensor));
    if (levels == NULL) {
        return false;
    }
    spread_levels(all, levels);
    if (all->band_count > MOST_LINES && all->time_count > 1) { /* a cell stands about its middle */
        const double half = (all->times[1] - all->times[0]) / 2;
        for (size_t i = 0; i < all->time_count; i++) {
            all->times[i] += half;
        }
    }
    if (!stream_show_memory(table, levels, &tensor)) {
        return false;
    }
    table->labels = labels;
    return true;
}

bool plot_arrange_bands(stream *table) {
    if (!is_of_bands(table)) {
        return true;
    }
    band_series all = {.table = table,
                       .rows = table->layout.shape[1],
                       .signals = table->layout.shape[0] - FIRST_LEVEL};
    void *cells = NULL;
    all.bands = arena_allocate(table->limits, all.rows, sizeof *all.bands);
    all.times = arena_allocate(table->limits, all.rows, sizeof *all.times);
    bool well = all.bands != NULL && all.times != NULL && stream_reorder(table, ORDER_C) &&
                stream_load(table, (dtype){SCALAR_FLOAT64, false}, &cells);
    if (well) {
        all.cells = cells;
        list_places(&all);
        well = show_levels(&all, table);
    }
    free(cells);
    return well;
}
