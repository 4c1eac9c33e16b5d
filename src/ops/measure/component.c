#include "ops/measure/component.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/stream.h"
#include "data/views/view.h"
#include "ops/old/deliver.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

enum { LONGEST_FADE = 256, FADE_SHARE = 8 };

bool component_prepare(stream *input, size_t leading, size_t trailing, dtype type,
                       component *made) {
    const layout *all = &input->layout;
    if (!stream_settle(input)) {
        return false;
    }
    if (layout_elements(all) == 0) {
        return report_fail(input->limits->report, "%s: the input is empty", input->name);
    }
    *made = (component){.whole = input,
                        .pick = COMPONENT_MEAN,
                        .tensor = {.type = type, .rank = all->rank - leading - trailing}};
    memcpy(made->tensor.shape, all->shape + leading, made->tensor.rank * sizeof *all->shape);
    made->width = layout_elements(all) / layout_elements(&made->tensor);
    made->tensor.order = made->width == 1 ? all->order : leading > 0 ? ORDER_F : ORDER_C;
    return stream_reorder(input, made->tensor.order) && stream_settle(input);
}

size_t component_second(const component *first) {
    const layout *all = &first->whole->layout;
    if (first->tensor.order == ORDER_C) {
        return 1;
    }
    size_t axis = all->rank - first->tensor.rank - 1;
    while (all->shape[axis] == 1) {
        axis--;
    }
    return first->width / all->shape[axis];
}

/* Along a stored axis. A fade is a raised cosine. */
static double weight_at(const component *self, size_t stored_axis, size_t place) {
    const size_t axis = layout_stored_axis(&self->tensor, stored_axis);
    const size_t length = self->tensor.shape[axis];
    if (place < self->cut[axis].before || place + self->cut[axis].after >= length) {
        return 0;
    }
    const size_t fade = self->fades ? size_min(length / FADE_SHARE, LONGEST_FADE) : 0;
    const size_t inside = size_min(place, length - 1 - place);
    return inside >= fade ? 1 : 0.5 - 0.5 * cos(M_PI * ((double)inside + 0.5) / (double)fade);
}

static bool has_weights(const component *self) {
    bool found = self->fades;
    for (size_t axis = 0; axis < self->tensor.rank; axis++) {
        found = found || self->cut[axis].before + self->cut[axis].after > 0;
    }
    return found;
}

static void weigh(const component *self, double *values, size_t first, size_t count) {
    const layout *tensor = &self->tensor;
    const layout stored = layout_stored(tensor);
    const size_t parts = tensor->type.is_complex ? 2 : 1;
    const size_t length = stored.shape[stored.rank - 1];
    for (size_t i = 0; i < count;) {
        double of_row = 1;
        size_t row = (first + i) / length;
        for (size_t axis = stored.rank - 1; axis-- > 0; row /= stored.shape[axis]) {
            of_row *= weight_at(self, axis, row % stored.shape[axis]);
        }
        for (size_t place = (first + i) % length; place < length && i < count; place++, i++) {
            const double weight = of_row * weight_at(self, stored.rank - 1, place);
            for (size_t part = 0; part < parts; part++) {
                values[i * parts + part] *= weight;
            }
        }
    }
}

/* In place: the results move to the start. */
static void extract(const component *self, double *values, size_t first, size_t count) {
    const size_t parts = self->tensor.type.is_complex ? 2 : 1;
    const bool mixes = self->pick == COMPONENT_MEAN;
    const size_t terms = mixes ? self->width : 1;
    const int early = self->exponent > 0; /* halving first keeps the difference within range */
    const double half = early ? 0.5 : 1;
    const double share = half / (double)terms;
    for (size_t i = 0; i < count; i++) {
        const double *step = values + (i * self->width + (mixes ? 0 : self->pick)) * parts;
        for (size_t part = 0; part < parts; part++) {
            double sum = share * step[part];
            for (size_t term = 1; term < terms; term++) {
                sum += share * step[term * parts + part];
            }
            values[i * parts + part] = sum - half * self->offset[part];
        }
    }
    if (self->exponent != early) {
        signal_kernels_for(FFTK_DOUBLE)
            ->scale(values, values, count * parts, early - self->exponent);
    }
    if (has_weights(self)) {
        weigh(self, values, first, count);
    }
}

static bool fetch_component(void *context, void *elements, size_t first, size_t count,
                            size_t *got) {
    const component *self = context;
    const dtype type = self->tensor.type;
    const dtype wide = dtype_working(FFTK_DOUBLE, type.is_complex);
    const size_t step_bytes = size_mul(self->width, dtype_size(wide));
    const size_t most = size_max(CHUNK_BYTES / step_bytes, 1);
    double *values = stream_chunk(self->whole->limits, size_mul(most, step_bytes));
    bool well = values != NULL;
    for (*got = 0; well && *got < count;) {
        const size_t run = size_min(most, count - *got);
        well = stream_read_at(self->whole, wide, values, (first + *got) * self->width,
                              run * self->width);
        if (well) {
            extract(self, values, first + *got, run);
            convert(type, (char *)elements + *got * dtype_size(type), wide, values, run, NULL);
        }
        *got += run;
    }
    free(values);
    return well;
}

bool component_open(const component *wanted, stream **opened) {
    static const old_methods methods = {.fetch = fetch_component, .release = free};
    const resources *limits = wanted->whole->limits;
    component *self = malloc(sizeof *self);
    *opened = NULL;
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    *self = *wanted;
    stream info = *wanted->whole;
    old_describe(&info, &wanted->tensor, signals_rate(&info));
    return source_wrap(opened, &info, true, &methods, self, limits) &&
           stream_reorder(*opened, ORDER_C);
}
