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
#include "signal/kernels.h"

/* The inverse of even the shortest stimulus rings on, and needs room to die away. */
enum { LEAST_PADDING = 1 << 14, LEAST_IMAGE_PADDING = 64 };

/* The spectra of many signals up to this size are not held, since they are mostly of padding. */
enum { LONGEST_LAZY = 1 << 16, FEWEST_LAZY = 64, SHORT_SHARE = 8 };

/* Between these powers of two, a signal's peak leaves room for its spectrum and for the quotient.
 */
enum { ORDINARY_EXPONENT = 24 };

/* In a shorter stimulus, the mean is part of the shape. */
enum { SHORTEST_WITH_OFFSET = 256 };

/* What is this far under an offset may be its rounding. */
static const double LEAST_BESIDE_OFFSET = 1e-6;

/* That of some signals over 2^exponent, in C order. */
typedef struct {
    size_t signals, bins;
    int exponent;
    double *peaks; /* the greatest magnitude among the bins of each */
} spectrum;

typedef struct {
    const spectrum *stimulus;
    double floor; /* ε, where the greatest |X|² is 1 */
} division;

static void divide(const void *context, dtype type, void *of_y, void *of_x, size_t first,
                   size_t count) {
    (void)type;
    const division *self = context;
    const spectrum *stimulus = self->stimulus;
    double *y = of_y;
    const double *x = of_x;
    for (size_t i = 0; i < count;) {
        const size_t signal = (first + i) / stimulus->bins;
        const size_t end = size_min(count, (signal + 1) * stimulus->bins - first);
        const double scale = 1 / stimulus->peaks[signal % stimulus->signals];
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

/* The parts' peak scales the squares, so that they neither overflow nor vanish. */
static double greatest_magnitude(double *bins, size_t count) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const double part = kernels->peak(bins, 2 * count);
    if (part == 0 || !isfinite(part)) {
        return part == 0 ? 0 : INFINITY;
    }
    kernels->scale(bins, bins, 2 * count, -ilogb(part));
    kernels->power(bins, bins, count);
    return ldexp(sqrt(kernels->peak(bins, count)), ilogb(part));
}

static bool note_peaks(void *context, const row_block *part) {
    const spectrum *self = context;
    for (size_t done = 0; done < part->count;) {
        const size_t place = part->first + done;
        const size_t run = size_min(part->count - done, self->bins - place % self->bins);
        double *peak = &self->peaks[place / self->bins];
        *peak = fmax(*peak, greatest_magnitude((double *)part->inputs[0] + 2 * done, run));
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

/* A constant of `length` samples, padded to `size`, has the spectrum of Dirichlet's kernel. */
typedef struct {
    double complex mean;
    size_t length, size;
    double peak; /* of the spectrum without it */
} offset_search;

static bool note_peak_about_mean(void *context, const row_block *part) {
    offset_search *self = context;
    const double complex *bins = part->inputs[0];
    const double length = (double)self->length;
    for (size_t i = part->first == 0; i < part->count; i++) {
        const double angle = M_PI * (double)(part->first + i) / (double)self->size;
        const double complex constant =
            cexp(-I * (angle * (length - 1))) * (sin(angle * length) / sin(angle));
        self->peak = fmax(self->peak, cabs(bins[i] - self->mean * constant));
    }
    return true;
}

/* An offset adds up in one bin, and would raise the floor over all the rest. */
static bool look_past_offset(stream *bins, size_t length, size_t size, spectrum *taken) {
    const dtype type = dtype_working(FFTK_DOUBLE, true);
    for (size_t i = 0; i < taken->signals; i++) {
        double complex sum = 0;
        if (!stream_read_at(bins, type, &sum, i * taken->bins, 1)) {
            return false;
        }
        if (cabs(sum) < 0.99 * taken->peaks[i]) {
            continue;
        }
        offset_search search = {sum / (double)length, length, size, 0};
        stream *own = stream_share(bins);
        const layout flat = {bins->layout.type, ORDER_C, 1, {layout_elements(&bins->layout)}};
        const row_job job = {.inputs = {{own, type, 1}},
                             .rows = taken->bins,
                             .gather = note_peak_about_mean,
                             .context = &search};
        if (own == NULL || !stream_reshape(own, &flat) ||
            !stream_cut(own, i * taken->bins, taken->bins) || !rows_run(&job, bins->limits)) {
            return false;
        }
        stream_close(own);
        if (search.peak > LEAST_BESIDE_OFFSET * taken->peaks[i]) {
            taken->peaks[i] = fmin(search.peak, taken->peaks[i]);
        }
    }
    return true;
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

static bool take_stimulus(stream *signal, const quotient_request *request, padding pad,
                          spectrum *taken) {
    const size_t length = signals_length(&signal->layout);
    double peak = 0;
    taken->signals = quotient_count(&signal->layout, request->axes);
    taken->peaks = arena_allocate(signal->limits, taken->signals, sizeof *taken->peaks);
    pad.is_lazy = pad.is_lazy && taken->signals > 1;
    if (taken->peaks == NULL || !find_peak(signal, pad.type, &peak, &taken->exponent) ||
        !spectrum_take(signal, &pad, taken->exponent, ORDER_C)) {
        return false;
    }
    taken->bins = layout_elements(&signal->layout) / taken->signals;
    const row_job search = {.inputs = {{signal, dtype_working(FFTK_DOUBLE, true), 1}},
                            .rows = layout_elements(&signal->layout),
                            .gather = note_peaks,
                            .context = taken};
    return rows_run(&search, signal->limits) && check_sound(signal, taken) &&
           (!request->ignores_offset || request->axes > 1 || length < SHORTEST_WITH_OFFSET ||
            look_past_offset(signal, length, pad.sizes[signal->layout.rank - 1], taken));
}

/* The inverse of a stimulus rings for longer the lower the floor is. */
static size_t padded_size(const quotient_request *request, size_t length, size_t stimulus) {
    const size_t least = request->axes == 1 ? LEAST_PADDING : LEAST_IMAGE_PADDING;
    const double ringing = 2 * (double)stimulus * pow(10, request->floor_db / 20);
    const size_t zeros = size_max(size_max((size_t)fmin(ringing, (double)length), stimulus),
                                  size_max(least, request->early));
    return spectrum_good_size(size_add(length, zeros));
}

/* Makes the stimulus's bins the quotient of an impulse. */
static void divide_one(const void *context, dtype type, void *of_x, void *spare, size_t first,
                       size_t count) {
    double complex *ones = spare;
    for (size_t i = 0; i < count; i++) {
        ones[i] = 1;
    }
    divide(context, type, ones, of_x, first, count);
    memcpy(of_x, ones, count * sizeof *ones);
}

/* Short signals meet only a short stretch of the inverse of their one stimulus. Convolving with
 * that gives the same, and spares each of them the padding. */
static bool apply_inverse(const pair *both, const padding *pad, kept_range *kept,
                          const division *by) {
    stream *response = both->inputs[RESPONSE];
    stream *inverse = both->inputs[STIMULUS];
    const size_t last = response->layout.rank - 1;
    const size_t reach = signals_length(&response->layout) - 1;
    kept[last] = (kept_range){kept[last].first - reach, kept[last].count + reach};
    convolve_task task = {.a = response,
                          .b = inverse,
                          .shapes = {.mode = CONVOLVE_VALID, .rank = last + 1},
                          .type = pad->type};
    task.shapes.convolved[last] = true;
    padding whole = *pad;
    whole.is_lazy = false;
    return spectrum_combine(inverse, NULL, &(bin_rule){divide_one, by, true}) &&
           spectrum_invert(inverse, &whole, kept, 0, ORDER_C) && stream_settle(inverse) &&
           convolution_line_up(&task.shapes, &response->layout, &inverse->layout,
                               response->limits->report) &&
           convolve_by_spectra(&task, ORDER_C) != NULL;
}

bool quotient_take(const pair *both, const quotient_request *request, int *exponent) {
    stream *response = both->inputs[RESPONSE];
    stream *stimulus = both->inputs[STIMULUS];
    const size_t rank = response->layout.rank;
    padding pad = {.type = pair_type(both)};
    kept_range kept[MAX_RANK] = {0};
    size_t elements = 1;
    for (size_t axis = rank - request->axes; axis < rank; axis++) {
        const size_t length = response->layout.shape[axis];
        const size_t taps = stimulus->layout.shape[axis];

        pad.sizes[axis] = padded_size(request, length, taps);
        kept[axis] = (kept_range){pad.sizes[axis] - request->early, length + request->early};
        elements = size_mul(elements, pad.sizes[axis]);
    }
    const size_t length = signals_length(&response->layout);
    pad.is_lazy =
        elements <= LONGEST_LAZY && quotient_count(&response->layout, request->axes) >= FEWEST_LAZY;
    spectrum *x = arena_allocate(response->limits, 1, sizeof *x);
    division *by = arena_allocate(response->limits, 1, sizeof *by);
    double peak = 0;
    int own = 0;
    if (x == NULL || by == NULL || !take_stimulus(stimulus, request, pad, x) ||
        !find_peak(response, pad.type, &peak, &own)) {
        return false;
    }
    if (peak == 0) {
        return stream_fail(response, "the response is silent");
    }
    *by = (division){x, fmax(pow(10, -request->floor_db / 10), DBL_MIN)};
    *exponent = own - x->exponent;
    if (pad.is_lazy && request->axes == 1 && x->signals == 1 && own == 0 && x->exponent == 0 &&
        kept[rank - 1].count + length <= elements / SHORT_SHARE) {
        return apply_inverse(both, &pad, kept, by);
    }
    return spectrum_take(response, &pad, own, ORDER_C) &&
           spectrum_combine(response, stimulus, &(bin_rule){divide, by, true}) &&
           spectrum_invert(response, &pad, kept, *exponent, ORDER_C);
}
