/* integrate and differentiate: by a filter, or for a periodic signal by its spectrum. */
#include <math.h>

#include "base/arena.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/units.h"
#include "ops/inputs.h"
#include "ops/signal/calculus_filters.h"
#include "ops/signal/spectra.h"

typedef struct {
    size_t times;
    bool is_periodic;
    double fmin;
} calculus_options;

enum { MOST_TIMES = 8, USUAL_CYCLES = 10, FEWEST_PREDICTED = 32 };
static const double FLAT_BAND = 0.4;

static const option_row rows[] = {
    {POSITIVE("times", "N", VALUE_COUNT, calculus_options, times, "do it N times (default 1)"),
     .most = MOST_TIMES},
    {FLAG("periodic", calculus_options, is_periodic, "the input is a whole number of periods")},
    {POSITIVE("fmin", "HZ", VALUE_FREQUENCY, calculus_options, fmin,
              "the lowest frequency to keep (default: 10 cycles in the signal)")},
};
static const option_set calculus_option_set = OPTION_SET(rows, calculus_options, .times = 1);

typedef struct {
    bool integrates;
    size_t times;
    double rate;   /* samples in a unit of the axis; negative if that runs backward */
    double lowest; /* in cycles per sample */
    size_t length, bins;
} calculus;

/* The bin at half the rate stands for a cosine, whose odd derivatives are 0 at every sample. */
static void weigh_bins(const void *context, dtype type, void *bins, void *room, size_t first,
                       size_t count) {
    (void)type;
    (void)room;
    const calculus *self = context;
    double *parts = bins;
    for (size_t i = 0; i < count; i++, parts += 2) {
        const size_t bin = (first + i) % self->bins;
        const double cycles = (double)bin - (2 * bin > self->length ? (double)self->length : 0);
        const double frequency = cycles / (double)self->length;
        const bool drops = bin == 0 || fabs(frequency) < self->lowest * (1 - 1e-9) ||
                           (2 * bin == self->length && self->times % 2 == 1);
        const double speed = 2 * M_PI * frequency * self->rate;
        const double factor = drops ? 0 : self->integrates ? -1 / speed : speed;
        for (size_t pass = 0; pass < self->times; pass++) {
            const double real = parts[0];
            parts[0] = -factor * parts[1];
            parts[1] = factor * real;
        }
    }
}

static bool apply_to_spectrum(stream *signal, calculus *self, fftk_precision precision) {
    const size_t last = signal->layout.rank - 1;
    const tensor_labels labels = signal->labels;
    padding pad = {.type = dtype_working(precision, signal->layout.type.is_complex)};
    kept_range kept[MAX_RANK] = {0};
    self->length = kept[last].count = pad.sizes[last] = signals_length(&signal->layout);
    if (!spectrum_take(signal, &pad, 0, ORDER_C)) {
        return false;
    }
    self->bins = signals_length(&signal->layout);
    const bin_rule rule = {.apply = weigh_bins, .context = self, .needs_double = true};
    const bool well =
        spectrum_combine(signal, NULL, &rule) && spectrum_invert(signal, &pad, kept, 0, ORDER_C);
    signal->labels = labels;
    return well;
}

static bool apply_filters(const invocation *call, stream *signal, const calculus *self) {
    const calculus_filter how = {self->rate, self->lowest, call_precision(call, signal, NULL),
                                 call_ends(call), option_given_among(call->values, "fmin") == NULL};
    size_t length = 0;
    bool well =
        signals_measure(signal, FEWEST_PREDICTED, &length) &&
        (length == FEWEST_PREDICTED || option_given_among(call->values, "ends") != NULL ||
         stream_fail(signal,
                     "%zu samples are too few to predict the ends from; give --periodic or --ends",
                     length));
    for (size_t pass = 0; well && pass < self->times; pass++) {
        well = (self->integrates ? take_integral : take_derivative)(signal, how);
    }
    return well;
}

