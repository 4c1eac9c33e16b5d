/* The view in the other storage order. A matrix with one short side, such as a few long signals,
 * is rearranged as it is read. Anything else is copied to a spool first. */
#include <stdlib.h>

#include "base/checked.h"
#include "data/store.h"
#include "data/views/reorder.h"
#include "data/views/view.h"
#include "tensor/copy.h"

/* Each of a few columns costs a pass over the input, and each of a few rows a shorter read. */
enum { FEW_COLUMNS = 4, FEW_ROWS = 32 };

/* The inner tensor is stored as a few columns, and each comes out whole. */
static bool fetch_columns(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    char *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    const size_t size = dtype_size(self->layout.type);
    const size_t rows = layout_slice_elements(&self->layout);
    const size_t columns = layout_slice_elements(&self->inner->layout);
    bool well = chunk != NULL;
    for (*got = 0; well && *got < count;) {
        const size_t column = (first + *got) / rows;
        const size_t row = (first + *got) % rows;
        const size_t step =
            size_min(size_min(count - *got, rows - row), CHUNK_BYTES / (columns * size));
        well = stream_read_at(self->inner, self->layout.type, chunk, row * columns, step * columns);
        copy_spaced((char *)elements + *got * size, 1, chunk + column * size, columns,
                    well ? step : 0, size);
        *got += step;
    }
    free(chunk);
    return well;
}

typedef struct {
    stream *from;
    spool *to;
} spooling;

static bool read_run(void *context, void *elements, size_t first, size_t count) {
    stream *from = ((spooling *)context)->from;
    return stream_read_at(from, from->layout.type, elements, first, count);
}

static bool write_run(void *context, const void *elements, size_t first, size_t count) {
    const spooling *ends = context;
    const size_t size = dtype_size(ends->from->layout.type);
    return spool_write_at(ends->to, elements, first * size, count * size);
}

/* The inner tensor is stored as a few rows, which come out interleaved. */
static bool fetch_rows(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    spooling ends = {self->inner, NULL};
    *got = count;
    return reorder_stretch(&self->inner->layout, &(reorder_ends){read_run, NULL, &ends}, elements,
                           first, count, self->limits->report);
}

/* `axes` permutes the stored axes, to give `result`. */
static bool spool_permuted(stream *self, const size_t *axes, const layout *result) {
    const layout stored = layout_stored(&self->layout);
    spooling ends = {self, NULL};
    if (!spool_open(layout_bytes(result), self->limits, &ends.to) ||
        !permute_tensor(&stored, axes, &(reorder_ends){read_run, write_run, &ends}, self->limits)) {
        spool_close(ends.to);
        return false;
    }
    return stream_show_spool(self, ends.to, result);
}

/* Whether the elements lie as `result` would have them, where its axis i is axes[i]. */
static bool lies_as(const layout *tensor, const size_t *axes, const layout *result) {
    size_t next = 0;
    for (size_t place = 0; place < result->rank; place++) {
        const size_t axis = axes[layout_stored_axis(result, place)];
        const size_t stored = layout_stored_axis(tensor, axis);
        if (tensor->shape[axis] == LENGTH_UNKNOWN && place > 0) {
            return false;
        }
        if (tensor->shape[axis] != 1 && stored < next) {
            return layout_elements(tensor) == 0;
        }
        next = tensor->shape[axis] != 1 ? stored : next;
    }
    return true;
}

static layout permuted(const layout *tensor, const size_t *axes, storage_order order) {
    layout result = {.type = tensor->type, .order = order, .rank = tensor->rank};
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        result.shape[axis] = tensor->shape[axes[axis]];
    }
    return result;
}

static bool rearrange(stream *self, const size_t *axes, storage_order order) {
    static const stream_methods of_rows = {.fetch = fetch_rows};
    static const stream_methods of_columns = {.fetch = fetch_columns};
    layout result = permuted(&self->layout, axes, order);
    if (!lies_as(&self->layout, axes, &result) && !stream_make_seekable(self)) {
        return false;
    }
    result = permuted(&self->layout, axes, order);
    if (lies_as(&self->layout, axes, &result)) {
        return stream_reshape(self, &result);
    }
    const layout stored = layout_stored(&self->layout);
    const bool few_rows = stored.shape[0] <= FEW_ROWS;
    if (stored.rank == 2 && (few_rows || stored.shape[1] <= FEW_COLUMNS)) {
        const bool well = stream_wrap(self, few_rows ? &of_rows : &of_columns, 0) != NULL;
        self->layout = result;
        return well;
    }
    size_t stored_axes[MAX_RANK];
    for (size_t place = 0; place < result.rank; place++) {
        stored_axes[place] =
            layout_stored_axis(&self->layout, axes[layout_stored_axis(&result, place)]);
    }
    return stream_settle(self) && spool_permuted(self, stored_axes, &result);
}

static bool permute(stream *self, const size_t *axes, storage_order order) {
    tensor_labels labels = self->labels;
    for (size_t axis = 0; axis < self->layout.rank; axis++) {
        labels.axes[axis] = self->labels.axes[axes[axis]];
    }
    const bool well = rearrange(self, axes, order);
    self->labels = labels;
    return well;
}

bool stream_reorder(stream *self, storage_order order) {
    size_t axes[MAX_RANK];
    for (size_t axis = 0; axis < MAX_RANK; axis++) {
        axes[axis] = axis;
    }
    return self->layout.order == order || permute(self, axes, order);
}

bool stream_transpose(stream *self, const size_t *axes) {
    const layout as_c = permuted(&self->layout, axes, ORDER_C);
    const layout as_f = permuted(&self->layout, axes, ORDER_F);
    const bool takes_f =
        !lies_as(&self->layout, axes, &as_c) && lies_as(&self->layout, axes, &as_f);
    return permute(self, axes, takes_f ? ORDER_F : ORDER_C);
}

bool stream_move_axis(stream *self, size_t from, size_t to) {
    size_t axes[MAX_RANK];
    for (size_t axis = 0, other = 0; axis < MAX_RANK; axis++) {
        other += other == from;
        axes[axis] = axis == to ? from : other++;
    }
    return from == to || stream_transpose(self, axes);
}
