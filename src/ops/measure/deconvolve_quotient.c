#include "ops/measure/deconvolve_quotient.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/signal/convolve_methods.h"
#include "ops/signal/spectra.h"
#include "ops/signal/spectra_matrix.h"
#include "signal/whole_kernels.h"

/* The inverse of even the shortest stimulus rings on, and needs room to die away. */
enum { LEAST_PADDING = 1 << 14, LEAST_IMAGE_PADDING = 64 };

/* The spectra of many signals up to this size are not held, since they are mostly of padding. */
enum { LONGEST_LAZY = 1 << 16, FEWEST_LAZY = 64, SHORT_SHARE = 8 };

/* Between these powers of two, a signal's peak leaves room for its spectrum and for the quotient.
 */
enum { ORDINARY_EXPONENT = 24 };

/* In dB: a lower floor needs the range of a double. */
enum { MOST_SINGLE_FLOOR = 160 };

/* In a shorter stimulus, the mean is part of the shape. */
enum { SHORTEST_WITH_OFFSET = 256 };

/* What is this far under an offset may be its rounding. */
static const double LEAST_BESIDE_OFFSET = 1e-6;

static const dtype WIDE = {SCALAR_FLOAT64, true};

/* That of some signals, in C order. */
typedef struct {
    size_t signals, bins;
    double *peaks;        /* the greatest magnitude among the bins of each */
    double complex *sums; /* the bin at frequency 0 of each */
    merging *matrix;      /* has the signals, unless they have become their bins */
} spectrum;

typedef struct {
    const spectrum *stimulus;
    double floor; /* ε, where the greatest |X|² is 1 */
} division;

static void divide(const void *context, dtype type, void *of_y, void *of_x, size_t item,
                   size_t count) {
    const division *self = context;
    whole_kernels_for(dtype_precision(type))
        ->divide(of_y, of_x, 1 / self->stimulus->peaks[item % self->stimulus->signals], self->floor,
                 count);
}

static bool note_peaks(void *context, const row_block *part) {
    const spectrum *self = context;
    for (size_t done = 0; done < part->count;) {
        const size_t place = part->first + done;
        const size_t run = size_min(part->count - done, self->bins - place % self->bins);
        if (place % self->bins == 0) {
            self->sums[place / self->bins] = ((const double complex *)part->inputs[0])[done];
        }
        double *peak = &self->peaks[place / self->bins];
        *peak = fmax(*peak, spectrum_peak(WIDE, (double *)part->inputs[0] + 2 * done, run));
        done += run;
    }
    return true;
}

/* One silent channel of a response is an answer. One of the stimulus has none. */
static bool check_sound(const stream *stimulus, const spectrum *taken) {
    size_t silent = 0;
    for (size_t i = 0; i < taken->signals; i++) {
        silent += taken->peaks[i] < DBL_MIN;
    }
    return silent == 0 || stream_fail(stimulus, "%sthe stimulus is silent",
                                      silent < taken->signals ? "a signal of " : "");
}

static bool find_peaks(stream *signal, const merger *job, bool in_matrix, spectrum *taken) {
    taken->peaks = arena_allocate(signal->limits, taken->signals, sizeof *taken->peaks);
    taken->sums = arena_allocate(signal->limits, taken->signals, sizeof *taken->sums);
    if (taken->peaks == NULL || taken->sums == NULL) {
        return false;
    }
    if (in_matrix) {
        taken->matrix = matrix_start(signal, job);
        return taken->matrix != NULL && matrix_measure(taken->matrix, taken->peaks, taken->sums);
    }
    padding pad = merger_padding(job);
    pad.is_lazy = pad.is_lazy && taken->signals > 1;
    if (!spectrum_take(signal, &pad, job->exponents[STIMULUS], ORDER_C)) {
        return false;
    }
    taken->bins = layout_elements(&signal->layout) / taken->signals;
    const row_job search = {.inputs = {{signal, WIDE, 1}},
                            .rows = layout_elements(&signal->layout),
                            .gather = note_peaks,
                            .context = taken};
    return rows_run(&search, signal->limits);
}

