#include "jobs/analysis/spectrum.h"
#include "cli/commands/analysis.h"
#include "cli/options.h"
#include "cli/picture_options.h"

enum { DEFAULT_SIZE = 8192 };

#define PLOT_OPTIONS PICTURE_OPTIONS, OPTION_FREQ_SCALE

static bool measure(const invocation *call, source *input) {
    picture_request plot = picture_options(call);
    plot.title = plot.title != NULL ? plot.title : "Spectrum";
    const spectrum_options options = {
        .average = given_welch_options(call, input, DEFAULT_SIZE, NULL),
        .scale = call->options->scale,
        .db = call->options->db,
        .plot = format_is_picture(call->format) ? &plot : NULL,
        .frequency_scale = call->options->freq_scale,
    };
    const destination target = output_target(call, source_describe(input)->rate, ORDER_C);
    return spectrum_run(input, &options, &target);
}

static bool run(invocation *call) {
    const bool plots = format_is_picture(call->format);
    const option_id *misplaced =
        plots ? OPTIONS(OPTION_DTYPE, OPTION_ORDER) : OPTIONS(PLOT_OPTIONS);
    for (; *misplaced != OPTION_END; misplaced++) {
        if (given(call, *misplaced)) {
            return report_fail(call->limits.report, "--%s %s", option_table[*misplaced].name,
                               plots ? "does not apply to a plot"
                                     : "applies to a plot only; write PNG, SVG or PDF");
        }
    }
    return with_input(call, measure);
}

const command spectrum_command = {
    .name = "spectrum",
    .summary = "average spectrum, as a table or a plot",
    .description =
        "Welch's average of hann-windowed frames of 8192 samples, or of the whole signal\n"
        "if it is shorter, which overlap by half. A sine of amplitude A at a bin's\n"
        "centre reads A. Writes the frequency, and then a column for each signal.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .options = OPTIONS(WELCH_OPTIONS, OPTION_SCALE, OPTION_DB, OPTION_ORDER, PLOT_OPTIONS),
    .examples =
        EXAMPLES("fftk spectrum scope.csv -n all -o spectrum.csv",
                 "fftk spectrum music.wav --db --freq-scale log -o spectrum.png",
                 "fftk spectrum capture.cu8 -r 2.4M --center-freq 100M --scale density -o psd.npy"),
    .run = run,
};
