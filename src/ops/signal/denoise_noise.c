#include "ops/signal/denoise_noise.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "data/run/stage.h"
#include "data/store.h"
#include "signal/kernels.h"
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
    double *power;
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

static void transform(const void *context, const frame_run *run) {
    const survey *self = context;
    const frame_fft *fft = &self->frames->fft;
    const frame_room room = frame_fft_room(fft, run->scratch);
    for (size_t i = 0; i < run->count; i++) {
        noise_transform(self->frames, &room,
                        (const char *)run->samples +
                            i * self->cut.hop * dtype_size(self->frames->type),
                        (char *)run->out + i * fft->spectrum_bytes);
    }
}

/* Both a few loud bins and many faint ones raise it. Digital silence has none. */
static void note_level(const survey *self, size_t signal, size_t frame, const double *bins) {
    double sum = 0;
    double logarithms = 0;
    for (size_t i = 0; i < self->bins; i++, bins += 2 * self->signals) {
        const double power = bins[0] * bins[0] + bins[1] * bins[1];
        sum += power;
        logarithms += log(power + DBL_MIN);
    }
    const double level = (log(sum) + logarithms / (double)self->bins) / 2;
    self->levels[signal * self->count + frame] = isfinite(level) ? level : INFINITY;
}

/* A mean of logarithms is hardly moved by the signal that some quiet frames still hold. */
static void add_if_quiet(const survey *self, size_t signal, size_t frame, const double *bins) {
    if (self->levels[signal * self->count + frame] <= self->ceiling[signal]) {
        self->taken[signal]++;
        for (size_t i = 0; i < self->bins; i++, bins += 2 * self->signals) {
            const double power = bins[0] * bins[0] + bins[1] * bins[1];
            self->power[signal * self->bins + i] +=
                self->is_alone ? power : log(power + DBL_MIN) + EULER_GAMMA;
        }
    }
}

static bool visit_frames(survey *self,
                         void (*visit)(const survey *, size_t, size_t, const double *)) {
    const stage_spec spec = {.type = self->frames->type,
                             .cut = self->cut,
                             .result_type = {self->frames->type.part, true},
                             .steps = 1,
                             .rows = self->bins,
                             .scratch = {0, self->frames->fft.room_bytes},
                             .compute = transform,
                             .context = self};
    const size_t width = self->signals * self->bins;
    double *spectra = stream_chunk(self->input->limits, 2 * width * sizeof *spectra);
    stream *frames = spectra == NULL ? NULL : stream_share(self->input);
    bool well = frames != NULL && stage_add(frames, &spec);
    for (size_t frame = 0; well && frame < self->count; frame++) {
        well =
            stream_read_at(frames, dtype_working(FFTK_DOUBLE, true), spectra, frame * width, width);
        for (size_t i = 0; well && i < self->signals; i++) {
            visit(self, signals_renumber(&self->input->layout, ORDER_F, i), frame, spectra + 2 * i);
        }
    }
    stream_close(frames);
    free(spectra);
    return well;
}

static int compare_levels(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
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
    qsort(sorted, count, sizeof *sorted, compare_levels);
    return count == 0 || (count < self->count && count < FEWEST_TO_LEARN)
               ? -INFINITY
               : sorted[count / QUIET_SHARE] + LEVEL_SPREAD / sqrt((double)self->bins);
}

/* A tone that never pauses may be just what was recorded, and so may an offset. */
static void leave_out_tones(const survey *self, double *power, double *floors) {
    const size_t period = self->frames->fft.size;
    for (size_t bin = 0; bin < self->bins; bin++) {
        double near[2 * TONE_REACH + 1];
        for (size_t i = 0; i < sizeof near / sizeof *near; i++) {
            const size_t other = (bin + period + i - TONE_REACH) % period;
            near[i] = power[other < self->bins ? other : period - other];
        }
        floors[bin] = median_of(near, sizeof near / sizeof *near);
    }
    memcpy(power, floors, self->bins * sizeof *power);
}

static double *survey_noise(const noise_frames *frames, stream *signals, bool is_alone) {
    const resources *limits = signals->limits;
    const size_t size = frames->fft.size;
    const size_t length = signals_length(&signals->layout);
    survey self = {.frames = frames,
                   .is_alone = is_alone,
                   .input = signals,
                   .cut = {.size = size, .hop = size_max(size / 2, length / (MOST_SAMPLES / size))},
                   .signals = signals_count(&signals->layout),
                   .bins = frames->fft.bins};
    self.count = framing_count(&self.cut, length);
    const size_t each = (self.count + 2 + self.bins) * sizeof(double);
    if (!budget_require(limits, size_mul(self.signals, each + 2 * self.bins * sizeof(double)),
                        "%s: the spectra of the noise", signals->name)) {
        return NULL;
    }
    self.power = arena_allocate(limits, self.signals + 1, each);
    if (self.power == NULL) {
        return NULL;
    }
    self.levels = self.power + self.signals * self.bins;
    self.ceiling = self.levels + self.signals * self.count;
    self.taken = self.ceiling + self.signals;
    double *spare = self.taken + self.signals;
    bool well = visit_frames(&self, note_level);
    for (size_t i = 0; well && i < self.signals; i++) {
        self.ceiling[i] = is_alone ? DBL_MAX : quiet_ceiling(&self, i, spare);
    }
    well = well && visit_frames(&self, add_if_quiet);
    bool has_noise = false;
    for (size_t i = 0; well && i < self.signals; i++) {
        if (self.taken[i] == 0) {
            continue;
        }
        has_noise = true;
        double *power = self.power + i * self.bins;
        for (size_t bin = 0; bin < self.bins; bin++) {
            power[bin] = is_alone ? power[bin] / self.taken[i] : exp(power[bin] / self.taken[i]);
        }
        if (!is_alone) {
            leave_out_tones(&self, power, spare);
        }
    }
    well =
        well && (has_noise || !is_alone || stream_fail(signals, "it holds no noise to learn from"));
    return well ? self.power : NULL;
}

/* The harmonics of a low note that never pauses fill every bin. Longer frames see between them. */
static bool look_between_harmonics(const noise_frames *frames, stream *signals, double *power) {
    const size_t longer = FEWEST_TO_LEARN;
    const size_t bins = frames->fft.bins;
    noise_frames fine;
    const double *floors =
        noise_frames_prepare(&fine, frames->type, longer * frames->fft.size, signals->limits)
            ? survey_noise(&fine, signals, false)
            : NULL;
    for (size_t i = 0; floors != NULL && i < signals_count(&signals->layout) * bins; i++) {
        const double between =
            floors[i / bins * fine.fft.bins + i % bins * longer] / (double)longer;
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
    double *power = survey_noise(frames, signals, is_alone);
    const bool well = power != NULL && (is_alone ? stream_finish(signals)
                                                 : look_between_harmonics(frames, signals, power));
    return well ? power : NULL;
}
