#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/views/view.h"
#include "ops/analysis/frame_options.h"
#include "ops/analysis/synthesis.h"
#include "ops/analysis/window_option.h"
#include "ops/inputs.h"

typedef struct {
    time_span length;
    bool two_sided;
} istft_options;

static const option_row rows[] = {
    {POSITIVE("length", "N", VALUE_SPAN, istft_options, length,
              "the result's length, in samples or as a time such as 2.5s")},
    {FLAG("two-sided", istft_options, two_sided, "the bins are those of a complex signal")},
};

static size_t bins_of(size_t size, bool two_sided) {
    return two_sided ? size : size / 2 + 1;
}

/* The axis with the record of stft, or NO_AXIS. */
static size_t find_frames(const stream *spectra) {
    for (size_t axis = spectra->layout.rank; axis-- > 0;) {
        const transform_record *record = spectra->labels.axes[axis].record;
        if (record != NULL && record->family == MADE_BY_FRAMES) {
            return axis;
        }
    }
    return NO_AXIS;
}

/* Of the axes with that many places: the last one of frequencies, or else the one before the
 * frames, or else the only one. */
static bool find_bins(const stream *spectra, size_t frames, size_t *found) {
    const layout *tensor = &spectra->layout;
    const transform_record *record = spectra->labels.axes[frames].record;
    const size_t bins = bins_of(record->size, record->two_sided);
    size_t candidates = 0;
    for (size_t axis = tensor->rank; axis-- > 0;) {
        if (axis == frames || tensor->shape[axis] != bins) {
            continue;
        }
        *found = candidates++ == 0 ? axis : *found;
        if (axis_is_frequency(&spectra->labels.axes[axis])) {
            *found = axis;
            return true;
        }
    }
    if (candidates == 0) {
        return stream_fail(spectra, "stft made %zu bins, but the shape is %s; istft needs them all",
                           bins, layout_shape_text(tensor).text);
    }
    return candidates == 1 || (frames + 1 == tensor->rank && *found + 1 == frames) ||
           stream_fail(spectra,
                       "more than one axis of the shape %s could hold the bins; transpose it to "
                       "(..., bins, frames)",
                       layout_shape_text(tensor).text);
}

/* Brings recorded frames back to (…, bins, frames). */
static bool arrange(stream *spectra, size_t frames) {
    const size_t rank = spectra->layout.rank;
    size_t bins = NO_AXIS;
    if (!spectra->layout.type.is_complex) {
        return stream_fail(spectra, "the frames of stft are real, as after --part, and istft needs "
                                    "their phases too; for pairs, give --in-pairs");
    }
    if (!find_bins(spectra, frames, &bins)) {
        return false;
    }
    const axis_label *label = &spectra->labels.axes[bins];
    if (spectra->labels.axes[frames].record->two_sided && axis_is_frequency(label) &&
        label->per != 0 && !label->is_wrapped && spectra->layout.shape[bins] > 1) {
        return stream_fail(spectra, "its bins are not in FFT order; undo fftshift with ifftshift");
    }
    size_t axes[MAX_RANK];
    for (size_t axis = 0, placed = 0; axis < rank; axis++) {
        axes[axis == frames ? rank - 1 : axis == bins ? rank - 2 : placed++] = axis;
    }
    return (frames == rank - 1 && bins == rank - 2) || stream_transpose(spectra, axes);
}

static bool agrees(const stream *spectra, const char *option, size_t asked, size_t recorded) {
    return asked == 0 || asked == recorded ||
           stream_fail(spectra, "--%s %zu contradicts the %zu that stft used; drop the option",
                       option, asked, recorded);
}

