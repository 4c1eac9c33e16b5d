#include "ops/analysis/frame_options.h"

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "ops/analysis/window_option.h"
#include "ops/inputs.h"

/* As they were typed: a time has no length in samples until the input is open. */
typedef struct {
    time_span size, hop, win_length;
    const char *window;
    pad_mode pad;
} typed_options;

static const choice pads[] = {
    {"zero", PAD_ZERO}, {"reflect", PAD_REFLECT}, {"none", PAD_NONE}, {0}};

#define HOP_ROW                                                                                    \
    POSITIVE("hop", "N", VALUE_SPAN, typed_options, hop,                                           \
             "from one frame to the next, in samples or as a time such as 10ms")
#define WINDOW_ROW                                                                                 \
    VALUE("window", "NAME", VALUE_INPUT, typed_options, window,                                    \
          "hann, hamming, blackman, blackmanharris, flattop, rect, kaiser:BETA or FILE.npy"),      \
        .hints = "hann hamming blackman blackmanharris flattop rect kaiser"

static const option_row frame_rows[] = {
    {POSITIVE("size", "N", VALUE_SPAN, typed_options, size,
              "the length of the FFT, in samples or as a time such as 25ms"),
     .letters = "ns"},
    {HOP_ROW},
    {WINDOW_ROW},
    {POSITIVE("win-length", "N", VALUE_SPAN, typed_options, win_length,
              "the window's length, centred in the size (default: the size)")},
    {CHOICE("pad", pads, typed_options, pad, "the padding that centres the frames (default zero)")},
};
const option_set frame_option_set = OPTION_SET(frame_rows, typed_options, .window = NULL);

static const option_row segment_rows[] = {
    {POSITIVE("size", "N|all", VALUE_SPAN_OR_ALL, typed_options, size,
              "the length of the FFT, in samples or as a time such as 2s; all is the whole signal"),
     .letters = "ns"},
    {HOP_ROW},
    {WINDOW_ROW},
};
const option_set segment_option_set = OPTION_SET(segment_rows, typed_options, .window = NULL);

static bool take_span(const invocation *call, const time_span *span, double rate, bool cuts,
                      size_t *samples) {
    if (!given(call, span)) {
        return true;
    }
    const bool well = call_samples(call, span, rate, samples);
    /* A time such as 10ms may fall short of its whole number by rounding. */
    if (well && cuts && span->seconds != 0 && *samples > 1 &&
        (double)*samples > span->seconds * rate * (1 + 1e-12)) {
        --*samples;
    }
    return well;
}

static bool take_set(const invocation *call, const option_set *set, double rate,
                     frame_options *options) {
    const typed_options *typed = options_of(call->values, set);
    options->window = given(call, (const void *)&typed->window) ? typed->window : options->window;
    options->pad = given(call, &typed->pad) ? typed->pad : options->pad;
    return take_span(call, &typed->size, rate, options->cuts_times, &options->size) &&
           take_span(call, &typed->hop, rate, options->cuts_times, &options->hop) &&
           take_span(call, &typed->win_length, rate, options->cuts_times, &options->win_length);
}

bool call_frame_options(const invocation *call, const stream *input, double rate,
                        frame_options *options) {
    options->precision = call_precision(call, input, NULL);
    return take_set(call, &frame_option_set, rate, options) &&
           take_set(call, &segment_option_set, rate, options);
}

bool frame_options_resolve(const frame_options *options, size_t fallback_size,
                           const resources *limits, framing *cut, window *taper) {
    if (!window_load(options->window, limits, taper)) {
        return false;
    }
    size_t size = options->size != 0 ? options->size : fallback_size;
    if (size == 0) {
        size = taper->length != 0 && options->win_length == 0 ? taper->length : STFT_DEFAULT_SIZE;
    }
    const size_t length = options->win_length != 0 ? options->win_length : size;
    const size_t hop = options->hop != 0 ? options->hop : size_max(length / 4, 1);
    *cut = framing_padded(size, hop, options->pad);
    return window_fit(taper, length, size, limits->report);
}

dtype frame_options_type(const frame_options *options, const stream *input) {
    return dtype_working(options->precision, input->layout.type.is_complex);
}

static transform_record *record_framing(const frame_options *options, stream *input,
                                        const framing *cut, const window *taper) {
    transform_record record = {.family = MADE_BY_FRAMES,
                               .original = *signals_axis(input),
                               .length = LENGTH_UNKNOWN,
                               .size = cut->size,
                               .hop = cut->hop,
                               .window_length = taper->length,
                               .pad = options->pad,
                               .two_sided = input->layout.type.is_complex};
    if (taper->kind == WINDOW_GIVEN) {
        record.weights = arena_copy(input->limits, taper->values, taper->length * sizeof(double));
    } else {
        record.window = options->window != NULL ? options->window : "hann";
    }
    return record.window != NULL || record.weights != NULL
               ? arena_copy(input->limits, &record, sizeof record)
               : NULL;
}

bool frame_options_open(const frame_options *options, stream *input, framing *cut,
                        analyser **engine, transform_record **record) {
    const resources *limits = input->limits;
    window taper;
    const bool well =
        frame_options_resolve(options, 0, limits, cut, &taper) &&
        signals_require_frame(input, cut) &&
        (record == NULL || (*record = record_framing(options, input, cut, &taper)) != NULL) &&
        analyser_create(&(analyser_spec){frame_options_type(options, input), cut->size, cut->hop,
                                         &taper, DETREND_NONE, false, false},
                        limits, engine);
    window_release(&taper);
    return well;
}

axis_label axis_of_frames(const axis_label *along, const framing *cut) {
    axis_label frames = {.name = along->name, .unit = along->unit};
    if (along->per != 0 && !along->is_wrapped) {
        const size_t centre = cut->size / 2 - cut->before;
        frames.start = along->start + (double)centre * along->span / along->per;
        frames.span = along->span * (double)cut->hop;
        frames.per = along->per;
        frames.has_dates = along->has_dates;
        frames.epoch = along->epoch;
    }
    return frames;
}
