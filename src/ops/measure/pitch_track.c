/* The signal is resampled, so that the cost and the answer do not depend on its rate. One
 * stage then finds the lags at which each frame nearly repeats, by YIN's difference function. The
 * next takes the smoothest path through them, against errors of an octave. */
#include "ops/measure/pitch_track.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/stage.h"
#include "ops/analysis/frame_options.h"
#include "ops/signal/rate_change.h"
#include "signal/frame_fft.h"
#include "signal/gaussian.h"
#include "signal/kernels.h"

enum {
    SAMPLES_IN_PERIOD = 6, /* of the highest pitch */
    PERIODS_IN_FRAME = 3,  /* of the lowest */
    LAGS_IN_SAMPLE = 3,
    DITHER_BLOCK = 256,
    DITHER_LENGTH = 1 << 14,
    CANDIDATES = 6,
    STATES = CANDIDATES + 1, /* the last has no pitch */
    PATH_KEPT = 16,          /* frames, with a margin on either side */
    PATH_MARGIN = 24,
    PATH_FRAMES = PATH_KEPT + 2 * PATH_MARGIN,
};

/* Costs, beside a difference that is 0 for a perfect repeat and 1 for noise. Those of a change are
 * for frames that are USUAL_HOP seconds apart. */
static const double USUAL_HOP = 0.01, NO_PITCH_COST = 0.5, OCTAVE_LOWER_COST = 0.02,
                    OCTAVE_JUMP_COST = 0.7, VOICING_CHANGE_COST = 0.25;
/* A frame that varies less than this, beside its offset, holds only the resampler's rounding. */
static const double LEAST_VARIATION = 1e-5;
/* Of the local peak. It hides the faint aliases of what lies above the band, which repeat too. */
static const double DITHER = 3e-4;
static const double RANGE_TOLERANCE = 1.01;

typedef struct {
    double octaves; /* log2 of the lag, or 0 for no candidate */
    double difference;
} candidate;

enum { FRAME_VALUES = CANDIDATES * sizeof(candidate) / sizeof(double) };

typedef struct {
    pitch_request asked;
    double lag_rate, least_octaves; /* the second is that of the highest pitch */
    size_t span, hop, lags;
    char *dither;
    frame_fft forward, inverse;
    double *taper, *taper_spectrum;
    double *ramp;     /* the places in a frame, from its middle */
    double *tilt;     /* the weights that give the slope of a tapered frame */
    double *overlaps; /* of the taper with itself at each lag, inverted */
} tracker;

static void add_dither(const void *context, const frame_run *run) {
    const tracker *self = context;
    const signal_kernels *kernels = signal_kernels_for(self->asked.precision);
    const size_t size = dtype_size(dtype_working(self->asked.precision, false));
    for (size_t first = 0; first < run->steps; first += DITHER_BLOCK) {
        const size_t count = size_min(DITHER_BLOCK, run->steps - first);
        const size_t place =
            gaussian_key(run->first + first / DITHER_BLOCK, 0) % (DITHER_LENGTH - DITHER_BLOCK);
        const char *samples = (const char *)run->samples + first * size;
        char *out = (char *)run->out + first * size;
        memcpy(out, samples, count * size);
        kernels->rescale(out, count, -INFINITY, 1, -kernels->sum(samples, count) / (double)count);
        const double level = DITHER * kernels->peak(out, count);
        memcpy(out, self->dither + place * size, count * size);
        kernels->rescale(out, count, -INFINITY, level, 0);
        kernels->add(out, samples, count);
    }
}

/* A plain fit would take some of a low note for a slope. */
static void remove_drift(const tracker *self, double *frame, double *spare) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const double mean = kernels->sum(frame, self->span) / (double)self->span;
    kernels->multiply(spare, frame, self->tilt, self->span);
    const double slope = kernels->sum(spare, self->span);
    memcpy(spare, self->ramp, self->span * sizeof *spare);
    kernels->rescale(spare, self->span, -INFINITY, -slope, -mean);
    kernels->add(frame, spare, self->span);
}

static double cost_of(const tracker *self, candidate which) {
    return which.octaves > 0
               ? which.difference + OCTAVE_LOWER_COST * (which.octaves - self->least_octaves)
               : INFINITY;
}

