#include "cli/requests.h"

#include <math.h>
#include <string.h>

#include "io/sink_plan.h"
#include "jobs/signal/resample.h"

static double stated_rate(const invocation *call) {
    return given(call, OPTION_RATE) ? call->options->rate : call->like.rate;
}

source_request side_request(const invocation *call) {
    const settings *options = call->options;
    return (source_request){
        .member = options->member,
        .separator = options->separator,
        .decimal_comma = options->decimal_comma,
        .rows = options->rows,
        .time_format = options->time_format,
        .time_unit = options->time_unit,
        .skip_bad_lines = options->skip_bad_lines,
    };
}

static void describe_first_input(const invocation *call, source_request *request) {
    const settings *options = call->options;
    request->format = options->from;
    request->must_be_archive = call->input_count == 1 && call->command->operands[1] == NULL &&
                               !given(call, OPTION_GRAD) && !given(call, OPTION_LIKE);
    request->has_type = given(call, OPTION_IN_DTYPE);
    request->type = options->in_dtype.type;
    request->bytes = options->in_dtype.bytes;
    request->has_shape = given(call, OPTION_SHAPE);
    request->rank = options->shape.count;
    memcpy(request->shape, options->shape.values, sizeof request->shape);
    request->order = options->in_order;
    request->offset = options->offset;
    request->interleaved = options->interleaved;
}

/* Whether the command reports frequencies, or is given some, that count from the input's centre. */
static bool uses_own_center(const invocation *call) {
    return call->command->works_in_hertz && !given(call, OPTION_CENTER_FREQ) &&
           (!call->command->keeps_rate || given(call, OPTION_FREQ) || given(call, OPTION_BAND) ||
            given(call, OPTION_STOP) || given(call, OPTION_NOTCH));
}

source_request input_request(const invocation *call, size_t operand) {
    const settings *options = call->options;
    source_request request = side_request(call);
    if (operand == 0) {
        describe_first_input(call, &request);
    }
    if (operand == 0 || call->command->selects_both) {
        request.time_column = options->time_column;
        request.channels = options->channel;
        request.start = options->start;
        request.has_duration = given(call, OPTION_DURATION);
        request.duration = options->duration;
    }
    const gap_rule usual_gaps =
        call->command->works_in_hertz || given(call, OPTION_RESAMPLE) ? GAPS_FILL : GAPS_KEEP;
    request.gaps = given(call, OPTION_GAPS) ? options->gaps : usual_gaps;
    request.needs_one_center = uses_own_center(call);
    request.keeps_labels = call->command->keeps_rate;
    request.mono = options->mono;
    request.pairs = options->pairs || (options->in_pairs >> operand & 1) != 0;
    request.rate = stated_rate(call);
    return request;
}

bool open_requested(const invocation *call, const char *path, const source_request *request,
                    source **opened) {
    source *input = NULL;
    if (!source_open(path, request, &call->limits, &input) ||
        (given(call, OPTION_RESAMPLE) &&
         !resample_stage(&input, call->options->resample, working_precision(call, input, NULL)))) {
        source_close(input);
        return false;
    }
    *opened = input;
    return true;
}

bool open_input(const invocation *call, size_t operand, source **opened) {
    const source_request request = input_request(call, operand);
    return open_requested(call, call->inputs[operand], &request, opened);
}

bool open_one_of_many(const invocation *call, size_t index, source **opened) {
    const source_request request = input_request(call, 0);
    return open_requested(call, call->all_inputs[index], &request, opened);
}

bool open_real_input(const invocation *call, size_t operand, source **opened) {
    source_request request = input_request(call, operand);
    request.pairs = false;
    return source_open(call->inputs[operand], &request, &call->limits, opened);
}

static bool count_samples(const char *option, double seconds, double rate, report *problems,
                          size_t *samples) {
    if (seconds == 0) {
        return true;
    }
    if (rate == 0) {
        return report_fail(
            problems, "--%s: a time needs the sample rate; give --rate, or a number of samples",
            option);
    }
    const double count = round(seconds * rate);
    *samples = count < 0x1p53 ? (size_t)count : 0;
    return *samples > 0 || report_fail(problems, "--%s: %.10g s is %s at %.10g Hz", option, seconds,
                                       count < 1 ? "less than a sample" : "too long", rate);
}

