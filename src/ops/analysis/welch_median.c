#include "ops/analysis/welch_median.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/team.h"
#include "data/files/spool.h"
#include "signal/kernels.h"
#include "tensor/convert.h"
#include "tensor/copy.h"
#include "tensor/median.h"

enum {
    MOST_SLAB_BYTES = 8 << 20,
    SHEET_BYTES = 1 << 20,
    LEAST_SHARED_BYTES = 256 << 10, /* of a slab that is worth a thread */
    COLUMNS_AT_ONCE = 16,           /* that are turned into rows, and so use whole cache lines */
};

static const dtype DOUBLES = {SCALAR_FLOAT64, false};

/* The spool has |X| / size, which fits the samples' type, for the signals that the fold takes side
 * by side. It is in sheets of (signals, bins, frames), so that a bin's frames need few reads. */
typedef struct {
    power_fold *fold;
    bool (*visit)(void *context, power_total *total);
    void *context;
    bool is_for_noise;
    dtype type;
    spool *store;
    size_t first_signal, stored; /* rows */
    size_t sheet_frames;
    char *rows, *sheet; /* a sheet as it arrives, and as it is stored */
    double *medians;    /* (bins) */
} median_job;

static size_t signals_at_once(const median_job *job) {
    return size_min(job->fold->total_count, job->fold->signals - job->first_signal);
}

/* Where only one frame fits, each signal's row is a sheet of its own, which saves memory. */
static size_t sheet_rows(const median_job *job) {
    return job->sheet_frames > 1 ? job->sheet_frames * signals_at_once(job) : 1;
}

static size_t next_frame(const void *context, size_t frame) {
    (void)context;
    return frame + 1;
}

void median_prepare(power_fold *fold) {
    fold->average = AVERAGE_MEAN;
    fold->stretch_end = next_frame;
}

/* The root of the median of the squares, which need not fit a double. */
static double middle_of(double *magnitudes, size_t count) {
    const middle_pair middle = middle_pair_of(magnitudes, count);
    if (!(middle.lower < middle.upper)) {
        return middle.upper;
    }
    const double ratio = middle.lower / middle.upper;
    return middle.upper * sqrt((1 + ratio * ratio) / 2);
}

/* The expected median of that many powers of noise whose mean is 1: 1 − 1/2 + 1/3 − … */
static double median_bias(size_t count) {
    double bias = 1;
    for (size_t i = 2; i < count; i += 2) {
        bias += 1 / (double)(i + 1) - 1 / (double)i;
    }
    return bias;
}

/* A task is the bins of one slab of a signal. A worker has a row of doubles, the slab as (sheets,
 * width, frames), and some of its bins as rows. */
typedef struct {
    const median_job *job;
    size_t signal, signals, frames, sheets, width;
    size_t worker_bytes;
    char *memory;
    atomic_bool has_failed;
} slab_search;

static void find_medians(void *context, size_t task, unsigned worker) {
    slab_search *search = context;
    const median_job *job = search->job;
    const size_t bins = job->fold->bins;
    const size_t frames = search->frames;
    const size_t sheets = search->sheets;
    const size_t run = job->sheet_frames * dtype_size(job->type);
    const size_t first = task * search->width;
    const size_t count = size_min(search->width, bins - first);
    double *wide = (double *)(void *)(search->memory + worker * search->worker_bytes);
    char *slab = (char *)(wide + frames);
    char *turned = slab + sheets * count * run;
    for (size_t sheet = 0; sheet < sheets; sheet++) {
        const size_t place = (sheet * search->signals + search->signal) * bins + first;
        if (!spool_read_at(job->store, slab + sheet * count * run, place * run, count * run)) {
            search->has_failed = true;
            return;
        }
    }
    for (size_t bin = 0; bin < count; bin++) {
        if (bin % COLUMNS_AT_ONCE == 0) {
            copy_transposed(turned, sheets, slab + bin * run, count, sheets,
                            size_min(COLUMNS_AT_ONCE, count - bin), run);
        }
        convert(DOUBLES, wide, job->type, turned + bin % COLUMNS_AT_ONCE * sheets * run, frames,
                NULL);
        job->medians[first + bin] = middle_of(wide, frames);
    }
}

static bool visit_medians(const median_job *job, size_t signal, size_t frames) {
    const size_t bins = job->fold->bins;
    const double size = (double)job->fold->cut.size;
    const double gain = size * size / (job->is_for_noise ? median_bias(frames) : 1);
    const int exponent = scaling_exponent(scaling_peak(DOUBLES, job->medians, bins), -100, 100, 0);
    scaling_apply(DOUBLES, job->medians, job->medians, bins, -exponent);
    for (size_t bin = 0; bin < bins; bin++) {
        job->medians[bin] *= job->medians[bin] * gain;
    }
    return job->visit(job->context,
                      &(power_total){.signal = signal,
                                     .frames = frames,
                                     .sums = {{bins, job->medians, NULL, 2 * exponent}},
                                     .divisor = 1});
}

