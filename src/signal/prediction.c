/* Each end, and each part of a complex signal, is continued alone. The arithmetic is in double, on
 * samples that are scaled to about 1. What the steady part leaves goes to Burg's predictor. */
#include "signal/prediction.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"

enum {
    MOST_ORDER = 32,
    BURG_SAMPLES = 1024, /* at most */
    IDLE_ORDERS = 6,     /* in a row that explain nothing end the fit */
    PIECE = 8 * TONE_RUN,
    LONG_FIT = 1 << 14, /* samples, whose forecasts are worth keeping… */
    FEW_SIGNALS = 256,  /* …for so many signals */
    FORECASTS_EACH = 4,
};

/* Beside the greatest of the samples that Burg's predictor was fitted to. A parabola grows 13 times
 * within its own length; beyond that, the prediction is running away. A short signal gets less
 * room, since its far future weighs as much as it does. */
static const double MOST_GROWTH = 16;
static const double MOST_GROWTH_IF_SHORT = 3;
static const double DIED_AWAY = 1e-6;

/* The next value is the product of the weights with the last `order`. */
typedef struct {
    size_t order;
    double weights[MOST_ORDER];
    double values[MOST_ORDER + PIECE]; /* the past, and then a piece of the future */
    double peak, most_growth, decay;
} recursion;

typedef struct {
    steady_part steady;
    recursion rest;
    double scale;
} forecast;

/* Several frames reach past each end, and the first to make a forecast leaves it for the others. */
typedef struct kept_forecast {
    atomic_bool is_claimed, is_ready;
    forecast made;
} kept_forecast;

size_t predictor_span(const framing *cut) {
    return size_min(cut->before, MOST_FITTED - 1) + 1;
}

static size_t samples_bytes(size_t fitted) {
    return size_round_up(fitted, TONE_RUN) * sizeof(double);
}

bool predictor_create(predictor *self, size_t signals, size_t fitted, const resources *limits) {
    const bool well = tone_fitter_create(&self->fitter, fitted, limits);
    self->doubles = signal_kernels_for(FFTK_DOUBLE);
    const size_t kept = fitted >= LONG_FIT && signals <= FEW_SIGNALS ? signals * FORECASTS_EACH : 0;
    self->kept = kept > 0 ? calloc(kept, sizeof *self->kept) : NULL;
    self->held_bytes = self->fitter.held_bytes + kept * sizeof *self->kept;
    self->room_bytes =
        samples_bytes(fitted) +
        size_max(self->fitter.room_bytes, samples_bytes(size_min(fitted, BURG_SAMPLES)));
    return well && (kept == 0 || self->kept != NULL || report_no_memory(limits->report));
}

void predictor_release(predictor *self) {
    tone_fitter_release(&self->fitter);
    free(self->kept);
    self->kept = NULL;
}

static double peak_of(const predictor *self, const double *values, size_t count) {
    return self->doubles->peak(values, count);
}

/* No reflection exceeds 1, so the recursion is stable. The errors have no taper: a click in the
 * last sample must count as something that could not be predicted. It spoils the samples. */
static void fit_recursion(const predictor *owner, recursion *self, double *forward,
                          double *backward, size_t count) {
    const prediction_kernels *kernels = owner->fitter.kernels;
    const size_t most = size_min(MOST_ORDER, count / 2);
    double polynomial[MOST_ORDER + 1] = {1};
    self->order = 0;
    self->peak = peak_of(owner, forward, count);
    self->decay = 1 - 1 / (double)count;
    memset(self->values, 0, MOST_ORDER * sizeof(double));
    memcpy(self->values + MOST_ORDER - most, forward + count - most, most * sizeof(double));
    memcpy(backward, forward, count * sizeof(double));
    for (size_t order = 1; order <= size_min(most, self->order + IDLE_ORDERS); order++) {
        const size_t terms = count - order;
        double *ahead = forward + order;
        const double energy =
            kernels->product(ahead, ahead, terms) + kernels->product(backward, backward, terms);
        if (energy <= 1e-24 * self->peak * self->peak * (double)terms) {
            return;
        }
        const double reflection = -2 * kernels->product(ahead, backward, terms) / energy;
        kernels->cross(ahead, backward, terms, reflection);
        for (size_t i = 0; 2 * i <= order; i++) {
            const double low = polynomial[i];
            const double high = polynomial[order - i];
            polynomial[i] = low + reflection * high;
            polynomial[order - i] = high + reflection * low;
        }
        /* Among white noise, a reflection's variance is 1 / terms. */
        if (reflection * reflection > fmin(9 / (double)terms, 0.7)) {
            self->order = order;
            for (size_t i = 0; i < order; i++) {
                self->weights[i] = -polynomial[order - i];
            }
        }
    }
}

