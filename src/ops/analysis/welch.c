#include "ops/analysis/welch.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/analysis/window_option.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

static const double LEAST_DECIBELS = -300;
static const double MOST_UNUSED = 0.2; /* of the signal's length, with no warning */
static const double LEAST_SEEN = 0.2;  /* of the first frame's energy, likewise */

enum {
    SHORTEST_JUDGED = 64, /* in a shorter frame, noise can look like an impulse */
    FRAME_POINTS = 256,   /* of an outline, for one frame: from this to twice as many */
    MOST_POINTS = 1 << 15,
};

/* Blocks are summed in the working precision, and their sums in order, in compensated double: the
 * error then grows neither with the hours nor with the threads. A block's result is its
 * (signals, bins) totals in double, and then a note for each signal. Its scratch is the analyser's
 * room, and then the totals of one signal as they are made. */
typedef struct {
    int exponent;
    double first_energy;
} block_note;

static block_note *notes_of(const welch *average, const frame_block *frames) {
    return (block_note *)((double *)frames->out + frames->signals * average->bins);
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
        block_note *note = &notes_of(average, frames)[i];
        *note = (block_note){2 * scale.exponent, 0};
        if (average->warns_of_impulses && frames->first == 0) {
            note->first_energy = analyser_plain_energy(average->engine, frames->scratch,
                                                       frame_samples(frames, signal));
        }
        if (!scale.is_finite) {
            frames_note_non_finite(frames, signal);
        }
    }
    return true;
}

double welch_mean_square(const welch *average, const double *power, size_t first) {
    double total = 0;
    if (first < average->bins) {
        const size_t last = average->bins - 1;
        const double sides = average->range.two_sided ? 1 : 2;
        total = sides * signal_kernels_for(FFTK_DOUBLE)->sum(power + first, average->bins - first);
        total -= first == 0 ? (sides - 1) * power[0] : 0;
        total -= last > 0 ? (sides - analyser_sides(average->engine, last)) * power[last] : 0;
    }
    return total / (double)average->size / analyser_describe(average->engine)->window_energy;
}

/* A steady signal has the same energy in a frame, whether or not it is seen through the window. */
static bool is_hidden(const welch *average, const welch_signal *signal) {
    const double seen = welch_mean_square(average, signal->sums.values, 0) *
                        (double)(average->size - average->padding);
    return isfinite(signal->first_energy) &&
           ldexp(seen, signal->sums.exponent) < LEAST_SEEN * signal->first_energy;
}

static void clear_signal(const welch *average, welch_signal *signal) {
    double *means = signal->shape.means;
    scaled_sums_clear(&signal->sums);
    signal->shape = average->empty_shape;
    signal->shape.means = means;
    signal->first_energy = 0;
}

/* Hands on the signals whose frames have all come. */
static bool pass_on(welch *average) {
    for (size_t i = 0; i < average->held_signals; i++) {
        welch_signal *signal = &average->held[i];
        scaled_sums *sums = &signal->sums;
        average->hides_impulse |= average->warns_of_impulses && is_hidden(average, signal);
        for (size_t bin = 0; average->mode == AVERAGE_MEAN && bin < average->bins; bin++) {
            sums->values[bin] /= (double)average->frame_count;
        }
        const welch_result result = {average->first_signal + i, sums->values, sums->exponent / 2,
                                     signal->shape.capacity > 0 ? &signal->shape : NULL};
        if (!average->visit(average->context, &result)) {
            return false;
        }
        clear_signal(average, signal);
    }
    average->frame_count = 0;
    return true;
}

/* The start of a block overlaps the one before. */
static void extend_outline(const welch *average, const frame_block *frames, size_t place) {
    const frame_job *job = &average->frames;
    const size_t known = frames->first == 0 ? 0 : job->cut.size - job->cut.hop;
    const char *samples = frame_samples(frames, frames->first_signal + place);
    outline_add(&average->held[place].shape, dtype_precision(job->type),
                samples + known * dtype_size(job->type),
                framing_span(&job->cut, frames->count) - known);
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
        const block_note *note = &notes_of(average, frames)[i];
        (average->mode == AVERAGE_MEAN ? scaled_sums_add : scaled_sums_max)(
            &average->held[i].sums, (double *)frames->out + i * average->bins, note->exponent);
        average->held[i].first_energy += note->first_energy;
        if (average->empty_shape.capacity > 0) {
            extend_outline(average, frames, i);
        }
    }
    return true;
}

