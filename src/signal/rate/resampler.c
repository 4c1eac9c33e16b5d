#include "signal/rate/resampler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/rate/interpolator.h"
#include "tensor/arithmetic.h"
#include "tensor/convert.h"

struct resampler {
    resampler_info info;
    rate_leg leg;
    dtype type, bin_type;
    frame_fft forward, inverse;
    interpolator between;
    const arithmetic_kernels *products;

    /* For the bins from 0 up, and then for as many below 0 if the samples are complex. */
    size_t side_bins;
    char *gains;

    oscillator shift;
    char *tone; /* a frame of it, from phase 0; NULL if it stands still */
};

static void put_complex(const resampler *self, char *values, size_t place, root value) {
    convert(self->bin_type, values + place * dtype_size(self->bin_type),
            dtype_working(FFTK_DOUBLE, true), &value, 1, NULL);
}

/* The gain also moves the frame's first result to the start of the inverse transform. */
static root gain_of_bin(const resampler *self, size_t bin) {
    const rate_leg *leg = &self->leg;
    const double size = (double)leg->cut.size;
    const double inverse_size = (double)leg->inverse_size;
    double gain = slope_gain(&leg->filter, (double)bin / size) * inverse_size / size;
    double cycles = (double)(bin * leg->cut.before % leg->cut.size) / size;
    if (leg->method == LEG_INTERPOLATED) {
        gain /= interpolator_gain(&self->between, (double)bin / inverse_size);
        cycles -= interpolator_lead(&self->between) * (double)bin / inverse_size;
    }
    return (root){gain * cos(2 * M_PI * cycles), gain * sin(2 * M_PI * cycles)};
}

static bool prepare_filter(resampler *self, const resources *limits) {
    const rate_leg *leg = &self->leg;
    if (!frame_fft_create(&self->forward, self->type, leg->cut.size, 1, FFTK_FORWARD, limits) ||
        !frame_fft_create(&self->inverse, self->type, leg->inverse_size, 1, FFTK_INVERSE, limits)) {
        return false;
    }
    const size_t sides = self->type.is_complex ? 2 : 1;
    self->side_bins = size_min((size_t)ceil(leg->filter.end * (double)leg->cut.size),
                               size_ceil_div(leg->inverse_size, 2));
    const size_t bytes = sides * self->side_bins * dtype_size(self->bin_type);
    self->gains = memory_allocate(bytes);
    if (self->gains == NULL ||
        (leg->method == LEG_INTERPOLATED && !interpolator_create(&self->between, self->type))) {
        return report_no_memory(limits->report);
    }
    for (size_t bin = 0; bin < self->side_bins; bin++) {
        const root gain = gain_of_bin(self, bin);
        put_complex(self, self->gains, bin, gain);
        if (sides == 2 && bin > 0) {
            put_complex(self, self->gains, 2 * self->side_bins - 1 - bin,
                        root_directed(gain, true));
        }
    }
    self->info.held_bytes += bytes + self->forward.held_bytes + self->inverse.held_bytes;
    self->info.room_bytes = self->forward.room_bytes + self->inverse.room_bytes;
    return true;
}

/* The ends are reflected once they are shifted, and so not by whoever cuts the frames. */
static bool prepare_shift(resampler *self, report *problems) {
    const size_t bytes = self->leg.cut.size * dtype_size(self->type);
    self->tone = memory_allocate(bytes);
    if (self->tone == NULL) {
        return report_no_memory(problems);
    }
    for (size_t i = 0; i < self->leg.cut.size; i++) {
        put_complex(self, self->tone, i, oscillator_value(self->shift, (int64_t)i));
    }
    if (self->leg.cut.edges == EDGES_ODD) {
        self->info.cut.edges = EDGES_ZERO;
    }
    self->info.held_bytes += bytes;
    self->info.room_bytes += CACHE_LINE;
    return true;
}

bool resampler_create(const rate_leg *leg, dtype type, oscillator shift, const resources *limits,
                      resampler **created) {
    resampler *self = malloc(sizeof *self);
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    *self = (resampler){
        .info = {.cut = leg->cut, .most_results = ratio_results(leg->ratio, leg->cut.hop)},
        .leg = *leg,
        .type = type,
        .bin_type = {type.part, true},
        .products = arithmetic_kernels_for(dtype_precision(type)),
        .shift = shift};
    if ((leg->method != LEG_COPY && !prepare_filter(self, limits)) ||
        (shift.turn != 0 && !prepare_shift(self, limits->report))) {
        resampler_destroy(self);
        return false;
    }
    *created = self;
    return true;
}

void resampler_destroy(resampler *engine) {
    frame_fft_release(&engine->forward);
    frame_fft_release(&engine->inverse);
    free(engine->between.table);
    free(engine->gains);
    free(engine->tone);
    free(engine);
}

const resampler_info *resampler_describe(const resampler *engine) {
    return &engine->info;
}

size_t resampler_first_result(const resampler *engine, size_t frame) {
    return ratio_results(engine->leg.ratio, size_mul(frame, engine->leg.cut.hop));
}

