/* The time before 0 is cut into spans that double in length. Going back, the ringing dies away
 * until it meets the noise, or the harmonics of a sweep. The sum of its magnitudes bounds the
 * change of gain that dropping it would make, and closely, since it rings at few frequencies. */
#include "ops/measure/deconvolve_lead.h"

#include <math.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "signal/kernels.h"
#include "signal/scaling.h"

enum {
    FIRST_SPAN = 16,
    MOST_SPANS = 62,
    NOISE_SPANS = 3,
    SHORT_STIMULUS = 1024,
    USUAL_ROOM = 4096
};

/* The second harmonic of a sweep comes earlier than this share of its length. */
enum { RINGING_SHARE = 8, LEAST_RINGING = 256 };

static const double MOST_CHANGE = 0.00577; /* 0.05 dB */

/* A span with no more than this times the least power of the longest ones is noise. */
static const double NOISE_MARGIN = 8;

/* One that reaches this share of the peak is its flank, however loud the noise is. */
static const double PEAK_SHARE = 0.5;

typedef struct {
    double magnitudes, energy, peak;
} span_sums;

typedef struct {
    size_t length, room, ringing; /* of a response; and of it, before 0 and where it may ring */
    dtype type;
    int exponent;
    span_sums spans[1 + MOST_SPANS]; /* of the current response; the first is from 0 on */
    size_t lead;
} watch;

size_t lead_room(size_t stimulus_length, size_t length) {
    return size_max(stimulus_length, size_min(size_max(length, FIRST_SPAN), USUAL_ROOM));
}

/* How long before 0 a span starts. */
static size_t span_start(const watch *self, size_t span) {
    return span == 0 ? 0 : size_min((size_t)FIRST_SPAN << (span - 1), self->room);
}

static double span_power(const watch *self, size_t span) {
    return self->spans[span].energy / (double)(span_start(self, span) - span_start(self, span - 1));
}

/* A recording that began late has its peak before 0, and the ringing before that. */
static size_t lead_of_response(const watch *self) {
    size_t loudest = 0;
    size_t last = 0;
    double energy = self->spans[0].energy;
    while (span_start(self, last) < self->room) {
        last++;
        loudest = self->spans[last].peak > self->spans[loudest].peak ? last : loudest;
    }
    size_t end = size_min(loudest + 2, last);
    while (end < last && span_start(self, end) < self->ringing) {
        end++;
    }
    double noise = INFINITY;
    for (size_t span = end; span > loudest && span + NOISE_SPANS > end; span--) {
        noise = fmin(noise, span_power(self, span));
    }
    noise = self->room < LEAST_RINGING ? 0 : noise; /* too short to tell it from ringing */
    size_t kept = loudest;
    while (kept < end && (span_power(self, kept + 1) > NOISE_MARGIN * noise ||
                          self->spans[kept + 1].peak > PEAK_SHARE * self->spans[loudest].peak)) {
        kept++;
    }
    for (size_t span = 1; span <= kept; span++) {
        energy += self->spans[span].energy;
    }
    double dropped = 0;
    while (kept > 0 && dropped + self->spans[kept].magnitudes <= MOST_CHANGE * sqrt(energy)) {
        dropped += self->spans[kept--].magnitudes;
    }
    return span_start(self, kept);
}

static void add_samples(const watch *self, double *values, size_t count, bool is_early,
                        span_sums *sums) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const size_t reals = self->type.is_complex ? 2 * count : count;
    scaling_apply(self->type, values, values, count, -self->exponent);
    sums->energy += kernels->energy(values, reals);
    sums->peak = fmax(sums->peak, kernels->peak(values, reals));
    for (size_t i = 0; is_early && i < reals; i++) {
        values[i] = fabs(values[i]);
    }
    sums->magnitudes += is_early ? kernels->sum(values, reals) : 0;
}

static bool watch_samples(void *context, const row_block *part) {
    watch *self = context;
    double *values = part->inputs[0];
    for (size_t done = 0; done < part->count;) {
        const size_t place = (part->first + done) % self->length;
        size_t span = 0;
        while (place + span_start(self, span) < self->room) {
            span++;
        }
        const size_t end = span == 0 ? self->length : self->room - span_start(self, span - 1);
        const size_t run = size_min(end - place, part->count - done);
        add_samples(self, values + (self->type.is_complex ? 2 * done : done), run, span > 0,
                    &self->spans[span]);
        done += run;
        if (place + run == self->length) {
            self->lead = size_max(self->lead, lead_of_response(self));
            for (size_t i = 0; i <= MOST_SPANS; i++) {
                self->spans[i] = (span_sums){0};
            }
        }
    }
    return true;
}

bool lead_needed(stream *responses, size_t room, size_t stimulus_length, int exponent,
                 size_t *lead) {
    watch self = {.length = signals_length(&responses->layout),
                  .room = room,
                  .ringing = stimulus_length < SHORT_STIMULUS
                                 ? USUAL_ROOM
                                 : size_max(stimulus_length / RINGING_SHARE, LEAST_RINGING),
                  .type = dtype_working(FFTK_DOUBLE, responses->layout.type.is_complex),
                  .exponent = exponent};
    const row_job job = {.inputs = {{responses, self.type, 1}},
                         .rows = layout_elements(&responses->layout),
                         .gather = watch_samples,
                         .context = &self};
    const bool well = rows_run(&job, responses->limits);
    *lead = self.lead;
    return well;
}
