#include "jobs/analysis/welch.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/analysis/window_option.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

static const double LEAST_DECIBELS = -300;

/* Blocks are summed in the working precision, and their sums in order, in compensated double: the
 * error then grows neither with the hours nor with the threads. A block's scratch is its
 * (signals, bins) totals in double, and then those of one signal as they are made. */
typedef struct {
    welch *average;
    average_mode mode;
    const signal_kernels *in_double;
    double *excess;
    size_t frames;
} welch_sum;

static bool fold_block(void *context, const frame_block *block) {
    const welch_sum *sum = context;
    const welch *average = sum->average;
    const dtype working = dtype_working(dtype_precision(average->frames.reader.type), false);
    double *totals = block->scratch;
    void *narrow = totals + average->signals * average->bins;
    for (size_t signal = 0; signal < average->signals; signal++) {
        analyser_fold(average->frames.engine, block->worker,
                      frame_block_samples(block, ORDER_C, signal), block->count, sum->mode, narrow);
        convert(dtype_working(FFTK_DOUBLE, false), totals + signal * average->bins, working, narrow,
                average->bins, NULL);
    }
    return true;
}

static bool add_block(void *context, const frame_block *block) {
    welch_sum *sum = context;
    double *power = sum->average->power;
    const double *totals = block->scratch;
    const size_t count = sum->average->signals * sum->average->bins;
    sum->frames += block->count;
    if (sum->mode == AVERAGE_MEAN) {
        sum->in_double->add_compensated(power, sum->excess, totals, count);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        power[i] = totals[i] > power[i] || isnan(totals[i]) ? totals[i] : power[i];
    }
    return true;
}

static bool average_frames(welch *average, average_mode mode, report *problems) {
    const size_t count = average->signals * average->bins;
    welch_sum sum = {average, mode, signal_kernels_for(FFTK_DOUBLE),
                     calloc(count + 1, sizeof(double)), 0};
    average->power = calloc(count + 1, sizeof(double));
    const bool well =
        ((sum.excess != NULL && average->power != NULL) || report_no_memory(problems)) &&
        walk_run(&average->frames.walk, &(frame_stages){fold_block, add_block, true, &sum});
    for (size_t i = 0; well && mode == AVERAGE_MEAN && i < count; i++) {
        average->power[i] /= (double)sum.frames;
    }
    free(sum.excess);
    return well;
}

static bool choose_axis(welch *average, const source_info *info, const welch_options *options,
                        report *problems) {
    const band *range = &average->range;
    if (!band_find(info, options->has_center ? &options->center : NULL, problems,
                   &average->range)) {
        return false;
    }
    if (options->fmin > options->fmax) {
        return report_fail(problems, "--fmin %.10g is above --fmax %.10g", options->fmin,
                           options->fmax);
    }
    return (options->fmin <= range->high && options->fmax >= range->low) ||
           report_fail(problems, "%s: --fmin and --fmax leave nothing of %.10g to %.10g %s",
                       info->name, range->low, range->high,
                       info->rate != 0 ? "Hz" : "cycles per sample; give --rate");
}

static bool choose_frames(welch *average, const welch_options *options, const resources *limits) {
    frame_job *job = &average->frames;
    if (!window_load(options->frames.window, limits, &job->taper)) {
        return false;
    }
    const size_t fallback = job->taper.length != 0 ? job->taper.length : options->default_size;
    const size_t wanted = options->frames.size != 0 ? options->frames.size : fallback;
    if (!signal_reader_measure(&job->reader, wanted, &average->size)) {
        return false;
    }
    if (average->size < options->frames.size && wanted != SIZE_MAX) {
        report_warn(limits->report, "%s: --size %zu is cut to the signal's %zu samples",
                    job->reader.name, wanted, average->size);
    }
    const size_t hop =
        options->frames.hop != 0 ? options->frames.hop : size_ceil_div(average->size, 2);
    job->walk.cut = framing_padded(average->size, hop, PAD_NONE);
    average->bins = frame_job_bins(job);
    average->signals = job->reader.signals;
    job->walk.block_bytes =
        size_mul(size_mul(size_add(average->signals, 1), average->bins), sizeof(double));
    job->walk.shared_bytes = size_mul(job->walk.block_bytes, 2); /* the sums, and their excess */
    return window_fit(&job->taper, average->size, average->size, limits->report);
}

bool welch_run(welch *average, source *input, const welch_options *options,
               const resources *limits) {
    if (!choose_axis(average, source_describe(input), options, limits->report) ||
        !frame_job_open(&average->frames, input, options->frames.precision, limits) ||
        !choose_frames(average, options, limits) ||
        !frame_job_plan(&average->frames, options->detrend)) {
        return false;
    }
    if (analyser_describe(average->frames.engine)->window_sum == 0) {
        return report_fail(limits->report, "the weights of --window %s sum to 0",
                           options->frames.window);
    }
    return average_frames(average, options->average, limits->report);
}

void welch_release(welch *average) {
    free(average->power);
    frame_job_release(&average->frames);
}

double welch_frequency(const welch *average, double bin) {
    return average->range.center + bin * average->range.rate / (double)average->size;
}

bool welch_keeps(const welch *average, const welch_options *options, double frequency) {
    const double slack = 1e-6 * average->range.rate / (double)average->size;
    return frequency >= options->fmin - slack && frequency <= options->fmax + slack;
}

double decibels(double value, double per_decade) {
    const double level = per_decade * log10(value);
    return level < LEAST_DECIBELS ? LEAST_DECIBELS : level;
}
