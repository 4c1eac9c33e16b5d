#include "ops/analysis/welch.h"

#include <math.h>

#include "base/checked.h"
#include "ops/analysis/welch_median.h"
#include "ops/analysis/window_option.h"
#include "signal/kernels.h"

static const double LEAST_DECIBELS = -300;

enum {
    SHORTEST_EVEN = 4,  /* a shorter frame has no middle to favour */
    FRAME_POINTS = 256, /* of an outline, for one frame: from this to twice as many */
    MOST_POINTS = 1 << 15,
    FEWEST_BINS = 8, /* that make a curve */
    LONGEST_ZOOM = 1 << 22,
    ZOOM_BYTES = 96, /* about what is held for each sample of a frame */
};

static const choice averages[] = {
    {"mean", AVERAGE_MEAN}, {"max", AVERAGE_MAX}, {"median", AVERAGE_MEDIAN}, {0}};
static const choice detrends[] = {
    {"none", DETREND_NONE}, {"mean", DETREND_MEAN}, {"linear", DETREND_LINEAR}, {0}};
static const option_row rows[] = {
    {CHOICE("average", averages, average_options, average,
            "how frames are combined (default mean)")},
    {CHOICE("detrend", detrends, average_options, detrend,
            "what to subtract from each frame (default none)")},
};
const option_set average_option_set = OPTION_SET(rows, average_options, 0);

bool welch_read_options(welch *average, const invocation *call, stream *input) {
    const average_options *options = options_of(call->values, &average_option_set);
    const band *range = &average->range;
    average->fold.input = input;
    average->fold.average = options->average;
    average->fold.detrend = options->detrend;
    if (!call_frame_options(call, input, signals_rate(input), &average->frames) ||
        !call_band(call, input, &average->range)) {
        return false;
    }
    average->takes_median = options->average == AVERAGE_MEDIAN;
    average->counts_all &=
        !average->takes_median && option_given_among(call->values, "size hop window") == NULL;
    if (range->fmin > range->fmax) {
        return call_fail(call, "--fmin %.10g is above --fmax %.10g", range->fmin, range->fmax);
    }
    return (range->fmin <= range->high && range->fmax >= range->low) ||
           stream_fail(input, "--fmin and --fmax leave nothing of %.10g to %.10g %s", range->low,
                       range->high, band_unit_words(range));
}

/* A signal of less than two of the longer frames is taken whole, since its end would otherwise be
 * left out. If even that gives too few bins, zeros bring it up to `padded_size`. */
static bool zoom(welch *average, size_t *padded_size) {
    const band *range = &average->range;
    stream *input = average->fold.input;
    const double span = fmin(range->fmax, range->high) - fmax(range->fmin, range->low);
    const size_t longest = size_min(LONGEST_ZOOM, budget_bytes(input->limits) / ZOOM_BYTES);
    size_t size = average->default_size;
    while (span > 0 && span < range->high - range->low && 2 * size <= longest &&
           span / range->rate * (double)size < average->wanted_bins) {
        size *= 2;
    }
    size_t length = 0;
    if (size > average->default_size) {
        if (!signals_measure(input, 2 * size, &length)) {
            return false;
        }
        average->default_size = length < 2 * size ? length : size;
        const bool too_few = span / range->rate * (double)length < FEWEST_BINS;
        *padded_size = too_few && length < size ? size : 0;
    }
    return true;
}

static bool choose_frames(welch *average) {
    const frame_options *options = &average->frames;
    power_fold *fold = &average->fold;
    const resources *limits = fold->input->limits;
    size_t padded_size = 0;
    if (!window_load(options->window, limits, &average->taper) ||
        (options->size == 0 && !zoom(average, &padded_size))) {
        return false;
    }
    const size_t wanted = options->size != 0           ? options->size
                          : average->taper.length != 0 ? average->taper.length
                                                       : average->default_size;
    size_t length = 0;
    if (!signals_measure(fold->input, wanted, &length)) {
        return false;
    }
    if (length < options->size && wanted != SIZE_MAX) {
        report_warn(limits->report, "%s: --size %zu is cut to the signal's %zu samples",
                    fold->input->name, wanted, length);
    }
    /* A trend would be fitted to the zeros too, and a file of weights has its own length. */
    const bool may_pad =
        average->may_pad && fold->detrend == DETREND_NONE && average->taper.length == 0;
    average->size = size_max(length, may_pad ? padded_size : 0);
    const size_t padding = average->size - length;
    fold->cut = (framing){.size = average->size,
                          .hop = options->hop != 0 ? options->hop : size_ceil_div(length, 2),
                          .before = padding / 2,
                          .after = padding - padding / 2};
    fold->is_whole = wanted == SIZE_MAX;
    fold->counts_all = average->counts_all && length >= SHORTEST_EVEN;
    return window_fit(&average->taper, length, average->size, limits->report);
}

