#include "ops/analysis/uneven.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/text/options.h"
#include "tensor/median.h"

enum { FEWEST_SAMPLES = 5, MOST_PARTS_OF_STEP = 12, USUAL_BINS = 1 << 20 };

/* The mean of e^(2πi·time/step) for times that lie on a grid. Nightly observations stay below it.
 */
static const double ON_GRID = 0.995;

static const char frame_options_names[] = "size hop window average resample";

static bool lies_on_grid(const uneven *self, double step) {
    double re = 0;
    double im = 0;
    const size_t stride = self->length / 4096 + 1;
    for (size_t i = 0; i < self->length; i += stride) {
        re += cos(2 * M_PI * self->times[i] / step);
        im += sin(2 * M_PI * self->times[i] / step);
    }
    return hypot(re, im) >= ON_GRID * (double)size_ceil_div(self->length, stride);
}

/* The step that makes each of the times' own a whole multiple, starting from a guess. Short steps
 * come first, and make the guess good enough for the long ones. */
static double settle_step(const double *steps, size_t count, double guess) {
    double span = 0;
    double slots = 0;
    for (size_t i = 0; i < count; i++) {
        span += steps[i];
        slots += rint(steps[i] / guess);
        guess = slots > 0 && steps[i] > guess / 2 && (i + 1 == count || steps[i + 1] > 1.2 * guess)
                    ? span / slots
                    : guess;
    }
    return guess;
}

/* Sets the step, and gives twice the highest frequency to try. */
static double find_rate(uneven *self, double *steps) {
    size_t count = 0;
    for (size_t i = 1; i < self->length; i++) {
        steps[count] = fabs(self->times[i] - self->times[i - 1]);
        count += steps[count] > 0;
    }
    sort_doubles(steps, count);
    for (size_t parts = 1; parts <= MOST_PARTS_OF_STEP; parts++) {
        self->step = settle_step(steps, count, steps[count / 16] / (double)parts);
        const bool is_vast = self->duration / self->step >
                             fmax(USUAL_BINS, 100 * (double)self->length); /* only their digits */
        if (!is_vast && lies_on_grid(self, self->step)) {
            return 1 / self->step;
        }
    }
    self->step = fmin(steps[count / 2] / M_LN2, self->duration / (double)count);
    const double sides = self->input->layout.type.is_complex ? 1 : 2;
    return fmax(sides * (USUAL_BINS - 1) / (UNEVEN_OVERSAMPLING * self->duration), 1 / self->step);
}

static bool read_times(uneven *self) {
    axis_label *axis = signals_axis(self->input);
    const bool has_coordinates = axis_has_coordinates(axis);
    double first = INFINITY;
    double last = -INFINITY;
    bool are_finite = true;
    for (size_t i = 0; i < self->length; i++) {
        self->times[i] = axis_coordinate(axis, self->length, i);
        are_finite = are_finite && isfinite(self->times[i]);
        first = fmin(first, self->times[i]);
        last = fmax(last, self->times[i]);
    }
    self->duration = last - first;
    if (self->length < FEWEST_SAMPLES || !are_finite || !isnormal(self->duration)) {
        report_mark_unanswered(self->input->limits->report);
        return stream_fail(self->input,
                           "a fit needs at least %d samples, at different finite times",
                           FEWEST_SAMPLES);
    }
    for (size_t i = 0; i < self->length; i++) {
        self->times[i] -= first + self->duration / 2;
    }
    const double rate = find_rate(self, self->kept_times);
    if (has_coordinates) { /* from here on, it only tells what the frequencies are */
        axis->values = NULL;
        axis->span = 1;
        axis->per = rate;
    }
    return true;
}

static void release(void *thing) {
    uneven *self = thing;
    periodogram_destroy(self->search);
    free(self->values);
}

static size_t held_bytes(const uneven *self) {
    const size_t parts = self->input->layout.type.is_complex ? 2 : 1;
    return size_mul(size_add(size_mul(self->signals, parts), 5), self->length * sizeof(double));
}

