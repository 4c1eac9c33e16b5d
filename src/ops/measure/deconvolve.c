/* The impulse response that turns a stimulus into a response. */
#include <float.h>
#include <math.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/axes.h"
#include "data/run/headroom.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/measure/deconvolve_lead.h"
#include "ops/measure/pair.h"
#include "ops/outputs.h"
#include "ops/signal/spectra.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "tensor/broadcast.h"

enum { RESPONSE, STIMULUS };

/* The inverse of even the shortest stimulus rings on, and needs room to die away. */
enum { LEAST_PADDING = 1 << 14, LEAST_IMAGE_PADDING = 64 };

/* The spectra of many signals up to this size are not held, since they are mostly of padding. */
enum { LONGEST_LAZY = 1 << 16, FEWEST_LAZY = 64 };

/* Between these powers of two, a signal's peak leaves room for its spectrum and for the quotient.
 */
enum { ORDINARY_EXPONENT = 24 };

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

static bool take_spectrum(const pair *both, size_t operand, const padding *pad, spectrum *taken) {
    stream *signal = both->inputs[operand];
    double peak = 0;
    if (!stream_reorder(signal, ORDER_C) || !headroom_peak(signal, pad->type, &peak)) {
        return false;
    }
    taken->exponent = scaling_exponent(peak, -ORDINARY_EXPONENT, ORDINARY_EXPONENT, 0);
    taken->signals = 1;
    for (size_t axis = 0; axis < signal->layout.rank; axis++) {
        taken->signals *= pad->sizes[axis] == 0 ? signal->layout.shape[axis] : 1;
    }
    padding own = *pad;
    own.is_lazy = pad->is_lazy && taken->signals > 1;
    if (operand == RESPONSE) {
        return (peak > 0 || stream_fail(signal, "the response is silent")) &&
               spectrum_take(signal, &own, taken->exponent, ORDER_C);
    }
    taken->peaks = arena_allocate(signal->limits, taken->signals, sizeof *taken->peaks);
    if (taken->peaks == NULL || !spectrum_take(signal, &own, taken->exponent, ORDER_C)) {
        return false;
    }
    taken->bins = layout_elements(&signal->layout) / taken->signals;
    const row_job search = {.inputs = {{signal, dtype_working(FFTK_DOUBLE, true), 1}},
                            .rows = layout_elements(&signal->layout),
                            .gather = note_peaks,
                            .context = taken};
    return rows_run(&search, signal->limits) && check_sound(signal, taken);
}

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

static size_t count_outside(const layout *tensor, size_t axes) {
    size_t count = 1;
    for (size_t axis = 0; axis + axes < tensor->rank; axis++) {
        count *= tensor->shape[axis];
    }
    return count;
}

/* Gives the stimulus the axes of the response: with one signal for all, or with one for each. */
static bool line_up(stream *stimulus, const layout *response, size_t axes) {
    const layout *own = &stimulus->layout;
    const size_t count = count_outside(own, axes);
    if (count != 1 && count != count_outside(response, axes)) {
        return stream_fail(stimulus,
                           "the stimulus has %zu signals, and the response %zu; give it one, or "
                           "one for each",
                           count, count_outside(response, axes));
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

/* The inverse of a stimulus rings for longer the lower the floor is. */
static size_t padded_size(const deconvolve_options *options, size_t length, size_t stimulus,
                          size_t least) {
    const double ringing = 2 * (double)stimulus * pow(10, options->floor_db / 20);
    const size_t zeros = size_max((size_t)fmin(ringing, (double)length), size_max(stimulus, least));
    return frame_fft_good_size(size_add(length, zeros));
}

/* Makes the response the quotient, from `early` samples before 0 on along its last axis. */
static bool divide_spectra(const invocation *call, const problem *self, size_t early,
                           int *exponent) {
    const deconvolve_options *options = call->options;
    const pair *both = &self->both;
    stream *result = both->inputs[RESPONSE];
    const size_t rank = result->layout.rank;
    padding pad = {.type = pair_type(both)};
    kept_range kept[MAX_RANK] = {0};
    size_t elements = 1;
    for (size_t axis = rank - self->axes; axis < rank; axis++) {
        const size_t length = result->layout.shape[axis];
        const size_t stimulus = both->inputs[STIMULUS]->layout.shape[axis];
        const size_t centre = options->mode == CONVOLVE_SAME ? (stimulus - 1) / 2 : 0;
        const size_t least = self->axes == 1 ? size_max(LEAST_PADDING, early) : LEAST_IMAGE_PADDING;
        pad.sizes[axis] = padded_size(options, length, stimulus, size_max(least, centre + early));
        kept[axis] = (kept_range){pad.sizes[axis] - centre - early, length + early};
        elements = size_mul(elements, pad.sizes[axis]);
    }
    pad.is_lazy =
        elements <= LONGEST_LAZY && count_outside(&result->layout, self->axes) >= FEWEST_LAZY;
    spectrum *taken = arena_allocate(&call->limits, 2, sizeof *taken);
    division *by = arena_allocate(&call->limits, 1, sizeof *by);
    if (taken == NULL || by == NULL || !take_spectrum(both, STIMULUS, &pad, &taken[STIMULUS]) ||
        !take_spectrum(both, RESPONSE, &pad, &taken[RESPONSE])) {
        return false;
    }
    *by = (division){&taken[STIMULUS], fmax(pow(10, -options->floor_db / 10), DBL_MIN)};
    *exponent = taken[RESPONSE].exponent - taken[STIMULUS].exponent;
    return spectrum_combine(result, both->inputs[STIMULUS], &(bin_rule){divide, by, true}) &&
           spectrum_invert(result, &pad, kept, *exponent, ORDER_C);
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
    size_t early = lead_room(stimulus);
    int exponent = 0;
    if ((is_stated && !stated_lead(call, rate, &early)) ||
        !divide_spectra(call, self, early, &exponent)) {
        return NULL;
    }
    size_t lead = early;
    if (!is_stated &&
        !(stream_make_seekable(result) && lead_needed(result, stimulus, exponent, &lead) &&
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