bool timed_call(const invocation *call, double rate, invocation *timed, settings *options) {
    report *problems = call->limits.report;
    *options = *call->options;
    *timed = *call;
    timed->options = options;
    return count_samples("size", options->size_span.seconds, rate, problems, &options->size) &&
           count_samples("hop", options->hop_span.seconds, rate, problems, &options->hop) &&
           count_samples("win-length", options->win_span.seconds, rate, problems,
                         &options->win_length) &&
           count_samples("length", options->length_span.seconds, rate, problems, &options->length);
}

bool with_input(const invocation *call, bool (*work)(const invocation *call, source *input)) {
    source *input = NULL;
    invocation timed;
    settings options;
    const bool well = open_input(call, 0, &input) &&
                      timed_call(call, source_describe(input)->rate, &timed, &options) &&
                      work(&timed, input);
    source_close(input);
    return well;
}

bool common_rate(const source_info *first, const source_info *second, report *problems,
                 double *rate) {
    /* A rate worked out from a time column carries the rounding of its time stamps. */
    const double slack = 1e-9 * first->rate;
    if (first->rate != 0 && second->rate != 0 &&
        (first->rate > second->rate + slack || first->rate < second->rate - slack)) {
        return report_fail(problems,
                           "%s: its rate is %.10g Hz, but that of %s is %.10g Hz; resample one, or "
                           "override both with --rate",
                           second->name, second->rate, first->name, first->rate);
    }
    *rate = first->rate != 0 ? first->rate : second->rate;
    return true;
}

bool open_both_inputs(const invocation *call, source *opened[MOST_OPERANDS], double *rate) {
    source *first = NULL;
    source *second = NULL;
    if (!open_input(call, 0, &first)) {
        return false;
    }
    if (open_input(call, 1, &second)) {
        if (common_rate(source_describe(first), source_describe(second), call->limits.report,
                        rate)) {
            opened[0] = first;
            opened[1] = second;
            return true;
        }
        source_close(second);
    }
    source_close(first);
    return false;
}

/* The name of an IQ type, as --to or as the extension, is both the format and the type. */
static bool type_from_format_name(const invocation *call, sink_request *request) {
    const char *to = call->options->to;
    return format_implied_type(to != NULL ? to : path_extension(call->output), &request->type,
                               &request->bytes);
}

sink_request output_request(const invocation *call, double rate, storage_order default_order) {
    const settings *options = call->options;
    const bool pairs = options->pairs || options->out_pairs;
    const storage_order implied_order = pairs ? ORDER_C : default_order;
    sink_request request = {
        .format = call->format,
        .type = options->dtype.type,
        .bytes = options->dtype.bytes,
        .part = options->part,
        .pairs = pairs,
        .order = given(call, OPTION_ORDER) ? options->order : implied_order,
        .rows = options->rows,
        .rate = rate != 0 ? rate : stated_rate(call),
        .has_encoding = call->like.has_encoding,
        .encoding = call->like.encoding,
    };
    request.type_is_implied = !given(call, OPTION_DTYPE) && type_from_format_name(call, &request);
    request.has_type = given(call, OPTION_DTYPE) || request.type_is_implied;
    return request;
}

destination output_target(const invocation *call, double rate, storage_order default_order) {
    return (destination){call->output, output_request(call, rate, default_order),
                         call->options->json, call->to_terminal};
}

destination signal_target(const invocation *call, const source *signal) {
    const source_info *info = source_describe(signal);
    destination target = output_target(call, info->rate, ORDER_C);
    target.request.signal = info;
    const bool is_named = call->options->to != NULL || *path_extension(call->output) != '\0';
    if (!is_named && !call->to_terminal) {
        target.request.format =
            sink_fits_wav(&target.request, &info->layout) ? FORMAT_WAV : FORMAT_NPY;
    }
    return target;
}

static bool needs_double(const source *input) {
    return input != NULL && dtype_precision(source_describe(input)->layout.type) == FFTK_DOUBLE;
}

fftk_precision working_precision(const invocation *call, const source *first,
                                 const source *second) {
    if (given(call, OPTION_PRECISION)) {
        return call->options->precision;
    }
    return needs_double(first) || needs_double(second) ? FFTK_DOUBLE : FFTK_SINGLE;
}
