#include "ops/analysis/power_fold_whole.h"

#include <math.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/drain.h"
#include "data/run/headroom.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/transform/execute.h"
#include "signal/curve.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

enum { SHORTEST = 1 << 19, MOST_INTERLEAVED = 16, ORDINARY_EXPONENT = 40, BINS_AT_ONCE = 512 };
enum { STEEPEST_KAISER = 50 }; /* that a long_curve follows */

static const dtype WIDE = {SCALAR_FLOAT64, true};

bool whole_fold_suits(const power_fold *fold) {
    const layout *tensor = &fold->input->layout;
    return fold->is_whole && fold->cut.size >= SHORTEST && fold->taper->kind != WINDOW_GIVEN &&
           fold->taper->beta <= STEEPEST_KAISER && !fold->is_cross && !fold->counts_all &&
           fold->stretch_end == NULL &&
           (tensor->order == ORDER_C || signals_count(tensor) <= MOST_INTERLEAVED);
}

bool whole_fold_plan(power_fold *fold) {
    const resources *limits = fold->input->limits;
    const analyser_spec spec = {.type = fold->type, .size = fold->cut.size, .taper = fold->taper};
    if (!analyser_create_idle(&spec, limits, &fold->engine)) {
        return false;
    }
    fold->width = fold->bins = analyser_describe(fold->engine)->bins;
    fold->signals = signals_count(&fold->input->layout);
    const size_t bytes = size_mul(fold->bins + fold->shape.capacity, sizeof *fold->memory);
    if (!budget_require(limits, bytes, "frames of size %zu", fold->cut.size)) {
        return false;
    }
    fold->memory = memory_allocate(bytes);
    return fold->memory != NULL || report_no_memory(limits->report);
}

/* One signal, as it is to be transformed. */
typedef struct {
    const power_fold *fold;
    const long_curve *weights;
    power_total *total;
    double peak;
    int exponent;
    double first[2], level[2], slope[2]; /* of each part's line, in its middle and over `first` */
} preparation;

static bool look_at_samples(void *context, const row_block *part) {
    preparation *self = context;
    const dtype type = self->fold->type;
    const double peak = scaling_peak(type, part->inputs[0], part->count);
    self->peak = isfinite(peak) ? fmax(self->peak, peak) : INFINITY;
    if (self->total->shape.capacity > 0) {
        outline_add(&self->total->shape, dtype_precision(type), part->inputs[0], part->count);
    }
    return true;
}

static double from_middle(const preparation *self, size_t place) {
    return (double)place - (double)(self->fold->cut.size - 1) / 2;
}

static bool add_to_line(void *context, const row_block *part) {
    preparation *self = context;
    const size_t parts = self->fold->type.is_complex ? 2 : 1;
    const double length = (double)self->fold->cut.size;
    double *values = part->inputs[0];
    scaling_apply((dtype){SCALAR_FLOAT64, parts == 2}, values, values, part->count,
                  -self->exponent);
    for (size_t which = 0; which < parts; which++) {
        const double first = self->first[which] =
            part->first == 0 ? values[which] : self->first[which];
        double time = from_middle(self, part->first);
        double sum = 0;
        double moment = 0;
        for (size_t i = which; i < part->count * parts; i += parts) {
            sum += values[i] - first;
            moment += (values[i] - first) * time++;
        }
        self->level[which] += sum / length;
        self->slope[which] += self->fold->detrend == DETREND_LINEAR
                                  ? moment * 12 / (length * (length * length - 1))
                                  : 0;
    }
    return true;
}

static bool fetch_prepared(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const preparation *state = self->state;
    const dtype type = self->layout.type;
    const size_t parts = type.is_complex ? 2 : 1;
    if (!stream_fetch(self->inner, type, elements, first, count, got)) {
        return false;
    }
    scaling_apply(type, elements, elements, *got, -state->exponent);
    for (size_t which = 0; state->fold->detrend != DETREND_NONE && which < parts; which++) {
        double *values = elements;
        const double start = state->first[which];
        const double slope = state->slope[which];
        const double level = state->level[which] + slope * from_middle(state, first);
        for (size_t i = 0; i < *got; i++) {
            values[i * parts + which] =
                values[i * parts + which] - start - (level + slope * (double)(ptrdiff_t)i);
        }
    }
    long_curve_apply(state->weights, type, elements, elements, first, *got);
    return true;
}

