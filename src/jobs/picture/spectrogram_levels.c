#include "jobs/picture/spectrogram_levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/team.h"

/* A frame belongs to the column that holds its centre. A block's frames in one column are a run,
 * which a worker folds in its scratch; the runs are then added up in order. */
typedef struct {
    const level_spec *spec;
    const signal_reader *reader;
    frame_walk *walk;
    const analyser *engine;
    size_t bins, spectrum_bytes; /* of one run of one signal */
    row_source *rows;
    double *gains;  /* (bins): from |X|² to power */
    double *totals; /* (signals, bins): the column in hand */
    double *levels;
} folder;

static size_t column_of(const folder *job, size_t frame) {
    const level_spec *spec = job->spec;
    const size_t column = size_mul(frame * job->walk->cut.hop, spec->columns) / job->reader->length;
    return size_min(column, spec->columns - 1);
}

static size_t first_frame_of(const folder *job, size_t column) {
    const level_spec *spec = job->spec;
    const size_t sample = size_ceil_div(size_mul(column, job->reader->length), spec->columns);
    const size_t frame = size_min(size_ceil_div(sample, job->walk->cut.hop), job->walk->frames);
    return column < spec->columns ? frame : job->walk->frames;
}

static size_t run_end(const folder *job, const frame_block *block, size_t frame) {
    return size_min(first_frame_of(job, column_of(job, frame) + 1), block->first + block->count);
}

static bool fold_block(void *context, const frame_block *block) {
    const folder *job = context;
    const signal_reader *reader = job->reader;
    const size_t hop_bytes = size_mul(job->walk->cut.hop, dtype_size(reader->type));
    char *run = block->scratch;
    for (size_t frame = block->first; frame < block->first + block->count;) {
        const size_t end = run_end(job, block, frame);
        for (size_t signal = 0; signal < reader->signals; signal++, run += job->spectrum_bytes) {
            const char *samples = frame_block_samples(block, ORDER_C, signal);
            analyser_fold(job->engine, block->worker, samples + (frame - block->first) * hop_bytes,
                          end - frame, job->spec->average, run);
        }
        frame = end;
    }
    return true;
}

static void add_run(const folder *job, const void *run, size_t count) {
    const bool single = dtype_precision(job->reader->type) == FFTK_SINGLE;
    const bool mean = job->spec->average == AVERAGE_MEAN;
    for (size_t i = 0; i < count; i++) {
        const double power = single ? ((const float *)run)[i] : ((const double *)run)[i];
        const double total = job->totals[i];
        job->totals[i] = mean ? total + power : power > total || isnan(power) ? power : total;
    }
}

static void close_column(const folder *job, size_t column, size_t frames) {
    const level_spec *spec = job->spec;
    const double share = spec->average == AVERAGE_MEAN ? 1 / (double)frames : 1;
    double *pixel = job->levels + column;
    for (size_t signal = 0; signal < job->reader->signals; signal++) {
        double *power = job->totals + signal * job->bins;
        for (size_t bin = 0; bin < job->bins; bin++) {
            power[bin] *= job->gains[bin] * share;
        }
        for (size_t row = 0; row < spec->grid->rows; row++, pixel += spec->columns) {
            *pixel = row_power(&job->rows[row], power, job->bins);
        }
        memset(power, 0, job->bins * sizeof *power);
    }
}

static bool add_block(void *context, const frame_block *block) {
    const folder *job = context;
    const size_t signals = job->reader->signals;
    const char *run = block->scratch;
    for (size_t frame = block->first; frame < block->first + block->count;) {
        const size_t column = column_of(job, frame);
        add_run(job, run, signals * job->bins);
        run += signals * job->spectrum_bytes;
        frame = run_end(job, block, frame);
        if (frame == first_frame_of(job, column + 1)) {
            close_column(job, column, frame - first_frame_of(job, column));
        }
    }
    return true;
}

/* Where frames are farther apart than columns, a column without one shows the nearest. */
static void fill_empty_columns(const folder *job) {
    const level_spec *spec = job->spec;
    const size_t rows = job->reader->signals * spec->grid->rows;
    for (size_t column = 0; column < spec->columns; column++) {
        if (first_frame_of(job, column) == first_frame_of(job, column + 1)) {
            const double centre =
                ((double)column + 0.5) * (double)job->reader->length / (double)spec->columns;
            const size_t frame = (size_t)round(centre / (double)job->walk->cut.hop);
            const size_t nearest = column_of(job, size_min(frame, job->walk->frames - 1));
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
    (void)worker;
    for (size_t i = 0; i < job->spec->columns; i++) {
        pixels[i] = 10 * log10(pixels[i] < LEAST_POWER ? LEAST_POWER : pixels[i]);
    }
}

static bool prepare(folder *job) {
    const level_spec *spec = job->spec;
    const signal_reader *reader = job->reader;
    report *problems = reader->limits->report;
    job->bins = frame_job_bins(spec->frames);
    job->spectrum_bytes = size_mul(job->bins, dtype_size((dtype){reader->type.part, false}));
    job->walk->frame_bytes = size_mul(reader->signals, job->spectrum_bytes);
    if (!frame_job_plan(spec->frames, DETREND_NONE)) {
        return false;
    }
    job->engine = spec->frames->engine;
    job->rows = row_sources_create(spec->grid, job->walk->cut.size);
    job->gains = calloc(job->bins, sizeof *job->gains);
    job->totals = calloc(reader->signals * job->bins, sizeof *job->totals);
    if (job->rows == NULL || job->gains == NULL || job->totals == NULL) {
        return report_no_memory(problems);
    }
    for (size_t bin = 0; bin < job->bins; bin++) {
        const double gain =
            analyser_sides(job->engine, bin) / analyser_describe(job->engine)->window_sum;
        job->gains[bin] = gain * gain;
    }
    return true;
}

bool spectrogram_levels(const level_spec *spec, double *levels) {
    folder job = {.spec = spec, .reader = &spec->frames->reader, .walk = &spec->frames->walk};
    job.levels = levels;
    const frame_stages stages = {fold_block, add_block, .ordered_write = true, .context = &job};
    const bool ok = prepare(&job) && walk_run(job.walk, &stages);
    if (ok) {
        fill_empty_columns(&job);
        team_run(job.reader->limits->threads, job.reader->signals * spec->grid->rows,
                 row_to_decibels, &job);
    }
    free(job.rows);
    free(job.gains);
    free(job.totals);
    return ok;
}
