#include "ops/signal/denoise_noise.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "base/team.h"
#include "data/run/frames.h"
#include "data/store.h"
#include "signal/kernels.h"
#include "tensor/convert.h"
#include "tensor/median.h"

enum {
    MOST_SAMPLES = 1 << 20, /* that are looked at, in frames that are spread over the signal */
    FEWEST_TO_LEARN = 8,    /* frames' lengths */
    QUIET_SHARE = 16,       /* one frame in so many is taken to be a pause */
    TONE_REACH = 10,        /* the bins on either side that a tone stands out from */
    FINE_MARGIN = 2,        /* for chance, in an estimate from few frames */
};

/* How far the levels of frames of one noise lie apart, times the root of the number of bins. */
static const double LEVEL_SPREAD = 2.5;
/* The mean logarithm of a bin's power in noise lies this far below the logarithm of its mean. */
static const double EULER_GAMMA = 0.5772156649;

typedef struct {
    const noise_frames *frames;
    bool is_alone;
    stream *input;
    framing cut;
    size_t signals, count, bins;
    double *levels;  /* (signals, count): of each frame, as a logarithm */
    double *ceiling; /* for each signal: the greatest level that counts as noise */
    double *taken;   /* for each signal: the frames in its sum */
    double *sums;  /* (signals, bins): of their power if it is noise alone, or else of its log10 */
    size_t step;   /* from one bin of the result to the next */
    double *power; /* (signals, every step-th bin) */
} survey;

void noise_set_parts(dtype type, char *elements, size_t index, double value) {
    const float narrow[] = {(float)fmin(value, FLT_MAX), (float)fmin(value, FLT_MAX)};
    const double wide[] = {value, value};
    memcpy(elements + index * dtype_size(type),
           dtype_precision(type) == FFTK_SINGLE ? (const void *)narrow : wide, dtype_size(type));
}

bool noise_frames_prepare(noise_frames *frames, dtype type, size_t size, const resources *limits) {
    char *window = arena_allocate(limits, size, dtype_size(type));
    *frames =
        (noise_frames){.type = type, .reals = type.is_complex ? 2 * size : size, .window = window};
    for (size_t i = 0; window != NULL && i < size; i++) {
        noise_set_parts(type, window, i, pow(sin(M_PI * (double)i / (double)size), 2));
    }
    return window != NULL && frame_fft_create(&frames->fft, type, size, 1, FFTK_FORWARD, limits);
}

void noise_transform(const noise_frames *frames, const frame_room *room, const void *samples,
                     void *spectrum) {
    signal_kernels_for(dtype_precision(frames->type))
        ->multiply(room->frames, samples, frames->window, frames->reals);
    frame_fft_run(&frames->fft, room, room->frames, spectrum);
}

/* Of a frame of one of a block's signals. It lies in the scratch, after the transform's room. */
static double *power_in(const survey *self, const frame_block *block, size_t signal, size_t frame) {
    const noise_frames *frames = self->frames;
    const frame_room room = frame_fft_room(&frames->fft, block->scratch);
    double *power = (double *)(void *)((char *)block->scratch + frames->fft.room_bytes);
    double *bins = power + self->bins;
    noise_transform(frames, &room,
                    (const char *)frame_samples(block, signal) +
                        (frame - block->first) * self->cut.hop * dtype_size(frames->type),
                    room.spectra);
    convert(dtype_working(FFTK_DOUBLE, true), bins, (dtype){frames->type.part, true}, room.spectra,
            self->bins, NULL);
    signal_kernels_for(FFTK_DOUBLE)->power(power, bins, self->bins);
    return power;
}

static void take_logarithms(double *power, size_t bins) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    kernels->rescale(power, bins, DBL_MIN, 1, 0);
    kernels->logarithms(power, bins);
}