/* Of each signal. */
typedef struct {
    dtype type; /* in double */
    size_t length;
    double complex *means;
} offsets;

static bool fetch_about_means(stream *self, void *elements, size_t first, size_t count,
                              size_t *got) {
    const offsets *state = self->state;
    const size_t parts = state->type.is_complex ? 2 : 1;
    if (!stream_fetch(self->inner, state->type, elements, first, count, got)) {
        return false;
    }
    double *values = elements;
    for (size_t done = 0; done < *got;) {
        const size_t signal = (first + done) / state->length;
        const size_t end = size_min(*got, (signal + 1) * state->length - first);
        const double mean[] = {creal(state->means[signal]), cimag(state->means[signal])};
        for (size_t i = done * parts; i < end * parts; i++) {
            values[i] -= mean[i & (parts - 1)];
        }
        done = end;
    }
    return true;
}

/* An offset adds up in one bin, and would raise the floor over all the rest. */
static bool look_past_offset(stream *signal, const merger *job, spectrum *taken) {
    static const stream_methods methods = {.fetch = fetch_about_means};
    const offsets found = {dtype_working(FFTK_DOUBLE, job->type.is_complex),
                           signals_length(&signal->layout), taken->sums};
    const double gain = ldexp(1, job->exponents[STIMULUS]);
    bool has_any = false;
    for (size_t i = 0; i < taken->signals; i++) {
        const bool has_one = cabs(taken->sums[i]) >= 0.99 * taken->peaks[i];
        found.means[i] = has_one ? taken->sums[i] / (double)found.length * gain : 0;
        has_any = has_any || has_one;
    }
    offsets *state = has_any ? stream_wrap(signal, &methods, sizeof *state) : NULL;
    if (state == NULL) {
        return !has_any;
    }
    *state = found;
    signal->layout.type = found.type;
    spectrum without = {.signals = taken->signals};
    const bool well = find_peaks(signal, job, taken->matrix != NULL, &without);
    for (size_t i = 0; well && i < taken->signals; i++) {
        if (without.peaks[i] > LEAST_BESIDE_OFFSET * taken->peaks[i]) {
            taken->peaks[i] = fmin(without.peaks[i], taken->peaks[i]);
        }
    }
    if (without.matrix != NULL) {
        matrix_release(without.matrix);
    }
    stream_close(signal);
    return well;
}

size_t quotient_count(const layout *tensor, size_t axes) {
    size_t count = 1;
    for (size_t axis = 0; axis + axes < tensor->rank; axis++) {
        count *= tensor->shape[axis];
    }
    return count;
}

static bool find_peak(stream *signal, dtype type, double *peak, int *exponent) {
    const bool well = stream_reorder(signal, ORDER_C) && headroom_peak(signal, type, peak);
    *exponent = scaling_exponent(*peak, -ORDINARY_EXPONENT, ORDINARY_EXPONENT, 0);
    return well;
}

/* Gives what is to be merged: the stimulus, or unless that is done `in_matrix`, its bins. */
static stream *measure_stimulus(stream *signal, const quotient_request *request, const merger *job,
                                bool in_matrix, spectrum *taken) {
    taken->signals = quotient_count(&signal->layout, request->axes);
    stream *own = stream_share(signal);
    if (own == NULL || !find_peaks(own, job, in_matrix, taken) || !check_sound(signal, taken)) {
        return NULL;
    }
    if (request->ignores_offset && request->axes == 1 &&
        signals_length(&signal->layout) >= SHORTEST_WITH_OFFSET) {
        stream *again = stream_share(signal);
        if (again == NULL || !look_past_offset(again, job, taken)) {
            return NULL;
        }
    }
    return stream_finish(signal) ? own : NULL;
}

/* The inverse of a stimulus rings for longer the lower the floor is. */
static size_t padded_size(const quotient_request *request, size_t length, size_t stimulus) {
    const size_t least = request->axes == 1 ? LEAST_PADDING : LEAST_IMAGE_PADDING;
    const double ringing = 2 * (double)stimulus * pow(10, request->floor_db / 20);
    const size_t zeros = size_max(size_max((size_t)fmin(ringing, (double)length), stimulus),
                                  size_max(least, request->early));
    return size_add(length, zeros);
}