/* The two newest values stay in registers, since each sum would wait for them to be stored. Gives
 * how many values it made before one ran away. */
static size_t recur(const recursion *self, double *next, size_t count) {
    const size_t order = self->order;
    const double most = self->most_growth * self->peak;
    const double newest_weight = self->weights[order - 1];
    const double second_weight = order > 1 ? self->weights[order - 2] : 0;
    double newest = next[-1];
    double second = next[-2];
    for (size_t i = 0; i < count; i++) {
        const double *past = next + i - order;
        double sum = 0;
        for (size_t k = 0; k + 2 < order; k++) {
            sum += self->weights[k] * past[k];
        }
        sum = sum + second_weight * second + newest_weight * newest;
        if (fabs(sum) > most) {
            return i;
        }
        second = newest;
        next[i] = newest = sum;
    }
    return count;
}

/* Adds the next `count` values. One that runs away is held, and fades. */
static void run_recursion(const predictor *owner, recursion *self, size_t count, double *sums) {
    double *next = self->values + MOST_ORDER;
    size_t done = 0;
    while (self->order > 0 && done < count) {
        const size_t end = size_min(size_round_up(done + 1, TONE_RUN), count);
        done += recur(self, next + done, end - done);
        if (done < end) {
            self->order = 1;
            self->weights[0] = self->decay;
            next[done] = (next + done)[-1];
            done++;
        }
        if (done % TONE_RUN == 0 && fabs(next[done - 1]) < DIED_AWAY * self->peak &&
            peak_of(owner, next + done - MOST_ORDER, MOST_ORDER) < DIED_AWAY * self->peak) {
            self->order = 0;
        }
    }
    owner->doubles->add(sums, next, done);
    if (self->order > 0) {
        memmove(self->values, self->values + count, MOST_ORDER * sizeof(double));
    }
}

/* One part of the samples of a row, by their distance beyond an end. The end itself is at 0. */
typedef struct {
    void *row;
    ptrdiff_t edge, outward; /* among the row's reals */
    bool is_double;
    size_t number; /* among the kept forecasts */
} row_end;

static double sample_at(const row_end *end, ptrdiff_t distance) {
    const ptrdiff_t at = end->edge + distance * end->outward;
    return end->is_double ? ((const double *)end->row)[at] : ((const float *)end->row)[at];
}

/* From `distance` outward. */
static void put_samples(const predictor *self, const row_end *end, size_t distance,
                        const double *values, size_t count, double scale) {
    const ptrdiff_t at = end->edge + (ptrdiff_t)distance * end->outward;
    if (end->is_double) {
        self->fitter.kernels->put_reals((double *)end->row + at, end->outward, values, count,
                                        scale);
    } else {
        self->fitter.kernels->put_floats((float *)end->row + at, end->outward, values, count,
                                         scale);
    }
}

static bool is_short(size_t fitted, size_t reach) {
    return fitted < reach && fitted < MOST_FITTED;
}

/* Silence, or any level that has lasted a while, just goes on. But the ends of a signal that is
 * shorter than the reach must lie on one line, or the bend between them would outweigh it. */
static bool has_come_to_rest(const double *samples, size_t fitted, size_t reach) {
    const size_t enough =
        is_short(fitted, reach) ? fitted : size_min(size_max(fitted / 8, TONE_RUN / 4), fitted);
    size_t same = 1;
    while (same < enough && samples[fitted - 1 - same] == samples[fitted - 1]) {
        same++;
    }
    return same == enough;
}

/* Whether the last quarter swings both ways, and holds nine tenths of the energy. At the start of
 * a signal that is a ring-down, which something set off just then. */
static bool was_struck(const predictor *self, const double *samples, size_t fitted) {
    const size_t far = fitted - fitted / 4;
    double sum = 0;
    double magnitude = 0;
    if (self->doubles->energy(samples + far, fitted - far) <=
        9 * self->doubles->energy(samples, far)) {
        return false;
    }
    for (size_t i = far; i < fitted; i++) {
        sum += samples[i];
        magnitude += fabs(samples[i]);
    }
    return fabs(sum) < magnitude / 2;
}

