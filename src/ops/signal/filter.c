#include "ops/signal/filter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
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

enum { NAMES_BYTES = 64 };

/* Its frequencies are in cycles per sample from the centre, but for `rate` and `center`. */
typedef struct {
    const filter_options *options;
    const stream *info;
    report *problems;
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
    bool is_signed = options->has_center || self->center != 0 || has_negative(options->keep) ||
                     has_negative(options->stop);
    for (size_t i = 0; i < options->notches->count; i++) {
        is_signed = is_signed || options->notches->values[i] < 0;
    }
    return self->info->layout.type.is_complex && is_signed;
}

static void add_name(design *self, const char *option) {
    const size_t used = strlen(self->names);
    (void)snprintf(self->names + used, sizeof self->names - used, "%s%s", used > 0 ? " and " : "",
                   option);
}

/* Finds where a frequency of --band, --stop or --notch lies. */
static bool place(const design *self, const char *option, double hertz, double *offset) {
    const double nyquist = self->rate / 2;
    const char *name = self->info->name;
    *offset = (hertz - self->center) / self->rate;
    if (fabs(*offset - rint(2 * *offset) / 2) < RATE_SLACK) {
        *offset = rint(2 * *offset) / 2;
    }
    if (*offset < 0 && self->stops.is_mirrored) {
        return report_fail(self->problems, "%s: %s %.10g Hz is negative, but the signal is real",
                           name, option, hertz);
    }
    if (fabs(*offset) <= 0.5) {
        return true;
    }
    if (self->center == 0) {
        return report_fail(self->problems,
                           "%s: %s %.10g Hz is beyond the Nyquist frequency, %.10g Hz", name,
                           option, hertz, nyquist);
    }
    return report_fail(self->problems,
                       "%s: %s %.10g Hz is outside the signal, which spans %.10g to %.10g Hz; for "
                       "offsets from its centre, give --center-freq 0",
                       name, option, hertz, self->center - nyquist, self->center + nyquist);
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
            return report_fail(self->problems, "%s: %s has no width at a rate of %.10g Hz",
                               self->info->name, option, self->rate);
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
        return report_fail(self->problems,
                           "%s: %s %.10g Hz is not below the Nyquist frequency, %.10g Hz%s",
                           self->info->name, option, hertz, self->rate / 2,
                           self->center != 0 ? "; it is a distance from the centre" : "");
    }
    stop_bands_add(&self->stops, stops_above ? edge : 0, stops_above ? 0.5 : edge);
    stop_bands_add(&self->stops, stops_above ? -0.5 : -edge, stops_above ? -edge : 0);
    self->lowest_edge = fmin(self->lowest_edge, edge);
    add_name(self, option);
    return true;
}

static bool add_edges(design *self) {
    const filter_options *options = self->options;
    if (!add_bands(self, "--band", options->keep)) {
        return false;
    }
    if (options->keep->count > 0) {
        stop_bands_merge(&self->stops);
        stop_bands_invert(&self->stops);
    }
    return add_bands(self, "--stop", options->stop) &&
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
        return report_fail(self->problems,
                           "%s: --notch %.10g Hz is the signal's offset, which --highpass removes",
                           self->info->name, hertz);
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
    for (size_t i = 0; i < options->notches->count; i++) {
        if (!add_notch(self, options->notches->values[i])) {
            return false;
        }
    }
    stop_bands_merge(&self->stops);
    if (stop_bands_cover_all(&self->stops)) {
        if (options->notches->count > 0) {
            add_name(self, "--notch");
        }
        return report_fail(self->problems, "%s: %s would leave no frequency%s", self->info->name,
                           self->names,
                           options->lowpass != 0 && options->highpass >= options->lowpass
                               ? "; to remove what lies between them, give --stop"
                               : "");
    }
    if (self->transition * self->rate < options->transition * (1 - RATE_SLACK)) {
        report_warn(self->problems,
                    "%s: --transition %.10g Hz is too wide for %s, so it is %.6g Hz",
                    self->info->name, options->transition, self->narrowed_by,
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

static bool add_stage(stream *input, const design *self) {
    const size_t taps = fir_kaiser_taper(ATTENUATION_DB, self->transition).taps;
    const double hop = LIVE_PART_OF_FILTER * (double)taps + LIVE_SECONDS * self->rate;
    char subject[REPORT_LINE_BYTES];
    (void)snprintf(subject, sizeof subject,
                   "%s: the filter for %s, with its transition of %.6g Hz,", self->info->name,
                   self->narrowed_by, self->transition * self->rate);
    return fir_stage(input, &(fir_request){.subject = subject,
                                           .taps = taps,
                                           .is_complex = !self->stops.is_mirrored,
                                           .precision = self->options->precision,
                                           .is_centred = true,
                                           .longest_hop = (size_t)fmin(hop, (double)(SIZE_MAX / 4)),
                                           .center_frequency = self->center,
                                           .design = write_taps,
                                           .context = self});
}

bool filter_stage(stream *input, const filter_options *options) {
    const double center = options->has_center ? options->center : signals_center(input);
    design self = {.options = options,
                   .info = input,
                   .problems = input->limits->report,
                   .rate = signals_rate(input),
                   .center = input->layout.type.is_complex ? center : 0,
                   .lowest_edge = 0.5};
    if (signals_rate(input) == 0) {
        return report_fail(self.problems, "%s: filter needs the sample rate; give --rate",
                           input->name);
    }
    if (options->has_center && !input->layout.type.is_complex) {
        return report_fail(self.problems,
                           "%s: --center-freq is for a complex signal, and this is %s", input->name,
                           dtype_name(input->layout.type));
    }
    const size_t cutoff_bands = 4;
    const size_t bands = options->keep->count + 1 + options->stop->count + cutoff_bands +
                         options->notches->count * size_max(options->harmonics, 1);
    self.stops = (stop_bands){.bands = calloc(bands, STOP_BAND_PLACES * sizeof(band_edges)),
                              .is_mirrored = !is_one_sided(&self)};
    const bool well = (self.stops.bands != NULL || report_no_memory(self.problems)) &&
                      find_stops(&self) && add_stage(input, &self);
    free(self.stops.bands);
    return well;
}
