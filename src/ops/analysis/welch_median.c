#include "ops/analysis/welch_median.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/files/spool.h"
#include "tensor/convert.h"
#include "tensor/median.h"

enum { MOST_SLAB_BYTES = 16 << 20 };

static const dtype DOUBLES = {SCALAR_FLOAT64, false};

/* The spool has (frames, signals, bins) of |X| / size, which fits the samples' type, for the
 * signals that the fold takes side by side. */
typedef struct {
    power_fold *fold;
    bool (*visit)(void *context, power_total *total);
    void *context;
    bool is_for_noise;
    dtype type;
    spool *store;
    size_t first_signal, stored; /* rows */
    double *medians;             /* (bins) */
    void *row;
} median_job;

static size_t next_frame(const void *context, size_t frame) {
    (void)context;
    return frame + 1;
}

void median_prepare(power_fold *fold) {
    fold->average = AVERAGE_MEAN;
    fold->stretch_end = next_frame;
}

/* The root of the median of the squares, which are scaled so that they fit. */
static double middle_of(double *magnitudes, size_t count) {
    const int exponent = scaling_exponent(scaling_peak(DOUBLES, magnitudes, count), -100, 100, 0);
    scaling_apply(DOUBLES, magnitudes, magnitudes, count, -exponent);
    for (size_t i = 0; i < count; i++) {
        magnitudes[i] *= magnitudes[i];
    }
    return ldexp(sqrt(median_of(magnitudes, count)), exponent);
}

/* The expected median of that many powers of noise whose mean is 1: 1 − 1/2 + 1/3 − … */
static double median_bias(size_t count) {
    double bias = 1;
    for (size_t i = 2; i < count; i += 2) {
        bias += 1 / (double)(i + 1) - 1 / (double)i;
    }
    return bias;
}

/* The slab has room for (width + 1, frames). */
static bool find_medians(const median_job *job, size_t signal, size_t signals, double *slab,
                         size_t width) {
    const size_t bins = job->fold->bins;
    const size_t frames = job->stored / signals;
    const size_t size = dtype_size(job->type);
    double *column = slab + width * frames;
    for (size_t first = 0; first < bins; first += width) {
        const size_t count = size_min(width, bins - first);
        for (size_t frame = 0; frame < frames; frame++) {
            if (!spool_read_at(job->store, job->row,
                               ((frame * signals + signal) * bins + first) * size, count * size)) {
                return false;
            }
            convert(DOUBLES, slab + frame * count, job->type, job->row, count, NULL);
        }
        for (size_t bin = 0; bin < count; bin++) {
            for (size_t frame = 0; frame < frames; frame++) {
                column[frame] = slab[frame * count + bin];
            }
            job->medians[first + bin] = middle_of(column, frames);
        }
    }
    return true;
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

static bool settle_signals(median_job *job) {
    const power_fold *fold = job->fold;
    if (job->stored == 0) {
        return true;
    }
    const size_t signals = size_min(fold->total_count, fold->signals - job->first_signal);
    const size_t frames = job->stored / signals;
    const size_t bytes = size_min(MOST_SLAB_BYTES, budget_bytes(fold->input->limits) / 4);
    const size_t width = size_min(size_max(bytes / sizeof(double) / frames, 1), fold->bins);
    double *slab = calloc(frames, (width + 1) * sizeof *slab);
    if (slab == NULL) {
        return report_no_memory(fold->input->limits->report);
    }
    bool well = true;
    for (size_t i = 0; well && i < signals; i++) {
        well = find_medians(job, i, signals, slab, width) &&
               visit_medians(job, job->first_signal + i, frames);
    }
    free(slab);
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
    for (size_t bin = 0; bin < power->count; bin++) {
        power->values[bin] = sqrt(power->values[bin]) / (double)job->fold->cut.size;
    }
    if (power->exponent > EXPONENT_OF_SILENCE / 2) {
        scaling_apply(DOUBLES, power->values, power->values, power->count, power->exponent / 2);
    }
    convert(job->type, job->row, DOUBLES, power->values, power->count, NULL);
    const size_t bytes = power->count * dtype_size(job->type);
    return spool_write_at(job->store, job->row, job->stored++ * bytes, bytes);
}

bool median_run(power_fold *fold, bool is_for_noise) {
    const resources *limits = fold->input->limits;
    median_job job = {fold,
                      fold->visit,
                      fold->context,
                      is_for_noise,
                      .type = {fold->type.part, false},
                      .medians = calloc(2 * fold->bins, sizeof(double))};
    if (job.medians == NULL) {
        return report_no_memory(limits->report);
    }
    job.row = job.medians + fold->bins;
    fold->visit = store_frame;
    fold->context = &job;
    const bool well =
        spool_open(0, limits, &job.store) && power_fold_run(fold) && settle_signals(&job);
    fold->context = NULL;
    spool_close(job.store);
    free(job.medians);
    return well;
}