/* A file may hold the weights of a formula, rounded to single precision. */
static bool check_window(const stream *spectra, const window *asked, const window *recorded) {
    const size_t length = recorded->length;
    double *weights = stream_chunk(spectra->limits, size_mul(length, 2 * sizeof *weights));
    if (weights == NULL) {
        return false;
    }
    bool is_same = asked->kind != WINDOW_GIVEN || asked->length == length;
    if (is_same) {
        window_fill(asked, length, weights);
        window_fill(recorded, length, weights + length);
    }
    double peak = 0;
    double gap = 0;
    for (size_t i = 0; is_same && i < length; i++) {
        peak = fmax(peak, fabs(weights[i]));
        gap = fmax(gap, fabs(weights[i] - weights[length + i]));
    }
    free(weights);
    return (is_same && gap <= 1e-6 * peak) ||
           stream_fail(spectra, "--window contradicts the window that stft used; drop the option");
}

/* The record's window needs no release, so `loaded` holds only that of the option. */
static bool recall_window(const stream *spectra, const transform_record *record, const char *asked,
                          window *loaded, window *taper) {
    if (asked != NULL && !window_load(asked, spectra->limits, loaded)) {
        return false;
    }
    if (record->window == NULL && record->weights == NULL) {
        *taper = *loaded;
        return asked != NULL
                   ? window_fit(taper, record->window_length, record->size, spectra->limits->report)
                   : stream_fail(spectra, "the weights that stft used were too many to pass on; "
                                          "give their file as --window");
    }
    *taper = (window){.kind = WINDOW_GIVEN, .values = (double *)record->weights};
    if (record->window != NULL && !window_parse(record->window, taper)) {
        return stream_fail(spectra, "its labels name a window that is not known");
    }
    taper->length = record->window_length;
    return window_fit(taper, taper->length, record->size, spectra->limits->report) &&
           (asked == NULL || check_window(spectra, loaded, taper));
}

/* A slice may have dropped the first frames, or kept one in every few. Their times tell. */
static bool place_frames(const stream *spectra, const axis_label *frames, synthesis_spec *spec) {
    const axis_label *original = &frames->record->original;
    if (frames->per == 0 || original->per == 0) {
        return true;
    }
    const axis_label made = axis_of_frames(original, &spec->cut);
    const double hops = fabs(frames->span / frames->per * made.per / made.span);
    const double skipped = round((frames->start - made.start) * original->per / original->span);
    if (!(hops > 0.5 && hops < 0x1p20 && fabs(hops - round(hops)) < 1e-6)) {
        return stream_fail(spectra, "its frames no longer lie a whole number of hops apart");
    }
    const bool runs_forward = (frames->span * frames->per > 0) == (made.span * made.per > 0);
    spec->cut.hop = size_mul(spec->cut.hop, (size_t)round(hops));
    spec->skipped = runs_forward && fabs(skipped) < 0x1p53 ? (ptrdiff_t)skipped : 0;
    return true;
}

static bool recall_framing(const invocation *call, stream *spectra, const frame_options *asked,
                           synthesis_spec *spec) {
    const istft_options *options = call->options;
    const transform_record *record = signals_axis(spectra)->record;
    if (option_given_among(call->values, "pad") != NULL && asked->pad != record->pad) {
        return stream_fail(spectra,
                           "--pad contradicts the padding that stft used; drop the option");
    }
    if (options->two_sided && !record->two_sided) {
        return stream_fail(spectra, "--two-sided contradicts stft, which took a real signal");
    }
    spec->type = dtype_working(asked->precision, record->two_sided);
    spec->cut = framing_padded(record->size, record->hop, record->pad);
    spec->original_length = &record->length;
    return place_frames(spectra, signals_axis(spectra), spec) &&
           agrees(spectra, "size", asked->size, record->size) &&
           agrees(spectra, "hop", asked->hop, spec->cut.hop) &&
           agrees(spectra, "win-length", asked->win_length, record->window_length);
}

static bool choose_framing(const invocation *call, const stream *spectra,
                           const frame_options *asked, synthesis_spec *spec, window *taper) {
    const bool two_sided = ((const istft_options *)call->options)->two_sided;
    const size_t bins = spectra->layout.shape[spectra->layout.rank - 2];
    if (bins == 0) {
        return stream_fail(spectra, "the input is empty");
    }
    const size_t fitting = two_sided ? bins : size_max(2 * (bins - 1), 1);
    spec->type = dtype_working(asked->precision, two_sided);
    return frame_options_resolve(asked, fitting, &call->limits, &spec->cut, taper) &&
           (bins_of(spec->cut.size, two_sided) == bins ||
            stream_fail(spectra, "its %zu bins do not fit --size %zu%s", bins, spec->cut.size,
                        spec->cut.size == bins ? "; a complex signal needs --two-sided" : ""));
}

