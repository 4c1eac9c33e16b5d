/* convolve and correlate. */
#include "base/checked.h"
#include "data/axes.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/signal/convolve_methods.h"
#include "ops/signal/convolve_resample.h"

typedef struct {
    convolve_mode mode;
    axis_list axes;
} convolve_options;

static const choice modes[] = {
    {"full", CONVOLVE_FULL}, {"same", CONVOLVE_SAME}, {"valid", CONVOLVE_VALID}, {0}};

static const option_row rows[] = {
    {CHOICE("mode", modes, convolve_options, mode,
            "how much of the result to keep (default full)")},
    {VALUE("axes", "LIST", VALUE_AXES, convolve_options, axes,
           "the axes to work along (default: time, or else the last)"),
     .letters = "a", .alias = "axis"},
};
static const option_set option_rows = OPTION_SET(rows, convolve_options, 0);

/* *later becomes the number of axes that followed time, in the first operand that has it among
 * others. An operand with no time has it in the same place, unless it is a single kernel. */
static bool put_time_last(stream *operands[MOST_OPERANDS], size_t *later) {
    size_t times[MOST_OPERANDS];
    for (size_t i = MOST_OPERANDS; i-- > 0;) {
        const size_t rank = operands[i]->layout.rank;
        times[i] = labels_time_axis(&operands[i]->labels, rank);
        *later = times[i] != NO_AXIS && rank > 1 ? rank - 1 - times[i] : *later;
    }
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        const size_t rank = operands[i]->layout.rank;
        const size_t time = times[i] != NO_AXIS ? times[i] : rank - 1 - *later;
        if (time < rank && !stream_move_axis(operands[i], time, rank - 1)) {
            return false;
        }
    }
    return true;
}

/* They are those of the operand with more axes. */
static bool choose_axes(const invocation *call, convolve_task *task) {
    const convolve_options *options = call->options;
    stream wider = *(task->b->layout.rank > task->a->layout.rank ? task->b : task->a);
    task->shapes.rank = wider.layout.rank = size_max(wider.layout.rank, 1);
    axis_set axes = last_axes(1, task->shapes.rank);
    if (options->axes.count > 0 && !list_axes(&options->axes, &wider, &axes)) {
        return false;
    }
    for (size_t i = 0; i < axes.count; i++) {
        task->shapes.convolved[axes.values[i]] = true;
    }
    return true;
}

static bool can_stream(const convolve_task *task) {
    bool can = task->a->layout.rank > 0 && task->b->layout.rank > 0;
    for (size_t axis = 0; axis < task->shapes.rank; axis++) {
        can = can && task->shapes.convolved[axis] == (axis + 1 == task->shapes.rank);
    }
    return can;
}

static bool line_up(convolve_task *task) {
    convolution *shapes = &task->shapes;
    if (!convolution_line_up(shapes, &task->a->layout, &task->b->layout, task->a->limits->report)) {
        return false;
    }
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        if (shapes->convolved[axis] && (shapes->a[axis] == 0 || shapes->b[axis] == 0)) {
            return stream_fail(shapes->a[axis] == 0 ? task->a : task->b, "the input is empty");
        }
    }
    return true;
}

static stream *compute(const invocation *call, convolve_task *task) {
    const layout *a = &task->a->layout;
    bool fits = can_stream(task);
    const bool may_go_on = fits && (a->rank == 1 || a->order == ORDER_F);
    if (!stream_settle(task->b) || !(may_go_on || stream_learn_shape(task->a)) || !line_up(task)) {
        return NULL;
    }
    stream *result = fits ? convolve_by_blocks(task, &fits) : NULL;
    if (fits || !stream_learn_shape(task->a) || !line_up(task)) {
        return result;
    }
    return convolve_by_spectra(task, call_cheapest_order(call, a->order));
}

/* An operand's labels, lined up with the result's axes. */
static tensor_labels raised_labels(const stream *operand, size_t rank) {
    tensor_labels labels = operand->labels;
    for (size_t own = operand->layout.rank; own < rank; own++) {
        labels_insert_axis(&labels, own, 0, (axis_label){0});
    }
    return labels;
}

/* By how many steps the result starts after an operand. Under --mode same, the other operand counts
 * as centred on 0, so that smoothing moves nothing in time. */
static double steps_moved(const convolution *shapes, size_t axis, size_t operand) {
    const size_t other = operand == 0 ? shapes->b[axis] : shapes->a[axis];
    const size_t first = convolution_range(shapes->mode, shapes->a[axis], shapes->b[axis]).first;
    const size_t origin = shapes->correlate               ? shapes->b[axis] - 1
                          : shapes->mode == CONVOLVE_SAME ? (other - 1) / 2
                                                          : 0;
    return (double)first - (double)origin;
}

static axis_label convolved_label(const convolution *shapes, size_t axis, size_t operand,
                                  axis_label label) {
    const bool keeps_places =
        !shapes->correlate &&
        (operand == 0 ? shapes->mode == CONVOLVE_SAME || shapes->b[axis] == 1
                      : shapes->mode != CONVOLVE_SAME && shapes->a[axis] == 1);
    if (keeps_places) {
        return label;
    }
    if (label.per == 0 || (label.is_wrapped && !shapes->correlate)) {
        return (axis_label){.name = shapes->correlate ? NULL : label.name};
    }
    if (shapes->correlate) {
        label = (axis_label){"lag", label.unit, .span = label.span, .per = label.per,
                             .center = label.center};
    }
    label.start += steps_moved(shapes, axis, operand) * label.span / label.per;
    label.names = label.units = NULL;
    label.record = NULL;
    return label;
}

