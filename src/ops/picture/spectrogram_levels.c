#include "ops/picture/spectrogram_levels.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/run/frames.h"
#include "data/signals.h"

/* Powers up to about 2^this fit a double, with room for their gains. */
enum { MOST_POWER_EXPONENT = 600 };

/* A frame belongs to the column that holds its centre. A block's frames in one column are a run,
 * which a worker folds into its result; the runs are then added up in order. A block's result is
 * the exponent of each run of each signal, and after those their powers. */
typedef struct {
    const level_spec *spec;
    frame_job frames;
    size_t length;
    analyser *engine;
    size_t bins, spectrum_bytes; /* of one run of one signal */
    row_source *rows;
    double *gains;     /* (bins): from |X|² to power */
    double *totals;    /* (signals, bins): the column in hand… */
    scaled_sums *sums; /* …and for each signal its part of them */
    int *lifts; /* (signals, columns): the exponent of pixels whose power is beyond a double */
    double *levels;
} folder;

static size_t column_of(const folder *job, size_t frame) {
    const level_spec *spec = job->spec;
    const size_t column = size_mul(frame * job->frames.cut.hop, spec->columns) / job->length;
    return size_min(column, spec->columns - 1);
}

static size_t first_frame_of(const folder *job, size_t column) {
    const level_spec *spec = job->spec;
    const size_t sample = size_ceil_div(size_mul(column, job->length), spec->columns);
    const size_t frame = size_min(size_ceil_div(sample, job->frames.cut.hop), job->frames.frames);
    return column < spec->columns ? frame : job->frames.frames;
}

static size_t run_end(const folder *job, const frame_block *frames, size_t frame) {
    return size_min(first_frame_of(job, column_of(job, frame) + 1), frames->first + frames->count);
}

static char *runs_of(const frame_block *frames) {
    const size_t exponent_bytes = frames->count * frames->signals * sizeof(int);
    return (char *)frames->out + size_round_up(exponent_bytes, CACHE_LINE);
}

static bool fold_block(void *context, const frame_block *frames) {
    const folder *job = context;
    const size_t hop_bytes = size_mul(job->frames.cut.hop, dtype_size(job->frames.type));
    int *exponent = frames->out;
    char *run = runs_of(frames);
    for (size_t frame = frames->first; frame < frames->first + frames->count;) {
        const size_t end = run_end(job, frames, frame);
        for (size_t signal = 0; signal < job->frames.signals;
             signal++, run += job->spectrum_bytes) {
            const char *samples = frame_samples(frames, signal);
            const frame_scale scale = analyser_fold(job->engine, frames->scratch,
                                                    samples + (frame - frames->first) * hop_bytes,
                                                    end - frame, job->spec->average, run);
            *exponent++ = 2 * scale.exponent;
            if (!scale.is_finite) {
                frames_note_non_finite(frames, signal);
            }
        }
        frame = end;
    }
    return true;
}

static void add_run(const folder *job, scaled_sums *sums, const void *run, int exponent) {
    const bool single = dtype_precision(job->frames.type) == FFTK_SINGLE;
    const bool mean = job->spec->average == AVERAGE_MEAN;
    const double factor = scaled_sums_admit(sums, exponent);
    double *totals = sums->values;
    for (size_t i = 0; i < job->bins; i++) {
        const double power = factor * (single ? ((const float *)run)[i] : ((const double *)run)[i]);
        const double total = totals[i];
        totals[i] = mean ? total + power : power > total || isnan(power) ? power : total;
    }
}

static void close_column(const folder *job, size_t column, size_t frames) {
    const level_spec *spec = job->spec;
    const double share = spec->average == AVERAGE_MEAN ? 1 / (double)frames : 1;
    double *pixel = job->levels + column;
    for (size_t signal = 0; signal < job->frames.signals; signal++) {
        scaled_sums *sums = &job->sums[signal];
        const int lift =
            sums->exponent > MOST_POWER_EXPONENT ? sums->exponent - MOST_POWER_EXPONENT : 0;
        const double factor = ldexp(share, sums->exponent - lift);
        job->lifts[signal * spec->columns + column] = lift;
        double *power = sums->values;
        for (size_t bin = 0; bin < job->bins; bin++) {
            power[bin] *= job->gains[bin] * factor;
        }
        for (size_t row = 0; row < spec->grid->rows; row++, pixel += spec->columns) {
            *pixel = row_power(&job->rows[row], power, job->bins);
        }
        scaled_sums_clear(sums);
    }
}

