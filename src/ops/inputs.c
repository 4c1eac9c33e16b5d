#include "ops/inputs.h"

#include <math.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/catalog.h"
#include "formats/open.h"
#include "formats/text/options.h"
#include "ops/signal/rate_change.h"

static const option_row input_rows[] = {
    {VALUE("from", "FORMAT", VALUE_TEXT, input_options, from,
           "the first input's format: npy, raw, text, csv, wav, cu8, ..."),
     .list_hints = list_input_formats},
    {VALUE("in-pairs", "1|2", VALUE_OPERANDS, input_options, in_pairs,
           "complex input, or just that operand, comes as real pairs")},
    {FLAG("pairs", input_options, pairs, "complex input and output are both real pairs")},
    {VALUE("channel", "LIST", VALUE_TEXT, input_options, channel,
           "pick signals, by number from 1 or by column name"),
     .alias = "column"},
    {FLAG("mono", input_options, mono, "average the channels")},
    {NOT_NEGATIVE("start", "TIME", VALUE_TIME, input_options, start,
                  "begin at this time, such as 2.5, 40ms, 3min or 1:30")},
    {POSITIVE("duration", "TIME", VALUE_TIME, input_options, duration, "read for this long")},
    {POSITIVE("rate", "HZ", VALUE_FREQUENCY, input_options, rate,
              "the sample rate, such as 44.1k; it never resamples"),
     .letters = "r"},
    {VALUE("like", "FILE", VALUE_INPUT, input_options, like,
           "take the rate, the audio encoding and the length from FILE")},
};
const option_set input_option_set = OPTION_SET(input_rows, input_options, 0);

typedef struct {
    axis_list axis;
} signal_options;

static const option_row signal_rows[] = {
    {VALUE("axis", "N", VALUE_AXES, signal_options, axis,
           "the axis to work along (default: time, or else the last that is longer than 1)")},
};
const option_set signal_option_set = OPTION_SET(signal_rows, signal_options, {0});

typedef struct {
    double rate;
} resample_option;

static const option_row resample_rows[] = {
    {POSITIVE("resample", "HZ", VALUE_FREQUENCY, resample_option, rate,
              "first bring the input to this sample rate")},
};
const option_set resample_option_set = OPTION_SET(resample_rows, resample_option, 0);

typedef struct {
    fftk_precision precision;
} precision_option;

static const choice precisions[] = {{"single", FFTK_SINGLE}, {"double", FFTK_DOUBLE}, {0}};
static const option_row precision_rows[] = {
    {CHOICE("precision", precisions, precision_option, precision,
            "the working precision (default: by the input's type)")},
};
const option_set precision_option_set = OPTION_SET(precision_rows, precision_option, 0);

typedef struct {
    edge_rule ends;
} ends_option;

static const choice end_rules[] = {
    {"predict", EDGES_PREDICTED}, {"zero", EDGES_ZERO}, {"reflect", EDGES_ODD}, {0}};
static const option_row ends_rows[] = {
    {CHOICE("ends", end_rules, ends_option, ends,
            "how the signal goes on past its ends (default predict)")},
};
const option_set ends_option_set = OPTION_SET(ends_rows, ends_option, EDGES_PREDICTED);

edge_rule call_ends(const invocation *call) {
    return ((const ends_option *)options_of(call->values, &ends_option_set))->ends;
}

typedef struct opened_input {
    stream *input;
    struct opened_input *before;
} opened_input;

static const input_options *inputs_of(const invocation *call) {
    return options_of(call->values, &input_option_set);
}

static double resample_rate(const invocation *call) {
    return ((const resample_option *)options_of(call->values, &resample_option_set))->rate;
}

double call_stated_rate(const invocation *call) {
    return inputs_of(call)->rate != 0 ? inputs_of(call)->rate : call->like.rate;
}

static bool needs_double(const stream *input) {
    return input != NULL && dtype_precision(input->layout.type) == FFTK_DOUBLE;
}