static bool has_unit(const tensor_labels *labels, size_t rank) {
    bool found = labels->unit != NULL;
    for (size_t axis = 0; axis < rank; axis++) {
        found = found || labels->axes[axis].units != NULL;
    }
    return found;
}

/* Each axis has the label of the first operand that has one there, and does not repeat along it. */
static tensor_labels result_labels(const convolution *shapes, const tensor_labels of[2]) {
    const size_t rank = shapes->rank;
    tensor_labels labels = {.name = of[labels_exist(&of[0], rank) ? 0 : 1].name,
                            .unit = of[0].unit != NULL ? of[0].unit : of[1].unit};
    for (size_t axis = 0; axis < rank; axis++) {
        const size_t lengths[] = {shapes->a[axis], shapes->b[axis]};
        for (size_t i = MOST_OPERANDS; i-- > 0;) {
            const axis_label *label = &of[i].axes[axis];
            if (axis_is_labelled(label) && shapes->convolved[axis]) {
                labels.axes[axis] = convolved_label(shapes, axis, i, *label);
            } else if (axis_is_labelled(label) && (lengths[i] != 1 || lengths[1 - i] == 1)) {
                labels.axes[axis] = *label;
            }
        }
    }
    if (has_unit(&of[0], rank) && has_unit(&of[1], rank)) {
        labels_set_unit(&labels, rank, NULL);
    }
    return labels;
}

/* Leaves B at its own rate, and gives the one that --resample asks of it, or 0. */
static bool open_with_response(invocation *call, stream *operands[MOST_OPERANDS], double *rate) {
    read_request request = call_request(call, 1);
    *rate = *(const bool *)call->op->variant ? 0 : request.resampled_rate;
    if (*rate == 0) {
        return call_inputs(call, operands);
    }
    request.resampled_rate = 0;
    operands[0] = call_input(call, 0);
    operands[1] = operands[0] == NULL ? NULL : call_open(call, call->inputs[1], &request);
    return operands[1] != NULL;
}

static stream *open_convolved(invocation *call) {
    const convolve_options *options = call->options;
    stream *operands[MOST_OPERANDS];
    size_t later = 0;
    double rate = 0;
    if (!open_with_response(call, operands, &rate) ||
        (options->axes.count == 0 && !put_time_last(operands, &later))) {
        return NULL;
    }
    convolve_task task = {
        .a = operands[0],
        .b = operands[1],
        .shapes = {.mode = options->mode, .correlate = *(const bool *)call->op->variant},
        .type = dtype_working(call_precision(call, operands[0], operands[1]),
                              operands[0]->layout.type.is_complex ||
                                  operands[1]->layout.type.is_complex)};
    response_margin margin = {0};
    if (!choose_axes(call, &task) || (rate != 0 && !response_resample(&task, rate, &margin))) {
        return NULL;
    }
    const size_t rank = task.shapes.rank;
    const tensor_labels labels[] = {raised_labels(task.a, rank), raised_labels(task.b, rank)};
    stream *result = response_margin_add(&task, &margin) ? compute(call, &task) : NULL;
    if (result == NULL) {
        return NULL;
    }
    response_margin_remove(&task.shapes, &margin);
    result->labels = result_labels(&task.shapes, labels);
    return stream_move_axis(result, rank - 1, rank - 1 - later) ? result : NULL;
}

const op convolve_op = {
    .name = "convolve",
    .summary = "convolve two tensors",
    .description =
        "As SciPy's fftconvolve, along --axes, or time, or else the last axis. The other\n"
        "axes broadcast. Along time or the last axis, the larger input streams past the\n"
        "smaller. The result starts at A's time, or later with --mode valid. With\n"
        "--resample, B is taken as a response, and keeps its gain.",
    .examples = EXAMPLES("fftk convolve speech.wav room.wav -o reverberant.wav",
                         "fftk convolve image.npy w.npy --axes 0,1 --mode same -o filtered.npy"),
    .operands = {"A", "B"},
    .writes = WRITES_TENSOR,
    .options = &option_rows,
    .shared = SHARED(RESAMPLE_OPTION, PRECISION_OPTION),
    .variant = &(const bool){false},
    .open = open_convolved,
};

const op correlate_op = {
    .name = "correlate",
    .summary = "cross-correlate two tensors",
    .description =
        "As SciPy's correlate: A convolved with B reversed and conjugated, along --axes,\n"
        "or time, or else the last axis. That axis becomes the lag: in the full result,\n"
        "index i is the lag i - (length of B - 1). The other axes broadcast.",
    .examples = EXAMPLES("fftk correlate x.npy y.npy -o lags.npy",
                         "fftk correlate speech.wav room.wav --mode valid -o match.npy"),
    .operands = {"A", "B"},
    .selects_all = true,
    .writes = WRITES_TENSOR,
    .options = &option_rows,
    .shared = SHARED(RESAMPLE_OPTION, PRECISION_OPTION),
    .variant = &(const bool){true},
    .open = open_convolved,
};