static void multiply_pairs(const resampler *self, void *to, const void *a, const void *b,
                           size_t count) {
    self->products->multiply_complex(to, a, b, 2 * count);
}

/* One frame, on its way through a thread's room. */
typedef struct {
    const resampler *self;
    frame_room from, to;
    size_t frame, length;
} frame_work;

/* Every frame is shifted from phase 0. The phase that its start really has is the same for all its
 * samples, so it can wait until they are fewer. */
static void turn_to_phase(const resampler *self, size_t frame, char *values, size_t count) {
    const root phase = oscillator_value(self->shift, framing_start(&self->leg.cut, frame));
    const float single[] = {(float)phase.re, (float)phase.im};
    const bool is_single = dtype_precision(self->type) == FFTK_SINGLE;
    self->products->scale_complex(values, values, is_single ? (const void *)single : &phase,
                                  2 * count);
}

/* The bins that the inverse has beyond these stay zero. */
static void filter_frame(const frame_work *work, const char *samples) {
    const resampler *self = work->self;
    if (self->tone != NULL) {
        multiply_pairs(self, work->from.frames, samples, self->tone, self->leg.cut.size);
        if (self->leg.cut.edges == EDGES_ODD) {
            framing_pad(&self->leg.cut, self->type, work->from.frames, work->frame, 1,
                        work->length);
        }
        samples = work->from.frames;
    }
    frame_fft_run(&self->forward, &work->from, samples, work->from.spectra);
    multiply_pairs(self, work->to.spectra, work->from.spectra, self->gains, self->side_bins);
    if (self->type.is_complex) {
        const size_t size = dtype_size(self->bin_type);
        const size_t below = self->side_bins - 1;
        multiply_pairs(self, work->to.spectra + (self->inverse.bins - below) * size,
                       work->from.spectra + (self->forward.bins - below) * size,
                       self->gains + self->side_bins * size, below);
    }
}

/* The inverse goes straight to `out` if the frames that follow will overwrite its excess. */
static void give_results(const frame_work *work, char *out, size_t count, size_t room_left) {
    const resampler *self = work->self;
    const rate_leg *leg = &self->leg;
    const bool is_direct = leg->method == LEG_EXACT && leg->inverse_size <= room_left;
    frame_fft_run(&self->inverse, &work->to, work->to.spectra, is_direct ? out : work->to.frames);
    if (leg->method == LEG_INTERPOLATED) {
        const double scale = (double)leg->inverse_size / (double)leg->cut.size;
        interpolator_run(&self->between, out, work->to.frames,
                         scale * ratio_lag(leg->ratio, work->frame * leg->cut.hop),
                         scale / ratio_value(leg->ratio), count);
    } else if (!is_direct) {
        memcpy(out, work->to.frames, count * dtype_size(self->type));
    }
}

/* The sums on the way may overflow where the results would not. Such a frame is done again, divided
 * by a power of two. */
static void run_frame(const frame_work *work, const char *samples, char *out, size_t count,
                      size_t room_left) {
    const resampler *self = work->self;
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(self->type));
    const size_t parts = self->type.is_complex ? 2 : 1;
    filter_frame(work, samples);
    give_results(work, out, count, room_left);
    if (isfinite(kernels->peak(out, parts * count))) {
        return;
    }
    const double peak = kernels->peak(samples, parts * self->leg.cut.size);
    if (isnormal(peak)) {
        kernels->scale(work->from.frames, samples, parts * self->leg.cut.size, -ilogb(peak));
        filter_frame(work, work->from.frames);
        give_results(work, out, count, room_left);
        kernels->scale(out, out, parts * count, ilogb(peak));
    }
}

void resampler_run(const resampler *engine, void *room, const void *samples, size_t first,
                   size_t count, size_t length, void *out) {
    const size_t size = dtype_size(engine->type);
    frame_work work = {.self = engine, .length = length};
    if (engine->leg.method != LEG_COPY) {
        /* A reflection writes one sample before a shifted frame. */
        char *rooms = (char *)room + (engine->tone != NULL ? CACHE_LINE : 0);
        work.from = frame_fft_room(&engine->forward, rooms);
        work.to = frame_fft_room(&engine->inverse, rooms + engine->forward.room_bytes);
        memset(work.to.spectra, 0, engine->inverse.spectrum_bytes);
    }
    const size_t first_result = resampler_first_result(engine, first);
    for (size_t i = 0, done = 0; i < count; i++) {
        const char *frame = (const char *)samples + i * engine->leg.cut.hop * size;
        char *results = (char *)out + done * size;
        const size_t due = resampler_first_result(engine, first + i + 1) - first_result - done;
        work.frame = first + i;
        if (engine->leg.method != LEG_COPY) {
            run_frame(&work, frame, results, due, count * engine->info.most_results - done);
        } else if (engine->tone != NULL) {
            multiply_pairs(engine, results, frame, engine->tone, due);
        } else {
            memcpy(results, frame, due * size);
        }
        if (engine->tone != NULL) {
            turn_to_phase(engine, work.frame, results, due);
        }
        done += due;
    }
}
