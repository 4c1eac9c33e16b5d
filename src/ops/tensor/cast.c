#include "data/signals.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/outputs.h"

typedef struct {
    double center;
} cast_options;

static const option_row rows[] = {
    {VALUE("center-freq", "HZ", VALUE_FREQUENCY, cast_options, center,
           "the frequency that complex input was tuned to")},
};

static bool check_scale_is_kept(const stream *input, const sink_request *output, report *problems) {
    const bool is_scaled =
        format_is_audio(input->origin.format) || dtype_kind(input->origin.type) == KIND_SCALED;
    if (!is_scaled || !output->has_type || dtype_kind(output->type) != KIND_INTEGER ||
        format_is_audio(output->format)) {
        return true;
    }
    if (output->part == PART_DB || output->part == PART_PHASE) {
        return report_fail(
            problems,
            "%s: --dtype %s: samples are cast to pcm types, not to plain integers; to "
            "cut the --part to whole numbers, pipe it into a second cast",
            input->name, dtype_name(output->type));
    }
    const size_t bytes = dtype_size(output->type);
    const char *real_type = bytes == 1 ? "pcmu8" : bytes == 2 ? "pcm16" : "pcm32";
    const char *complex_type = bytes == 1 ? "ci8" : bytes == 2 ? "ci16" : "ci32";
    return report_fail(problems,
                       "%s: its samples lie between -1 and 1, which --dtype %s would cut to 0; use "
                       "--dtype %s, in a raw or audio file",
                       input->name, dtype_name(output->type),
                       input->layout.type.is_complex ? complex_type : real_type);
}

/* The type to hand to the sink, which is also the output's unless one was asked for. */
static dtype delivered_type(const invocation *call, const sink_request *output, dtype given) {
    if (option_given_among(call->values, "precision") != NULL) {
        return dtype_working(call_precision(call, NULL, NULL), given.is_complex);
    }
    const bool is_scaled = dtype_kind(given) == KIND_SCALED;
    const bool stays_stored = !given.is_complex || output->pairs ||
                              (output->format->holds_every_type && given.part == SCALAR_FLOAT16);
    if (output->part == PART_WHOLE && (output->has_type || (stays_stored && !is_scaled))) {
        return given;
    }
    const bool wants_double = output->has_type && output->type.part == SCALAR_FLOAT64;
    return dtype_working(wants_double ? FFTK_DOUBLE : dtype_precision(given), given.is_complex);
}

static bool set_center(stream *input, double center) {
    const size_t time = labels_time_axis(&input->labels, input->layout.rank);
    axis_label *axis = time != NO_AXIS ? &input->labels.axes[time] : signals_axis(input);
    axis->name = "time";
    axis->center = center;
    return input->layout.rank > 0 ||
           stream_fail(input, "--center-freq does not apply to a single number");
}

static stream *open_cast(invocation *call) {
    const cast_options *options = call->options;
    const sink_request output = call_output_request(call);
    read_request request = call_request(call, 0);
    request.select.mixes_in_double |= output.has_type;
    stream *input = call_open(call, call->inputs[0], &request);
    call->is_cast = output.has_type;
    return input != NULL && check_scale_is_kept(input, &output, call->limits.report) &&
                   (!given(call, &options->center) || set_center(input, options->center)) &&
                   stream_convert(input, delivered_type(call, &output, input->layout.type))
               ? input
               : NULL;
}

const op cast_op = {
    .name = "cast",
    .summary = "change the type, format, order or part",
    .description = "Complex to real keeps the real part. To an integer it cuts toward zero and\n"
                   "saturates, NaN becoming 0. To bool, any part that is not zero is true. Floats\n"
                   "round once, to nearest even. Values that do not fit draw a warning.",
    .examples = EXAMPLES("fftk cast speech.wav -o speech.npy",
                         "fftk cast z.npy --out-pairs --dtype bfloat16 -o pairs.npy",
                         "fftk cast capture.cu8 --part abs -o envelope.csv"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, cast_options, 0),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_cast,
};
