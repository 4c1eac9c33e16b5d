/* The impulse response that turns a stimulus into a response. */
#include <float.h>
#include <math.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/measure/pair.h"
#include "ops/outputs.h"
#include "ops/signal/spectra.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"

enum { RESPONSE, STIMULUS };

/* The inverse of even the shortest stimulus rings on, and needs room to die away. */
enum { LEAST_PADDING = 1 << 14 };

/* Between these powers of two, a signal's peak leaves room for its spectrum and for the quotient.
 */
enum { ORDINARY_EXPONENT = 24 };

typedef struct {
    double floor_db;
} deconvolve_options;

static const option_row rows[] = {
    {POSITIVE("floor", "DB", VALUE_NUMBER, deconvolve_options, floor_db,
              "damp what lies this far under the stimulus's strongest bin (default 60)")},
};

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
static bool check_sound(const stream *signal, const spectrum *taken, size_t operand) {
    size_t silent = 0;
    for (size_t i = 0; i < taken->signals; i++) {
        silent += taken->peaks[i] < DBL_MIN;
    }
    return silent < (operand == STIMULUS ? 1 : taken->signals) ||
           stream_fail(signal, "%sthe %s is silent", silent < taken->signals ? "a signal of " : "",
                       operand == STIMULUS ? "stimulus" : "response");
}

static bool take_spectrum(const pair *both, size_t operand, const padding *pad, spectrum *taken) {
    stream *signal = both->inputs[operand];
    double peak = 0;
    if (!stream_reorder(signal, ORDER_C) || !headroom_peak(signal, pad->type, &peak)) {
        return false;
    }
    taken->exponent = scaling_exponent(peak, -ORDINARY_EXPONENT, ORDINARY_EXPONENT, 0);
    taken->signals = signals_count(&signal->layout);
    taken->peaks = arena_allocate(signal->limits, taken->signals, sizeof *taken->peaks);
    if (taken->peaks == NULL || !spectrum_take(signal, pad, taken->exponent, ORDER_C)) {
        return false;
    }
    taken->bins = signals_length(&signal->layout);
    const row_job search = {.inputs = {{signal, dtype_working(FFTK_DOUBLE, true), 1}},
                            .rows = layout_elements(&signal->layout),
                            .gather = note_peaks,
                            .context = taken};
    return rows_run(&search, signal->limits) && check_sound(signal, taken, operand);
}

static bool measure(stream *input) {
    size_t length = 0;
    return stream_learn_shape(input) && signals_measure(input, 1, &length) &&
           (signals_count(&input->layout) > 0 || stream_fail(input, "the input is empty"));
}

/* Gives the stimulus the axes of the response: with one signal for all, or with one for each. */
static bool line_up(stream *stimulus, const layout *response) {
    const size_t count = signals_count(&stimulus->layout);
    if (count != 1 && count != signals_count(response)) {
        return stream_fail(stimulus,
                           "the stimulus has %zu signals, and the response %zu; give it one, or "
                           "one for each",
                           count, signals_count(response));
    }
    layout tensor = {.order = ORDER_C, .rank = response->rank};
    for (size_t axis = 0; axis < tensor.rank; axis++) {
        tensor.shape[axis] = count == 1 ? 1 : response->shape[axis];
    }
    tensor.shape[tensor.rank - 1] = signals_length(&stimulus->layout);
    return stream_reorder(stimulus, ORDER_C) && stream_reshape(stimulus, &tensor);
}

static bool open_signals(invocation *call, pair *both) {
    if (!pair_open(call, false, both) || !measure(both->inputs[0])) {
        return false;
    }
    return (both->inputs[1] == NULL ? pair_split(both, both->inputs[0]->layout.rank - 1)
                                    : measure(both->inputs[1])) &&
           line_up(both->inputs[STIMULUS], &both->inputs[RESPONSE]->layout);
}

static stream *open_deconvolved(invocation *call) {
    const deconvolve_options *options = call->options;
    pair both;
    if (!open_signals(call, &both)) {
        return NULL;
    }
    stream *result = both.inputs[RESPONSE];
    const size_t last = result->layout.rank - 1;
    const size_t length = signals_length(&result->layout);
    const size_t longer = size_max(length, signals_length(&both.inputs[STIMULUS]->layout));
    padding pad = {.type = pair_type(&both)};
    pad.sizes[last] = frame_fft_good_size(size_add(length, size_max(longer, LEAST_PADDING)));
    kept_range kept[MAX_RANK] = {0};
    kept[last].count = length;
    spectrum x;
    spectrum y;
    const division by = {&x, fmax(pow(10, -options->floor_db / 10), DBL_MIN)};
    if (!take_spectrum(&both, STIMULUS, &pad, &x) || !take_spectrum(&both, RESPONSE, &pad, &y) ||
        !spectrum_combine(result, both.inputs[STIMULUS], &(bin_rule){divide, &by, true}) ||
        !spectrum_invert(result, &pad, kept, y.exponent - x.exponent,
                         call_cheapest_order(call, ORDER_C))) {
        return NULL;
    }
    *signals_axis(result) = axis_of_time(both.rate);
    labels_set_unit(&result->labels, result->layout.rank, NULL);
    return call_restore_axis(call, result);
}

const op deconvolve_op = {
    .name = "deconvolve",
    .summary = "impulse response from a response and its stimulus",
    .description = "The impulse response that turns the stimulus X into Y, with the length of Y.\n"
                   "Each signal of Y gets its own. --channel, --start and --duration apply to Y\n"
                   "alone. One input stands for both, with the response first.",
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
