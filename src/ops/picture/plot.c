#include "ops/picture/plot.h"

#include "data/store.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/picture/plot_over_time.h"
#include "ops/picture/plot_plan.h"

/* The frames of a signal with no rate have only their record, which tells what their axes are. */
static void name_plain_frames(stream *input) {
    for (size_t i = 1; i < input->layout.rank; i++) {
        axis_label *frames = &input->labels.axes[i];
        if (frames->name == NULL && frames->record != NULL &&
            frames->record->family == MADE_BY_FRAMES) {
            const size_t size = frames->record->size;
            const bool has_bins =
                input->layout.shape[i - 1] == (frames->record->two_sided ? size : size / 2 + 1);
            frames->name = "time";
            frames[-1].name = frames[-1].name == NULL && has_bins ? "frequency" : frames[-1].name;
        }
    }
}

static bool check_options(const plot_plan *plan) {
    const invocation *call = plan->call;
    const picture_options *options = plan->options;
    if (plan->up == NO_AXIS && (options->square || given(call, &options->origin))) {
        return stream_fail(plan->input, "--%s applies to a heat map, and this plot has lines",
                           options->square ? "square" : "origin");
    }
    if (given(call, &options->frequency_scale) &&
        !axis_is_frequency(plot_label(plan, plan->across)) &&
        !axis_is_frequency(plot_label(plan, plan->up))) {
        return stream_fail(plan->input,
                           "--freq-scale needs an axis of frequencies, and this plot has none");
    }
    const value_limits limits = call_value_limits(call);
    return value_limits_check(&limits, &(axis){.scale = options->level_scale}, call->limits.report);
}

bool plot_stream(const invocation *call, stream *input, const char *usual_title) {
    plot_plan plan = {.call = call,
                      .options = call_picture_options(call),
                      .input = input,
                      .part = call_output_options(call)->part,
                      .picture = call_picture(call, usual_title)};
    const dtype type = dtype_working(FFTK_DOUBLE, input->layout.type.is_complex);
    if (part_result_type(plan.part, type).is_complex) {
        return stream_fail(input, "a plot of %s needs --part real, imag, abs, power, db or phase",
                           dtype_name(input->layout.type));
    }
    if (!(input->access == ACCESS_POURED ? stream_settle(input) : stream_learn_shape(input))) {
        return false;
    }
    if (layout_elements(&input->layout) == 0) {
        return stream_fail(input, "the input is empty");
    }
    if (!plot_arrange_bands(input)) {
        return false;
    }
    name_plain_frames(input);
    plot_choose_axes(&plan);
    return check_options(&plan) && (plan.up == NO_AXIS ? plot_lines(&plan) : plot_heat_map(&plan));
}

static bool show_plot(invocation *call) {
    read_request request = call_request(call, 0);
    request.takes_any_order = request.takes_empty_cells = true;
    stream *input = call_open(call, call->inputs[0], &request);
    return input != NULL && plot_stream(call, input, NULL);
}

const op plot_op = {
    .name = "plot",
    .summary = "draw a tensor as lines, a heat map or an image",
    .description =
        "Draws by the labels. Named signals and audio channels are lines, against time or\n"
        "frequency. With two such axes it is a heat map, with frequency upward. The table\n"
        "of transfer gives a Bode plot, and that of bands bars. With no labels, rank 1 is\n"
        "a line, and each matrix a heat map or an image. Complex input needs --part. A\n"
        "bare heat map has one pixel an element, unless a size is given.",
    .examples = EXAMPLES("fftk plot speech.wav -o waveform.png",
                         "fftk plot scope.csv --duration 0.02 -o scope.svg",
                         "fftk mel speech.wav --db : plot -o mel.png",
                         "fftk spectrum music.wav --db : plot --freq-scale log -o spectrum.pdf",
                         "fftk fft2 image.npy --shift : plot --part db --range 60 -o rings.png"),
    .operands = {"INPUT"},
    .writes = WRITES_PICTURE,
    .shared =
        SHARED(PICTURE_OPTIONS(
                   "lines max range colormap freq-scale level-scale unit labels square origin"),
               RESAMPLE_OPTION),
    .show = show_plot,
};