/* Σ w[j]·w[j + lag]·(x[j] − x[j + lag])², which is centred on the frame at every lag. It takes x in
 * whole->frames, and gives the sums in fine->frames. */
static void sum_differences(const tracker *self, const frame_room *whole, const frame_room *fine) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    double *tapered = (void *)whole->frames;
    double *squares = tapered + self->forward.size;
    const size_t padding = (self->forward.size - self->span) * sizeof *tapered;
    kernels->multiply(squares, tapered, tapered, self->span);
    kernels->multiply(squares, squares, self->taper, self->span);
    kernels->multiply(tapered, tapered, self->taper, self->span);
    memset(tapered + self->span, 0, padding);
    memset(squares + self->span, 0, padding);
    frame_fft_run(&self->forward, whole, tapered, whole->spectra);
    const double *x = (const void *)whole->spectra;
    const double *xx = x + 2 * self->forward.bins;
    const double *w = self->taper_spectrum;
    double *sums = memset(fine->spectra, 0, self->inverse.spectrum_bytes);
    for (size_t i = 0; i < 2 * self->forward.bins; i += 2) {
        sums[i] = xx[i] * w[i] + xx[i + 1] * w[i + 1] - x[i] * x[i] - x[i + 1] * x[i + 1];
    }
    sums[self->forward.size] /= 2; /* the last bin has gained a mirror image */
    frame_fft_run(&self->inverse, fine, sums, fine->frames);
}

/* Keeps the cheapest dips, each relative to the mean difference at shorter lags. */
static void keep_dips(const tracker *self, const double *differences, candidate *best) {
    double costs[CANDIDATES];
    for (size_t i = 0; i < CANDIDATES; i++) {
        costs[i] = 1;
    }
    double sum = differences[1];
    for (size_t lag = 2; lag + 1 < self->lags; lag++) {
        const double *at = differences + lag;
        sum += *at;
        if (!(*at < at[-1] && *at <= at[1] && *at * (double)lag < 0.8 * sum)) {
            continue;
        }
        const double shift = (at[-1] - at[1]) / (2 * (at[-1] - 2 * *at + at[1]));
        const double depth = fmax(*at - shift * (at[-1] - at[1]) / 4, 0);
        const candidate found = {log2((double)lag + shift), depth * (double)lag / sum};
        size_t worst = 0;
        for (size_t i = 1; i < CANDIDATES; i++) {
            worst = costs[i] > costs[worst] ? i : worst;
        }
        const double cost = cost_of(self, found);
        if (cost < costs[worst]) {
            costs[worst] = cost;
            best[worst] = found;
        }
    }
}

static void find_candidates(const void *context, const frame_run *run) {
    const tracker *self = context;
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const frame_room whole = frame_fft_room(&self->forward, run->scratch);
    const frame_room fine =
        frame_fft_room(&self->inverse, (char *)run->scratch + self->forward.room_bytes);
    candidate *best = memset(run->out, 0, run->count * CANDIDATES * sizeof *best);
    for (size_t frame = 0; frame < run->count; frame++, best += CANDIDATES) {
        const double *samples = (const double *)run->samples + frame * self->hop;
        const double peak = kernels->peak(samples, self->span);
        if (!isfinite(peak) || peak == 0) {
            continue;
        }
        kernels->scale(whole.frames, samples, self->span, -ilogb(peak));
        remove_drift(self, (void *)whole.frames, (void *)fine.frames);
        if (kernels->peak(whole.frames, self->span) > LEAST_VARIATION) {
            sum_differences(self, &whole, &fine);
            kernels->multiply(fine.frames, fine.frames, self->overlaps, self->lags);
            keep_dips(self, (const void *)fine.frames, best);
        }
    }
}

static double change_cost(const candidate *before, size_t from, size_t to) {
    if (from == CANDIDATES || to == CANDIDATES) {
        return from == to ? 0 : VOICING_CHANGE_COST;
    }
    return OCTAVE_JUMP_COST * fabs(before[from].octaves - before[CANDIDATES + to].octaves);
}

/* Viterbi's method: for each frame and state, the state before it on the cheapest path. Gives the
 * last state of the cheapest path of all. */
