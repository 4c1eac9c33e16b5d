#include "ops/picture/spectrogram_rows.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "signal/kernels.h"
#include "signal/scaling.h"

/* In bins: one that rounding has put just below the edge of a row is on it. */
static const double SLACK = 1e-6;

static const double ROUNDING = 1e-12; /* of a logarithm */

static double cycles_at(const row_grid *grid, double row) {
    return (axis_value(&grid->frequency, row / (double)grid->rows) - grid->whole.center) /
           grid->whole.rate;
}

double row_grid_spacing(const row_grid *grid, double place) {
    const double row = floor(place * (double)grid->rows);
    return cycles_at(grid, row + 1) - cycles_at(grid, row);
}

/* Negative frequencies follow the positive ones, and a real signal's mirror them. */
static size_t bin_at(const row_grid *grid, double position, size_t size) {
    const size_t bin = (size_t)(position + (double)size) % size;
    return grid->whole.two_sided || bin <= size / 2 ? bin : size - bin;
}

/* A row holds the bins from its lower edge up to its upper, which only the top row includes. */
static row_source find_source(const row_grid *grid, size_t row, size_t size) {
    const double points = (double)size;
    const double band_start = grid->whole.two_sided ? -points / 2 : 0;
    const double band_last = floor((grid->whole.two_sided ? points - 1 : points) / 2);
    const double low = cycles_at(grid, (double)row) * points;
    const double high = cycles_at(grid, (double)row + 1) * points;
    const double first = ceil(fmax(low - SLACK, band_start));
    const double last =
        fmin(row + 1 == grid->rows ? floor(high + SLACK) : ceil(high - SLACK) - 1, band_last);
    if (first <= last) {
        return (row_source){true, bin_at(grid, first, size), (size_t)(last - first) + 1, 0, 0};
    }
    const double middle = cycles_at(grid, (double)row + 0.5) * points;
    if (!(middle >= band_start && middle <= points / 2)) {
        return (row_source){.in_band = false};
    }
    const double below = floor(middle);
    return (row_source){true, bin_at(grid, below, size), 0, bin_at(grid, below + 1, size),
                        middle - below};
}

row_source *row_sources_create(const row_grid *grid, size_t size) {
    row_source *sources = calloc(grid->rows, sizeof *sources);
    for (size_t row = 0; sources != NULL && row < grid->rows; row++) {
        sources[row] = find_source(grid, row, size);
    }
    return sources;
}

/* Powers are not negative, so their bits order as they do, with every NaN above infinity. */
static double greatest_in(const row_source *row, const double *power, size_t bins) {
    uint64_t most = 0;
    for (size_t i = row->first; i < row->first + row->count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &power[i < bins ? i : i - bins], sizeof bits);
        most = bits > most ? bits : most;
    }
    double greatest = 0;
    memcpy(&greatest, &most, sizeof greatest);
    return greatest;
}

static bool lies_between(const row_source *row) {
    return row->in_band && row->count == 0;
}

/* The second bins of the rows that lie between two follow the rows. */
void row_levels(const row_source *sources, size_t rows, const double *power, size_t bins, int lift,
                double *levels) {
    double *seconds = levels + rows;
    for (size_t i = 0; i < rows; i++) {
        if (lies_between(&sources[i])) {
            levels[i] = power[sources[i].first] + LEAST_POWER;
            *seconds++ = power[sources[i].second] + LEAST_POWER;
        } else {
            levels[i] = greatest_in(&sources[i], power, bins);
        }
    }
    signal_kernels_for(FFTK_DOUBLE)->logarithms(levels, (size_t)(seconds - levels));
    seconds = levels + rows;
    const double least = log10(LEAST_POWER);
    const double lifted = scaling_log10(1, lift);
    for (size_t i = 0; i < rows; i++) {
        const double share = sources[i].share;
        const double level =
            lies_between(&sources[i]) ? (1 - share) * levels[i] + share * *seconds++ : levels[i];
        levels[i] = 10 * (level <= least + ROUNDING ? least : level + lifted);
    }
}
