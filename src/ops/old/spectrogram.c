#include "ops/picture/spectrogram.h"

#include "formats/catalog.h"
#include "ops/old/analysis.h"
#include "ops/old/options.h"
#include "ops/old/picture_options.h"
#include "ops/old/requests.h"
#include "ops/picture/spectrogram_live.h"
#include "picture/waterfall.h"

enum { DEFAULT_RANGE = 120 };

static bool draw_live(const invocation *call, stream *input, const spectrogram_request *request) {
    if (!call->prints_to_screen) {
        return spectrogram_live(input, request, NULL, &call->limits);
    }
    call->front->guard_screen(waterfall_farewell(&request->picture));
    const bool well = spectrogram_live(input, request, call->front->measure_screen, &call->limits);
    call->front->guard_screen(NULL);
    return well;
}

static bool draw(const invocation *call, stream *input) {
    const settings *options = settings_of(call);
    const spectrogram_request request = {
        .precision = working_precision(call, input, NULL),
        .size = options->size,
        .window_length = options->win_length,
        .hop = options->hop,
        .window = options->window,
        .average = options->average,
        .scale = options->freq_scale,
        .has_fmin = was_given(call, OPTION_FMIN),
        .has_fmax = was_given(call, OPTION_FMAX),
        .has_center = was_given(call, OPTION_CENTER_FREQ),
        .fmin = options->fmin,
        .fmax = options->fmax,
        .center = options->center_freq,
        .top = options->max,
        .range = was_given(call, OPTION_RANGE_DB) ? options->range : DEFAULT_RANGE,
        .unit = options->unit,
        .picture = picture_options(call),
        .pixels = output_request(call, 0, ORDER_C),
    };
    return options->live ? draw_live(call, input, &request)
                         : spectrogram_run(input, &request, &call->limits);
}

static bool refuse_any(const invocation *call, const int *misplaced, const char *reason) {
    for (; *misplaced != OPTION_END; misplaced++) {
        if (was_given(call, *misplaced)) {
            return report_fail(call->limits.report, "--%s does not apply to %s",
                               option_table[*misplaced].name, reason);
        }
    }
    return true;
}

/* One thread keeps up with a radio, and no other can draw while a signal restores the screen. */
static bool prepare_live(invocation *call) {
    const bool names_format =
        settings_of(call)->to != NULL || *path_extension(call->output) != '\0';
    if (names_format && call->format != &terminal_format) {
        return report_fail(call->limits.report,
                           "--live draws in text; give --to terminal to keep that in a file");
    }
    call->format = &terminal_format;
    call->limits.threads = 1;
    call->limits.report->progress = NULL;
    return refuse_any(call, OPTIONS(OPTION_HEIGHT, OPTION_DPI, OPTION_LABELS, OPTION_OUT_DIR),
                      "--live");
}

static bool run(invocation *call) {
    if (settings_of(call)->live && !prepare_live(call)) {
        return false;
    }
    const bool fits = format_is_picture(call->format)
                          ? refuse_any(call, OPTIONS(OPTION_DTYPE, OPTION_ORDER),
                                       "a picture; add --to npy for the pixels")
                          : refuse_any(call, OPTIONS(OPTION_DPI, OPTION_LABELS, OPTION_UNIT),
                                       "the pixels; write PNG, SVG or PDF");
    return fits && with_input(call, draw);
}

const op spectrogram_op = {
    .name = "spectrogram",
    .summary = "draw level against time and frequency",
    .description =
        "One panel a channel, in dB relative to a full-scale sine. The size and hop suit\n"
        "the picture unless they are given. A pixel takes the mean power of its frames\n"
        "and the greatest of its bins. Writes PNG, SVG or PDF, or the pixels in dB as\n"
        ".npy, and draws in colour on a terminal. --live draws ten lines of text for\n"
        "each second of a pipe, as it arrives.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_PIXELS,
    .old_options =
        OPTIONS(PAIRS_INPUT_OPTIONS, PICTURE_OPTIONS, OPTION_SIZE, OPTION_HOP, OPTION_WINDOW,
                OPTION_WIN_LENGTH, OPTION_AVERAGE, OPTION_FMIN, OPTION_FMAX, OPTION_CENTER_FREQ,
                OPTION_FREQ_SCALE, OPTION_MAX_DB, OPTION_RANGE_DB, OPTION_COLORMAP, OPTION_LABELS,
                OPTION_UNIT, OPTION_LIVE, OPTION_TO, OPTION_DTYPE, OPTION_ORDER, OPTION_PRECISION),
    .examples = EXAMPLES("fftk spectrogram speech.wav -o speech.png",
                         "fftk spectrogram music.wav --freq-scale log --title Duet -o music.pdf",
                         "fftk spectrogram capture.cu8 -r 2.4M --center-freq 100M -o radio.svg",
                         "fftk spectrogram speech.wav --width 224 --height 224 -o pixels.npy",
                         "fftk spectrogram --live --freq-scale log <music.wav"),
    .old_run = run,
};