/* Makes the stimulus's bins the quotient of an impulse. */
static void divide_one(const void *context, dtype type, void *of_x, void *spare, size_t first,
                       size_t count) {
    (void)first;
    double complex *ones = spare;
    for (size_t i = 0; i < count; i++) {
        ones[i] = 1;
    }
    divide(context, type, ones, of_x, 0, count);
    memcpy(of_x, ones, count * sizeof *ones);
}

/* Short signals meet only a short stretch of the inverse of their one stimulus. Convolving with
 * that gives the same, and spares each of them the padding. */
static bool apply_inverse(stream *response, stream *inverse, const merger *job) {
    const size_t last = response->layout.rank - 1;
    const size_t reach = signals_length(&response->layout) - 1;
    padding whole = merger_padding(job);
    whole.is_lazy = false;
    kept_range kept[MAX_RANK] = {0};
    kept[last] = (kept_range){whole.sizes[last] - (size_t)-job->first[last] - reach,
                              job->count[last] + reach};
    convolve_task task = {.a = response,
                          .b = inverse,
                          .shapes = {.mode = CONVOLVE_VALID, .rank = last + 1},
                          .type = job->type};
    task.shapes.convolved[last] = true;
    return spectrum_combine(inverse, NULL, &(bin_rule){divide_one, job->rule.context, true}) &&
           spectrum_invert(inverse, &whole, kept, 0, ORDER_C) && stream_settle(inverse) &&
           convolution_line_up(&task.shapes, &response->layout, &inverse->layout,
                               response->limits->report) &&
           convolve_by_spectra(&task, ORDER_C) != NULL;
}

bool quotient_take(const pair *both, const quotient_request *request, int *exponent) {
    stream *response = both->inputs[RESPONSE];
    stream *stimulus = both->inputs[STIMULUS];
    const size_t rank = response->layout.rank;
    spectrum *x = arena_allocate(response->limits, 1, sizeof *x);
    division *by = arena_allocate(response->limits, 1, sizeof *by);
    merger job = {.type = pair_type(both),
                  .rule = {divide, by, request->floor_db > MOST_SINGLE_FLOOR},
                  .order = ORDER_C};
    size_t elements = 1;
    for (size_t axis = rank - request->axes; axis < rank; axis++) {
        const size_t length = response->layout.shape[axis];
        job.least[axis] = padded_size(request, length, stimulus->layout.shape[axis]);
        job.first[axis] = -(ptrdiff_t)request->early;
        job.count[axis] = length + request->early;
        elements = size_mul(elements, spectrum_good_size(job.least[axis]));
    }
    job.is_lazy =
        elements <= LONGEST_LAZY && quotient_count(&response->layout, request->axes) >= FEWEST_LAZY;
    const bool in_matrix = matrix_suits(response, stimulus, &job);
    double peak = 0;
    if (x == NULL || by == NULL ||
        !find_peak(stimulus, job.type, &peak, &job.exponents[STIMULUS]) ||
        (stimulus = measure_stimulus(stimulus, request, &job, in_matrix, x)) == NULL ||
        !find_peak(response, job.type, &peak, &job.exponents[RESPONSE])) {
        return false;
    }
    if (peak == 0) {
        return stream_fail(response, "the response is silent");
    }
    *by = (division){x, fmax(pow(10, -request->floor_db / 10), DBL_MIN)};
    *exponent = job.result_exponent = job.exponents[RESPONSE] - job.exponents[STIMULUS];
    if (job.is_lazy && request->axes == 1 && x->signals == 1 && job.exponents[RESPONSE] == 0 &&
        job.exponents[STIMULUS] == 0 &&
        job.count[rank - 1] + signals_length(&response->layout) <= elements / SHORT_SHARE) {
        return apply_inverse(response, stimulus, &job);
    }
    return in_matrix ? matrix_merge(x->matrix, response)
                     : spectra_merge_taken(response, stimulus, &job);
}
