#include "jobs/analysis/welch.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/analysis/window_option.h"
#include "tensor/convert.h"

static const double LEAST_DECIBELS = -300;

/* Blocks are summed in the working precision, and their sums in order, in compensated double: the
 * error then grows neither with the hours nor with the threads. A block's result is its
 * (signals, bins) totals in double, and then an exponent for each signal. Its scratch is the
 * analyser's room, and then the totals of one signal as they are made. */
static int *exponents_of(const welch *average, const frame_block *frames) {
    return (int *)((double *)frames->out + frames->signals * average->bins);
}

static bool fold_block(void *context, const frame_block *frames) {
    const welch *average = context;
    const dtype working = {average->frames.type.part, false};
    void *narrow = (char *)frames->scratch + analyser_describe(average->engine)->room_bytes;
    for (size_t i = 0; i < frames->signals; i++) {
        const size_t signal = frames->first_signal + i;
        const frame_scale scale =
            analyser_fold(average->engine, frames->scratch, frame_samples(frames, signal),
                          frames->count, average->mode, narrow);
        convert(dtype_working(FFTK_DOUBLE, false), (double *)frames->out + i * average->bins,
                working, narrow, average->bins, NULL);
        exponents_of(average, frames)[i] = 2 * scale.exponent;
        if (!scale.is_finite) {
            frames_note_non_finite(frames, signal);
        }
    }
    return true;
}

/* Hands on the signals whose frames have all come. */
static bool pass_on(welch *average) {
    for (size_t i = 0; i < average->held_signals; i++) {
        scaled_sums *sums = &average->sums[i];
        for (size_t bin = 0; average->mode == AVERAGE_MEAN && bin < average->bins; bin++) {
            sums->values[bin] /= (double)average->frame_count;
        }
        const welch_result result = {average->first_signal + i, sums->values, sums->exponent / 2};
        if (!average->visit(average->context, &result)) {
            return false;
        }
        scaled_sums_clear(sums);
    }
    average->frame_count = 0;
    return true;
}

static bool add_block(void *context, const frame_block *frames) {
    welch *average = context;
    if (frames->first == 0 && !pass_on(average)) {
        return false;
    }
    average->first_signal = frames->first_signal;
    average->held_signals = frames->signals;
    average->frame_count += frames->count;
    for (size_t i = 0; i < frames->signals; i++) {
        (average->mode == AVERAGE_MEAN ? scaled_sums_add : scaled_sums_max)(
            &average->sums[i], (double *)frames->out + i * average->bins,
            exponents_of(average, frames)[i]);
    }
    return true;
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

static bool choose_frames(welch *average, source *input, const welch_options *options) {
    const resources *limits = source_limits(input);
    if (!window_load(options->frames.window, limits, &average->taper)) {
        return false;
    }
    const size_t fallback =
        average->taper.length != 0 ? average->taper.length : options->default_size;
    const size_t wanted = options->frames.size != 0 ? options->frames.size : fallback;
    if (!signals_measure(input, wanted, &average->size)) {
        return false;
    }
    if (average->size < options->frames.size && wanted != SIZE_MAX) {
        report_warn(limits->report, "%s: --size %zu is cut to the signal's %zu samples",
                    source_describe(input)->name, wanted, average->size);
    }
    const size_t hop =
        options->frames.hop != 0 ? options->frames.hop : size_ceil_div(average->size, 2);
    average->frames = (frame_job){.input = input,
                                  .type = frame_options_type(&options->frames, input),
                                  .cut = framing_padded(average->size, hop, PAD_NONE),
                                  .compute = fold_block,
                                  .gather = add_block,
                                  .context = average};
    const analyser_spec spec = {average->frames.type, average->size, hop, &average->taper,
                                options->detrend};
    return window_fit(&average->taper, average->size, average->size, limits->report) &&
           analyser_create(&spec, limits, &average->engine);
}

bool welch_plan(welch *average, source *input, const welch_options *options) {
    report *problems = source_limits(input)->report;
    if (!choose_axis(average, source_describe(input), options, problems) ||
        !choose_frames(average, input, options)) {
        return false;
    }
    const analyser_info *info = analyser_describe(average->engine);
    if (info->window_sum == 0) {
        return report_fail(problems, "the weights of --window %s sum to 0", options->frames.window);
    }
    frame_job *job = &average->frames;
    const size_t totals_bytes = info->bins * sizeof(double);
    average->bins = info->bins;
    average->mode = options->average;
    job->out.fixed = totals_bytes + sizeof(int);
    job->scratch.fixed = info->room_bytes + totals_bytes;
    job->signal_bytes = sizeof(scaled_sums) + 2 * totals_bytes; /* the sums, and their excess */
    job->held_bytes = info->held_bytes;
    if (!frames_plan(job)) {
        return false;
    }
    average->signals = job->signals;
    average->sums = calloc(job->block_signals + 1, sizeof *average->sums);
    average->totals = calloc(job->block_signals + 1, 2 * totals_bytes);
    if (average->sums == NULL || average->totals == NULL) {
        return report_no_memory(problems);
    }
    for (size_t i = 0; i < job->block_signals; i++) {
        double *values = average->totals + 2 * i * info->bins;
        average->sums[i] = (scaled_sums){info->bins, values, values + info->bins, 0};
        scaled_sums_clear(&average->sums[i]);
    }
    return true;
}

bool welch_run(welch *average, welch_visitor *visit, void *context) {
    average->visit = visit;
    average->context = context;
    return frames_run(&average->frames) && pass_on(average);
}

void welch_release(welch *average) {
    free(average->sums);
    free(average->totals);
    frames_release(&average->frames);
    analyser_destroy(average->engine);
    window_release(&average->taper);
}

double welch_frequency(const welch *average, double bin) {
    return average->range.center + bin * average->range.rate / (double)average->size;
}

bool welch_keeps(const welch *average, const welch_options *options, double frequency) {
    const double slack = 1e-6 * average->range.rate / (double)average->size;
    return frequency >= options->fmin - slack && frequency <= options->fmax + slack;
}

double decibels(double value, int exponent, double per_decade) {
    const double level = per_decade * scaling_log10(value, exponent);
    return level < LEAST_DECIBELS ? LEAST_DECIBELS : level;
}