static outline choose_outline(const welch *average) {
    const framing *cut = &average->fold.cut;
    if (!average->keeps_outlines || average->range.two_sided || cut->hop > cut->size ||
        average->takes_median) {
        return (outline){0};
    }
    const size_t step = size_max(cut->size / FRAME_POINTS, 1);
    const size_t points = signals_length(&average->fold.input->layout) / step;
    return (outline){.capacity = size_min(points / 2 + 1, MOST_POINTS / 2) * 2, .step = step};
}

static bool take_total(void *context, power_total *total) {
    welch *average = context;
    for (size_t bin = 0; !average->is_cross && total->divisor != 1 && bin < total->sums->count;
         bin++) {
        total->sums->values[bin] /= total->divisor;
    }
    for (size_t bin = 0; !average->is_cross && total->plain != NULL && bin < total->plain->count;
         bin++) {
        total->plain->values[bin] /=
            average->fold.average == AVERAGE_MAX ? 1 : (double)total->frames;
    }
    return average->visit(average->context, total);
}

bool welch_plan(welch *average) {
    power_fold *fold = &average->fold;
    if (!choose_frames(average)) {
        return false;
    }
    fold->type = frame_options_type(&average->frames, fold->input);
    fold->taper = &average->taper;
    fold->shape = choose_outline(average);
    fold->seeks_bursts = average->is_for_tones;
    fold->is_cross = average->is_cross;
    fold->visit = take_total;
    fold->context = average;
    if (average->takes_median) {
        median_prepare(fold);
    }
    return power_fold_plan(fold) &&
           (analyser_describe(fold->engine)->window_sum != 0 ||
            report_fail(fold->input->limits->report, "the weights of --window %s sum to 0",
                        average->frames.window));
}

bool welch_run(welch *average, bool (*visit)(void *context, power_total *total), void *context) {
    average->visit = visit;
    average->context = context;
    return average->takes_median ? median_run(&average->fold, !average->is_for_tones)
                                 : power_fold_run(&average->fold);
}

void welch_release(welch *average) {
    power_fold_release(&average->fold);
    window_release(&average->taper);
}

bool welch_choose_rows(welch *average) {
    const ptrdiff_t lowest = average->range.two_sided ? -(ptrdiff_t)(average->size / 2) : 0;
    ptrdiff_t first = lowest;
    ptrdiff_t end = lowest + (ptrdiff_t)average->fold.bins;
    while (first < end && !welch_keeps(average, welch_frequency(average, (double)first))) {
        first++;
    }
    while (first < end && !welch_keeps(average, welch_frequency(average, (double)(end - 1)))) {
        end--;
    }
    average->first_bin = first;
    average->rows = (size_t)(end - first);
    return average->rows > 0 ||
           report_fail(average->fold.input->limits->report,
                       "no bin lies between --fmin and --fmax: they are %g apart%s",
                       average->range.rate / (double)average->size,
                       average->frames.size == SIZE_MAX ? "" : "; raise --size");
}

axis_label welch_row_label(const welch *average) {
    return band_label(&average->range, welch_frequency(average, (double)average->first_bin),
                      average->range.rate, (double)average->size);
}

double welch_mean_square(const welch *average, const double *power, size_t first) {
    const power_fold *fold = &average->fold;
    double total = 0;
    if (first < fold->bins) {
        const size_t last = fold->bins - 1;
        const double sides = average->range.two_sided ? 1 : 2;
        total = sides * signal_kernels_for(FFTK_DOUBLE)->sum(power + first, fold->bins - first);
        total -= first == 0 ? (sides - 1) * power[0] : 0;
        total -= last > 0 ? (sides - analyser_sides(fold->engine, last)) * power[last] : 0;
    }
    return total / (double)average->size / analyser_describe(fold->engine)->window_energy;
}

double welch_frequency(const welch *average, double bin) {
    return average->range.center + bin * average->range.rate / (double)average->size;
}

bool welch_keeps(const welch *average, double frequency) {
    const double slack = 1e-6 * average->range.rate / (double)average->size;
    return frequency >= average->range.fmin - slack && frequency <= average->range.fmax + slack;
}

double decibels(double value, int exponent, double per_decade) {
    const double level = per_decade * scaling_log10(value, exponent);
    return level < LEAST_DECIBELS ? LEAST_DECIBELS : level;
}

void powers_to_decibels(double *powers, size_t count, int exponent) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    kernels->logarithms(powers, count);
    kernels->rescale(powers, count, -INFINITY, 10, 10 * scaling_log10(1, exponent));
    kernels->rescale(powers, count, LEAST_DECIBELS, 1, 0);
}
