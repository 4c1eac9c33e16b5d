#include "ops/signal/convolve_resample.h"

#include <math.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/signal/rate_change.h"
#include "signal/kernels.h"
#include "signal/rate/ratio.h"

/* In samples at the lower rate. */
enum { RINGING = 512, MARGINS_TRIED = 4096 };

static bool fetch_scaled(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const dtype type = self->layout.type;
    if (!stream_fetch(self->inner, type, elements, first, count, got)) {
        return false;
    }
    signal_kernels_for(dtype_precision(type))
        ->rescale(elements, type.is_complex ? 2 * *got : *got, -INFINITY,
                  *(const double *)self->state, 0);
    return true;
}

static bool scale(stream *samples, double gain) {
    static const stream_methods methods = {.fetch = fetch_scaled};
    double *state = stream_wrap(samples, &methods, sizeof *state);
    if (state != NULL) {
        *state = gain;
    }
    return state != NULL;
}

/* A time that is a whole number of samples at both rates, or as nearly as can be, so that the
 * response does not move. It is in samples of the lower rate. */
static double whole_margin(double ratio) {
    double best = RINGING;
    double least_error = INFINITY;
    for (int tried = RINGING; tried < RINGING + MARGINS_TRIED && least_error > 1e-7; tried++) {
        const double error = fabs(remainder(tried * ratio, 1));
        best = error < least_error ? tried : best;
        least_error = fmin(error, least_error);
    }
    return best;
}

static size_t convolved_axes(const convolution *shapes) {
    size_t count = 0;
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        count += shapes->convolved[axis];
    }
    return count;
}

/* Of signals along the last axis. */
static bool resample_with_margin(stream *response, double rate, fftk_precision precision,
                                 size_t *margin) {
    const double own = signals_rate(response);
    const double lower = fmin(own, rate);
    const double seconds = whole_margin(fmax(own, rate) / lower) / lower;
    const size_t zeros = (size_t)round(seconds * own);
    const double start = signals_start(response);
    const size_t length =
        ratio_results(ratio_of_rates(rate, own), signals_length(&response->layout));
    *margin = (size_t)round(seconds * rate);
    if (!stream_pad(response, response->layout.rank - 1, zeros, 2 * zeros) ||
        !resample_stage(response, rate, precision) ||
        !stream_cut(response, 0, size_add(length, 2 * *margin))) {
        return false;
    }
    signals_axis(response)->start = start;
    return true;
}

bool response_resample(convolve_task *task, double rate, response_margin *margin) {
    stream *response = task->b;
    const size_t rank = response->layout.rank;
    const size_t time = labels_time_axis(&response->labels, rank);
    const fftk_precision precision = dtype_precision(task->type);
    if (time == NO_AXIS) {
        return resample_stage(response, rate, precision);
    }
    const double own = axis_rate(&response->labels.axes[time]);
    if (own == rate) {
        return true;
    }
    if (!stream_settle(response) || !stream_move_axis(response, time, rank - 1)) {
        return false;
    }
    margin->axis = time + task->shapes.rank - rank;
    const bool is_response = task->shapes.convolved[margin->axis];
    const bool has_margin =
        is_response && convolved_axes(&task->shapes) == 1 && rank - time <= task->a->layout.rank &&
        layout_elements(&response->layout) > 0 && fmax(own / rate, rate / own) <= RATIO_LIMIT;
    return (has_margin ? resample_with_margin(response, rate, precision, &margin->samples)
                       : resample_stage(response, rate, precision)) &&
           (!is_response || scale(response, own / rate)) &&
           stream_move_axis(response, rank - 1, time);
}

/* The full result is the valid one of a padded signal. */
bool response_margin_add(convolve_task *task, response_margin *margin) {
    convolution *shapes = &task->shapes;
    margin->mode = shapes->mode;
    if (margin->samples == 0 || shapes->mode == CONVOLVE_SAME) {
        return true;
    }
    const size_t from_end = shapes->rank - margin->axis;
    const size_t taps = task->b->layout.shape[task->b->layout.rank - from_end];
    margin->padding = shapes->mode == CONVOLVE_FULL ? taps - 1 - margin->samples : margin->samples;
    shapes->mode = CONVOLVE_VALID;
    return stream_pad(task->a, task->a->layout.rank - from_end, margin->padding, margin->padding);
}

void response_margin_remove(convolution *shapes, const response_margin *margin) {
    shapes->mode = margin->mode;
    shapes->b[margin->axis] -= 2 * margin->samples;
    if (shapes->a[margin->axis] != LENGTH_UNKNOWN) {
        shapes->a[margin->axis] -= 2 * margin->padding;
    }
}
