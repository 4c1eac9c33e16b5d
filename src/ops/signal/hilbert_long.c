/* The Hilbert transform convolves the signal, repeated for ever, with (1 − (−1)^t) / πt. A Gaussian
 * cuts out the near part of that kernel, which is an ordinary filter. The far part is two smooth
 * curves, one at frequency 0 and one at half the rate. So it can be applied on a coarse grid, with
 * no more error than rounding: the samples are spread over the nodes by Lagrange's weights, the
 * nodes are convolved, and the same weights interpolate the result. */
#include "ops/signal/hilbert_long.h"

#include <math.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/run/headroom.h"
#include "data/run/stage.h"
#include "data/store.h"
#include "ops/signal/convolve_methods.h"
#include "signal/overlap_save.h"
#include "signal/whole_kernels.h"
#include "tensor/arithmetic.h"
#include "tensor/convert.h"

enum { SHORTEST = 1 << 18, BYTES_FOR_NODE = 96, MOST_ORDER = 16 };
enum { AT_ZERO, AT_HALF_RATE, CURVES };

static const dtype DOUBLES = {SCALAR_FLOAT64, false};

typedef struct {
    size_t order; /* the nodes that a sample is tied to */
    double width; /* the Gaussian's standard deviation */
    size_t reach; /* where it has died away: half a whole number of cells */
} design;

static const design designs[] = {
    [FFTK_SINGLE] = {8, 448, 2336}, [FFTK_DOUBLE] = {MOST_ORDER, 672, 5600}};

typedef struct {
    dtype type;
    const design *how;
    const whole_kernels *kernels;
    const arithmetic_kernels *arithmetic;
    bool is_envelope;
    size_t length, signals, nodes;
    double peak;
    void *weights;        /* see coarse_grid */
    void *curves[CURVES]; /* (signals, nodes): the sums in double, and then the far part */
    overlap_save near;
    void *response;
} transformer;

static void release(void *context) {
    transformer *self = context;
    overlap_save_release(&self->near);
    free(self->response);
    free(self->weights);
    free(self->curves[AT_ZERO]);
    free(self->curves[AT_HALF_RATE]);
    free(self);
}

static void fill_weights(const transformer *self) {
    const size_t order = self->how->order;
    const size_t own_node = order / 2 - 1;
    for (size_t node = 0; node < order; node++) {
        double weights[GRID_CELL];
        for (size_t i = 0; i < GRID_CELL; i++) {
            const long double place = (long double)own_node + (long double)i / GRID_CELL;
            long double weight = 1;
            for (size_t other = 0; other < order; other++) {
                weight *= other == node ? 1 : (place - other) / ((long double)node - other);
            }
            weights[i] = (double)weight;
        }
        convert(self->type,
                (char *)self->weights + (order - 1 - node) * GRID_CELL * dtype_size(self->type),
                DOUBLES, weights, GRID_CELL, NULL);
    }
}

static coarse_grid grid_at(const transformer *self, size_t signal, size_t node, dtype type) {
    const size_t offset = (signal * self->nodes + node) * dtype_size(type);
    return (coarse_grid){self->weights, self->how->order, (char *)self->curves[AT_ZERO] + offset,
                         (char *)self->curves[AT_HALF_RATE] + offset};
}

/* A frame is the samples that are tied to one node. */
static bool spread_frames(void *context, const frame_block *frames) {
    const transformer *self = context;
    for (size_t i = 0; i < frames->signals; i++) {
        const size_t signal = frames->first_signal + i;
        const void *samples = frame_samples(frames, signal);
        const coarse_grid grid = grid_at(self, signal, frames->first, DOUBLES);
        self->kernels->spread(&grid, samples, frames->count);
        ((double *)frames->out)[i] =
            scaling_peak(self->type, samples, framing_span(&frames->job->cut, frames->count));
    }
    return true;
}

static bool keep_peak(void *context, const frame_block *frames) {
    transformer *self = context;
    const double peak = scaling_peak(DOUBLES, frames->out, frames->signals);
    self->peak = isfinite(peak) ? fmax(self->peak, peak) : INFINITY;
    return true;
}