static bool choose_lowest(stream *signal, const calculus_options *options, calculus *self) {
    const double rate = fabs(self->rate);
    self->lowest = options->fmin / rate;
    if (options->fmin != 0) {
        return (!axis_is_time(signals_axis(signal)) ||
                signals_require_time_unit(signal, "--fmin")) &&
               (self->lowest < FLAT_BAND ||
                stream_fail(signal, "--fmin must be below %.10g, which is 0.4 of the rate%s",
                            FLAT_BAND * rate, signals_rate(signal) == 0 ? "; give --rate" : ""));
    }
    if (!self->integrates || options->is_periodic) {
        return true;
    }
    if (!stream_learn_shape(signal)) {
        return false;
    }
    self->lowest = USUAL_CYCLES / (double)signals_length(&signal->layout);
    return self->lowest < FLAT_BAND ||
           stream_fail(signal, "it is too short to hold %d cycles; give --fmin or --periodic",
                       USUAL_CYCLES);
}

static stream *open_calculus(invocation *call) {
    const calculus_options *options = call->options;
    calculus *self = arena_allocate(&call->limits, 1, sizeof *self);
    stream *signal =
        self != NULL && (!options->is_periodic ||
                         call_refuse(call, "ends", "and --periodic cannot both be given"))
            ? call_input(call, 0)
            : NULL;
    size_t length = 0;
    if (signal == NULL || (options->is_periodic && !stream_learn_shape(signal)) ||
        !signals_measure(signal, 2, &length)) {
        return NULL;
    }
    const axis_label *axis = signals_axis(signal);
    const double rate =
        axis->per != 0 ? axis->per / axis->span : copysign(axis_rate(axis), axis->span);
    if (length < 2 || axis->is_wrapped || (rate == 0 && axis->values != NULL)) {
        return call_failure(call, "%s: %s needs two samples or more, in even steps", signal->name,
                            call->op->name);
    }
    *self = (calculus){.integrates = *(const bool *)call->op->variant,
                       .times = options->times,
                       .rate = rate != 0 ? rate : 1};
    const bool well =
        choose_lowest(signal, options, self) &&
        units_times_axis(signal, self->integrates ? (int)self->times : -(int)self->times) &&
        (options->is_periodic ? apply_to_spectrum(signal, self, call_precision(call, signal, NULL))
                              : apply_filters(call, signal, self));
    return well ? call_restore_axis(call, signal) : NULL;
}

const op integrate_op = {
    .name = "integrate",
    .summary = "the integral along time, with no drift",
    .description = "Within 0.1% from --fmin up to 0.4 of the rate, with no delay. What lies below\n"
                   "--fmin fades, and is gone at half of it, so an offset or a drift does not\n"
                   "grow. It streams if --fmin is given. --periodic is exact, and drops the mean.",
    .examples = EXAMPLES("fftk integrate bearing.csv --fmin 10 -o velocity.csv",
                         "fftk integrate bearing.csv --fmin 10 --times 2 : peaks -k 1"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SIGNAL,
    .options = &calculus_option_set,
    .shared = SHARED(ENDS_OPTION, PRECISION_OPTION),
    .variant = &(const bool){true},
    .open = open_calculus,
};

const op differentiate_op = {
    .name = "differentiate",
    .summary = "the derivative along time",
    .description = "Within 0.1% up to 0.4 of the rate, with no delay. It streams. --periodic is\n"
                   "exact for a periodic signal.",
    .examples = EXAMPLES("fftk differentiate scope.csv -o slope.csv",
                         "fftk differentiate x.npy --periodic --times 2 -o curvature.npy"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SIGNAL,
    .options = &calculus_option_set,
    .own = "times periodic",
    .shared = SHARED(ENDS_OPTION, PRECISION_OPTION),
    .variant = &(const bool){false},
    .open = open_calculus,
};
