#include "ops/signal/filter.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "ops/inputs.h"
#include "ops/signal/fir_stage.h"
#include "signal/stop_bands.h"

/* 100 dB is promised. The rest is for neighbouring edges, whose ripples add. */
static const double ATTENUATION_DB = 108;

/* As parts of a notch's frequency: it stops within 1%, and passes beyond 5%. */
static const double NOTCH_EDGE = 0.03;
static const double NOTCH_TRANSITION = 0.04;

/* A result waits for half the filter, and then for the rest of its frame. Together they stay
 * within the filter's length and this time. */
static const double LIVE_SECONDS = 0.09;
static const double LIVE_PART_OF_FILTER = 0.4;

/* A rate that was worked out from a time column carries the rounding of its stamps. */
static const double RATE_SLACK = 1e-9;

enum { NAMES_BYTES = 64, MOST_HARMONICS = 10000 };

static const option_row rows[] = {
    {POSITIVE("lowpass", "HZ", VALUE_FREQUENCY, filter_options, lowpass,
              "keep what lies below this frequency")},
    {POSITIVE("highpass", "HZ", VALUE_FREQUENCY, filter_options, highpass,
              "keep what lies above this frequency")},
    {VALUE("band", "LO,HI", VALUE_BAND, filter_options, keep,
           "keep what lies between these frequencies; may be repeated")},
    {VALUE("stop", "LO,HI", VALUE_BAND, filter_options, stop,
           "remove what lies between these frequencies; may be repeated")},
    {POSITIVE("notch", "HZ", VALUE_FREQUENCIES, filter_options, notches,
              "remove a tone, such as mains hum; may be repeated")},
    {POSITIVE("harmonics", "K", VALUE_COUNT, filter_options, harmonics,
              "remove the first K multiples of each --notch (default 1)"),
     .most = MOST_HARMONICS},
    {POSITIVE("transition", "HZ", VALUE_FREQUENCY, filter_options, transition,
              "the width of the slope about each edge (default: a tenth of the lowest edge)")},
    {VALUE("center-freq", "HZ", VALUE_FREQUENCY, filter_options, center,
           "the frequency that complex input was tuned to")},
};

/* Its frequencies are in cycles per sample from the centre, but for `rate` and `center`. */
typedef struct {
    const filter_options *options;
    const stream *signal;
    double rate, center;
    stop_bands stops;
    double lowest_edge;
    double transition;
    const char *narrowed_by; /* the options that set the transition */
    char names[NAMES_BYTES]; /* of those that gave edges */
} design;

static bool has_negative(const band_list *bands) {
    bool found = false;
    for (size_t i = 0; i < bands->count; i++) {
        found = found || bands->values[i].low < 0;
    }
    return found;
}

static bool is_one_sided(const design *self) {
    const filter_options *options = self->options;
    bool is_signed = options->has_center || self->center != 0 || has_negative(&options->keep) ||
                     has_negative(&options->stop);
    for (size_t i = 0; i < options->notches.count; i++) {
        is_signed = is_signed || options->notches.values[i] < 0;
    }
    return self->signal->layout.type.is_complex && is_signed;
}

static void add_name(design *self, const char *option) {
    const size_t used = strlen(self->names);
    (void)snprintf(self->names + used, sizeof self->names - used, "%s%s", used > 0 ? " and " : "",
                   option);
}

/* Finds where a frequency of --band, --stop or --notch lies. */
static bool place(const design *self, const char *option, double hertz, double *offset) {
    const double nyquist = self->rate / 2;
    *offset = (hertz - self->center) / self->rate;
    if (fabs(*offset - rint(2 * *offset) / 2) < RATE_SLACK) {
        *offset = rint(2 * *offset) / 2;
    }
    if (*offset < 0 && self->stops.is_mirrored) {
        return stream_fail(self->signal, "%s %.10g Hz is negative, but the signal is real", option,
                           hertz);
    }
    if (fabs(*offset) <= 0.5) {
        return true;
    }
    if (self->center == 0) {
        return stream_fail(self->signal, "%s %.10g Hz is beyond the Nyquist frequency, %.10g Hz",
                           option, hertz, nyquist);
    }
    return stream_fail(self->signal,
                       "%s %.10g Hz is outside the signal, which spans %.10g to %.10g Hz; for "
                       "offsets from its centre, give --center-freq 0",
                       option, hertz, self->center - nyquist, self->center + nyquist);
}