/* A NaN or an infinity spoils all results that the forecast has a part in, so it needs none. */
static bool make_forecast(const predictor *self, void *room, const row_end *end, size_t reach,
                          forecast *made) {
    const size_t fitted = self->fitter.length;
    double *samples = room;
    double *spare = samples + size_round_up(fitted, TONE_RUN);
    made->rest.order = 0;
    made->rest.most_growth = is_short(fitted, reach) ? MOST_GROWTH_IF_SHORT : MOST_GROWTH;
    for (size_t i = 0; i < fitted; i++) {
        samples[i] = sample_at(end, (ptrdiff_t)i + 1 - (ptrdiff_t)fitted);
    }
    const double peak = peak_of(self, samples, fitted);
    const bool is_finite = isfinite(peak);
    if (!is_finite || has_come_to_rest(samples, fitted, reach)) {
        made->steady = (steady_part){.level = samples[fitted - 1]};
        made->scale = 1;
        return is_finite;
    }
    made->scale = ldexp(1, ilogb(peak));
    self->doubles->scale(samples, samples, fitted, -ilogb(peak));
    memset(samples + fitted, 0, samples_bytes(fitted) - fitted * sizeof(double));
    steady_part_take(&self->fitter, samples, spare, &made->steady);
    const size_t recent = size_min(fitted, BURG_SAMPLES);
    if (end->outward > 0 || !was_struck(self, samples, fitted)) {
        fit_recursion(self, &made->rest, samples + fitted - recent, spare, recent);
    }
    return true;
}

static bool find_forecast(const predictor *self, void *room, const row_end *end, size_t reach,
                          forecast *made) {
    kept_forecast *kept = self->kept != NULL ? &self->kept[end->number] : NULL;
    if (kept != NULL && atomic_load(&kept->is_ready)) {
        *made = kept->made;
        return true;
    }
    const bool is_made = make_forecast(self, room, end, reach, made);
    if (is_made && kept != NULL && !atomic_exchange(&kept->is_claimed, true)) {
        kept->made = *made;
        atomic_store(&kept->is_ready, true);
    }
    return is_made;
}

/* Writes the first `count` of the `reach` samples beyond an end. */
static void continue_end(const predictor *self, void *room, const row_end *end, size_t count,
                         size_t reach) {
    forecast made;
    if (!find_forecast(self, room, end, reach, &made)) {
        return;
    }
    const prediction_kernels *kernels = self->fitter.kernels;
    const size_t horizon = FORESIGHT * self->fitter.length;
    const size_t fade_from = horizon < reach ? horizon / 2 : reach;
    for (size_t done = 0; done < count; done += PIECE) {
        const size_t some = size_min(count - done, PIECE);
        const double time = (double)(self->fitter.length + 1) / 2 + (double)done;
        _Alignas(CACHE_LINE) double waves[PIECE];
        memset(waves, 0, samples_bytes(some));
        if (done < horizon && (made.steady.count > 0 || made.rest.order > 0)) {
            for (size_t i = 0; i < made.steady.count; i++) {
                const steady_tone *tone = &made.steady.tones[i];
                kernels->add_tone(waves, some, tone->amplitude, tone->step, time);
            }
            run_recursion(self, &made.rest, size_min(some, horizon - done), waves);
            if (done + some > fade_from) {
                kernels->fade(waves, some, (double)(horizon - done - 1),
                              (double)(horizon - fade_from));
            }
        }
        (void)kernels->add_line(waves, NULL, some, made.steady.level, made.steady.slope, time);
        put_samples(self, end, done + 1, waves, some, made.scale);
    }
}

void predictor_pad(const predictor *self, void *room, size_t signal, const framing *cut, dtype type,
                   void *row, size_t first, size_t frames, size_t length) {
    const ptrdiff_t parts = type.is_complex ? 2 : 1;
    const bool is_double = dtype_precision(type) == FFTK_DOUBLE;
    const ptrdiff_t start = framing_start(cut, first);
    const ptrdiff_t last = (ptrdiff_t)size_min(length, PTRDIFF_MAX / 2) - 1;
    const ptrdiff_t beyond = start + (ptrdiff_t)framing_span(cut, frames) - 1 - last;
    for (ptrdiff_t part = 0; part < parts; part++) {
        const size_t number = signal * FORECASTS_EACH + 2 * (size_t)part;
        if (start < 0) {
            continue_end(self, room,
                         &(row_end){row, part - start * parts, -parts, is_double, number},
                         (size_t)-start, cut->before);
        }
        if (beyond > 0) {
            continue_end(
                self, room,
                &(row_end){row, part + (last - start) * parts, parts, is_double, number + 1},
                size_min((size_t)beyond, cut->before), cut->before);
        }
    }
}
