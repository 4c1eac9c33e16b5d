/* The squares of Hann windows a quarter apart have a constant sum. The frames run on into zeros at
 * both ends, so that holds for the first and the last sample too. */
#include "ops/measure/bands_levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/frames.h"
#include "data/signals.h"
#include "signal/analyser.h"
#include "signal/scaling.h"
#include "tensor/convert.h"

/* A block's result is a (signals, count) of roots of the mean energy of its frames, for each of
 * their samples: a total could overflow. Its scratch is the analyser's room, and then these. */
enum { FRAME_WIDE, FRAME_NARROW, POWER_WIDE, POWER_NARROW, BUFFERS };

typedef struct {
    const levels_request *request;
    frame_job job;
    analyser *engine;
    double *weights; /* of the window */
    double *gains;   /* of each bin: what turns its power into energy, with the weighting */
    size_t offsets[BUFFERS];
    double *levels;
    size_t frames; /* that the levels are the mean of */
} metering;

static void *buffer(const metering *self, const frame_block *frames, size_t which) {
    return (char *)frames->scratch + self->offsets[which];
}

/* Bin k reaches from k − ½ to k + ½, and an edge of the band takes its share of that. */
static double band_energy(const metering *self, const double *power, size_t which) {
    const levels_request *request = self->request;
    const double per_hertz = (double)request->size / request->range.rate;
    const double low = (request->low[which] - request->range.center) * per_hertz;
    const double high = (request->high[which] - request->range.center) * per_hertz;
    const ptrdiff_t first = lround(low);
    const ptrdiff_t last = lround(high);
    double sum = 0;
    for (ptrdiff_t place = first; place <= last; place++) {
        const size_t bin = (size_t)(place < 0 ? place + (ptrdiff_t)request->size : place);
        const double from = place == first ? low : (double)place - 0.5;
        const double to = place == last ? high : (double)place + 0.5;
        sum += power[bin] * self->gains[bin] * (to - from);
    }
    return sum;
}

/* `offset` is the magnitude that bin 0 has besides. It and the samples stand for 2^exponent times
 * as much. */
static void add_frames(const metering *self, const frame_block *frames, const void *samples,
                       size_t count, double offset, int exponent, double *roots) {
    const levels_request *request = self->request;
    void *narrow = buffer(self, frames, POWER_NARROW);
    double *power = buffer(self, frames, POWER_WIDE);
    const frame_scale scale =
        analyser_fold(self->engine, frames->scratch, samples, count, AVERAGE_MEAN, narrow);
    convert(dtype_working(FFTK_DOUBLE, false), power, dtype_working(request->precision, false),
            narrow, analyser_describe(self->engine)->bins, NULL);
    const double zero_gain = self->gains[0] / (request->range.two_sided ? 1 : 2);
    for (size_t i = 0; i < request->count; i++) {
        const bool holds_zero =
            request->low[i] <= request->range.center && request->high[i] > request->range.center;
        const double share = 1 / (double)(frames->count * request->size);
        const double root =
            ldexp(sqrt(band_energy(self, power, i) * share), scale.exponent + exponent);
        const double steady = holds_zero ? ldexp(offset * sqrt(zero_gain * share), exponent) : 0;
        roots[i] = hypot(roots[i], hypot(root, steady));
    }
}

/* An offset would make a step where the zeros begin, and a step is in every band. So it is taken
 * from the samples `from` to `to` that a frame has of the signal, and counted at 0 Hz. */
static void add_end_frame(const metering *self, const frame_block *frames, const void *samples,
                          size_t from, size_t to, double *roots) {
    const dtype type = self->job.type;
    const dtype wide_type = dtype_working(FFTK_DOUBLE, type.is_complex);
    const size_t parts = type.is_complex ? 2 : 1;
    const size_t size = self->request->size;
    double *wide = buffer(self, frames, FRAME_WIDE);
    convert(wide_type, wide, type, samples, size, NULL);
    const int exponent =
        scaling_excess(type, scaling_peak(type, samples, size), scaling_growth(size) + 2);
    scaling_apply(wide_type, wide, wide, size, -exponent);
    double offset = 0;
    for (size_t part = 0; part < parts; part++) {
        const double base = wide[from * parts + part];
        double energy = 0;
        double sum = 0;
        for (size_t i = from; i < to; i++) {
            energy += self->weights[i] * self->weights[i];
            sum += self->weights[i] * self->weights[i] * (wide[i * parts + part] - base);
        }
        const double mean = base + (energy > 0 ? sum / energy : 0);
        for (size_t i = from; i < to; i++) {
            wide[i * parts + part] -= mean;
        }
        offset = hypot(offset, mean * sqrt(energy * (double)size));
    }
    convert(type, buffer(self, frames, FRAME_NARROW), wide_type, wide, size, NULL);
    add_frames(self, frames, buffer(self, frames, FRAME_NARROW), 1, offset, exponent, roots);
}