fftk_precision call_precision(const invocation *call, const stream *first, const stream *second) {
    const precision_option *asked = options_of(call->values, &precision_option_set);
    if (given(call, &asked->precision)) {
        return asked->precision;
    }
    return needs_double(first) || needs_double(second) ? FFTK_DOUBLE : FFTK_SINGLE;
}

/* Whether the op reports frequencies, or is given some, that count from the input's centre. */
static bool uses_own_center(const invocation *call) {
    return call->op->works_in_hertz && option_given_among(call->values, "center-freq") == NULL &&
           (!call->op->keeps_rate ||
            option_given_among(call->values, "freq band stop notch") != NULL);
}

read_request call_side_request(const invocation *call) {
    return (read_request){.values = call->values, .role = ROLE_SIDE};
}

read_request call_request(const invocation *call, size_t operand) {
    const input_options *options = inputs_of(call);
    const signal_options *signals = options_of(call->values, &signal_option_set);
    const bool is_selected = operand == 0 || call->op->selects_all;
    read_request request = {
        .values = call->values,
        .role = operand == 0  ? ROLE_FIRST
                : is_selected ? ROLE_SELECTED
                              : ROLE_OTHER,
        .format = operand == 0 ? options->from : NULL,
        .is_alone = call->input_count == 1 && option_given_among(call->values, "grad like") == NULL,
        .fills_gaps = call->op->works_in_hertz || resample_rate(call) != 0,
        .needs_one_center = uses_own_center(call),
        .resampled_rate = resample_rate(call),
        .select = {.pairs = options->pairs || (options->in_pairs >> size_min(operand, 1) & 1) != 0,
                   .mono = options->mono,
                   .mixes_in_double = call_precision(call, NULL, NULL) == FFTK_DOUBLE,
                   .rate = call_stated_rate(call),
                   .takes_signals =
                       call->op->takes_signals && option_given_among(call->values, "axes") == NULL,
                   .axis = signals->axis.count > 0 ? signals->axis.values : NULL},
    };
    if (is_selected) {
        request.select.channels = options->channel;
        request.select.start = options->start;
        request.select.duration = options->duration;
    }
    return request;
}

/* What the link before has made is no file, so nothing can describe it. */
static stream *take_previous(invocation *call, const read_request *request, size_t *time_axis) {
    stream *input = call->previous;
    if (request->role == ROLE_FIRST &&
        !call_refuse(call, "from in-dtype shape offset in-order interleaved",
                     "describes a file, but the input is the result of the link before")) {
        return NULL;
    }
    input->limits = &call->limits;
    return (input->access != ACCESS_POURED || stream_settle(input)) &&
                   selection_apply(input, &request->select, call->previous_form, time_axis)
               ? input
               : NULL;
}

static bool resample_input(invocation *call, stream *input, double rate) {
    const size_t rank = input->layout.rank;
    const size_t time = labels_time_axis(&input->labels, rank);
    const bool moves = time != NO_AXIS;
    return (!moves || stream_move_axis(input, time, rank - 1)) &&
           (signals_rate(input) == rate ||
            change_rate(input, "--resample", rate, call_precision(call, input, NULL),
                        call_ends(call))) &&
           (!moves || stream_move_axis(input, rank - 1, time));
}

stream *call_open(invocation *call, const char *path, const read_request *request) {
    const signal_options *signals = options_of(call->values, &signal_option_set);
    if (signals->axis.count > 1) {
        return call_failure(call, "--axis: %s works along one axis", call->op->name);
    }
    if (text_options_for(request).must_fit && !request->can_fit) {
        return call_failure(call, "--gaps fit is for peaks and spectrum; %s needs fill or keep",
                            call->op->name);
    }
    size_t time_axis = NO_AXIS;
    stream *input = call->supply != NULL ? call->supply(call, path, request)
                    : call->previous != NULL && path_is_standard(path)
                        ? take_previous(call, request, &time_axis)
                        : file_open(path, request, &call->limits, &time_axis);
    opened_input *note = input == NULL ? NULL : arena_allocate(&call->limits, 1, sizeof *note);
    if (note == NULL) {
        return NULL;
    }
    *note = (opened_input){input, call->opened};
    call->opened = note;
    if (request->role == ROLE_FIRST) {
        call->time_axis = time_axis;
    }
    return request->resampled_rate == 0 || call->supply != NULL ||
                   resample_input(call, input, request->resampled_rate)
               ? input
               : NULL;
}

