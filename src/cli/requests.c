#include "cli/requests.h"

#include <string.h>

static double stated_rate(const invocation *call) {
    return given(call, OPTION_RATE) ? call->options->rate : call->like.rate;
}

source_request side_request(const invocation *call) {
    const settings *options = call->options;
    return (source_request){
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
    const gap_rule usual_gaps = call->command->works_in_hertz ? GAPS_FILL : GAPS_KEEP;
    request.gaps = given(call, OPTION_GAPS) ? options->gaps : usual_gaps;
    request.mono = options->mono;
    request.pairs = options->pairs || (options->in_pairs >> operand & 1) != 0;
    request.rate = stated_rate(call);
    return request;
}

bool open_input(const invocation *call, size_t operand, source **opened) {
    const source_request request = input_request(call, operand);
    return source_open(call->inputs[operand], &request, &call->limits, opened);
}

bool open_one_of_many(const invocation *call, size_t index, source **opened) {
    const source_request request = input_request(call, 0);
    return source_open(call->all_inputs[index], &request, &call->limits, opened);
}

bool open_real_input(const invocation *call, size_t operand, source **opened) {
    source_request request = input_request(call, operand);
    request.pairs = false;
    return source_open(call->inputs[operand], &request, &call->limits, opened);
}

bool with_input(const invocation *call, bool (*work)(const invocation *call, source *input)) {
    source *input = NULL;
    const bool well = open_input(call, 0, &input) && work(call, input);
    source_close(input);
    return well;
}

static bool common_rate(const source_info *first, const source_info *second, report *problems,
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
    request.has_type = given(call, OPTION_DTYPE) || type_from_format_name(call, &request);
    return request;
}

destination output_target(const invocation *call, double rate, storage_order default_order) {
    return (destination){call->output, output_request(call, rate, default_order),
                         call->options->json, call->to_terminal};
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
