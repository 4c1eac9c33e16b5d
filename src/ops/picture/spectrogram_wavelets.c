/* Folds wavelets into pixels. Each octave has a pass of its own, with a hop that is as long as it
 * can be without missing a click. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/store.h"
#include "ops/analysis/cwt.h"
#include "ops/picture/spectrogram.h"

/* A tone between two rows then reads 0.1 dB low at most. */
enum { PER_OCTAVE = 16 };

typedef struct {
    const spectrogram *job;
    wavelet_bank bank;
    size_t signals, length, columns;
    double *power; /* (signals, the bank's rows, columns) */
} scalogram;

/* `values` are steps of (rows, signals), and `sums` one such step. */
static void add_powers(double *sums, const double *values, size_t width, size_t steps,
                       bool is_max) {
    for (size_t step = 0; step < steps; step++) {
        for (size_t i = 0; i < width; i++, values += 2) {
            const double power = values[0] * values[0] + values[1] * values[1];
            sums[i] = !is_max ? sums[i] + power : power <= sums[i] ? sums[i] : power;
        }
    }
}

static bool fold_octave(const scalogram *self, size_t first_row) {
    stream *input = self->job->input;
    const bool is_max = self->job->average == AVERAGE_MAX;
    wavelet_bank octave = self->bank;
    octave.lowest = wavelet_frequency(&self->bank, first_row);
    octave.rows = size_min(PER_OCTAVE, self->bank.rows - first_row);
    const double longest = fmin(wavelet_duration(&octave, octave.rows - 1) * (is_max ? 0.5 : 1.5),
                                (double)self->length / (double)self->columns);
    octave.hop = (size_t)exp2(floor(log2(fmax(longest, 1))));
    const size_t width = self->signals * octave.rows;
    const size_t at_once = size_max(1, CHUNK_BYTES / (2 * width * sizeof(double)));
    double *sums = stream_chunk(input->limits, (2 * at_once + 1) * width * sizeof *sums);
    stream *rows = sums == NULL ? NULL : stream_share(input);
    bool well = rows != NULL && wavelet_stage(rows, &octave);
    for (size_t column = 0; well && column < self->columns; column++) {
        const size_t first = size_mul(column, self->length) / self->columns / octave.hop;
        const size_t end =
            size_max(first + 1, column + 1 == self->columns ? signals_length(&rows->layout)
                                                            : size_mul(column + 1, self->length) /
                                                                  self->columns / octave.hop);
        memset(sums, 0, width * sizeof *sums);
        for (size_t step = first; well && step < end; step += at_once) {
            const size_t steps = size_min(at_once, end - step);
            well = stream_read_at(rows, dtype_working(FFTK_DOUBLE, true), sums + width,
                                  step * width, steps * width);
            add_powers(sums, sums + width, width, well ? steps : 0, is_max);
        }
        for (size_t i = 0; i < width; i++) {
            const size_t signal = signals_renumber(&input->layout, ORDER_F, i % self->signals);
            const size_t row = signal * self->bank.rows + first_row + i / self->signals;
            self->power[row * self->columns + column] =
                sums[i] / (is_max ? 1 : (double)(end - first));
        }
    }
    well = well && (first_row > 0 || stream_finish(rows)); /* one warning is enough */
    stream_close(rows);
    free(sums);
    return well;
}

/* In cycles per sample from the centre, at a height in pixels. */
static double frequency_at(const row_grid *grid, double height) {
    return (axis_value(&grid->frequency, height / (double)grid->rows) - grid->whole.center) /
           grid->whole.rate;
}

/* A pixel takes the greatest of its rows, and of the level at its middle. */
static void fill_row(const scalogram *self, size_t signal, size_t y, double *pixels) {
    const row_grid *grid = &self->job->grid;
    const size_t last = self->bank.rows - 1;
    double places[3];
    for (size_t i = 0; i < 3; i++) {
        const double ratio = frequency_at(grid, (double)y + (double)i / 2) / self->bank.lowest;
        places[i] = fmin(fmax(log2(ratio) * self->bank.per_octave, 0), (double)last);
    }
    const size_t below = (size_t)places[1];
    const double share = places[1] - (double)below;
    const bool in_band = frequency_at(grid, (double)y) < 0.5;
    for (size_t x = 0; x < self->columns; x++) {
        const double *column = self->power + signal * self->bank.rows * self->columns + x;
        double power = pow(column[below * self->columns], 1 - share) *
                       pow(column[size_min(below + 1, last) * self->columns], share);
        for (size_t row = (size_t)ceil(places[0]); row <= (size_t)places[2]; row++) {
            power = column[row * self->columns] > power ? column[row * self->columns] : power;
        }
        pixels[x] = 10 * log10(!in_band || power < LEAST_POWER ? LEAST_POWER : power);
    }
}

bool spectrogram_wavelet_levels(spectrogram *job, size_t columns, double *levels) {
    stream *input = job->input;
    const row_grid *grid = &job->grid;
    const double lowest = frequency_at(grid, grid->frequency.from > grid->whole.center ? 0 : 0.5);
    const double highest = fmin(frequency_at(grid, (double)grid->rows), 0.5);
    if (lowest <= 0 || lowest >= highest) {
        return stream_fail(input, "--wavelet shows only frequencies above %.10g; give --fmin",
                           grid->whole.center);
    }
    const double octaves = log2(highest) - log2(lowest);
    const double steps = ceil(octaves * PER_OCTAVE);
    scalogram self = {
        .job = job,
        .bank = {.lowest = lowest,
                 .per_octave = steps / octaves,
                 .cycles = USUAL_WAVELET_CYCLES,
                 .rows = (size_t)steps + 1,
                 .precision = job->frames.precision},
        .signals = signals_count(&input->layout),
        .length = signals_length(&input->layout),
        .columns = columns,
    };
    self.power = calloc(size_mul(self.signals * columns, self.bank.rows), sizeof *self.power);
    bool well =
        (self.power != NULL || report_no_memory(input->limits->report)) && stream_settle(input);
    for (size_t row = 0; well && row < self.bank.rows; row += PER_OCTAVE) {
        well = fold_octave(&self, row);
    }
    for (size_t row = 0; well && row < self.signals * grid->rows; row++) {
        fill_row(&self, row / grid->rows, row % grid->rows, levels + row * columns);
    }
    free(self.power);
    return well;
}