static bool spread(transformer *self, stream *signal) {
    const size_t size = self->how->order * GRID_CELL;
    const size_t bytes = self->signals * self->nodes * sizeof(double);
    self->weights = memory_allocate(size * dtype_size(self->type));
    self->curves[AT_ZERO] = memory_allocate(bytes);
    self->curves[AT_HALF_RATE] = memory_allocate(bytes);
    if (self->weights == NULL || self->curves[AT_ZERO] == NULL ||
        self->curves[AT_HALF_RATE] == NULL) {
        return report_no_memory(signal->limits->report);
    }
    fill_weights(self);
    frame_job job = {.input = signal,
                     .type = self->type,
                     .cut = {size, GRID_CELL, size - GRID_CELL, size - 1, EDGES_ZERO},
                     .out.fixed = sizeof(double),
                     .held_bytes = CURVES * bytes,
                     .prefers_all_signals = true,
                     .compute = spread_frames,
                     .gather = keep_peak,
                     .context = self};
    const bool well = frames_plan(&job) && frames_run(&job);
    frames_release(&job);
    return well;
}

/* The repeats of 1/πt add up to cot(πt/N)/N, or to csc(πt/N)/N where their signs alternate. The
 * pole is taken out of those first, since little is left of it. */
static double far_kernel(const transformer *self, size_t distance, bool alternates) {
    const size_t repeats = (distance + self->length / 2) / self->length;
    const double length = (double)self->length;
    const double t = (double)distance - (double)repeats * length;
    const double half = M_PI_2 * t / length;
    const double tangent = tan(half);
    const double square = half * half;
    const double beside_pole = fabs(half) < 0.01
                                   ? -half * (1.0 / 3 + square * (1.0 / 45 + square * (2.0 / 945)))
                                   : 1 / tangent - 1 / half;
    const double widths = t / self->how->width;
    const double outside =
        fabs(t) > 2 * (double)self->how->reach ? 1 : -expm1(-widths * widths / 2);
    const double sum = (beside_pole + (alternates ? tangent : -tangent)) / (2 * length) +
                       (t == 0 ? 0 : outside / (M_PI * t));
    return alternates && repeats % 2 == 1 ? -sum : sum;
}

/* It takes the values over, also after a failure. */
static stream *stream_of(const stream *signal, double *values, size_t rows, size_t length) {
    stream *made = stream_create(signal->name, signal->limits);
    if (made == NULL) {
        free(values);
        return NULL;
    }
    return stream_show_memory(made, values, &(layout){DOUBLES, ORDER_C, 2, {rows, length}}) ? made
                                                                                            : NULL;
}

static bool convolve_curve(transformer *self, const stream *signal, size_t curve) {
    const size_t last = self->nodes - 1;
    double *kernel = memory_allocate((2 * last + 1) * sizeof *kernel);
    if (kernel == NULL) {
        return report_no_memory(signal->limits->report);
    }
    for (size_t i = 0; i <= last; i++) {
        kernel[last + i] =
            far_kernel(self, i * GRID_CELL, curve == AT_HALF_RATE && self->length % 2 == 1);
        kernel[last - i] = -kernel[last + i];
    }
    convolve_task task = {.shapes = {.mode = CONVOLVE_VALID, .rank = 2, .convolved = {false, true}},
                          .type = DOUBLES};
    task.b = stream_of(signal, kernel, 1, 2 * last + 1);
    task.a = stream_of(signal, self->curves[curve], self->signals, self->nodes);
    self->curves[curve] = NULL;
    const bool well = task.a != NULL && task.b != NULL &&
                      convolution_line_up(&task.shapes, &task.a->layout, &task.b->layout,
                                          signal->limits->report) &&
                      convolve_by_spectra(&task, ORDER_C) != NULL &&
                      stream_load(task.a, self->type, &self->curves[curve]);
    stream_close(task.a);
    return well;
}

static bool design_near_part(transformer *self, const resources *limits) {
    const size_t reach = self->how->reach;
    if (!overlap_save_create(&self->near, limits)) {
        return false;
    }
    double *taps = calloc(2 * reach + 1, sizeof *taps);
    void *room = memory_allocate(overlap_save_room_bytes(&self->near));
    self->response = memory_allocate(self->near.response_bytes);
    const bool well = taps != NULL && room != NULL && self->response != NULL;
    for (size_t t = 1; well && t <= reach; t += 2) {
        const double widths = (double)t / self->how->width;
        taps[reach + t] = exp(-widths * widths / 2) * M_2_PI / (double)t;
        taps[reach - t] = -taps[reach + t];
    }
    if (well) {
        overlap_save_respond(&self->near, taps, DOUBLES, room, self->response);
    }
    free(taps);
    free(room);
    return well || report_no_memory(limits->report);
}

/* In elements, for the signals that are stored together. */
typedef struct {
    size_t period, margin;
} wrapping;

