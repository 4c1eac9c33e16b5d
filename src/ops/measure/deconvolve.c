/* The impulse response that turns a stimulus into a response. */
#include <math.h>

#include "data/axes.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/measure/deconvolve_lead.h"
#include "ops/measure/deconvolve_quotient.h"
#include "ops/measure/deconvolve_same.h"
#include "ops/outputs.h"
#include "signal/convolution.h"
#include "tensor/broadcast.h"

typedef struct {
    double floor_db, lead;
    axis_list axes;
    convolve_mode mode;
} deconvolve_options;

static const choice modes[] = {{"full", CONVOLVE_FULL}, {"same", CONVOLVE_SAME}, {0}};

static const option_row rows[] = {
    {POSITIVE("floor", "DB", VALUE_NUMBER, deconvolve_options, floor_db,
              "damp what lies this far under the stimulus's strongest bin (default 60)")},
    {NOT_NEGATIVE("lead", "TIME", VALUE_TIME, deconvolve_options, lead,
                  "start this long before time 0 (default: as the gain needs)")},
    {VALUE("axes", "LIST", VALUE_AXES, deconvolve_options, axes,
           "work along all these axes, as of an image"),
     .letters = "a"},
    {CHOICE("mode", modes, deconvolve_options, mode,
            "that of the convolution to undo (default full)")},
};

static bool measure(stream *input) {
    size_t length = 0;
    return stream_learn_shape(input) && signals_measure(input, 1, &length) &&
           (signals_count(&input->layout) > 0 || stream_fail(input, "the input is empty"));
}

/* The operands, with the axes to work along at the end. */
typedef struct {
    pair both;
    size_t axes;
    size_t order[MAX_RANK]; /* the axis of Y that each of its axes was */
} problem;

/* Gives the stimulus the axes of the response: with one signal for all, or with one for each. */
static bool line_up(stream *stimulus, const layout *response, size_t axes) {
    const layout *own = &stimulus->layout;
    const size_t count = quotient_count(own, axes);
    if (count != 1 && count != quotient_count(response, axes)) {
        return stream_fail(stimulus,
                           "the stimulus has %zu signals, and the response %zu; give it one, or "
                           "one for each",
                           count, quotient_count(response, axes));
    }
    layout tensor = {.order = ORDER_C, .rank = response->rank};
    for (size_t axis = 0; axis < tensor.rank; axis++) {
        const size_t from_end = tensor.rank - axis;
        tensor.shape[axis] = from_end <= axes ? own->shape[own->rank - from_end]
                             : count == 1     ? 1
                                              : response->shape[axis];
    }
    return stream_reorder(stimulus, ORDER_C) && stream_reshape(stimulus, &tensor);
}

static bool choose_order(const axis_list *listed, problem *self) {
    const stream *response = self->both.inputs[RESPONSE];
    const size_t rank = response->layout.rank;
    axis_set chosen = last_axes(1, rank);
    if (listed->count > 0 && !list_axes(listed, response, &chosen)) {
        return false;
    }
    bool is_chosen[MAX_RANK] = {0};
    for (size_t i = 0; i < chosen.count; i++) {
        is_chosen[chosen.values[i]] = true;
    }
    self->axes = chosen.count;
    size_t places[] = {0, rank - chosen.count};
    for (size_t axis = 0; axis < rank; axis++) {
        self->order[places[is_chosen[axis]]++] = axis;
    }
    return true;
}

/* A stimulus that has just the listed axes serves all the others. Any other lines up with the last
 * axes of the response, as in convolve. */
static bool arrange_stimulus(stream *stimulus, const problem *self) {
    const size_t rank = self->both.inputs[RESPONSE]->layout.rank;
    if (stimulus->layout.rank == self->axes) {
        return true;
    }
    if (stimulus->layout.rank > rank) {
        return stream_fail(stimulus, "the stimulus has more axes than the response");
    }
    const layout raised = broadcast_raised(&stimulus->layout, rank);
    return stream_reshape(stimulus, &raised) && stream_transpose(stimulus, self->order);
}

static bool open_problem(invocation *call, problem *self) {
    const axis_list *listed = &((const deconvolve_options *)call->options)->axes;
    pair *both = &self->both;
    if (!pair_open(call, false, both) || !measure(both->inputs[0])) {
        return false;
    }
    if (both->inputs[1] == NULL && listed->count > 0) {
        return call_fail(call, "--axes needs the stimulus as a second input");
    }
    return (both->inputs[1] == NULL ? pair_split(both, both->inputs[0]->layout.rank - 1)
                                    : measure(both->inputs[1])) &&
           choose_order(listed, self) &&
           (listed->count == 0 || (arrange_stimulus(both->inputs[STIMULUS], self) &&
                                   stream_transpose(both->inputs[RESPONSE], self->order))) &&
           line_up(both->inputs[STIMULUS], &both->inputs[RESPONSE]->layout, self->axes);
}