static uneven *load(const invocation *call, stream *input) {
    const resources *limits = &call->limits;
    uneven *self = arena_allocate(limits, 1, sizeof *self);
    if (self == NULL || !arena_defer(limits, release, self) ||
        !call_refuse(call, frame_options_names,
                     "needs even samples; leave it out, or read a table with --gaps fill") ||
        !stream_reorder(input, ORDER_C) || !stream_learn_shape(input)) {
        return NULL;
    }
    const bool is_complex = input->layout.type.is_complex;
    self->input = input;
    self->signals = signals_count(&input->layout);
    self->length = signals_length(&input->layout);
    if (!budget_require(limits, held_bytes(self), "%s: a fit to %zu samples", input->name,
                        self->length) ||
        (self->times = arena_allocate(limits, self->length, 4 * sizeof(double))) == NULL) {
        return NULL;
    }
    self->kept_times = self->times + self->length;
    void *values = NULL;
    const bool well = read_times(self) && call_band(call, input, &self->range) &&
                      stream_load(input, dtype_working(FFTK_DOUBLE, is_complex), &values);
    self->values = values;
    self->signal = (uneven_signal){.times = self->kept_times,
                                   .duration = self->duration,
                                   .is_complex = is_complex,
                                   .residual = self->kept_times + self->length};
    return well && (self->range.fmin <= self->range.fmax ||
                    call_fail(call, "--fmin %.10g is above --fmax %.10g", self->range.fmin,
                              self->range.fmax))
               ? self
               : NULL;
}

stream *uneven_open(invocation *call, const char *path, uneven **fit) {
    const bool is_asked_for = text_options_of(call->values)->gaps == GAPS_FIT;
    read_request request = call_request(call, 0);
    request.can_fit =
        is_asked_for ||
        (option_given_among(call->values, frame_options_names) == NULL && request.select.rate == 0);
    stream *input = call_open(call, path, &request);
    *fit = NULL;
    if (input == NULL || input->layout.rank == 0 ||
        (!is_asked_for && signals_axis(input)->values == NULL)) {
        return input;
    }
    *fit = load(call, input);
    return *fit != NULL ? input : NULL;
}

bool uneven_plan(uneven *self, double low, double high, double tolerance) {
    const band *range = &self->range;
    const double step = 1 / (UNEVEN_OVERSAMPLING * self->duration);
    const double first = ceil((low - range->center) / step - 1e-6);
    const double bins = floor((high - range->center) / step + 1e-6) - first + 1;
    if (!(bins >= 1)) {
        report_mark_unanswered(self->input->limits->report);
        return stream_fail(self->input,
                           "--fmin and --fmax leave no frequency to try; without --fmax they end "
                           "at %.10g %s",
                           range->high, band_unit_words(range));
    }
    self->grid = (periodogram_spec){.count = self->length,
                                    .times = self->kept_times,
                                    .is_complex = self->signal.is_complex,
                                    .first = first * step,
                                    .step = step,
                                    .bins = (size_t)fmin(bins, 0x1p50),
                                    .tolerance = tolerance,
                                    .threads = self->input->limits->threads};
    const size_t bytes = size_add(held_bytes(self), periodogram_bytes(&self->grid));
    return bytes <= budget_bytes(self->input->limits) ||
           stream_fail(self->input,
                       "a fit at %.3g frequencies is beyond --memory; lower --fmax, pick a stretch "
                       "with --start and --duration, or give --gaps fill",
                       bins);
}

/* Gives whether they lie where those of the signal before did. */
static bool gather_samples(uneven *self, size_t index) {
    uneven_signal *signal = &self->signal;
    const size_t parts = signal->is_complex ? 2 : 1;
    const double *values = self->values + index * self->length * parts;
    const size_t count_before = signal->count;
    bool lie_alike = true;
    signal->count = 0;
    self->scale = 0;
    for (size_t i = 0; i < self->length; i++) {
        const double re = values[i * parts];
        const double im = signal->is_complex ? values[i * parts + 1] : 0;
        if (isfinite(re) && isfinite(im)) {
            lie_alike = lie_alike && self->kept_times[signal->count] == self->times[i];
            self->kept_times[signal->count] = self->times[i];
            signal->residual[2 * signal->count] = re;
            signal->residual[2 * signal->count++ + 1] = im;
            self->scale = fmax(self->scale, fmax(fabs(re), fabs(im)));
        }
    }
    return lie_alike && signal->count == count_before;
}

bool uneven_choose(uneven *self, size_t index) {
    uneven_signal *signal = &self->signal;
    if (!gather_samples(self, index)) {
        periodogram_destroy(self->search);
        self->search = NULL;
    }
    self->scale = self->scale > 0 ? self->scale : 1;
    self->mean[0] = self->mean[1] = 0;
    for (size_t i = 0; i < 2 * signal->count; i++) {
        signal->residual[i] /= self->scale;
        self->mean[i % 2] += signal->residual[i] / (double)signal->count;
    }
    signal->baseline_terms = 1;
    if (signal->count < FEWEST_SAMPLES) {
        return true;
    }
    for (size_t i = 0; i < 2 * signal->count; i++) {
        signal->residual[i] -= self->mean[i % 2];
    }
    self->grid.count = signal->count;
    self->search = self->search != NULL ? self->search : periodogram_create(&self->grid);
    return self->search != NULL || report_no_memory(self->input->limits->report);
}
