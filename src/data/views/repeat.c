/* The view that shows elements more than once. */
#include <stdlib.h>

#include "base/checked.h"
#include "data/views/view.h"
#include "tensor/broadcast.h"
#include "tensor/copy.h"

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