static bool add_block(void *context, const frame_block *frames) {
    const folder *job = context;
    const int *exponent = frames->out;
    const char *run = runs_of(frames);
    for (size_t frame = frames->first; frame < frames->first + frames->count;) {
        const size_t column = column_of(job, frame);
        for (size_t signal = 0; signal < job->frames.signals;
             signal++, run += job->spectrum_bytes) {
            add_run(job, &job->sums[signal], run, *exponent++);
        }
        frame = run_end(job, frames, frame);
        if (frame == first_frame_of(job, column + 1)) {
            close_column(job, column, frame - first_frame_of(job, column));
        }
    }
    return true;
}

/* Where frames are farther apart than columns, a column without one shows the nearest. */
static void fill_empty_columns(const folder *job) {
    const level_spec *spec = job->spec;
    const size_t rows = job->frames.signals * spec->grid->rows;
    for (size_t column = 0; column < spec->columns; column++) {
        if (first_frame_of(job, column) == first_frame_of(job, column + 1)) {
            const double centre =
                ((double)column + 0.5) * (double)job->length / (double)spec->columns;
            const size_t frame = (size_t)round(centre / (double)job->frames.cut.hop);
            const size_t nearest = column_of(job, size_min(frame, job->frames.frames - 1));
            for (size_t row = 0; row < rows; row++) {
                job->levels[row * spec->columns + column] =
                    job->levels[row * spec->columns + nearest];
            }
        }
    }
}

static void row_to_decibels(void *context, size_t row, unsigned worker) {
    const folder *job = context;
    double *pixels = job->levels + row * job->spec->columns;
    const int *lifts = job->lifts + row / job->spec->grid->rows * job->spec->columns;
    (void)worker;
    for (size_t i = 0; i < job->spec->columns; i++) {
        pixels[i] = 10 * (pixels[i] <= LEAST_POWER ? log10(LEAST_POWER)
                                                   : scaling_log10(pixels[i], lifts[i]));
    }
}

static bool prepare(folder *job) {
    const level_spec *spec = job->spec;
    const resources *limits = spec->input->limits;
    report *problems = limits->report;
    const analyser_spec frames = {spec->type, spec->cut.size, spec->cut.hop, spec->taper,
                                  DETREND_NONE};
    if (!analyser_create(&frames, limits, &job->engine)) {
        return false;
    }
    const analyser_info *info = analyser_describe(job->engine);
    job->bins = info->bins;
    job->spectrum_bytes = job->bins * dtype_size((dtype){spec->type.part, false});
    job->frames = (frame_job){.input = spec->input,
                              .type = spec->type,
                              .cut = spec->cut,
                              .out = {job->spectrum_bytes, ANALYSER_MOST_FRAMES * sizeof(int)},
                              .scratch = {0, info->room_bytes},
                              .signal_bytes = job->bins * sizeof *job->totals + sizeof *job->sums +
                                              spec->columns * sizeof *job->lifts,
                              .held_bytes = info->held_bytes,
                              .needs_all_signals = true,
                              .compute = fold_block,
                              .gather = add_block,
                              .context = job};
    if (!frames_plan(&job->frames)) {
        return false;
    }
    job->rows = row_sources_create(spec->grid, spec->cut.size);
    job->gains = calloc(job->bins, sizeof *job->gains);
    job->totals = calloc(job->frames.signals * job->bins, sizeof *job->totals);
    job->sums = calloc(job->frames.signals, sizeof *job->sums);
    job->lifts = calloc(job->frames.signals * spec->columns, sizeof *job->lifts);
    if (job->rows == NULL || job->gains == NULL || job->totals == NULL || job->sums == NULL ||
        job->lifts == NULL) {
        return report_no_memory(problems);
    }
    for (size_t signal = 0; signal < job->frames.signals; signal++) {
        job->sums[signal] = (scaled_sums){job->bins, job->totals + signal * job->bins, NULL, 0};
        scaled_sums_clear(&job->sums[signal]);
    }
    for (size_t bin = 0; bin < job->bins; bin++) {
        const double gain =
            analyser_sides(job->engine, bin) / analyser_describe(job->engine)->window_sum;
        job->gains[bin] = gain * gain;
    }
    return true;
}

bool spectrogram_levels(const level_spec *spec, double *levels) {
    folder job = {.spec = spec, .length = signals_length(&spec->input->layout)};
    job.levels = levels;
    const bool ok = prepare(&job) && frames_run(&job.frames);
    if (ok) {
        team_run(spec->input->limits->threads, job.frames.signals * spec->grid->rows,
                 row_to_decibels, &job);
        fill_empty_columns(&job);
    }
    frames_release(&job.frames);
    analyser_destroy(job.engine);
    free(job.rows);
    free(job.gains);
    free(job.totals);
    free(job.sums);
    free(job.lifts);
    return ok;
}