static bool choose_length(const invocation *call, double rate, synthesis_spec *spec) {
    const istft_options *options = call->options;
    if (given(call, &options->length)) {
        return call_samples(call, &options->length, rate, &spec->length);
    }
    spec->like = call->like.name;
    spec->length = call->like.length;
    return spec->like == NULL || spec->length != 0 ||
           call_fail(call, "%s: the file of --like is empty", spec->like);
}

/* That of the signal, as far as the record or the options tell. */
static axis_label whole_axis(const invocation *call, const stream *spectra,
                             const transform_record *record) {
    if (record == NULL) {
        return axis_of_time(call_stated_rate(call) != 0 ? call_stated_rate(call)
                                                        : signals_rate(spectra));
    }
    return record->original.per != 0 || call_stated_rate(call) == 0
               ? record->original
               : axis_of_time(call_stated_rate(call));
}

static bool synthesise(const invocation *call, stream *spectra, const transform_record *record) {
    axis_label time = whole_axis(call, spectra, record);
    frame_options asked = {0};
    window loaded = {0};
    window taper = {0};
    synthesis_spec spec = {.taper = record != NULL ? &taper : &loaded};
    const bool well =
        call_frame_options(call, spectra, axis_rate(&time), &asked) &&
        choose_length(call, axis_rate(&time), &spec) &&
        (record != NULL ? recall_framing(call, spectra, &asked, &spec) &&
                              recall_window(spectra, record, asked.window, &loaded, &taper)
                        : choose_framing(call, spectra, &asked, &spec, &loaded)) &&
        synthesis_add(spectra, &spec);
    window_release(&loaded);
    if (!well) {
        return false;
    }
    if (spec.skipped != 0) {
        time.start += (double)spec.skipped * time.span / time.per;
    }
    if (record != NULL && signals_length(&spectra->layout) != record->length) {
        time.values = NULL;
        time.names = time.units = NULL;
    }
    *signals_axis(spectra) = time;
    return true;
}

static stream *open_signals(invocation *call) {
    if (option_given_among(call->values, "start duration") != NULL) {
        return call_failure(call,
                            "--start and --duration count samples, not frames; give them to stft");
    }
    read_request request = call_request(call, 0);
    request.select.is_result_rate = true;
    stream *spectra = call_open(call, call->inputs[0], &request);
    if (spectra == NULL) {
        return NULL;
    }
    if (spectra->layout.rank < 2) {
        return call_failure(call, "%s: istft needs (..., bins, frames), not the shape %s",
                            spectra->name, layout_shape_text(&spectra->layout).text);
    }
    const size_t frames = find_frames(spectra);
    const transform_record *record = frames != NO_AXIS ? spectra->labels.axes[frames].record : NULL;
    size_t count = 0;
    return (record == NULL || arrange(spectra, frames)) && stream_reorder(spectra, ORDER_F) &&
                   signals_measure(spectra, 1, &count) && synthesise(call, spectra, record)
               ? spectra
               : NULL;
}

const op istft_op = {
    .name = "istft",
    .summary = "inverse short-time Fourier transform",
    .description = "Turns (..., bins, frames) back into samples. Frames that come from stft by a\n"
                   "chain, a pipe or a .safetensors file need no option. For others, repeat the\n"
                   "options of stft. The size is then 2*(bins - 1), or the bins with --two-sided,\n"
                   "and --like or --length restores the samples after the last whole hop.",
    .examples = EXAMPLES("fftk stft speech.wav -n 512 --hop 100 : istft -o again.wav",
                         "fftk stft z.npy -n 16 : mul - 2 : istft -o twice.npy"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, istft_options, .two_sided = false),
    .shared = SHARED({&frame_option_set, NULL}, PRECISION_OPTION),
    .open = open_signals,
};
