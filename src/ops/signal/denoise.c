/* A Wiener gain for each bin of each frame. A bin's power is first averaged with that of its
 * neighbours in time and in frequency, or what is left of the noise would twitter. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/run/stage.h"
#include "data/store.h"
#include "ops/inputs.h"
#include "ops/signal/denoise_noise.h"
#include "signal/kernels.h"
#include "tensor/overflow.h"

enum {
    OVERLAP = 4,
    REACH = 3, /* the frames on either side that a gain looks at */
    RING = 2 * REACH + 1,
    BLOCK_HOPS = 48,
    BLOCK_FRAMES = BLOCK_HOPS + OVERLAP - 1 + 2 * REACH,
    GROUP = 16, /* bins: a loop of a fixed length is compiled to vectors */
    SHORTEST_FRAME = 256,
    LONGEST_FRAME = 8192,
    FRAME_WITHOUT_RATE = 512,
};

static const double FRAME_SECONDS = 0.032, HANN_MEAN_SQUARE = 3.0 / 8;
/* Noise often rises above its mean, so more than that is taken away. */
static const float NOISE_MARGIN = 2;

typedef struct {
    noise_frames frames;
    frame_fft inverse;
    size_t hop, padded_bins;
    float least_gain;
    char *synthesis; /* the window, scaled so that the frames add up */
    char *whitening; /* (signals, bins, 2): 1 over the noise's amplitude */
} denoiser;

/* Parts of a thread's scratch. */
typedef struct {
    frame_room forward, inverse;
    char *spectra, *sum;
    float *ratios; /* (RING, padded_bins) of power to that of the noise */
    float *line;   /* 2·padded_bins */
} workspace;

static size_t sum_bytes(const denoiser *self) {
    return self->inverse.frame_bytes / OVERLAP * (BLOCK_FRAMES + OVERLAP);
}

static size_t workspace_bytes(const denoiser *self) {
    return self->frames.fft.room_bytes + self->inverse.room_bytes +
           (RING + 2) * self->padded_bins * sizeof(float) + sum_bytes(self) +
           RING * self->inverse.spectrum_bytes;
}

static workspace lay_out(const denoiser *self, char *scratch) {
    const frame_fft *forward = &self->frames.fft;
    workspace room = {.forward = frame_fft_room(forward, scratch),
                      .inverse = frame_fft_room(&self->inverse, scratch + forward->room_bytes),
                      .ratios = (void *)(scratch + forward->room_bytes + self->inverse.room_bytes)};
    room.line = room.ratios + RING * self->padded_bins;
    room.sum = (char *)(room.line + 2 * self->padded_bins);
    room.spectra = room.sum + sum_bytes(self);
    return room;
}

static void smooth_bins(float *restrict to, const float *restrict from, size_t count) {
    for (size_t first = 0; first < count; first += GROUP, to += GROUP, from += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            to[i] = (from[i] + from[i + 2] + 2 * from[i + 1]) / 4;
        }
    }
}

static void measure_frame(const denoiser *self, const workspace *room, const char *whitening,
                          const char *samples, size_t slot) {
    const frame_fft *fft = &self->frames.fft;
    const fftk_precision precision = dtype_precision(self->frames.type);
    const signal_kernels *kernels = signal_kernels_for(precision);
    char *spectrum = room->spectra + slot * fft->spectrum_bytes;
    float *line = room->line;
    noise_transform(&self->frames, &room->forward, samples, spectrum);
    kernels->multiply(room->forward.spectra, spectrum, whitening, 2 * fft->bins);
    if (precision == FFTK_SINGLE) {
        kernels->power(line + 1, room->forward.spectra, fft->bins);
    } else {
        const double *bins = (const void *)room->forward.spectra;
        for (size_t i = 0; i < fft->bins; i++, bins += 2) {
            line[i + 1] = (float)(bins[0] * bins[0] + bins[1] * bins[1]);
        }
    }
    const bool wraps = self->frames.type.is_complex;
    line[0] = line[wraps ? fft->bins : 2];
    line[fft->bins + 1] = line[wraps ? 1 : fft->bins - 1];
    smooth_bins(room->ratios + slot * self->padded_bins, line, self->padded_bins);
}