static bool divide_spectra(const invocation *call, const problem *self, size_t early,
                           int *exponent) {
    const deconvolve_options *options = call->options;
    const quotient_request request = {.axes = self->axes,
                                      .floor_db = options->floor_db,
                                      .ignores_offset = !given(call, &options->floor_db),

                                      .early = early};
    return options->mode == CONVOLVE_SAME ? undo_same(&self->both, self->axes, options->floor_db)
                                          : quotient_take(&self->both, &request, exponent);
}

static stream *undo_convolution(const invocation *call, const problem *self) {
    stream *result = self->both.inputs[RESPONSE];
    tensor_labels labels = result->labels;
    size_t back[MAX_RANK];
    for (size_t axis = 0; axis < result->layout.rank; axis++) {
        back[self->order[axis]] = axis;
    }
    int exponent = 0;
    if (!call_refuse(call, "lead", "is for an impulse response: drop --axes and --mode") ||
        !divide_spectra(call, self, 0, &exponent)) {
        return NULL;
    }
    labels_set_unit(&labels, result->layout.rank, NULL);
    result->labels = labels;
    return stream_transpose(result, back) ? result : NULL;
}

static bool stated_lead(const invocation *call, double rate, size_t *lead) {
    const double seconds = ((const deconvolve_options *)call->options)->lead;
    if (seconds > 0 && rate == 0) {
        return call_fail(call,
                         "--lead needs the sample rate; give --rate, or --rate 1 to count samples");
    }
    const double samples = round(seconds * rate);
    *lead = samples < 0x1p53 ? (size_t)samples : 0;
    return samples < 0x1p53 || call_fail(call, "--lead: %.10g s is too long", seconds);
}

static stream *find_impulse_response(const invocation *call, const problem *self) {
    const deconvolve_options *options = call->options;
    const double rate = self->both.rate;
    stream *result = self->both.inputs[RESPONSE];
    const size_t stimulus = signals_length(&self->both.inputs[STIMULUS]->layout);
    const bool is_stated = given(call, &options->lead);
    size_t early = lead_room(stimulus, signals_length(&result->layout));
    int exponent = 0;
    if ((is_stated && !stated_lead(call, rate, &early)) ||
        !divide_spectra(call, self, early, &exponent)) {
        return NULL;
    }
    size_t lead = early;
    if (!is_stated &&
        !(stream_settle(result) && lead_needed(result, early, stimulus, exponent, &lead) &&
          stream_cut(result, early - lead, SIZE_MAX))) {
        return NULL;
    }
    axis_label *time = signals_axis(result);
    *time = axis_of_time(rate);
    if (lead > 0 && rate == 0) {
        *time = (axis_label){.name = "lag", .span = 1, .per = 1};
        report_warn(call->limits.report, "%s: the response starts %zu samples before time 0",
                    result->name, lead);
    }
    time->start -= lead > 0 ? (double)lead * time->span / time->per : 0;
    labels_set_unit(&result->labels, result->layout.rank, NULL);
    return result;
}

static stream *open_deconvolved(invocation *call) {
    const deconvolve_options *options = call->options;
    problem self;
    if (!open_problem(call, &self)) {
        return NULL;
    }
    if (options->axes.count > 0) {
        return undo_convolution(call, &self);
    }
    return call_restore_axis(call, options->mode == CONVOLVE_SAME
                                       ? undo_convolution(call, &self)
                                       : find_impulse_response(call, &self));
}

const op deconvolve_op = {
    .name = "deconvolve",
    .summary = "impulse response from a response and its stimulus",
    .description =
        "The impulse response that turns the stimulus X into Y. It is as long as Y, and\n"
        "starts before time 0 if its gain needs that. Each signal of Y gets its own.\n"
        "--channel, --start and --duration apply to Y alone. One input stands for both,\n"
        "with the response first. With --axes it undoes the convolution of an image.",
    .operands = {"Y", "X"},
    .takes_one_too = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, deconvolve_options, .floor_db = 60),
    .shared = SHARED(RESAMPLE_OPTION, PRECISION_OPTION),
    .examples = EXAMPLES("fftk generate sweep --duration 1 -r 16k --fmax 8k -o sweep.wav",
                         "fftk convolve sweep.wav room.wav --dtype float32 -o heard.wav",
                         "fftk deconvolve heard.wav sweep.wav -o response.wav"),
    .open = open_deconvolved,
};
