#include "data/signals.h"
#include "ops/analysis/spectrum_plot.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/options.h"
#include "ops/old/picture_options.h"
#include "ops/old/requests.h"

enum { DEFAULT_SIZE = 8192 };

#define PLOT_OPTIONS                                                                               \
    PICTURE_OPTIONS, OPTION_FREQ_SCALE, OPTION_LEVEL_SCALE, OPTION_MAX, OPTION_RANGE,              \
        OPTION_LABELS, OPTION_UNIT

static spectrum_options given_spectrum_options(const invocation *call, const stream *input) {
    return (spectrum_options){
        .average = given_welch_options(call, input, DEFAULT_SIZE, NULL),
        .scale = settings_of(call)->scale,
        .db = settings_of(call)->db,
        .smooth = settings_of(call)->smooth,
    };
}

static bool tabulate(const invocation *call, stream *input) {
    const spectrum_options options = given_spectrum_options(call, input);
    const destination target = output_target(call, signals_rate(input), ORDER_C);
    return spectrum_run(input, &options, &target);
}

static bool draw(const invocation *call) {
    spectrum_plot plot = {.picture = picture_options(call),
                          .frequency_scale = settings_of(call)->freq_scale,
                          .level_scale = settings_of(call)->level_scale,
                          .levels = picture_value_limits(call),
                          .unit = settings_of(call)->unit,
                          .has_many_inputs = call->input_count > 1};
    if (plot.picture.title == NULL) {
        plot.picture.title =
            settings_of(call)->scale == SPECTRUM_GAIN ? "Frequency response" : "Spectrum";
    }
    bool well = true;
    for (size_t i = 0; well && i < call->input_count; i++) {
        stream *input = NULL;
        invocation timed;
        settings asked;
        well = open_one_of_many(call, i, &input) &&
               timed_call(call, signals_rate(input), &timed, &asked);
        if (well) {
            const spectrum_options options = given_spectrum_options(&timed, input);
            well = spectrum_plot_add(&plot, input, &options);
        }
        stream_close(input);
    }
    return spectrum_plot_finish(&plot, well, &call->limits);
}

static bool refuse_any(const invocation *call, const int *misplaced, const char *why) {
    for (; *misplaced != OPTION_END; misplaced++) {
        if (was_given(call, *misplaced)) {
            return report_fail(call->limits.report, "--%s %s", option_table[*misplaced].name, why);
        }
    }
    return true;
}

static bool run(invocation *call) {
    const settings *options = settings_of(call);
    if (options->scale == SPECTRUM_GAIN &&
        !refuse_any(call,
                    OPTIONS(OPTION_HOP, OPTION_WINDOW, OPTION_AVERAGE,
                            options->size == SIZE_MAX ? OPTION_END : OPTION_SIZE_OR_ALL),
                    "does not apply to --scale gain, which takes the whole signal as it is")) {
        return false;
    }
    if (format_is_picture(call->format)) {
        return refuse_any(call, OPTIONS(OPTION_DTYPE, OPTION_ORDER), "does not apply to a plot") &&
               (!options->db || options->level_scale != AXIS_LOG ||
                report_fail(call->limits.report, "give either --db or --level-scale log")) &&
               draw(call);
    }
    if (call->input_count > 1) {
        return report_fail(call->limits.report,
                           "several inputs go into one plot; write PNG, SVG or PDF, or give "
                           "--out-dir for a table of each");
    }
    return refuse_any(call, OPTIONS(PLOT_OPTIONS),
                      "applies to a plot only; write PNG, SVG or PDF") &&
           with_input(call, tabulate);
}

const op spectrum_op = {
    .name = "spectrum",
    .summary = "average spectrum, as a table or a plot",
    .description =
        "Welch's average of hann-windowed frames of 8192 samples, or of the whole signal\n"
        "if it is shorter, which overlap by half. A sine of amplitude A at a bin's\n"
        "centre reads A. Writes the frequency, and then a column for each signal.\n"
        "--scale gain is the frequency response of an impulse response. A plot takes\n"
        "several inputs, and a longer transform where its band is narrow.",
    .operands = {"INPUT"},
    .takes_many = true,
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .old_options =
        OPTIONS(WELCH_OPTIONS, OPTION_SCALE, OPTION_DB, OPTION_SMOOTH, OPTION_ORDER, PLOT_OPTIONS),
    .examples =
        EXAMPLES("fftk spectrum scope.csv -n all -o spectrum.csv",
                 "fftk spectrum music.wav --db --freq-scale log -o spectrum.png",
                 "fftk spectrum speech.wav music.wav --db --smooth 1/6 -o both.svg",
                 "fftk spectrum capture.cu8 -r 2.4M --center-freq 100M --scale density -o psd.npy"),
    .old_run = run,
};
