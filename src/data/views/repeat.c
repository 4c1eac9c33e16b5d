/* The views that show elements more than once, or backward. */
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"
#include "tensor/broadcast.h"
#include "tensor/copy.h"
#include "tensor/part.h"

typedef struct {
    layout stored;
    size_t strides[MAX_RANK]; /* in the inner tensor, along the stored axes */
} repetition;

static bool fetch_broadcast(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    const repetition *self = base->state;
    const layout *stored = &self->stored;
    const size_t size = dtype_size(stored->type);
    char *fetched = stream_chunk(base->limits, count * size);
    bool well = fetched != NULL;
    bool ended = false;
    for (*got = 0; well && !ended && *got < count;) {
        range_box box = first_box_of_range(self->strides, stored->rank, stored->shape, first + *got,
                                           count - *got);
        size_t arrived = 0;
        well = stream_fetch(base->inner, stored->type, fetched, box.offset, box.span, &arrived);
        ended = arrived < box.span;
        if (ended) {
            box.elements /= box.shape[0];
            box.shape[0] = arrived / size_max(self->strides[0], 1);
            box.elements *= box.shape[0];
        }
        if (well && box.elements > 0) {
            copy_strided((char *)elements + *got * size, box.plain_strides, fetched, self->strides,
                         stored->rank, box.shape, size);
            *got += box.elements;
        }
    }
    free(fetched);
    return well;
}

bool stream_broadcast(stream *self, const layout *tensor) {
    static const stream_methods methods = {.fetch = fetch_broadcast};
    const layout wide = *tensor;
    repetition *repeats = stream_wrap(self, &methods, sizeof *repeats);
    if (repeats == NULL) {
        return false;
    }
    const stream *inner = self->inner;
    const size_t added = wide.rank - inner->layout.rank;
    size_t strides[MAX_RANK];
    broadcast_strides(&inner->layout, wide.rank, strides);
    self->layout = wide;
    repeats->stored = layout_stored(&wide);
    for (size_t axis = 0; axis < wide.rank; axis++) {
        const bool stays = axis >= added && inner->layout.shape[axis - added] == wide.shape[axis];
        self->labels.axes[axis] = stays ? inner->labels.axes[axis - added] : (axis_label){0};
        repeats->strides[layout_stored_axis(&wide, axis)] = strides[axis];
    }
    return true;
}

static void reverse_elements(char *elements, size_t count, size_t size) {
    for (size_t i = 0; i < count / 2; i++) {
        char *early = elements + i * size;
        char *late = elements + (count - 1 - i) * size;
        for (size_t at = 0; at < size; at += sizeof(float)) {
            char held[sizeof(float)];
            memcpy(held, early + at, sizeof held);
            memcpy(early + at, late + at, sizeof held);
            memcpy(late + at, held, sizeof held);
        }
    }
}

/* A row is one signal, or all of them where they are interleaved, and a step is one time of it.
 * Each read is part of a step, some steps of a row, or some rows. */
static bool fetch_backward(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const layout *tensor = &self->layout;
    const size_t size = dtype_size(tensor->type);
    const size_t length = tensor->shape[tensor->rank - 1];
    const size_t step = tensor->order == ORDER_F ? layout_slice_elements(tensor) : 1;
    const size_t row = length * step;
    for (*got = 0; *got < count;) {
        const size_t at = first + *got;
        const size_t left = count - *got;
        const size_t time = at % row / step;
        const size_t steps = at % step != 0 ? 0 : size_min(left / step, length - time);
        const size_t rows = steps == length ? left / row : 1;
        const size_t run = steps > 0 ? rows * steps * step : size_min(left, step - at % step);
        const size_t from =
            at / row * row + (length - time - size_max(steps, 1)) * step + at % step;
        char *to = (char *)elements + *got * size;
        if (!stream_read_at(self->inner, tensor->type, to, from, run)) {
            return false;
        }
        for (size_t i = 0; i < rows; i++) {
            reverse_elements(to + i * row * size, steps, step * size);
        }
        part_take(PART_CONJ, tensor->type, to, to, run);
        *got += run;
    }
    return true;
}

bool stream_run_backward(stream *self, dtype type) {
    static const stream_methods methods = {.fetch = fetch_backward};
    if (!stream_settle(self) || stream_wrap(self, &methods, 0) == NULL) {
        return false;
    }
    self->layout.type = type;
    return true;
}