static size_t link_states(const tracker *self, const candidate *frames,
                          size_t links[PATH_FRAMES][STATES]) {
    const double stiffness = USUAL_HOP / self->asked.hop_seconds;
    double totals[2][STATES] = {{0}};
    size_t cheapest = CANDIDATES;
    for (size_t frame = 1; frame < PATH_FRAMES; frame++, frames += CANDIDATES) {
        double *now = totals[frame % 2];
        cheapest = 0;
        for (size_t to = 0; to < STATES; to++) {
            double least = INFINITY;
            links[frame][to] = CANDIDATES;
            for (size_t from = 0; from < STATES; from++) {
                const double total =
                    totals[1 - frame % 2][from] + stiffness * change_cost(frames, from, to);
                links[frame][to] = total < least ? from : links[frame][to];
                least = total < least ? total : least;
            }
            now[to] =
                least + (to == CANDIDATES ? NO_PITCH_COST : cost_of(self, frames[CANDIDATES + to]));
            cheapest = now[to] < now[cheapest] ? to : cheapest;
        }
    }
    return cheapest;
}

/* A pitch above the range is followed too, so that a multiple of its period is not taken for one.
 */
static void follow_paths(const void *context, const frame_run *run) {
    const tracker *self = context;
    for (size_t first = 0; first < run->steps; first += PATH_KEPT) {
        const candidate *frames = (const candidate *)run->samples + first * CANDIDATES;
        size_t links[PATH_FRAMES][STATES];
        size_t state = link_states(self, frames, links);
        for (size_t frame = PATH_FRAMES - 1; frame >= PATH_MARGIN; state = links[frame--][state]) {
            if (frame >= PATH_MARGIN + PATH_KEPT) {
                continue;
            }
            const candidate *chosen = &frames[frame * CANDIDATES + state];
            const double frequency =
                state < CANDIDATES ? self->lag_rate * exp2(-chosen->octaves) : 0;
            const bool has_pitch = frequency >= self->asked.fmin / RANGE_TOLERANCE &&
                                   frequency <= self->asked.fmax * RANGE_TOLERANCE;
            double *row =
                (double *)run->out + (first + frame - PATH_MARGIN) * (self->asked.is_drawn ? 1 : 2);
            row[0] = has_pitch ? frequency : self->asked.is_drawn ? NAN : 0;
            if (!self->asked.is_drawn) {
                row[1] = has_pitch ? 1 - chosen->difference : 0;
            }
        }
    }
}

static size_t count_values(const void *context, size_t samples) {
    return size_mul(size_ceil_div(samples, ((const tracker *)context)->hop), FRAME_VALUES);
}

static size_t count_rows(const void *context, size_t values) {
    (void)context;
    return values / FRAME_VALUES;
}

static void release(void *context) {
    tracker *self = context;
    frame_fft_release(&self->forward);
    frame_fft_release(&self->inverse);
}

static bool prepare_taper(tracker *self, const resources *limits) {
    const dtype type = dtype_working(FFTK_DOUBLE, false);
    const size_t size =
        frame_fft_good_size(size_add(self->span, self->span / PERIODS_IN_FRAME + 8));
    if (!arena_defer(limits, release, self) ||
        !frame_fft_create(&self->forward, type, size, 2, FFTK_FORWARD, limits) ||
        !frame_fft_create(&self->inverse, type, size * LAGS_IN_SAMPLE, 1, FFTK_INVERSE, limits)) {
        return false;
    }
    self->taper = arena_allocate(
        limits, 2 * size + 4 * self->forward.bins + self->lags + 2 * self->span, sizeof(double));
    if (self->taper == NULL) {
        return false;
    }
    self->taper_spectrum = self->taper + 2 * size;
    self->overlaps = self->taper_spectrum + 4 * self->forward.bins;
    self->tilt = self->overlaps + self->lags;
    self->ramp = self->tilt + self->span;
    const double span = (double)self->span;
    const double moment = span * span * span * (1 / 24.0 - 1 / (4 * M_PI * M_PI));
    for (size_t i = 0; i < self->span; i++) {
        self->taper[i] = sin(M_PI * ((double)i + 0.5) / span);
        self->ramp[i] = (double)i + 0.5 - span / 2;
        self->tilt[i] = self->taper[i] * self->taper[i] * self->ramp[i] / moment;
    }
    for (size_t lag = 0; lag < self->lags; lag++) {
        const double angle = M_PI * (double)lag / (double)(LAGS_IN_SAMPLE * self->span);
        self->overlaps[lag] = 1 / ((M_PI - angle) * cos(angle) + sin(angle));
    }
    return fftk_execute(self->forward.plan, self->taper, self->taper_spectrum, NULL) == FFTK_OK ||
           report_no_memory(limits->report);
}

