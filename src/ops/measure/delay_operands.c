#include "ops/measure/delay_operands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/axes.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/transform/factors.h"
#include "signal/kernels.h"
#include "signal/scaling.h"
#include "tensor/arithmetic.h"

enum { LONGEST_FADE = 256, FADE_SHARE = 8, GUESSED_FROM = 1024, RUN = 8192 };

/* Values within this power of two of 1 have squares that can be added up. */
enum { ORDINARY_EXPONENT = 200, ORDINARY_SINGLE_EXPONENT = 100 };

typedef struct {
    delay_operand part;
    bool fades;
    double ramps[LAG_AXES][LONGEST_FADE];
} preparation;

static size_t fade_length(const preparation *self, size_t length) {
    return self->fades ? size_min(length / FADE_SHARE, LONGEST_FADE) : 0;
}

static double weight_at(const preparation *self, size_t axis, size_t place) {
    const size_t length = self->part.samples->layout.shape[axis];
    if (place < self->part.cut[axis].before || place + self->part.cut[axis].after >= length) {
        return 0;
    }
    const size_t fade = fade_length(self, length);
    const size_t inside = size_min(place, length - 1 - place);
    return inside >= fade ? 1 : self->ramps[axis][inside];
}

static bool has_weights(const preparation *self) {
    bool found = self->fades;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        found = found || self->part.cut[axis].before + self->part.cut[axis].after > 0;
    }
    return found;
}

/* The middle of a row has one weight. */
static void weigh(const preparation *self, const layout *tensor, void *values, size_t first,
                  size_t count) {
    const size_t last = tensor->rank - 1;
    const size_t length = tensor->shape[last];
    const size_t fade = fade_length(self, length);
    const size_t from = size_max(self->part.cut[last].before, fade);
    const size_t to = length - size_min(size_max(self->part.cut[last].after, fade), length);
    for (size_t i = 0; i < count;) {
        double of_row = 1;
        size_t row = (first + i) / length;
        for (size_t axis = last; axis-- > 0; row /= tensor->shape[axis]) {
            of_row *= weight_at(self, axis, row % tensor->shape[axis]);
        }
        for (size_t place = (first + i) % length; place < length && i < count;) {
            const size_t run = place >= from && place < to ? size_min(to - place, count - i) : 1;
            const double weight = of_row * weight_at(self, last, place);
            if (weight != 1) {
                multiply_by_real(tensor->type, (char *)values + i * dtype_size(tensor->type), run,
                                 weight);
            }
            place += run;
            i += run;
        }
    }
}

