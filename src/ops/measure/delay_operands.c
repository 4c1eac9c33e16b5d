#include "ops/measure/delay_operands.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "data/axes.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "signal/kernels.h"
#include "signal/scaling.h"
#include "tensor/arithmetic.h"
#include "tensor/summary.h"

enum { LONGEST_FADE = 256, FADE_SHARE = 8 };

typedef struct {
    delay_operand part;
    bool fades;
} preparation;

/* A fade is a raised cosine. */
static double weight_at(const preparation *self, size_t axis, size_t place) {
    const size_t length = self->part.samples->layout.shape[axis];
    if (place < self->part.cut[axis].before || place + self->part.cut[axis].after >= length) {
        return 0;
    }
    const size_t fade = self->fades ? size_min(length / FADE_SHARE, LONGEST_FADE) : 0;
    const size_t inside = size_min(place, length - 1 - place);
    return inside >= fade ? 1 : 0.5 - 0.5 * cos(M_PI * ((double)inside + 0.5) / (double)fade);
}

static bool has_weights(const preparation *self) {
    bool found = self->fades;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        found = found || self->part.cut[axis].before + self->part.cut[axis].after > 0;
    }
    return found;
}

static void weigh(const preparation *self, const layout *tensor, double *values, size_t first,
                  size_t count) {
    const size_t parts = tensor->type.is_complex ? 2 : 1;
    const size_t length = tensor->shape[tensor->rank - 1];
    for (size_t i = 0; i < count;) {
        double of_row = 1;
        size_t row = (first + i) / length;
        for (size_t axis = tensor->rank - 1; axis-- > 0; row /= tensor->shape[axis]) {
            of_row *= weight_at(self, axis, row % tensor->shape[axis]);
        }
        for (size_t place = (first + i) % length; place < length && i < count; place++, i++) {
            const double weight = of_row * weight_at(self, tensor->rank - 1, place);
            for (size_t part = 0; part < parts; part++) {
                values[i * parts + part] *= weight;
            }
        }
    }
}

static bool fetch_prepared(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const preparation *state = self->state;
    const dtype type = self->layout.type;
    if (!stream_fetch(self->inner, type, elements, first, count, got)) {
        return false;
    }
    double *values = elements;
    scaling_apply(type, values, values, *got, -state->part.exponent);
    const double offset[] = {ldexp(state->part.offset[0], -state->part.exponent),
                             ldexp(state->part.offset[1], -state->part.exponent)};
    if (!type.is_complex) {
        signal_kernels_for(FFTK_DOUBLE)->rescale(values, *got, -INFINITY, 1, -offset[0]);
    }
    for (size_t i = 0; type.is_complex && i < 2 * *got; i++) {
        values[i] -= offset[i % 2];
    }
    if (has_weights(state)) {
        weigh(state, &self->layout, values, first, *got);
    }
    return true;
}

stream *delay_operands_open(const delay_operands *found, size_t operand, bool fades) {
    static const stream_methods methods = {.fetch = fetch_prepared};
    stream *self = stream_share(found->parts[operand].samples);
    preparation *state = self == NULL ? NULL : stream_wrap(self, &methods, sizeof *state);
    if (state == NULL) {
        return NULL;
    }
    *state = (preparation){found->parts[operand], fades};
    self->layout.type = dtype_working(FFTK_DOUBLE, found->type.is_complex);
    return self;
}

/* Hands it to `gather`, block by block. It takes NULL. */
static bool read_through(stream *input, bool (*gather)(void *, const row_block *), void *context) {
    return input != NULL && rows_run(&(row_job){.inputs = {{input, input->layout.type, 1}},
                                                .rows = layout_elements(&input->layout),
                                                .gather = gather,
                                                .context = context},
                                     input->limits);
}

/* About the first sample, so that a constant has exactly no spread. It is of half the values, whose
 * differences cannot overflow. */
typedef struct {
    size_t parts;
    double share; /* of a sample in the mean */
    double first[2], mean[2];
    summary range;
} extent;