static size_t same_length(const void *context, size_t samples) {
    (void)context;
    return samples;
}

static bool bring_to_rate(stream *signal, tracker *self) {
    const dtype type = dtype_working(self->asked.precision, false);
    self->dither = arena_allocate(signal->limits, DITHER_LENGTH, dtype_size(type));
    if (self->dither == NULL) {
        return false;
    }
    for (size_t i = 0; i < DITHER_LENGTH; i++) {
        const double wide = (double)(gaussian_key(i, 1) >> 32) / INT32_MAX - 1;
        const float narrow = (float)wide;
        memcpy(self->dither + i * dtype_size(type),
               self->asked.precision == FFTK_SINGLE ? (const void *)&narrow : &wide,
               dtype_size(type));
    }
    const stage_spec spec = {.type = type,
                             .cut = {DITHER_BLOCK, DITHER_BLOCK, 0, DITHER_BLOCK, EDGES_ZERO},
                             .result_type = type,
                             .steps = DITHER_BLOCK,
                             .length = same_length,
                             .warns_of_non_finite = true,
                             .compute = add_dither,
                             .context = self};
    return stage_add(signal, &spec) &&
           resample_stage(signal, self->lag_rate / LAGS_IN_SAMPLE, self->asked.precision);
}

static bool add_stages(stream *signal, tracker *self) {
    const dtype type = dtype_working(FFTK_DOUBLE, false);
    const stage_spec candidates = {
        .type = type,
        .cut = {self->span, self->hop, self->span / 2, self->span / 2, EDGES_PREDICTED},
        .result_type = type,
        .steps = FRAME_VALUES,
        .length = count_values,
        .scratch = {0, self->forward.room_bytes + self->inverse.room_bytes},
        .held_bytes = self->forward.held_bytes + self->inverse.held_bytes,
        .compute = find_candidates,
        .context = self,
    };
    const size_t values = FRAME_VALUES;
    const stage_spec paths = {
        .type = type,
        .cut = {PATH_FRAMES * values, PATH_KEPT * values, PATH_MARGIN * values,
                PATH_FRAMES * values, EDGES_ZERO},
        .result_type = type,
        .steps = PATH_KEPT,
        .rows = self->asked.is_drawn ? 1 : 2,
        .length = count_rows,
        .compute = follow_paths,
        .context = self,
    };
    return stage_add(signal, &candidates) && stage_add(signal, &paths);
}

static bool choose_lengths(const stream *signal, tracker *self) {
    const double hop = ceil(SAMPLES_IN_PERIOD * self->asked.fmax * self->asked.hop_seconds - 1e-9);
    const double period = hop / self->asked.hop_seconds / self->asked.fmin;
    if (fmax(hop, period) > INT32_MAX / (2 * PERIODS_IN_FRAME * LAGS_IN_SAMPLE)) {
        return stream_fail(signal, "--fmin is too low, or --hop too long, for this --fmax");
    }
    self->hop = (size_t)hop;
    self->lag_rate = LAGS_IN_SAMPLE * hop / self->asked.hop_seconds;
    self->least_octaves = log2(self->lag_rate / self->asked.fmax);
    self->lags = (size_t)(LAGS_IN_SAMPLE * period * RANGE_TOLERANCE) + 3;
    self->span = (size_t)(PERIODS_IN_FRAME * period) | 1;
    return true;
}

bool pitch_track(stream *signal, const pitch_request *request) {
    tracker *self = arena_allocate(signal->limits, 1, sizeof *self);
    if (self == NULL) {
        return false;
    }
    self->asked = *request;
    if (!choose_lengths(signal, self) || !prepare_taper(self, signal->limits) ||
        !bring_to_rate(signal, self) || !add_stages(signal, self)) {
        return false;
    }
    *signals_axis(signal) = axis_of_frames(signals_axis(signal), &(framing){.hop = self->hop});
    return true;
}