/* Both a few loud bins and many faint ones raise a level. Digital silence has none. */
static bool note_levels(void *context, const frame_block *block) {
    const survey *self = context;
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    for (size_t signal = block->first_signal; signal < block->first_signal + block->signals;
         signal++) {
        for (size_t frame = block->first; frame < block->first + block->count; frame++) {
            double *power = power_in(self, block, signal, frame);
            const double sum = kernels->sum(power, self->bins);
            take_logarithms(power, self->bins);
            const double level =
                (log(sum) + M_LN10 * kernels->sum(power, self->bins) / (double)self->bins) / 2;
            self->levels[signal * self->count + frame] = isfinite(level) ? level : INFINITY;
        }
    }
    return true;
}

static bool is_quiet(const survey *self, size_t signal, size_t frame) {
    return self->levels[signal * self->count + frame] <= self->ceiling[signal];
}

/* A mean of logarithms is hardly moved by the signal that some quiet frames still hold. */
static bool sum_quiet_frames(void *context, const frame_block *block) {
    const survey *self = context;
    double *sums = memset(block->out, 0, block->signals * self->bins * sizeof *sums);
    for (size_t i = 0; i < block->signals; i++, sums += self->bins) {
        for (size_t frame = block->first; frame < block->first + block->count; frame++) {
            if (is_quiet(self, block->first_signal + i, frame)) {
                double *power = power_in(self, block, block->first_signal + i, frame);
                if (!self->is_alone) {
                    take_logarithms(power, self->bins);
                }
                signal_kernels_for(FFTK_DOUBLE)->add(sums, power, self->bins);
            }
        }
    }
    return true;
}

static bool add_block(void *context, const frame_block *block) {
    const survey *self = context;
    signal_kernels_for(FFTK_DOUBLE)
        ->add(self->sums + block->first_signal * self->bins, block->out,
              block->signals * self->bins);
    return true;
}

static bool visit_frames(survey *self, bool (*compute)(void *, const frame_block *),
                         bool (*gather)(void *, const frame_block *)) {
    frame_job job = {.input = stream_share(self->input),
                     .type = self->frames->type,
                     .cut = self->cut,
                     .out.fixed = gather != NULL ? self->bins * sizeof(double) : 0,
                     .scratch.fixed =
                         self->frames->fft.room_bytes + 3 * self->bins * sizeof(double),
                     .compute = compute,
                     .gather = gather,
                     .context = self};
    const bool well = job.input != NULL && frames_plan(&job) && frames_run(&job);
    frames_release(&job);
    stream_close(job.input);
    return well;
}

/* The quietest frames alone would be quieter than their noise is, so their like count too. A brief
 * sound in digital silence is no steady noise. */
static double quiet_ceiling(const survey *self, size_t signal, double *sorted) {
    double *levels = self->levels + signal * self->count;
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        if ((i > 0 && isinf(levels[i - 1])) || (i + 1 < self->count && isinf(levels[i + 1]))) {
            levels[i] = isinf(levels[i]) ? levels[i] : NAN; /* it is partly silent */
        }
        sorted[count] = levels[i];
        count += isfinite(sorted[count]) ? 1 : 0;
    }
    sort_doubles(sorted, count);
    return count == 0 || (count < self->count && count < FEWEST_TO_LEARN)
               ? -INFINITY
               : sorted[count / QUIET_SHARE] + LEVEL_SPREAD / sqrt((double)self->bins);
}

/* A tone that never pauses may be just what was recorded, and so may an offset. */
static double floor_about(const survey *self, const double *sums, size_t bin) {
    const size_t period = self->frames->fft.size;
    double near[2 * TONE_REACH + 1];
    for (size_t i = 0; i < sizeof near / sizeof *near; i++) {
        const size_t place = bin + i + (bin + i < TONE_REACH ? period : 0) - TONE_REACH;
        const size_t other = place < period ? place : place - period;
        near[i] = sums[other < self->bins ? other : period - other];
    }
    return median_of(near, sizeof near / sizeof *near);
}