static bool widen(void *context, const row_block *rows) {
    extent *seen = context;
    for (size_t part = 0; part < seen->parts; part++) {
        double *values = (double *)rows->inputs[0] + part;
        const double first = seen->first[part] =
            rows->first == 0 ? values[0] / 2 : seen->first[part];
        double sum = 0;
        for (size_t i = 0; i < rows->count; i++) {
            values[i * seen->parts] = values[i * seen->parts] / 2 - first;
            sum += values[i * seen->parts] * seen->share;
        }
        seen->mean[part] += sum;
    }
    const summary more = summarise(rows->inputs[0], rows->count * seen->parts);
    summary_merge(&seen->range, &more);
    return true;
}

/* `role` names the operand within its input. */
static bool level_out(delay_operands *found, size_t operand, const char *role) {
    delay_operand *part = &found->parts[operand];
    const double count = (double)layout_elements(&part->samples->layout);
    extent seen = {.parts = found->type.is_complex ? 2 : 1, .share = 1 / count};
    if (!read_through(delay_operands_open(found, operand, false), widen, &seen)) {
        return false;
    }
    if (seen.range.rms == 0) {
        report_mark_unanswered(part->samples->limits->report);
        return stream_fail(part->samples, "%s is silent, so it has no delay to measure", role);
    }
    part->offset[0] = 2 * (seen.first[0] + seen.mean[0]);
    part->offset[1] = 2 * (seen.first[1] + seen.mean[1]);
    part->exponent = ilogb(seen.range.rms) + 1;
    const double rms = ldexp(seen.range.rms, 1 - part->exponent);
    const double mean = ldexp(hypot(seen.mean[0], seen.mean[1]), 1 - part->exponent);
    part->energy = count * ((double)seen.parts * rms * rms - mean * mean);
    return true;
}

/* Moves the axes of the delay to the end, and so leaves the signals along those before them. */
static bool put_axes_last(stream *input, const axis_list *axes, delay_operands *found) {
    const size_t rank = input->layout.rank;
    axis_set chosen = last_axes(1, rank);
    if (rank == 0) {
        return stream_fail(input, "a scalar has no time axis");
    }
    if (axes->count > 0 && !list_axes(axes, input, &chosen)) {
        return false;
    }
    size_t order[MAX_RANK];
    size_t signal_axes = 0;
    size_t lag_axes = 0;
    for (size_t axis = 0; axis < rank; axis++) {
        size_t i = 0;
        while (i < chosen.count && chosen.values[i] != axis) {
            i++;
        }
        if (i < chosen.count) {
            found->numbers[i] = axis;
            found->listed[i] = LAG_AXES - found->axes + lag_axes;
        }
        order[i < chosen.count ? rank - found->axes + lag_axes++ : signal_axes++] = axis;
    }
    return stream_settle(input) &&
           (layout_elements(&input->layout) > 0 || stream_fail(input, "the input is empty")) &&
           stream_transpose(input, order);
}

static bool average_signals(stream *input, size_t axes) {
    size_t count = 1;
    bool well = true;
    while (well && input->layout.rank > axes) {
        count *= input->layout.shape[0];
        well = input->layout.shape[0] == 1 ? stream_drop_axis(input, 0)
                                           : stream_mix(input, FFTK_DOUBLE);
    }
    if (well && count > 1) {
        report_warn(input->limits->report,
                    "%s: its %zu signals are averaged; pick one with --channel", input->name,
                    count);
    }
    return well;
}

bool delay_operands_find(pair *both, const axis_list *axes, delay_operands *found) {
    static const char *const roles[] = {"its first signal", "its second signal"};
    stream *first = both->inputs[0];
    const bool holds_both = both->inputs[1] == NULL;
    *found = (delay_operands){.type = pair_type(both), .axes = size_max(axes->count, 1)};
    if (found->axes > LAG_AXES) {
        return report_fail(first->limits->report, "--axes: a delay has %d axes at most", LAG_AXES);
    }
    if (!(holds_both || put_axes_last(both->inputs[1], axes, found)) ||
        !put_axes_last(first, axes, found) ||
        (holds_both && !pair_split(both, first->layout.rank - found->axes))) {
        return false;
    }
    const size_t missing = LAG_AXES - found->axes;
    for (size_t i = 0; i < 2; i++) {
        stream *samples = found->parts[i].samples = both->inputs[i];
        if (!average_signals(samples, found->axes) || !stream_reorder(samples, ORDER_C) ||
            !level_out(found, i, holds_both ? roles[i] : "the input")) {
            return false;
        }
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            found->shapes[i][axis] = axis < missing ? 1 : samples->layout.shape[axis - missing];
        }
    }
    return true;
}