static bool choose_axis(welch *average, const stream *info, const welch_options *options,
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
                       signals_rate(info) != 0 ? "Hz" : "cycles per sample; give --rate");
}

static bool choose_frames(welch *average, stream *input, const welch_options *options) {
    const resources *limits = input->limits;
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
                    input->name, wanted, average->size);
    }
    const size_t length = average->size;
    /* A trend would be fitted to the zeros too, and a file of weights has its own length. */
    if (options->detrend == DETREND_NONE && average->taper.length == 0) {
        average->size = size_max(length, options->padded_size);
    }
    average->padding = average->size - length;
    const size_t hop =
        options->frames.hop != 0 ? options->frames.hop : size_ceil_div(average->size, 2);
    average->frames = (frame_job){.input = input,
                                  .type = frame_options_type(&options->frames, input),
                                  .cut = framing_padded(average->size, hop, PAD_NONE),
                                  .compute = fold_block,
                                  .gather = add_block,
                                  .context = average};
    average->frames.cut.before = average->padding / 2;
    average->frames.cut.after = average->padding - average->padding / 2;
    const analyser_spec spec = {average->frames.type, average->size, hop, &average->taper,
                                options->detrend};
    return window_fit(&average->taper, length, average->size, limits->report) &&
           analyser_create(&spec, limits, &average->engine);
}

static void choose_outline(welch *average, const welch_options *options) {
    const framing *cut = &average->frames.cut;
    if (options->keeps_outlines && !average->range.two_sided && cut->hop <= cut->size) {
        const size_t step = size_max(cut->size / FRAME_POINTS, 1);
        const size_t points = signals_length(&average->frames.input->layout) / step;
        average->empty_shape =
            (outline){.capacity = size_min(points / 2 + 1, MOST_POINTS / 2) * 2, .step = step};
    }
}

static bool hold_signals(welch *average) {
    const size_t count = average->frames.block_signals;
    const size_t each = 2 * average->bins + average->empty_shape.capacity;
    average->held = calloc(count + 1, sizeof *average->held);
    average->totals = calloc(count + 1, each * sizeof(double));
    if (average->held == NULL || average->totals == NULL) {
        return report_no_memory(average->frames.input->limits->report);
    }
    for (size_t i = 0; i < count; i++) {
        double *values = average->totals + i * each;
        average->held[i].sums = (scaled_sums){average->bins, values, values + average->bins, 0};
        average->held[i].shape.means = values + 2 * average->bins;
        clear_signal(average, &average->held[i]);
    }
    return true;
}

bool welch_plan(welch *average, stream *input, const welch_options *options) {
    report *problems = input->limits->report;
    if (!choose_axis(average, input, options, problems) ||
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
    average->warns_of_impulses =
        options->warns_of_impulses && average->size - average->padding >= SHORTEST_JUDGED;
    choose_outline(average, options);
    job->out.fixed = totals_bytes + sizeof(block_note);
    job->scratch.fixed = info->room_bytes + totals_bytes;
    job->signal_bytes = sizeof(welch_signal) + 2 * totals_bytes + /* the sums, and their excess */
                        average->empty_shape.capacity * sizeof(double);
    job->held_bytes = info->held_bytes;
    if (!frames_plan(job)) {
        return false;
    }
    average->signals = job->signals;
    return hold_signals(average);
}

static void warn_of_unseen(const welch *average) {
    const framing *cut = &average->frames.cut;
    const stream *info = average->frames.input;
    report *problems = average->frames.input->limits->report;
    const size_t length = signals_length(&info->layout);
    const size_t unused = length + average->padding - framing_span(cut, framing_count(cut, length));
    if (average->hides_impulse) {
        report_warn(problems,
                    "%s: the window hides most of the energy, which lies at the signal's edge; for "
                    "an impulse response, give --scale gain",
                    info->name);
    } else if (average->signals > 0 && (double)unused > MOST_UNUSED * (double)length) {
        report_warn(problems,
                    "%s: the last %zu of %zu samples fill no frame and are left out; give -n all "
                    "to use them",
                    info->name, unused, length);
    }
}

bool welch_run(welch *average, welch_visitor *visit, void *context) {
    average->visit = visit;
    average->context = context;
    if (!frames_run(&average->frames) || !pass_on(average)) {
        return false;
    }
    warn_of_unseen(average);
    return true;
}

void welch_release(welch *average) {
    free(average->held);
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