/* Each gain twice, for the two parts of its bin. The frames have the weights of a triangle. */
static void choose_gains(const denoiser *self, const float *ratios, size_t middle,
                         float *restrict gains) {
    const float *rows[RING];
    for (size_t i = 0; i < RING; i++) {
        rows[i] = ratios + (middle - REACH + i) % RING * self->padded_bins;
    }
    const float least = self->least_gain;
    for (size_t first = 0; first < self->padded_bins; first += GROUP) {
        float wanted[GROUP];
        for (size_t i = 0; i < GROUP; i++) {
            const size_t bin = first + i;
            const float sum = rows[0][bin] + rows[6][bin] + 2 * (rows[1][bin] + rows[5][bin]) +
                              3 * (rows[2][bin] + rows[4][bin]) + 4 * rows[3][bin];
            const float gain = 1 - (REACH + 1) * (REACH + 1) * NOISE_MARGIN / sum;
            wanted[i] = gain > least ? gain : least;
        }
        for (size_t i = 0; i < GROUP; i++) {
            gains[2 * (first + i)] = gains[2 * (first + i) + 1] = wanted[i];
        }
    }
}

static void add_frame(const denoiser *self, const workspace *room, size_t frame) {
    const frame_fft *fft = &self->inverse;
    const fftk_precision precision = dtype_precision(self->frames.type);
    const signal_kernels *kernels = signal_kernels_for(precision);
    const char *spectrum = room->spectra + frame % RING * fft->spectrum_bytes;
    choose_gains(self, room->ratios, frame, room->line);
    const void *gains = room->line;
    if (precision == FFTK_DOUBLE) {
        double *wide = (void *)room->forward.spectra;
        for (size_t i = 0; i < 2 * fft->bins; i++) {
            wide[i] = room->line[i];
        }
        gains = wide;
    }
    char *samples = room->inverse.frames;
    kernels->multiply(room->inverse.spectra, spectrum, gains, 2 * fft->bins);
    frame_fft_run(fft, &room->inverse, room->inverse.spectra, samples);
    kernels->multiply(samples, samples, self->synthesis, self->frames.reals);
    kernels->add(room->sum + frame * fft->frame_bytes / OVERLAP, samples, self->frames.reals);
}

static void denoise(const void *context, const frame_run *run) {
    const denoiser *self = context;
    const dtype type = self->frames.type;
    const workspace room = lay_out(self, run->scratch);
    const size_t size = dtype_size(type);
    const size_t hop_bytes = self->hop * size;
    const char *whitening = self->whitening + run->signal * self->inverse.spectrum_bytes;
    memset(room.line, 0, 2 * self->padded_bins * sizeof *room.line);
    for (size_t first = 0; first < run->steps; first += BLOCK_HOPS * self->hop) {
        const char *samples = (const char *)run->samples + first * size;
        const size_t steps = size_min(BLOCK_HOPS * self->hop, run->steps - first);
        const size_t frames = BLOCK_FRAMES - BLOCK_HOPS + size_ceil_div(steps, self->hop);
        memset(room.sum, 0, (frames + OVERLAP) * hop_bytes);
        overflow_forget();
        for (size_t frame = 0; frame < frames; frame++) {
            measure_frame(self, &room, whitening, samples + frame * hop_bytes, frame % RING);
            if (frame + 1 >= RING) {
                add_frame(self, &room, frame - REACH);
            }
        }
        const void *out = memcpy((char *)run->out + first * size,
                                 room.sum + (REACH + OVERLAP - 1) * hop_bytes, steps * size);
        *run->overflows |=
            headroom_ran_out(type, out, steps, type, samples, (frames + OVERLAP - 1) * self->hop);
    }
}

static size_t same_length(const void *context, size_t samples) {
    (void)context;
    return samples;
}

static void release(void *context) {
    denoiser *self = context;
    frame_fft_release(&self->frames.fft);
    frame_fft_release(&self->inverse);
}