bool delay_operand_read(stream *operand, double *values, ptrdiff_t first, size_t count) {
    const dtype type = operand->layout.type;
    const size_t size = dtype_size(type);
    const size_t length = layout_elements(&operand->layout);
    const size_t before = first < 0 ? size_min((size_t)-first, count) : 0;
    const size_t from = first < 0 ? 0 : size_min((size_t)first, length);
    const size_t inside = size_min(count - before, length - from);
    char *bytes = (char *)values;
    memset(bytes, 0, before * size);
    memset(bytes + (before + inside) * size, 0, (count - before - inside) * size);
    return inside == 0 || stream_read_at(operand, type, bytes + before * size, from, inside);
}

size_t delay_operands_shared(const delay_operands *found, size_t axis, ptrdiff_t lag) {
    const size_t in_a = found->shapes[0][axis];
    const size_t in_b = found->shapes[1][axis];
    return size_min(in_a - size_min(lag > 0 ? (size_t)lag : 0, in_a),
                    in_b - size_min(lag < 0 ? (size_t)-lag : 0, in_b));
}

typedef struct {
    size_t parts;
    double of_each[2], of_both; /* Σ|a|², Σ|b|² and Σ|a·b|² */
} powers;

static bool add_powers(void *context, const row_block *rows) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    powers *sums = context;
    const size_t reals = rows->count * sums->parts;
    for (size_t i = 0; i < 2; i++) {
        sums->of_each[i] += kernels->energy(rows->inputs[i], reals);
    }
    multiply(dtype_working(FFTK_DOUBLE, sums->parts == 2), rows->inputs[0], rows->inputs[0],
             rows->inputs[1], rows->count);
    sums->of_both += kernels->energy(rows->inputs[0], reals);
    return true;
}

bool delay_operands_evenness(const delay_operands *found, const double lags[LAG_AXES],
                             double *evenness) {
    const size_t missing = LAG_AXES - found->axes;
    powers sums = {.parts = found->type.is_complex ? 2 : 1};
    row_job job = {.gather = add_powers, .context = &sums};
    for (size_t i = 0; i < 2; i++) {
        stream *part = delay_operands_open(found, i, false);
        for (size_t axis = missing; part != NULL && axis < LAG_AXES; axis++) {
            const ptrdiff_t lag = lround(lags[axis]);
            const ptrdiff_t start = i == 0 ? lag : -lag;
            part = stream_slice(part, axis - missing, start > 0 ? (size_t)start : 0, 1,
                                delay_operands_shared(found, axis, lag))
                       ? part
                       : NULL;
        }
        if (part == NULL) {
            return false;
        }
        job.inputs[i] = (row_input){part, part->layout.type, 1};
        job.rows = layout_elements(&part->layout);
    }
    const bool well = rows_run(&job, found->parts[0].samples->limits);
    *evenness = fmin(sums.of_each[0] * sums.of_each[1] / sums.of_both / (double)job.rows, 1);
    return well;
}

typedef struct {
    overlap *sums;
    size_t parts;
} overlap_reading;

static bool add_to_overlap(void *context, const row_block *rows) {
    const overlap_reading *reading = context;
    overlap_add(reading->sums, rows->inputs[0], reading->parts, rows->first, rows->count);
    return true;
}

bool delay_operands_overlap(const delay_operands *found, size_t operand, const lag_box *box,
                            overlap *sums) {
    overlap_reading reading = {sums, found->type.is_complex ? 2 : 1};
    overlap_extent extents[2][LAG_AXES];
    for (size_t i = 0; i < 2; i++) {
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            const size_t length = found->shapes[i][axis];
            const size_t missing = LAG_AXES - found->axes;
            const margins cut = axis < missing ? (margins){0} : found->parts[i].cut[axis - missing];
            extents[i][axis] = (overlap_extent){length, cut.before, length - cut.after};
        }
    }
    if (!overlap_start(sums, extents[operand], extents[1 - operand], box, operand == 0 ? 1 : -1)) {
        return report_no_memory(found->parts[operand].samples->limits->report);
    }
    if (!read_through(delay_operands_open(found, operand, false), add_to_overlap, &reading)) {
        return false;
    }
    overlap_finish(sums);
    return true;
}