stream *call_input(invocation *call, size_t operand) {
    const read_request request = call_request(call, operand);
    return call_open(call, call->inputs[operand], &request);
}

static double rate_of_time(const stream *input) {
    const size_t time = labels_time_axis(&input->labels, input->layout.rank);
    return time == NO_AXIS ? 0 : axis_rate(&input->labels.axes[time]);
}

static bool check_rates(const stream *first, const stream *second, const char *remedy) {
    const double rates[] = {rate_of_time(first), rate_of_time(second)};
    /* A rate worked out from a time column carries the rounding of its time stamps. */
    return rates[0] == 0 || rates[1] == 0 || fabs(rates[0] - rates[1]) <= 1e-9 * rates[0] ||
           stream_fail(second,
                       "its rate is %.10g Hz, but that of %s is %.10g Hz; %s, or override both "
                       "with --rate",
                       rates[1], first->name, rates[0], remedy);
}

bool require_same_rate(const stream *first, const stream *second) {
    return check_rates(first, second, "resample one");
}

bool call_require_same_rate(const invocation *call, const stream *first, const stream *second) {
    for (const option_use *use = call->op->shared; use != NULL && use->set != NULL; use++) {
        if (use->set == &resample_option_set) {
            return check_rates(first, second, "bring both to one rate with --resample");
        }
    }
    return require_same_rate(first, second);
}

bool call_inputs(invocation *call, stream *opened[MOST_OPERANDS]) {
    opened[0] = call_input(call, 0);
    opened[1] = opened[0] == NULL ? NULL : call_input(call, 1);
    return opened[1] != NULL && call_require_same_rate(call, opened[0], opened[1]);
}

stream *call_restore_axis(const invocation *call, stream *result) {
    if (result == NULL || call->time_axis >= result->layout.rank) {
        return result;
    }
    return stream_move_axis(result, result->layout.rank - 1, call->time_axis) ? result : NULL;
}

bool call_samples(const invocation *call, const time_span *span, double rate, size_t *samples) {
    *samples = span->samples;
    if (span->seconds == 0) {
        return true;
    }
    const char *option = option_given(call->values, span)->name;
    if (rate == 0) {
        return call_fail(call,
                         "--%s: a time needs the sample rate; give --rate, or a number of samples",
                         option);
    }
    const double count = round(span->seconds * rate);
    *samples = count < 0x1p53 ? (size_t)count : 0;
    return *samples > 0 || call_fail(call, "--%s: %.10g s is %s at %.10g Hz", option, span->seconds,
                                     count < 1 ? "less than a sample" : "too long", rate);
}

bool call_read_like(invocation *call) {
    const char *path = inputs_of(call)->like;
    if (path == NULL) {
        return true;
    }
    const read_request request = call_side_request(call);
    stream *model = file_open(path, &request, &call->limits, NULL);
    if (model == NULL || !stream_learn_shape(model)) {
        return false;
    }
    const layout *tensor = &model->layout;
    const size_t time = labels_time_axis(&model->labels, tensor->rank);
    call->like = (like_info){
        .name = path,
        .rate = rate_of_time(model),
        .length = tensor->rank == 0 ? 1 : tensor->shape[size_min(time, tensor->rank - 1)],
        .has_encoding = format_is_audio(model->origin.format),
        .encoding = model->origin.type.part,
    };
    stream_close(model);
    return true;
}

bool call_finish_inputs(const invocation *call) {
    bool well = true;
    for (const opened_input *each = call->opened; well && each != NULL; each = each->before) {
        well = stream_finish(each->input);
    }
    return well;
}
