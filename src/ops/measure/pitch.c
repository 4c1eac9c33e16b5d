#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "data/views/view.h"
#include "ops/analysis/band.h"
#include "ops/inputs.h"
#include "ops/measure/pitch_track.h"
#include "ops/picture/picture_options.h"
#include "ops/picture/plot.h"
#include "ops/table.h"

/* A unit in the signal's name gives way to that of the column. */
static const char *name_after(const resources *limits, const char *quantity, const char *own,
                              bool is_in_hertz) {
    const char *unit = strstr(own, " (");
    const int length = (int)(unit != NULL ? (size_t)(unit - own) : strlen(own));
    return arena_text(limits, "%s_%.*s%s", quantity, length, own,
                      unit != NULL && is_in_hertz ? " (Hz)" : "");
}

/* The frequencies of all the signals, and then their confidences. */
static bool name_columns(const stream *signal, size_t count, axis_label *columns) {
    const size_t signals = size_max(signals_count(&signal->layout), 1);
    const char *const *own = NULL;
    const char **names = (const char **)arena_allocate(signal->limits, 2 * count, sizeof *names);
    bool well = names != NULL && table_signal_names(signal, &own);
    for (size_t i = 0; well && i < count; i++) {
        const char *quantity = i < signals ? "frequency" : "confidence";
        const size_t which = signals_renumber(&signal->layout, ORDER_F, i % signals);
        names[i] = signals == 1  ? quantity
                   : own != NULL ? name_after(signal->limits, quantity, own[which], i < signals)
                                 : arena_text(signal->limits, "%s_%zu", quantity, which + 1);
        names[count + i] = i < signals ? "Hz" : "";
        well = names[i] != NULL;
    }
    *columns = (axis_label){.names = names, .units = well ? names + count : NULL};
    return well;
}

typedef struct {
    double fmin, fmax;
    time_span hop;
} pitch_options;

static const option_row option_rows[] = {
    {POSITIVE("fmin", "HZ", VALUE_FREQUENCY, pitch_options, fmin, "the lowest pitch (default 50)")},
    {POSITIVE("fmax", "HZ", VALUE_FREQUENCY, pitch_options, fmax,
              "the highest pitch (default 2k)")},
    {POSITIVE("hop", "N", VALUE_SPAN, pitch_options, hop,
              "the samples or the time from one row to the next (default 10ms)")},
};

static bool check_request(const invocation *call, stream *signal, pitch_request *request) {
    const pitch_options *options = call->options;
    band range;
    if (!call_band(call, signal, &range) || !band_require_hertz(&range, signal, "pitch")) {
        return false;
    }
    if (range.two_sided) {
        return stream_fail(signal, "pitch needs a real signal; take one with cast --part real");
    }
    request->precision = call_precision(call, signal, NULL);
    request->fmin = options->fmin;
    request->fmax = fmin(options->fmax, range.high);
    request->hop_seconds =
        options->hop.samples > 0 ? (double)options->hop.samples / range.rate : options->hop.seconds;
    if (request->fmin >= request->fmax) {
        return stream_fail(signal, "--fmin %.10g is not below %s, %.10g", request->fmin,
                           request->fmax < options->fmax ? "half the rate" : "--fmax",
                           request->fmax);
    }
    if (request->hop_seconds * range.rate < 1 - 1e-9) {
        return stream_fail(signal, "--hop is less than one sample");
    }
    const double needed = fmin(ceil(2 * range.rate / request->fmax), (double)(SIZE_MAX >> 8));
    size_t length = 0;
    if (!signals_measure(signal, (size_t)needed, &length)) {
        return false;
    }
    if (length < (size_t)needed || signals_count(&signal->layout) == 0) {
        return stream_fail(signal, "it is too short for a pitch, which takes two periods");
    }
    return true;
}

static stream *open_pitch(invocation *call) {
    stream *signal = call_input(call, 0);
    pitch_request request = {.is_drawn = format_is_picture(call->format)};
    if (signal == NULL || !check_request(call, signal, &request)) {
        return NULL;
    }
    const size_t columns = signals_count(&signal->layout) * (request.is_drawn ? 1 : 2);
    tensor_labels labels = {.name = request.is_drawn ? "frequency" : NULL};
    if (!name_columns(signal, columns, &labels.axes[0]) || !pitch_track(signal, &request)) {
        return NULL;
    }
    labels.axes[1] = *signals_axis(signal);
    labels.axes[1].name = "time";
    const layout table = {
        signal->layout.type, ORDER_F, 2, {columns, signals_length(&signal->layout)}};
    if (!stream_reshape(signal, &table)) {
        return NULL;
    }
    signal->labels = labels;
    return signal;
}

static bool show_pitch(invocation *call) {
    stream *table = open_pitch(call);
    return table != NULL && plot_stream(call, table, "Pitch");
}

const op pitch_op = {
    .name = "pitch",
    .summary = "the pitch of a voice or an instrument over time",
    .description = "A table of time, frequency and confidence, which runs from 0 to 1. Both are 0\n"
                   "where there is no pitch between --fmin and --fmax. It follows one note at a\n"
                   "time, even if the fundamental is missing. As a picture it is a line.",
    .examples = EXAMPLES("fftk pitch speech.wav -o pitch.csv",
                         "fftk pitch birdsong.wav --fmin 1k --fmax 7k --hop 2ms -o song.png"),
    .operands = {"INPUT"},
    .joins_inputs = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .options = &(const option_set)OPTION_SET(option_rows, pitch_options, .fmin = 50, .fmax = 2000,
                                             .hop = {0, 0.01}),
    .shared = SHARED(PICTURE_OPTIONS("max range labels")),
    .open = open_pitch,
    .show = show_pitch,
};