static bool fetch_prepared(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const preparation *state = self->state;
    const dtype type = self->layout.type;
    if (!stream_fetch(self->inner, type, elements, first, count, got)) {
        return false;
    }
    const bool scales_first = type.is_complex || abs(state->part.exponent) > ORDINARY_EXPONENT;
    scaling_apply(type, elements, elements, *got, scales_first ? -state->part.exponent : 0);
    const double offset[] = {ldexp(state->part.offset[0], -state->part.exponent),
                             ldexp(state->part.offset[1], -state->part.exponent)};
    if (!type.is_complex) {
        signal_kernels_for(dtype_precision(type))
            ->rescale(elements, *got, -INFINITY, scales_first ? 1 : ldexp(1, -state->part.exponent),
                      -offset[0]);
    }
    for (size_t i = 0; type.is_complex && i < 2 * *got; i++) {
        ((double *)elements)[i] -= offset[i % 2];
    }
    if (has_weights(state)) {
        weigh(state, &self->layout, elements, first, *got);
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
    state->part = found->parts[operand];
    state->fades = fades;
    for (size_t axis = 0; axis < found->axes; axis++) {
        const size_t fade = fade_length(state, self->layout.shape[axis]);
        for (size_t i = 0; i < fade; i++) {
            state->ramps[axis][i] = 0.5 - 0.5 * cos(M_PI * ((double)i + 0.5) / (double)fade);
        }
    }
    self->layout.type = dtype_working(FFTK_DOUBLE, found->type.is_complex);
    return self;
}

/* An offset that is smaller than the signal may be rounded as the samples are. */
void delay_operand_narrow(stream *operand, dtype type) {
    const delay_operand *part = &((const preparation *)operand->state)->part;
    if (!type.is_complex && abs(part->exponent) < ORDINARY_SINGLE_EXPONENT &&
        fabs(part->offset[0]) < ldexp(1, part->exponent - 1)) {
        operand->layout.type = type;
    }
}

/* The mean of the first few samples. It is taken about the very first, so that a constant has
 * exactly no spread, and of half the values, whose differences cannot overflow. */
static bool guess_offset(delay_operand *part, dtype type) {
    const size_t parts = type.is_complex ? 2 : 1;
    const size_t count = size_min(GUESSED_FROM / parts, layout_elements(&part->samples->layout));
    double values[GUESSED_FROM];
    if (!stream_read_at(part->samples, type, values, 0, count)) {
        return false;
    }
    for (size_t which = 0; which < parts; which++) {
        double mean = 0;
        for (size_t i = 0; i < count; i++) {
            mean += (values[i * parts + which] / 2 - values[which] / 2) / (double)count;
        }
        part->offset[which] = values[which] + mean + mean;
    }
    return true;
}

/* By a mean of the operand as it is scaled. Gives what that is after rounding. */
static double complex move_offset(delay_operand *part, double complex mean) {
    double moves[] = {creal(mean), cimag(mean)};
    for (size_t i = 0; i < 2; i++) {
        const double before = ldexp(part->offset[i], -part->exponent);
        part->offset[i] = ldexp(before + moves[i], part->exponent);
        moves[i] = ldexp(part->offset[i], -part->exponent) - before;
    }
    return moves[0] + I * moves[1];
}

/* One reading is enough, unless it shows that the scale or the guess of the offset was far out.
 * `role` names the operand within its input. */
static bool level_out(delay_operands *found, size_t operand, const char *role) {
    delay_operand *part = &found->parts[operand];
    ledger *book = arena_allocate(part->samples->limits, 1, sizeof *book);
    stream *scaled = book != NULL ? delay_operands_open(found, operand, false) : NULL;
    if (scaled == NULL || !ledger_create(book, scaled) ||
        !guess_offset(part, scaled->layout.type)) {
        return false;
    }
    for (bool has_moved = false;;) {
        moments all;
        double peak = 0;
        scaled = delay_operands_open(found, operand, false);
        if (scaled == NULL || !ledger_fill(book, scaled, &all, &peak)) {
            return false;
        }
        if (peak != 0 && (isinf(peak) || abs(ilogb(peak)) > ORDINARY_EXPONENT)) {
            part->exponent += isinf(peak) ? ORDINARY_EXPONENT : ilogb(peak);
            continue;
        }
        const double energy = all.squares - creal(all.sum * conj(all.sum)) / all.count;
        const double complex mean = move_offset(part, all.sum / all.count);
        if (energy < all.squares / 4 && !has_moved) {
            has_moved = true;
            continue;
        }
        if (!(energy > 0)) {
            report_mark_unanswered(part->samples->limits->report);
            return stream_fail(part->samples, "%s is silent, so it has no delay to measure", role);
        }
        const int exponent = ilogb(sqrt(energy / all.count));
        ledger_close(book, mean, ldexp(1, -exponent));
        part->exponent += exponent;
        part->energy = ldexp(energy, -2 * exponent);
        part->book = book;
        return true;
    }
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
    size_t parts, count;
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
    sums->count += rows->count;
    sums->of_both += kernels->energy(rows->inputs[0], reals);
    return true;
}

bool delay_operands_pass(const delay_operands *found, const double lags[LAG_AXES],
                         bool (*gather)(void *context, const row_block *rows), void *context) {
    const size_t missing = LAG_AXES - found->axes;
    row_job job = {.gather = gather, .context = context};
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
    return rows_run(&job, found->parts[0].samples->limits);
}

bool delay_operands_evenness(const delay_operands *found, const double lags[LAG_AXES],
                             double *evenness) {
    powers sums = {.parts = found->type.is_complex ? 2 : 1};
    const bool well = delay_operands_pass(found, lags, add_powers, &sums);
    *evenness = fmin(sums.of_each[0] * sums.of_each[1] / sums.of_both / (double)sums.count, 1);
    return well;
}

/* `room` has RUN elements. */
static bool add_samples(overlap *sums, stream *operand, size_t first, size_t end, double *room) {
    const dtype type = operand->layout.type;
    for (; first < end; first += RUN) {
        const size_t count = size_min(RUN, end - first);
        if (!stream_read_at(operand, type, room, first, count)) {
            return false;
        }
        overlap_add(sums, room, type.is_complex ? 2 : 1, first, count);
    }
    return true;
}

/* Only the slices at which the overlap may start or end are read. The ledger has those between. */
static bool add_operand(overlap *sums, const delay_operands *found, size_t operand) {
    const ledger *book = found->parts[operand].book;
    const overlap_axis *along = &sums->axes[LAG_AXES - found->axes];
    const size_t end = along->first_end + along->ends - 1;
    size_t from = along->first_start + along->starts - 1;
    size_t to = along->ends > 0 ? along->first_end : from;
    ledger_narrow(book, &from, &to);
    stream *samples = delay_operands_open(found, operand, false);
    const size_t reals = size_max(RUN, book->slice) * (book->parts + 1);
    double *room = samples != NULL ? stream_chunk(samples->limits, reals * sizeof *room) : NULL;
    if (room == NULL) {
        return false;
    }
    const size_t slice = layout_slice_elements(&samples->layout);
    if (from < to) {
        ledger_slabs(book, from, to, (totals){room + slice, room});
        overlap_add_totals(sums, room + slice, room, book->parts, from * slice, slice, to - from);
    }
    const bool well = add_samples(sums, samples, along->first_start * slice, from * slice, room) &&
                      add_samples(sums, samples, to * slice, end * slice, room);
    free(room);
    return well;
}

bool delay_operands_overlap(const delay_operands *found, size_t operand, const lag_box *box,
                            overlap *sums) {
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
    if (!add_operand(sums, found, operand)) {
        return false;
    }
    overlap_finish(sums);
    return true;
}
