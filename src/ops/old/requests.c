#include "ops/old/requests.h"

#include <math.h>
#include <string.h>

#include "data/signals.h"
#include "data/sink_plan.h"
#include "formats/catalog.h"
#include "ops/old/deliver.h"
#include "ops/signal/rate_change.h"

static size_t field_size(value_kind kind) {
    switch (kind) {
    case VALUE_NONE:
        return sizeof(bool);
    case VALUE_CHOICE:
    case VALUE_OPERANDS:
        return sizeof(int);
    case VALUE_LENGTHS:
        return sizeof(length_list);
    case VALUE_TYPE:
        return sizeof(stored_type);
    default:
        return sizeof(double);
    }
}

bool old_run(invocation *call) {
    settings own = *(const settings *)options_of(call->values, &old_option_set);
    for (const filled_set *each = call->values->sets;
         each < call->values->sets + call->values->count; each++) {
        for (size_t i = 0; i < each->set->count; i++) {
            const option_row *row = &each->set->rows[i];
            own.given[i] |= each->set == &old_option_set && each->given[i];
            for (int id = OPTION_END + 1;
                 each->set != &old_option_set && each->given[i] && id < OPTION_COUNT; id++) {
                if ((id >= OPTION_FROM || id == OPTION_JSON) &&
                    strcmp(option_table[id].name, row->name) == 0) {
                    own.given[id] = 1;
                    memcpy((char *)&own + option_table[id].field, (char *)each->fields + row->field,
                           field_size(row->kind));
                }
            }
        }
    }
    own.size = own.size_span.samples;
    own.hop = own.hop_span.samples;
    own.win_length = own.win_span.samples;
    own.length = own.length_span.samples;
    call->old_settings = &own;
    const bool well = call->op->old_run(call);
    call->old_settings = NULL;
    return well;
}

read_request side_request(const invocation *call) {
    return call_side_request(call);
}

read_request input_request(const invocation *call, size_t operand) {
    return call_request(call, operand);
}

bool open_requested(const invocation *call, const char *path, const read_request *request,
                    stream **opened) {
    *opened = call_open((invocation *)call, path, request);
    return *opened != NULL;
}

bool open_input(const invocation *call, size_t operand, stream **opened) {
    const read_request request = input_request(call, operand);
    return open_requested(call, call->inputs[operand], &request, opened);
}

bool open_one_of_many(const invocation *call, size_t index, stream **opened) {
    const read_request request = input_request(call, 0);
    return open_requested(call, call->inputs[index], &request, opened);
}

bool open_real_input(const invocation *call, size_t operand, stream **opened) {
    read_request request = input_request(call, operand);
    request.select.pairs = false;
    return open_requested(call, call->inputs[operand], &request, opened);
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
    *options = *settings_of(call);
    *timed = *call;
    timed->old_settings = options;
    return count_samples("size", options->size_span.seconds, rate, problems, &options->size) &&
           count_samples("hop", options->hop_span.seconds, rate, problems, &options->hop) &&
           count_samples("win-length", options->win_span.seconds, rate, problems,
                         &options->win_length) &&
           count_samples("length", options->length_span.seconds, rate, problems, &options->length);
}

bool with_input(const invocation *call, bool (*work)(const invocation *call, stream *input)) {
    stream *input = NULL;
    invocation timed;
    settings options;
    const bool well = open_input(call, 0, &input) &&
                      timed_call(call, signals_rate(input), &timed, &options) &&
                      work(&timed, input);
    stream_close(input);
    return well;
}

bool common_rate(const stream *first, const stream *second, report *problems, double *rate) {
    /* A rate worked out from a time column carries the rounding of its time stamps. */
    const double slack = 1e-9 * signals_rate(first);
    if (signals_rate(first) != 0 && signals_rate(second) != 0 &&
        (signals_rate(first) > signals_rate(second) + slack ||
         signals_rate(first) < signals_rate(second) - slack)) {
        return report_fail(problems,
                           "%s: its rate is %.10g Hz, but that of %s is %.10g Hz; resample one, or "
                           "override both with --rate",
                           second->name, signals_rate(second), first->name, signals_rate(first));
    }
    *rate = signals_rate(first) != 0 ? signals_rate(first) : signals_rate(second);
    return true;
}

bool open_both_inputs(const invocation *call, stream *opened[MOST_OPERANDS], double *rate) {
    stream *first = NULL;
    stream *second = NULL;
    if (!open_input(call, 0, &first)) {
        return false;
    }
    if (open_input(call, 1, &second)) {
        if (common_rate(first, second, call->limits.report, rate)) {
            opened[0] = first;
            opened[1] = second;
            return true;
        }
        stream_close(second);
    }
    stream_close(first);
    return false;
}

sink_request output_request(const invocation *call, double rate, storage_order default_order) {
    invocation own = *call;
    own.usual_order = default_order;
    sink_request request = call_output_request(&own);
    request.rate = rate != 0 ? rate : request.rate;
    request.is_for_fftk = false;
    return request;
}

destination output_target(const invocation *call, double rate, storage_order default_order) {
    return (destination){call->output,
                         output_request(call, rate, default_order),
                         settings_of(call)->json,
                         call->prints_to_screen && !call->names_format,
                         NULL,
                         NULL};
}

destination signal_target(const invocation *call, const stream *signal) {
    destination target = output_target(call, signals_rate(signal), ORDER_C);
    target.request.is_signal = true;
    if (!call->names_format && !call->prints_to_screen) {
        target.request.format = &wav_format;
        target.request.format =
            sink_fits_signal(&target.request, signal) ? &wav_format : &npy_format;
    }
    return target;
}

static bool needs_double(const stream *input) {
    return input != NULL && dtype_precision(input->layout.type) == FFTK_DOUBLE;
}

fftk_precision working_precision(const invocation *call, const stream *first,
                                 const stream *second) {
    if (was_given(call, OPTION_PRECISION)) {
        return settings_of(call)->precision;
    }
    return needs_double(first) || needs_double(second) ? FFTK_DOUBLE : FFTK_SINGLE;
}