static bool fetch_wrapped(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const wrapping *by = self->state;
    const size_t whole = by->period + 2 * by->margin;
    const dtype type = self->layout.type;
    for (*got = 0; *got < count;) {
        const size_t at = first + *got;
        const size_t place = (at % whole + by->period - by->margin) % by->period;
        const size_t run = size_min(count - *got, size_min(by->period - place, whole - at % whole));
        if (!stream_read_at(self->inner, type, (char *)elements + *got * dtype_size(type),
                            at / whole * by->period + place, run)) {
            return false;
        }
        *got += run;
    }
    return true;
}

/* Puts the end of each signal before its start, and its start after its end. */
static bool wrap_round(const transformer *self, stream *signal) {
    static const stream_methods methods = {.fetch = fetch_wrapped};
    wrapping *by = stream_wrap(signal, &methods, sizeof *by);
    if (by == NULL) {
        return false;
    }
    const size_t together = signal->layout.order == ORDER_F ? self->signals : 1;
    *by = (wrapping){self->length * together, self->how->reach * together};
    signal->layout.type = self->type;
    signal->layout.shape[signal->layout.rank - 1] += 2 * self->how->reach;
    return true;
}

static void transform_frames(const void *context, const frame_run *run) {
    const transformer *self = context;
    const size_t size = dtype_size(self->type);
    const size_t hop = self->near.hop;
    char *turned = run->scratch;
    for (size_t done = 0; done < run->steps; done += hop) {
        const size_t cells = size_ceil_div(size_min(hop, run->steps - done), GRID_CELL);
        const char *frame = (const char *)run->samples + done * size;
        const char *samples = frame + self->how->reach * size;
        const coarse_grid grid =
            grid_at(self, run->signal, (run->first * hop + done) / GRID_CELL, self->type);
        *run->overflows |=
            !overlap_save_run(&self->near, self->response, frame, hop, turned + hop * size, turned);
        self->kernels->interpolate(&grid, turned, cells);
        if (self->is_envelope) {
            self->arithmetic->hypotenuse((char *)run->out + done * size, samples, turned,
                                         cells * GRID_CELL);
        } else {
            self->kernels->join((char *)run->out + 2 * done * size, samples, turned,
                                cells * GRID_CELL);
        }
    }
}

static size_t own_length(const void *context, size_t samples) {
    (void)samples;
    return ((const transformer *)context)->length;
}

bool make_long_analytic(stream *signal, bool is_envelope, dtype type, bool *suits) {
    const resources *limits = signal->limits;
    const fftk_precision precision = dtype_precision(type);
    const design *how = &designs[precision];
    const size_t length = signals_length(&signal->layout);
    const size_t signals = signals_count(&signal->layout);
    const size_t nodes = size_ceil_div(length, GRID_CELL) + how->order - 1;
    *suits = length >= SHORTEST && signals > 0 &&
             size_mul(signals * nodes, BYTES_FOR_NODE) <= budget_bytes(limits);
    transformer *self = *suits ? malloc(sizeof *self) : NULL;
    if (self == NULL) {
        return !*suits || report_no_memory(limits->report);
    }
    *self = (transformer){.type = type,
                          .how = how,
                          .kernels = whole_kernels_for(precision),
                          .arithmetic = arithmetic_kernels_for(precision),
                          .is_envelope = is_envelope,
                          .length = length,
                          .signals = signals,
                          .nodes = nodes,
                          .near = overlap_save_plan(type, 2 * how->reach + 1, length, SIZE_MAX)};
    bool well = spread(self, signal);
    *suits = isfinite(self->peak) &&
             scaling_excess(type, self->peak, scaling_growth(length) + HEADROOM_SPARE_BITS) == 0;
    if (!well || !*suits ||
        !(well = convolve_curve(self, signal, AT_ZERO) &&
                 convolve_curve(self, signal, AT_HALF_RATE) && design_near_part(self, limits) &&
                 wrap_round(self, signal))) {
        release(self);
        return well;
    }
    const overlap_save *near = &self->near;
    const stage_spec stage = {
        .type = type,
        .cut = {.size = near->size, .hop = near->hop},
        .result_type = {type.part, !is_envelope},
        .steps = near->hop,
        .length = own_length,
        .scratch = {0, near->hop * dtype_size(type) + overlap_save_room_bytes(near)},
        .held_bytes = near->response_bytes + CURVES * signals * nodes * dtype_size(type),
        .compute = transform_frames,
        .release = release,
        .context = self};
    return stage_add(signal, &stage);
}