static bool add_bands(design *self, const char *option, const band_list *bands) {
    for (size_t i = 0; i < bands->count; i++) {
        double low = 0;
        double high = 0;
        if (!place(self, option, bands->values[i].low, &low) ||
            !place(self, option, bands->values[i].high, &high)) {
            return false;
        }
        if (low == high) {
            return stream_fail(self->signal, "%s has no width at a rate of %.10g Hz", option,
                               self->rate);
        }
        stop_bands_add(&self->stops, low, high);
        self->lowest_edge = fmin(self->lowest_edge, low == 0 ? 1 : fabs(low));
        self->lowest_edge = fmin(self->lowest_edge, high == 0 ? 1 : fabs(high));
    }
    if (bands->count > 0) {
        add_name(self, option);
    }
    return true;
}

static bool add_cutoff(design *self, const char *option, double hertz, bool stops_above) {
    const double edge = hertz / self->rate;
    if (hertz == 0) {
        return true;
    }
    if (edge > 0.5 - RATE_SLACK) {
        return stream_fail(
            self->signal, "%s %.10g Hz is not below the Nyquist frequency, %.10g Hz%s", option,
            hertz, self->rate / 2, self->center != 0 ? "; it is a distance from the centre" : "");
    }
    stop_bands_add(&self->stops, stops_above ? edge : 0, stops_above ? 0.5 : edge);
    stop_bands_add(&self->stops, stops_above ? -0.5 : -edge, stops_above ? -edge : 0);
    self->lowest_edge = fmin(self->lowest_edge, edge);
    add_name(self, option);
    return true;
}

static bool add_edges(design *self) {
    const filter_options *options = self->options;
    if (!add_bands(self, "--band", &options->keep)) {
        return false;
    }
    if (options->keep.count > 0) {
        stop_bands_merge(&self->stops);
        stop_bands_invert(&self->stops);
    }
    return add_bands(self, "--stop", &options->stop) &&
           add_cutoff(self, "--highpass", options->highpass, false) &&
           add_cutoff(self, "--lowpass", options->lowpass, true);
}

/* By default, at least the middle half of each band is clear of its edges' slopes. */
static void choose_transition(design *self) {
    const double asked = self->options->transition / self->rate;
    const double narrowest = stop_bands_narrowest(&self->stops);
    self->transition = asked != 0 ? fmin(asked, fmin(narrowest, 0.5))
                                  : fmin(self->lowest_edge / 10, narrowest / 2);
    self->narrowed_by =
        self->options->transition != 0 && asked <= narrowest ? "--transition" : self->names;
}

static bool add_notch(design *self, double hertz) {
    double offset = 0;
    if (!place(self, "--notch", hertz, &offset)) {
        return false;
    }
    if (offset == 0) {
        return stream_fail(self->signal,
                           "--notch %.10g Hz is the signal's offset, which --highpass removes",
                           hertz);
    }
    const double reach = NOTCH_EDGE * fabs(offset);
    for (size_t k = 1; k <= size_max(self->options->harmonics, 1); k++) {
        const double harmonic = (double)k * offset;
        if (fabs(harmonic) <= 0.5 + RATE_SLACK) {
            stop_bands_add(&self->stops, harmonic - reach, harmonic + reach);
        }
    }
    if (NOTCH_TRANSITION * fabs(offset) < self->transition) {
        self->transition = NOTCH_TRANSITION * fabs(offset);
        self->narrowed_by = "--notch";
    }
    return true;
}

/* Notches come last: a sliver between one and another edge needs no slopes of its own. */
static bool find_stops(design *self) {
    const filter_options *options = self->options;
    if (!add_edges(self)) {
        return false;
    }
    stop_bands_merge(&self->stops);
    choose_transition(self);
    for (size_t i = 0; i < options->notches.count; i++) {
        if (!add_notch(self, options->notches.values[i])) {
            return false;
        }
    }
    stop_bands_merge(&self->stops);
    if (stop_bands_cover_all(&self->stops)) {
        if (options->notches.count > 0) {
            add_name(self, "--notch");
        }
        return stream_fail(self->signal, "%s would leave no frequency%s", self->names,
                           options->lowpass != 0 && options->highpass >= options->lowpass
                               ? "; to remove what lies between them, give --stop"
                               : "");
    }
    if (self->transition * self->rate < options->transition * (1 - RATE_SLACK)) {
        report_warn(self->signal->limits->report,
                    "%s: --transition %.10g Hz is too wide for %s, so it is %.6g Hz",
                    self->signal->name, options->transition, self->narrowed_by,
                    self->transition * self->rate);
    }
    return true;
}