static bool prepare(denoiser *self, const stream *signal, fftk_precision precision) {
    const resources *limits = signal->limits;
    const dtype type = dtype_working(precision, signal->layout.type.is_complex);
    const double rate = signals_rate(signal);
    const size_t size = rate == 0 ? FRAME_WITHOUT_RATE
                                  : frame_fft_good_size((size_t)fmin(
                                        fmax(rate * FRAME_SECONDS, SHORTEST_FRAME), LONGEST_FRAME));
    self->synthesis = arena_allocate(limits, size, dtype_size(type));
    if (self->synthesis == NULL || !arena_defer(limits, release, self) ||
        !noise_frames_prepare(&self->frames, type, size, limits) ||
        !frame_fft_create(&self->inverse, type, size, 1, FFTK_INVERSE, limits)) {
        return false;
    }
    self->hop = size / OVERLAP;
    self->padded_bins = size_round_up(self->inverse.bins, GROUP);
    memcpy(self->synthesis, self->frames.window, self->inverse.frame_bytes);
    signal_kernels_for(precision)->rescale(self->synthesis, self->frames.reals, 0,
                                           1 / (OVERLAP * HANN_MEAN_SQUARE), 0);
    self->whitening =
        arena_allocate(limits, signals_count(&signal->layout), self->inverse.spectrum_bytes);
    return self->whitening != NULL;
}

typedef struct {
    const char *noise;
    double reduction;
} denoise_options;

static const option_row rows[] = {
    {VALUE("noise", "FILE", VALUE_INPUT, denoise_options, noise,
           "a recording of the noise alone (default: the quietest frames)")},
    {NOT_NEGATIVE("reduction", "DB", VALUE_NUMBER, denoise_options, reduction,
                  "the most that the noise is lowered by (default 20)")},
};

/* Its channels are picked or mixed as the input's are. */
static stream *open_noise(invocation *call, const char *path, const stream *signal) {
    read_request request = call_side_request(call);
    request.fills_gaps = true;
    request.select = call_request(call, 0).select;
    request.select.start = request.select.duration = 0;
    stream *noise = call_open(call, path, &request);
    if (noise == NULL || !require_same_rate(signal, noise)) {
        return NULL;
    }
    const size_t count = signals_count(&noise->layout);
    if (noise->layout.type.is_complex != signal->layout.type.is_complex) {
        return call_failure(call, "%s: the noise and the input must both be real, or both complex",
                            noise->name);
    }
    if (count != 1 && count != signals_count(&signal->layout)) {
        return call_failure(call,
                            "%s: the noise has %zu signals, and needs one, or as many as %s has",
                            noise->name, count, signal->name);
    }
    return noise;
}

static stream *open_denoised(invocation *call) {
    const denoise_options *options = call->options;
    stream *signal = call_input(call, 0);
    denoiser *self = signal == NULL ? NULL : arena_allocate(&call->limits, 1, sizeof *self);
    size_t length = 0;
    if (self == NULL || !signals_measure(signal, 1, &length) ||
        !prepare(self, signal, call_precision(call, signal, NULL))) {
        return NULL;
    }
    stream *noise = options->noise != NULL ? open_noise(call, options->noise, signal) : signal;
    const double *power = noise == NULL ? NULL : noise_power(&self->frames, noise, noise != signal);
    if (power == NULL) {
        return NULL;
    }
    const size_t bins = self->inverse.bins;
    const size_t known = signals_count(&noise->layout) * bins;
    const size_t wanted = signals_count(&signal->layout) * bins;
    const dtype pairs = {self->frames.type.part, true};
    for (size_t i = 0; i < wanted; i++) {
        noise_set_parts(pairs, self->whitening, i, 1 / sqrt(fmax(power[i % known], DBL_MIN)));
    }
    self->least_gain = (float)pow(10, -options->reduction / 20);
    const size_t block = BLOCK_HOPS * self->hop;
    const size_t margin = (REACH + OVERLAP - 1) * self->hop;
    const stage_spec spec = {
        .type = self->frames.type,
        .cut = {block + 2 * margin, block, margin, block + margin, EDGES_PREDICTED},
        .result_type = self->frames.type,
        .steps = block,
        .length = same_length,
        .scratch = {0, workspace_bytes(self)},
        .held_bytes = wanted * (dtype_size(pairs) + sizeof *power),
        .warns_of_non_finite = true,
        .compute = denoise,
        .context = self,
    };
    return stage_add(signal, &spec) ? call_restore_axis(call, signal) : NULL;
}

const op denoise_op = {
    .name = "denoise",
    .summary = "lower hiss and other steady noise",
    .description =
        "The result has the input's length, and no delay. Without --noise, each signal's\n"
        "noise is learnt from its quietest frames, and steady tones are kept. With it,\n"
        "all that the file holds counts as noise, hum too, and the command streams.",
    .examples = EXAMPLES("fftk denoise birdsong.wav --reduction 12 -o clean.wav"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, denoise_options, .reduction = 20),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_denoised,
};
