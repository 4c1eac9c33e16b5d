#include "ops/transform/packed.h"

#include <string.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"

typedef struct {
    size_t part_bytes;
    size_t packed_bytes; /* of a row; one of bins has two parts more */
} packing;

static bool pack_rows(void *context, const row_block *work) {
    const size_t part = ((const packing *)context)->part_bytes;
    const size_t packed = ((const packing *)context)->packed_bytes;
    for (size_t row = 0; row < work->count; row++) {
        const char *bins = (const char *)work->inputs[0] + row * (packed + 2 * part);
        char *reals = (char *)work->out + row * packed;
        memcpy(reals, bins, packed);
        memcpy(reals + part, bins + packed, part);
    }
    return true;
}

static bool unpack_rows(void *context, const row_block *work) {
    const size_t part = ((const packing *)context)->part_bytes;
    const size_t packed = ((const packing *)context)->packed_bytes;
    for (size_t row = 0; row < work->count; row++) {
        const char *reals = (const char *)work->inputs[0] + row * packed;
        char *bins = (char *)work->out + row * (packed + 2 * part);
        memcpy(bins, reals, packed);
        memcpy(bins + packed, reals + part, part);
        memset(bins + part, 0, part);
        memset(bins + packed + part, 0, part);
    }
    return true;
}

/* The places of a packed axis have no frequencies, but its record still restores the signal's. */
static bool change_rows(stream *self, size_t axis, size_t size, dtype made) {
    static const stream_methods methods = {0};
    const size_t last = self->layout.rank - 1;
    packing *job = stream_move_axis(self, axis, last) && stream_reorder(self, ORDER_C)
                       ? stream_wrap(self, &methods, sizeof *job)
                       : NULL;
    if (job == NULL) {
        return false;
    }
    const size_t part_bytes = dtype_size((dtype){made.part, false});
    *job = (packing){part_bytes, size_mul(size, part_bytes)};
    layout *tensor = &self->layout;
    const size_t length = made.is_complex ? size / 2 + 1 : size;
    const row_job rows = {
        .inputs = {{self->inner, {made.part, !made.is_complex}, tensor->shape[last]}},
        .rows = layout_is_known(tensor) ? layout_elements(tensor) / tensor->shape[last]
                                        : LENGTH_UNKNOWN,
        .out.each = size_mul(length, dtype_size(made)),
        .subject = "a packed spectrum",
        .compute = made.is_complex ? unpack_rows : pack_rows,
        .context = job};
    tensor->type = made;
    tensor->shape[last] = length;
    self->labels.axes[last] = (axis_label){.record = self->labels.axes[last].record};
    return rows_show(self, &rows, length) && stream_move_axis(self, last, axis);
}

bool spectrum_pack(stream *self, size_t axis) {
    return change_rows(self, axis, 2 * (self->layout.shape[axis] - 1),
                       (dtype){self->layout.type.part, false});
}

bool spectrum_unpack(stream *self, size_t axis, fftk_precision precision) {
    if (self->layout.type.is_complex) {
        return stream_fail(self, "--packed takes real numbers, but this is complex (%s)",
                           dtype_name(self->layout.type));
    }
    if (self->layout.shape[axis] == LENGTH_UNKNOWN && !stream_settle(self)) {
        return false;
    }
    const size_t size = self->layout.shape[axis];
    return size > 0 && size % 2 == 0
               ? change_rows(self, axis, size, dtype_working(precision, true))
               : stream_fail(self, "--packed takes an even number of values, but axis %zu has %zu",
                             axis, size);
}