static bool put_power(void *context, const void *bins, size_t first, size_t count) {
    const preparation *self = context;
    const dtype type = {self->fold->type.part, true};
    double wide[2 * BINS_AT_ONCE];
    for (size_t done = 0; done < count; done += BINS_AT_ONCE) {
        const size_t run = size_min(BINS_AT_ONCE, count - done);
        convert(WIDE, wide, type, (const char *)bins + done * dtype_size(type), run, NULL);
        signal_kernels_for(FFTK_DOUBLE)->power(self->total->sums->values + first + done, wide, run);
    }
    return true;
}

static bool take_power(preparation *self, stream *signal) {
    static const stream_methods methods = {.fetch = fetch_prepared};
    const power_fold *fold = self->fold;
    const size_t size = fold->cut.size;
    const dtype wide = dtype_working(FFTK_DOUBLE, fold->type.is_complex);
    const row_job line = {
        .inputs = {{signal, wide, 1}}, .rows = size, .gather = add_to_line, .context = self};
    preparation *state = fold->detrend == DETREND_NONE || rows_run(&line, signal->limits)
                             ? stream_wrap(signal, &methods, sizeof *state)
                             : NULL;
    if (state == NULL) {
        return false;
    }
    *state = *self;
    signal->layout.type = fold->detrend == DETREND_NONE ? fold->type : wide;
    const operation forward = {.kind = wide.is_complex ? FFTK_C2C : FFTK_R2C,
                               .type = {fold->type.part, true},
                               .rank = 1,
                               .axes = {wide.is_complex ? operation_plain_axis(size)
                                                        : operation_halved_axis(FFTK_R2C, size)}};
    return transform_stream(signal, &forward, ORDER_C) &&
           stream_pour_through(signal, put_power, self);
}

static bool fold_signal(const power_fold *fold, const long_curve *weights, size_t number,
                        bool *is_spoilt) {
    power_total total = {.signal = number, .frames = 1, .divisor = 1, .shape = fold->shape};
    total.sums[0] = (scaled_sums){.count = fold->bins, .values = fold->memory};
    total.shape.means = fold->memory + fold->bins;
    preparation self = {.fold = fold, .weights = weights, .total = &total};
    stream *signal = signals_share_one(fold->input, fold->input->layout.rank - 1, number);
    const row_job look = {.inputs = {{signal, fold->type, 1}},
                          .rows = fold->cut.size,
                          .gather = look_at_samples,
                          .context = &self};
    bool well = signal != NULL && rows_run(&look, signal->limits);
    *is_spoilt = *is_spoilt || !isfinite(self.peak);
    self.exponent = scaling_exponent(self.peak, -ORDINARY_EXPONENT, ORDINARY_EXPONENT, 0);
    total.sums->exponent = 2 * self.exponent;
    if (self.peak == 0) {
        scaled_sums_clear(total.sums);
    } else {
        well = well && take_power(&self, signal);
    }
    stream_close(signal);
    return well && fold->visit(fold->context, &total);
}

static long double weight_at(const void *context, long double place) {
    const power_fold *fold = context;
    return window_weight(fold->taper, (double)(1 - 2 * place / fold->cut.size));
}

bool whole_fold_run(power_fold *fold) {
    long_curve *weights = stream_chunk(fold->input->limits, sizeof *weights);
    bool well = weights != NULL && stream_settle(fold->input);
    if (well) {
        long_curve_fit(weights, weight_at, fold, fold->cut.size);
    }
    bool is_spoilt = false;
    for (size_t signal = 0; well && signal < fold->signals; signal++) {
        well = fold_signal(fold, weights, signal, &is_spoilt);
    }
    free(weights);
    return well && (!is_spoilt || headroom_warn_of_non_finite(fold->input, fold->type)) &&
           stream_finish(fold->input);
}
