/* The peaks of a spectrum give the first frequencies. Each tone and the line are then corrected in
 * turn, by least squares on what all of them leave. Under Hann's taper they hardly disturb each
 * other, so that takes few rounds. */
#include "signal/steady_tones.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum {
    SHORTEST_WITH_TONES = 24,
    MOST_ROUNDS = 8,
    MOST_SEARCHES = 2,
    /* A peak stands out if it towers over most of the bins from 3 to 10 away. */
    NEAREST_NEIGHBOUR = 3,
    FARTHEST_NEIGHBOUR = 10,
    MOST_RIVALS = 7,
    TOWERING = 30,
    BINS_AT_ONCE = 4,
};

typedef float bin_powers
    __attribute__((vector_size(BINS_AT_ONCE * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int bin_counts __attribute__((vector_size(BINS_AT_ONCE * sizeof(int))));

/* A tone needs this many periods, and as many beats with half the rate, to be told from its image.
 */
static const double FEWEST_PERIODS = 1.5;
static const double FAINTEST = 1e-7;      /* amplitude: below this lies rounding */
static const double FAINTEST_PEAK = 1e-8; /* power, beside the greatest of one search */
static const double SLOPE_DOUBT = 16;     /* in variances of the slope of white noise */

bool tone_fitter_create(tone_fitter *self, size_t length, const resources *limits) {
    const size_t padded = size_round_up(length, TONE_RUN);
    const size_t near = size_ceil_div(length, 4);
    *self = (tone_fitter){.kernels = prediction_kernels_in_use(),
                          .singles = signal_kernels_for(FFTK_SINGLE),
                          .length = length,
                          .near_first = (length - near) / TONE_RUN * TONE_RUN};
    const size_t weights = 2 * padded - self->near_first;
    self->taper = calloc(weights, sizeof(double));
    if (self->taper == NULL) {
        return report_no_memory(limits->report);
    }
    self->near_taper = self->taper + padded;
    for (size_t i = 0; i < length; i++) {
        const double time = (double)i - (double)(length - 1) / 2;
        self->taper[i] = (1 + cos(2 * M_PI * time / (double)length)) / 2;
        self->weight += self->taper[i];
        self->spread += self->taper[i] * time * time;
    }
    for (size_t i = 0; i < near; i++) {
        const double place = ((double)i + 0.5) / (double)near;
        self->near_taper[length - near + i - self->near_first] = place * place * (1 - place);
        self->near_weight += place * place * (1 - place);
    }
    const bool well = length < SHORTEST_WITH_TONES ||
                      frame_fft_create(&self->spectrum, dtype_working(FFTK_SINGLE, false),
                                       frame_fft_good_size(padded), 1, FFTK_FORWARD, limits);
    self->held_bytes = weights * sizeof(double) + self->spectrum.held_bytes;
    self->room_bytes = self->spectrum.room_bytes;
    return well;
}

void tone_fitter_release(tone_fitter *self) {
    free(self->taper);
    frame_fft_release(&self->spectrum);
    *self = (tone_fitter){0};
}

static double first_time(const tone_fitter *self) {
    return -(double)(self->length - 1) / 2;
}

static tone_sums correlate(const tone_fitter *self, const double *samples, double step) {
    return self->kernels->correlate(samples, self->taper, self->length, step, first_time(self));
}

static void add_tone(const tone_fitter *self, steady_tone tone, double *samples) {
    self->kernels->add_tone(samples, self->length, tone.amplitude, tone.step, first_time(self));
}

/* Moves a line from the samples to `found`, and gives the mean square that is left. */
static double move_line(const tone_fitter *self, double level, double slope, double *samples,
                        steady_part *found) {
    found->level += level;
    found->slope += slope;
    return self->kernels->add_line(samples, self->taper, self->length, -level, -slope,
                                   first_time(self)) /
           self->weight;
}

static double correct_line(const tone_fitter *self, double *samples, steady_part *found) {
    const tone_sums sums = correlate(self, samples, 0);
    return move_line(self, sums.plain.re / self->weight,
                     self->spread > 0 ? sums.timed.re / self->spread : 0, samples, found);
}

static double step_within_range(const tone_fitter *self, double step) {
    const double least = 2 * M_PI * FEWEST_PERIODS / (double)self->length;
    return fmin(fmax(step, least), M_PI - least);
}

/* An error in the frequency leaves i·t times the tone. */
static void correct_tone(const tone_fitter *self, double *samples, steady_tone *tone) {
    const tone_sums sums = correlate(self, samples, tone->step);
    const double re = tone->amplitude.re + 2 * sums.plain.re / self->weight;
    const double im = tone->amplitude.im + 2 * sums.plain.im / self->weight;
    const double error = 2 * (sums.timed.im * re - sums.timed.re * im) /
                         (self->spread * (re * re + im * im + FAINTEST * FAINTEST * FAINTEST));
    const double most = M_PI / (double)self->length;
    const double step = step_within_range(self, tone->step + fmin(fmax(error, -most), most));
    if (tone->amplitude.re != 0 || tone->amplitude.im != 0) {
        add_tone(self, *tone, samples);
    }
    *tone = (steady_tone){{re, im}, step};
    add_tone(self, (steady_tone){{-re, -im}, step}, samples);
}

/* For the bins from `power` on: how many of its neighbours each fails to tower over. */
static bin_counts count_rivals(const float *power) {
    const bin_powers limits = *(const bin_powers *)power / TOWERING;
    bin_counts rivals = {0};
#pragma GCC unroll 8
    for (int away = NEAREST_NEIGHBOUR; away <= FARTHEST_NEIGHBOUR; away++) {
        rivals -= (*(const bin_powers *)(power - away) > limits) +
                  (*(const bin_powers *)(power + away) > limits);
    }
    return rivals;
}

/* It is mirrored about its first and last bins, and may reach into the room of the spectrum. */
static const float *power_of(const tone_fitter *self, const double *samples, void *room) {
    const frame_room place = frame_fft_room(&self->spectrum, room);
    const size_t padded = size_round_up(self->length, TONE_RUN);
    float *values = (float *)(void *)place.frames;
    for (size_t run = 0; run < padded; run += TONE_RUN) {
        for (size_t i = 0; i < TONE_RUN; i++) {
            (values + run)[i] = (float)((samples + run)[i] * (self->taper + run)[i]);
        }
    }
    memset(values + padded, 0, (self->spectrum.size - padded) * sizeof *values);
    frame_fft_run(&self->spectrum, &place, place.frames, place.spectra);
    float *first = values + FARTHEST_NEIGHBOUR;
    float *last = first + self->spectrum.bins - 1;
    self->singles->power(first, place.spectra, self->spectrum.bins);
    for (int away = 1; away <= FARTHEST_NEIGHBOUR; away++) {
        first[-away] = first[away];
        last[away] = last[-away];
    }
    return first;
}

/* Adds the strongest peaks as tones of no amplitude, and gives whether there were any. */
static bool find_tones(const tone_fitter *self, const double *samples, void *room,
                       steady_part *found) {
    const float *power = power_of(self, samples, room);
    const double greatest = self->singles->greatest(power, self->spectrum.bins, 0);
    const double least = fmax(FAINTEST_PEAK * greatest, pow(FAINTEST * self->weight / 2, 2));
    const size_t last = self->spectrum.bins - 1;
    const size_t known = found->count;
    float heights[MOST_STEADY_TONES];
    int rivals[BINS_AT_ONCE];
    for (size_t bin = 0; bin < last; bin++) {
        if (bin % BINS_AT_ONCE == 0) {
            const bin_counts counted = count_rivals(power + bin);
            memcpy(rivals, &counted, sizeof rivals);
        }
        const float height = power[bin];
        if (rivals[bin % BINS_AT_ONCE] > MOST_RIVALS || bin == 0 || height <= least ||
            height <= power[bin - 1] || height < power[bin + 1]) {
            continue;
        }
        const double below = sqrt((double)power[bin - 1]);
        const double above = sqrt((double)power[bin + 1]);
        const double offset = 2 * (above - below) / (below + 2 * sqrt((double)height) + above);
        const double step = 2 * M_PI * ((double)bin + offset) / (double)self->spectrum.size;
        if (step != step_within_range(self, step)) {
            continue;
        }
        size_t place = found->count;
        found->count = size_min(place + 1, MOST_STEADY_TONES);
        for (; place > known && heights[place - 1] < height; place--) {
            if (place < MOST_STEADY_TONES) {
                heights[place] = heights[place - 1];
                found->tones[place] = found->tones[place - 1];
            }
        }
        if (place < MOST_STEADY_TONES) {
            heights[place] = height;
            found->tones[place] = (steady_tone){.step = step};
        }
    }
    return found->count > known;
}

/* Gives the mean square that is left. */
static double settle(const tone_fitter *self, double *samples, steady_part *found) {
    double left = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        for (size_t i = 0; i < found->count; i++) {
            correct_tone(self, samples, &found->tones[i]);
        }
        const double before = left;
        left = correct_line(self, samples, found);
        if (left > 0.8 * before) {
            break;
        }
    }
    return left;
}

/* A tone that has died, swollen or wandered by the end leaves much of itself there. */
static void return_unsteady(const tone_fitter *self, double *samples, steady_part *found) {
    const size_t first = self->near_first;
    bool is_steady[MOST_STEADY_TONES];
    for (size_t i = 0; i < found->count; i++) {
        const steady_tone tone = found->tones[i];
        const root left = self->kernels
                              ->correlate(samples + first, self->near_taper, self->length - first,
                                          tone.step, first_time(self) + (double)first)
                              .plain;
        is_steady[i] = 2 * hypot(left.re, left.im) / self->near_weight <
                       hypot(tone.amplitude.re, tone.amplitude.im) / 2;
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (is_steady[i]) {
            found->tones[kept++] = found->tones[i];
        } else {
            add_tone(self, found->tones[i], samples);
        }
    }
    found->count = kept;
}

/* The samples that tell as much as one of white noise would: 1 unless neighbours are alike. */
static double likeness(const tone_fitter *self, const double *samples) {
    const size_t pairs = self->length - 1;
    const double energy = self->kernels->product(samples, samples, pairs) +
                          self->kernels->product(samples + 1, samples + 1, pairs);
    const double shared = 2 * self->kernels->product(samples, samples + 1, pairs);
    return shared > 0 ? fmin((energy + shared) / fabs(energy - shared), (double)self->length) : 1;
}

void steady_part_take(const tone_fitter *self, double *samples, void *room, steady_part *found) {
    found->level = found->slope = 0;
    found->count = 0;
    double left = correct_line(self, samples, found);
    /* Once strong tones have gone, weak ones may show beside them. */
    bool may_hide = self->length >= SHORTEST_WITH_TONES;
    for (int i = 0; i < MOST_SEARCHES && may_hide && find_tones(self, samples, room, found); i++) {
        const double before = left;
        left = settle(self, samples, found);
        may_hide = left < before / 100;
    }
    /* A slope that noise or a slow swing could explain is no drift. */
    const double rise = found->slope * found->slope * self->spread;
    if (rise > 0) {
        (void)move_line(
            self, 0, -found->slope * fmin(SLOPE_DOUBT * likeness(self, samples) * left / rise, 1),
            samples, found);
    }
    return_unsteady(self, samples, found);
}