static bool write_taps(const void *context, size_t taps, const resources *limits, double *parts) {
    (void)taps;
    const design *self = context;
    return stop_bands_taps(&self->stops, fir_kaiser_taper(ATTENUATION_DB, self->transition),
                           self->transition, parts) ||
           report_no_memory(limits->report);
}

static bool apply(stream *signal, const design *self, fftk_precision precision) {
    const size_t taps = fir_kaiser_taper(ATTENUATION_DB, self->transition).taps;
    const double hop = LIVE_PART_OF_FILTER * (double)taps + LIVE_SECONDS * self->rate;
    char subject[REPORT_LINE_BYTES];
    (void)snprintf(subject, sizeof subject,
                   "%s: the filter for %s, with its transition of %.6g Hz,", signal->name,
                   self->narrowed_by, self->transition * self->rate);
    signals_axis(signal)->center = self->center;
    return fir_apply_design(signal,
                            &(fir_design){.subject = subject,
                                          .taps = taps,
                                          .is_complex = !self->stops.is_mirrored,
                                          .precision = precision,
                                          .is_centred = true,
                                          .ends = self->options->ends,
                                          .longest_hop = (size_t)fmin(hop, (double)(SIZE_MAX / 4)),
                                          .write_taps = write_taps,
                                          .context = self});
}

bool filter_signals(stream *signal, const filter_options *options, fftk_precision precision) {
    const bool is_complex = signal->layout.type.is_complex;
    if (signals_rate(signal) == 0) {
        return stream_fail(signal, "filter needs the sample rate; give --rate");
    }
    if (!signals_require_time_unit(signal, "filter")) {
        return false;
    }
    if (options->has_center && !is_complex) {
        return stream_fail(signal, "--center-freq is for a complex signal, and this is %s",
                           dtype_name(signal->layout.type));
    }
    const double center = options->has_center ? options->center : signals_center(signal);
    design self = {.options = options,
                   .signal = signal,
                   .rate = signals_rate(signal),
                   .center = is_complex ? center : 0,
                   .lowest_edge = 0.5};
    const size_t cutoff_bands = 4;
    const size_t bands = options->keep.count + 1 + options->stop.count + cutoff_bands +
                         options->notches.count * size_max(options->harmonics, 1);
    self.stops.bands = arena_allocate(signal->limits, bands, STOP_BAND_PLACES * sizeof(band_edges));
    self.stops.is_mirrored = !is_one_sided(&self);
    return self.stops.bands != NULL && find_stops(&self) && apply(signal, &self, precision);
}

static stream *open_filtered(invocation *call) {
    const filter_options *asked = call->options;
    if (asked->harmonics != 0 && asked->notches.count == 0) {
        return call_failure(call, "--harmonics needs --notch, whose multiples they are");
    }
    if (option_given_among(call->values, "lowpass highpass band stop notch") == NULL) {
        return call_failure(call, "filter needs --lowpass, --highpass, --band, --stop or --notch");
    }
    filter_options options = *asked;
    options.has_center = given(call, &asked->center);
    options.ends = call_ends(call);
    stream *signal = call_input(call, 0);
    return signal != NULL && filter_signals(signal, &options, call_precision(call, signal, NULL))
               ? call_restore_axis(call, signal)
               : NULL;
}

const op filter_op = {
    .name = "filter",
    .summary = "keep or remove bands of frequencies",
    .description =
        "Linear phase, with no delay and the input's length. The gain is 1/2 at an edge.\n"
        "Beyond half the transition, it is within 0.001 dB of 1, or 100 dB down. The\n"
        "options combine. On a complex signal, edges apply to both sides of the centre;\n"
        "but with a centre frequency or a negative edge, --band, --stop and --notch name\n"
        "frequencies as spectrum shows them.",
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, filter_options, 0),
    .shared = SHARED(ENDS_OPTION, RESAMPLE_OPTION, PRECISION_OPTION),
    .examples =
        EXAMPLES("fftk filter speech.wav --band 300,3400 -o telephone.wav",
                 "fftk filter speech.wav --highpass 80 --notch 50 --harmonics 5 -o clean.wav",
                 "fftk filter bearing.csv --band 1300,2300 : envelope : peaks -k 3"),
    .open = open_filtered,
};