/* Stores the sheet that has the newest row, whether or not it is full. */
static bool store_sheet(const median_job *job) {
    const size_t columns = sheet_rows(job) / job->sheet_frames * job->fold->bins;
    const size_t size = dtype_size(job->type);
    const size_t bytes = job->sheet_frames * columns * size;
    copy_transposed(job->sheet, job->sheet_frames, job->rows, columns, job->sheet_frames, columns,
                    size);
    return spool_write_at(job->store, job->sheet, (job->stored - 1) / sheet_rows(job) * bytes,
                          bytes);
}

static bool settle_signals(median_job *job) {
    const power_fold *fold = job->fold;
    if (job->stored == 0) {
        return true;
    }
    const size_t signals = signals_at_once(job);
    const size_t frames = job->stored / signals;
    const size_t sheets = size_ceil_div(frames, job->sheet_frames);
    if (frames % job->sheet_frames != 0 && !store_sheet(job)) {
        return false;
    }
    const resources *limits = fold->input->limits;
    const size_t column_bytes = sheets * job->sheet_frames * dtype_size(job->type);
    const size_t threads = size_max(limits->threads, 1);
    const size_t shared =
        size_max(size_ceil_div(fold->bins, threads), LEAST_SHARED_BYTES / column_bytes);
    const size_t bytes = size_min(MOST_SLAB_BYTES, budget_bytes(limits) / 8);
    const size_t width = size_max(size_min(bytes / column_bytes, size_min(shared, fold->bins)), 1);
    const size_t tasks = size_ceil_div(fold->bins, width);
    slab_search search = {
        .job = job, .signals = signals, .frames = frames, .sheets = sheets, .width = width};
    search.worker_bytes = size_round_up(
        frames * sizeof(double) + (width + size_min(width, COLUMNS_AT_ONCE)) * column_bytes,
        sizeof(double));
    const unsigned workers =
        budget_team(limits, runner_least_bytes(&fold->job.run), search.worker_bytes, tasks, false)
            .workers;
    search.memory = malloc(size_mul(workers, search.worker_bytes));
    bool well = search.memory != NULL || report_no_memory(limits->report);
    for (; well && search.signal < signals; search.signal++) {
        team_run(workers, tasks, find_medians, &search);
        well = !search.has_failed && visit_medians(job, job->first_signal + search.signal, frames);
    }
    free(search.memory);
    job->first_signal += signals;
    job->stored = 0;
    return well;
}

static bool store_frame(void *context, power_total *total) {
    median_job *job = context;
    if (total->signal >= job->first_signal + job->fold->total_count && !settle_signals(job)) {
        return false;
    }
    const scaled_sums *power = total->sums;
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    kernels->roots(power->values, power->count);
    kernels->rescale(power->values, power->count, 0, 1 / (double)job->fold->cut.size, 0);
    if (power->exponent > EXPONENT_OF_SILENCE / 2) {
        scaling_apply(DOUBLES, power->values, power->values, power->count, power->exponent / 2);
    }
    char *row = job->rows + job->stored++ % sheet_rows(job) * power->count * dtype_size(job->type);
    convert(job->type, row, DOUBLES, power->values, power->count, NULL);
    return job->stored % sheet_rows(job) != 0 || store_sheet(job);
}

bool median_run(power_fold *fold, bool is_for_noise) {
    const resources *limits = fold->input->limits;
    median_job job = {fold, fold->visit, fold->context, is_for_noise,
                      .type = {fold->type.part, false}};
    const size_t frame_bytes = size_max(fold->total_count, 1) * fold->bins * dtype_size(job.type);
    const size_t most_bytes = size_min(SHEET_BYTES, budget_bytes(limits) / 32);
    job.sheet_frames = size_max(size_min(most_bytes / frame_bytes, fold->job.frames), 1);
    const size_t sheet_bytes = sheet_rows(&job) * fold->bins * dtype_size(job.type);
    job.medians = calloc(fold->bins * sizeof(double) + 2 * sheet_bytes, 1);
    if (job.medians == NULL) {
        return report_no_memory(limits->report);
    }
    job.rows = (char *)(job.medians + fold->bins);
    job.sheet = job.rows + sheet_bytes;
    fold->visit = store_frame;
    fold->context = &job;
    const bool well =
        spool_open(0, limits, &job.store) && power_fold_run(fold) && settle_signals(&job);
    fold->context = NULL;
    spool_close(job.store);
    free(job.medians);
    return well;
}
