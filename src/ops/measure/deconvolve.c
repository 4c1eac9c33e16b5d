#include "ops/measure/deconvolve.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/measure/component.h"
#include "ops/measure/correlation.h"
#include "ops/old/deliver.h"
#include "signal/frame_fft.h"

enum { RESPONSE, STIMULUS };

/* The inverse of even the shortest stimulus rings on, and needs room to die away. */
enum { LEAST_PADDING = 1 << 14 };

/* Between these powers of two, a signal's peak leaves room for its spectrum and for the quotient.
 */
enum { ORDINARY_EXPONENT = 24 };

typedef struct {
    stream *signals[2];
    stream *parts[2]; /* of one input that holds both */
    stream *spectra[2];
    size_t counts[2]; /* of signals */
    size_t bins;
    int exponents[2]; /* the spectra are those of the signals over these powers of two */
    double *peaks[2]; /* of each signal's spectrum */
    double floor;     /* ε, where the greatest |X|² is 1 */
} division;

static void divide(void *context, double *y, const double *x, size_t first, size_t count) {
    const division *self = context;
    for (size_t i = 0; i < count;) {
        const size_t signal = (first + i) / self->bins;
        const size_t end = size_min(count, (signal + 1) * self->bins - first);
        const double scale = 1 / self->peaks[STIMULUS][signal % self->counts[STIMULUS]];
        for (; i < end; i++) {
            const double x_re = x[2 * i] * scale;
            const double x_im = x[2 * i + 1] * scale;
            const double y_re = y[2 * i] * scale;
            const double y_im = y[2 * i + 1] * scale;
            const double gain = 1 / (x_re * x_re + x_im * x_im + self->floor);
            y[2 * i] = (y_re * x_re + y_im * x_im) * gain;
            y[2 * i + 1] = (y_im * x_re - y_re * x_im) * gain;
        }
    }
}

static bool take_apart(division *self, const pair *both) {
    stream *input = both->inputs[0];
    component part;
    if (!component_prepare(input, input->layout.rank - 1, 0, pair_type(both), &part) ||
        !pair_check_count(both, part.width)) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        part.pick = i == RESPONSE ? 0 : component_second(&part);
        if (!component_open(&part, &self->parts[i])) {
            return false;
        }
        self->signals[i] = self->parts[i];
    }
    return true;
}

static bool find_signals(division *self, const pair *both, report *problems) {
    size_t length = 0;
    for (size_t i = 0; i < 2; i++) {
        self->signals[i] = pair_input(both, i);
        if (!stream_learn_shape(self->signals[i]) ||
            !signals_measure(self->signals[i], 1, &length)) {
            return false;
        }
    }
    if (both->inputs[1] == NULL && !take_apart(self, both)) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        self->counts[i] = signals_count(&self->signals[i]->layout);
        if (self->counts[i] == 0) {
            return report_fail(problems, "%s: the input is empty", pair_name(both, i));
        }
    }
    return self->counts[STIMULUS] == 1 || self->counts[STIMULUS] == self->counts[RESPONSE] ||
           report_fail(problems,
                       "%s: the stimulus has %zu signals, and the response %zu; give it one, or "
                       "one for each",
                       pair_name(both, STIMULUS), self->counts[STIMULUS], self->counts[RESPONSE]);
}

/* One silent channel of a response is an answer. One of the stimulus has none. */
static bool take_spectrum(division *self, const pair *both, const padding *pad, size_t operand) {
    report *problems = both->inputs[0]->limits->report;
    const size_t count = self->counts[operand];
    double *peaks = self->peaks[operand] = calloc(count, sizeof *peaks);
    if (peaks == NULL) {
        return report_no_memory(problems);
    }
    stream *signal = self->signals[operand];
    double peak = 0;
    if (!stream_reorder(signal, ORDER_C) || !headroom_peak(signal, pad->type, &peak)) {
        return false;
    }
    self->exponents[operand] = scaling_exponent(peak, -ORDINARY_EXPONENT, ORDINARY_EXPONENT, 0);
    if (!correlation_spectrum(pad, signal, self->exponents[operand], &self->spectra[operand]) ||
        !correlation_peaks(self->spectra[operand], count, peaks)) {
        return false;
    }
    size_t silent = 0;
    for (size_t i = 0; i < count; i++) {
        silent += peaks[i] < DBL_MIN;
    }
    return silent < (operand == STIMULUS ? 1 : count) ||
           report_fail(problems, "%s: %sthe %s is silent", pair_name(both, operand),
                       silent < count ? "a signal of " : "",
                       operand == STIMULUS ? "stimulus" : "response");
}

static bool solve(division *self, const pair *both, stream **result) {
    stream info = *self->signals[RESPONSE];
    const size_t length = signals_length(&info.layout);
    const size_t other = signals_length(&self->signals[STIMULUS]->layout);
    const size_t size =
        frame_fft_good_size(size_add(length, size_max(size_max(length, other), LEAST_PADDING)));
    const padding pad = {pair_type(both), 1, {size}};
    self->bins = pad.type.is_complex ? size : size / 2 + 1;
    *signals_axis(&info) = axis_of_time(both->rate);
    labels_set_unit(&info.labels, info.layout.rank, NULL);
    const destination held = {.into = result, .signal = &info};
    const layout row = {{pad.type.part, true}, ORDER_C, 1, {self->bins}};
    return take_spectrum(self, both, &pad, STIMULUS) && take_spectrum(self, both, &pad, RESPONSE) &&
           (self->counts[STIMULUS] > 1 || stream_reshape(self->spectra[STIMULUS], &row)) &&
           correlation_invert(&pad, self->spectra, divide, self, &(size_t){0}, &length,
                              self->exponents[RESPONSE] - self->exponents[STIMULUS], &held);
}

bool deconvolve_run(const pair *both, double floor_db, stream **result) {
    division self = {.floor = fmax(pow(10, -floor_db / 10), DBL_MIN)};
    const bool well =
        find_signals(&self, both, both->inputs[0]->limits->report) && solve(&self, both, result);
    for (size_t i = 0; i < 2; i++) {
        stream_close(self.spectra[i]);
        stream_close(self.parts[i]);
        free(self.peaks[i]);
    }
    return well;
}
