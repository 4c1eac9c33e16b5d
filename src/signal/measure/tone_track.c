#include "signal/measure/tone_track.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "signal/kernels.h"
#include "signal/measure/purity.h"

enum { FEWEST_FRAMES = 4, MOST_BINS_OFF = 2, SEARCH_BINS = 256 };

/* Of the tone's power: from a frame to the next, and from the first of its run. */
static const double MOST_STEP = 0.005, MOST_DRIFT = 0.02;
static const double STEEP = 1.15;  /* of all else, from a frame to the next */
static const double SCATTERS = 20; /* of the tone's power, over the root of the noise in a bin */

frame_tone frame_tone_of(fftk_precision precision, const void *power, size_t bins, bool is_complex,
                         int exponent) {
    const signal_kernels *kernels = signal_kernels_for(precision);
    const size_t size = dtype_size(dtype_working(precision, false));
    const char *at = power;
    const size_t first = PURITY_LOBE + 1;
    const size_t end = bins - (is_complex ? PURITY_LOBE : 0);
    frame_tone found = {.bin = first, .exponent = exponent};
    double most = 0;
    for (size_t bin = first; bin < end; bin += SEARCH_BINS) {
        const double next = kernels->greatest(at + bin * size, size_min(end - bin, SEARCH_BINS), 0);
        found.bin = next > most ? bin : found.bin;
        most = fmax(most, next);
    }
    while (kernels->sum(at + found.bin * size, 1) < most) {
        found.bin++;
    }
    const size_t low = size_max(found.bin - PURITY_LOBE, first);
    const size_t high = size_min(found.bin + PURITY_LOBE + 1, end);
    found.tone = kernels->sum(at + low * size, high - low);
    found.rest =
        kernels->sum(at + first * size, low - first) + kernels->sum(at + high * size, end - high);
    return found;
}

/* Noise makes the level scatter, and the least of it is the truest. */
static bool is_same(frame_tone known, frame_tone next, double tolerance, size_t bins) {
    const double ratio = ldexp(next.tone / known.tone, next.exponent - known.exponent);
    const double noise = fmin(known.rest / known.tone, next.rest / next.tone) / (double)bins;
    return labs((ptrdiff_t)next.bin - (ptrdiff_t)known.bin) <= MOST_BINS_OFF &&
           fabs(ratio - 1) <= tolerance + SCATTERS * sqrt(noise);
}

static void empty(frame_group *group) {
    group->frames = 0;
    scaled_sums_clear(&group->power);
}

static void move_into(frame_group *to, frame_group *from) {
    if (from->frames > 0) {
        scaled_sums_add(&to->power, FFTK_DOUBLE, from->power.values, from->power.exponent);
        to->frames += from->frames;
        to->last = size_max(to->last, from->last);
        empty(from);
    }
}

static double log_energy(const frame_group *group) {
    return scaling_log10(group->tone.tone * (double)group->frames, group->tone.exponent);
}

void tone_track_finish(tone_track *track) {
    frame_group *best = &track->best;
    frame_group *run = &track->run;
    if (run->frames >= FEWEST_FRAMES) {
        if (best->frames > 0 && is_same(best->tone, run->tone, MOST_DRIFT, run->power.count)) {
            best->runs++;
            move_into(best, run);
        } else if (best->frames == 0 || log_energy(run) > log_energy(best)) {
            const frame_group beaten = *best;
            *best = *run;
            *run = beaten;
            best->runs = 1;
        }
    }
    empty(run);
    empty(&track->rising);
}

void tone_track_start(tone_track *track, double *memory, size_t bins) {
    *track = (tone_track){0};
    frame_group *const groups[TONE_TRACK_ARRAYS] = {&track->best, &track->run, &track->rising};
    for (size_t i = 0; i < TONE_TRACK_ARRAYS; i++) {
        groups[i]->power.count = bins;
        groups[i]->power.values = memory + i * bins;
        empty(groups[i]);
    }
}

void tone_track_add(tone_track *track, fftk_precision precision, const void *power,
                    frame_tone tone) {
    frame_group *run = &track->run;
    const size_t bins = run->power.count;
    const frame_tone previous = track->previous;
    const double rest = ldexp(tone.rest, tone.exponent - previous.exponent);
    if (run->frames > 0 &&
        (!is_same(previous, tone, MOST_STEP, bins) || !is_same(run->tone, tone, MOST_DRIFT, bins) ||
         (run->frames + track->rising.frames == 1 && STEEP * rest < previous.rest))) {
        tone_track_finish(track);
    }
    frame_group *group = run->frames > 0 && rest > STEEP * previous.rest ? &track->rising : run;
    if (group == run) {
        move_into(run, &track->rising);
    }
    if (group->frames++ == 0) {
        group->first = track->seen;
        group->tone = tone;
    }
    group->last = track->seen++;
    scaled_sums_add(&group->power, precision, power, tone.exponent);
    track->previous = tone;
}