static void meter_signal(const metering *self, const frame_block *frames, const char *samples,
                         double *roots) {
    const framing *cut = &self->job.cut;
    const size_t hop_bytes = cut->hop * dtype_size(self->job.type);
    size_t first_whole = 0;
    size_t whole = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const size_t start = (frames->first + i) * cut->hop; /* counting the zeros before */
        const size_t from = cut->before - size_min(start, cut->before);
        const size_t to = size_min(size_add(frames->length, cut->before) - start, cut->size);
        if (from > 0 || to < cut->size) {
            add_end_frame(self, frames, samples + i * hop_bytes, from, to, roots);
        } else if (whole++ == 0) {
            first_whole = i;
        }
    }
    if (whole > 0) {
        add_frames(self, frames, samples + first_whole * hop_bytes, whole, 0, 0, roots);
    }
}

static bool meter_block(void *context, const frame_block *frames) {
    const metering *self = context;
    const size_t count = self->request->count;
    memset(frames->out, 0, frames->signals * count * sizeof(double));
    for (size_t i = 0; i < frames->signals; i++) {
        meter_signal(self, frames, frame_samples(frames, frames->first_signal + i),
                     (double *)frames->out + i * count);
    }
    return true;
}

static bool add_block(void *context, const frame_block *frames) {
    metering *self = context;
    self->frames = frames->first + frames->count;
    const double earlier = sqrt((double)frames->first / (double)self->frames);
    const double own = sqrt((double)frames->count / (double)self->frames);
    double *levels = self->levels + frames->first_signal * self->request->count;
    for (size_t i = 0; i < frames->signals * self->request->count; i++) {
        levels[i] = hypot(levels[i] * earlier, ((const double *)frames->out)[i] * own);
    }
    return true;
}

/* A real signal's bins at 0 Hz and at half the rate have no mirror image, but only half of each
 * lies in any band. */
static bool make_tables(metering *self, const window *taper, report *problems) {
    const levels_request *request = self->request;
    const analyser_info *info = analyser_describe(self->engine);
    const double size = (double)request->size;
    self->weights = malloc(request->size * sizeof *self->weights);
    self->gains = calloc(info->bins + 1, sizeof *self->gains);
    if (self->weights == NULL || self->gains == NULL) {
        return report_no_memory(problems);
    }
    window_fill(taper, request->size, self->weights);
    const double gain = (request->range.two_sided ? 1 : 2) / (LEVELS_HOPS * info->window_energy);
    for (size_t bin = 0; bin < info->bins; bin++) {
        const double place = (double)bin - (2 * bin > request->size ? size : 0);
        const double frequency = request->range.center + place * request->range.rate / size;
        self->gains[bin] = gain * weighting_power(request->curve, frequency);
    }
    return true;
}

static bool plan_metering(metering *self) {
    const levels_request *request = self->request;
    const analyser_info *info = analyser_describe(self->engine);
    const size_t frame_reals = request->size * (request->range.two_sided ? 2 : 1);
    const size_t real_bytes = dtype_size(dtype_working(request->precision, false));
    const size_t bytes[BUFFERS] = {[FRAME_WIDE] = frame_reals * sizeof(double),
                                   [FRAME_NARROW] = frame_reals * real_bytes,
                                   [POWER_WIDE] = info->bins * sizeof(double),
                                   [POWER_NARROW] = info->bins * real_bytes};
    frame_job *job = &self->job;
    job->scratch.fixed = info->room_bytes;
    for (size_t i = 0; i < BUFFERS; i++) {
        self->offsets[i] = job->scratch.fixed;
        job->scratch.fixed += size_round_up(bytes[i], CACHE_LINE);
    }
    job->out.fixed = request->count * sizeof(double);
    job->held_bytes = info->held_bytes + (request->size + info->bins) * sizeof(double);
    return frames_plan(job);
}

bool levels_measure(stream *input, const levels_request *request, double *levels) {
    const resources *limits = input->limits;
    const size_t size = request->size;
    const size_t hop = size / LEVELS_HOPS;
    const window taper = {.kind = WINDOW_HANN};
    metering self = {.request = request, .levels = levels};
    self.job = (frame_job){
        .input = input,
        .type = dtype_working(request->precision, request->range.two_sided),
        .cut = {.size = size, .hop = hop, .before = size - hop, .after = size - 1},
        .compute = meter_block,
        .gather = add_block,
        .context = &self,
    };
    const analyser_spec spec = {.type = self.job.type, .size = size, .hop = hop, .taper = &taper};
    const bool well = analyser_create(&spec, limits, &self.engine) && plan_metering(&self) &&
                      make_tables(&self, &taper, limits->report) && frames_run(&self.job);
    const double length = (double)signals_length(&input->layout);
    for (size_t i = 0; well && i < self.job.signals * request->count; i++) {
        levels[i] *= sqrt((double)self.frames * (double)size / length);
    }
    frames_release(&self.job);
    analyser_destroy(self.engine);
    free(self.weights);
    free(self.gains);
    return well;
}