static void take_means(void *context, size_t signal, unsigned worker) {
    (void)worker;
    const survey *self = context;
    const size_t kept = size_ceil_div(self->bins, self->step);
    const double *sums = self->sums + signal * self->bins;
    const double taken = self->taken[signal];
    for (size_t i = 0; taken > 0 && i < kept; i++) {
        self->power[signal * kept + i] =
            self->is_alone
                ? sums[i * self->step] / taken
                : exp(M_LN10 * floor_about(self, sums, i * self->step) / taken + EULER_GAMMA);
    }
}

/* Gives every step-th bin. */
static double *survey_noise(const noise_frames *frames, stream *signals, bool is_alone,
                            size_t step) {
    const resources *limits = signals->limits;
    const size_t size = frames->fft.size;
    const size_t length = signals_length(&signals->layout);
    survey self = {.frames = frames,
                   .is_alone = is_alone,
                   .input = signals,
                   .cut = {.size = size, .hop = size_max(size / 2, length / (MOST_SAMPLES / size))},
                   .signals = signals_count(&signals->layout),
                   .bins = frames->fft.bins,
                   .step = step};
    self.count = framing_count(&self.cut, length);
    const size_t each =
        (self.count + 2 + self.bins + size_ceil_div(self.bins, step)) * sizeof(double);
    if (!budget_require(limits, size_mul(self.signals, each), "%s: the spectra of the noise",
                        signals->name)) {
        return NULL;
    }
    self.sums = arena_allocate(limits, self.signals + 1, each);
    if (self.sums == NULL) {
        return NULL;
    }
    self.levels = self.sums + self.signals * self.bins;
    self.ceiling = self.levels + self.signals * self.count;
    self.taken = self.ceiling + self.signals;
    double *spare = self.taken + self.signals;
    self.power = spare + self.count;
    if (!visit_frames(&self, note_levels, NULL)) {
        return NULL;
    }
    bool has_noise = false;
    for (size_t i = 0; i < self.signals; i++) {
        self.ceiling[i] = is_alone ? DBL_MAX : quiet_ceiling(&self, i, spare);
        for (size_t frame = 0; frame < self.count; frame++) {
            self.taken[i] += is_quiet(&self, i, frame);
        }
        has_noise = has_noise || self.taken[i] > 0;
    }
    if (!visit_frames(&self, sum_quiet_frames, add_block)) {
        return NULL;
    }
    team_run(limits->threads, self.signals, take_means, &self);
    return has_noise || !is_alone || stream_fail(signals, "it holds no noise to learn from")
               ? self.power
               : NULL;
}

/* The harmonics of a low note that never pauses fill every bin. Longer frames see between them. */
static bool look_between_harmonics(const noise_frames *frames, stream *signals, double *power) {
    const size_t longer = FEWEST_TO_LEARN;
    const size_t bins = frames->fft.bins;
    noise_frames fine;
    const double *floors =
        noise_frames_prepare(&fine, frames->type, longer * frames->fft.size, signals->limits)
            ? survey_noise(&fine, signals, false, longer)
            : NULL;
    for (size_t i = 0; floors != NULL && i < signals_count(&signals->layout) * bins; i++) {
        const double between = floors[i] / (double)longer;
        power[i] = between > 0 ? fmin(power[i], FINE_MARGIN * between) : power[i];
    }
    frame_fft_release(&fine.fft);
    return floors != NULL;
}

const double *noise_power(const noise_frames *frames, stream *signals, bool is_alone) {
    const size_t least = frames->fft.size * (is_alone ? 1 : FEWEST_TO_LEARN);
    if (!stream_settle(signals)) {
        return NULL;
    }
    const size_t length = signals_length(&signals->layout);
    if (length < least) {
        stream_record(signals, "%zu samples are too few to learn the noise from, which takes %zu%s",
                      length, least, is_alone ? "" : "; give --noise");
        return NULL;
    }
    double *power = survey_noise(frames, signals, is_alone, 1);
    const bool well = power != NULL && (is_alone ? stream_finish(signals)
                                                 : look_between_harmonics(frames, signals, power));
    return well ? power : NULL;
}
