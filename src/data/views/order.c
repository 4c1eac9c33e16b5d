/* The view in the other storage order. A matrix with one short side, such as a few long signals,
 * is rearranged as it is read. Anything else is copied, to a spool or straight to the output. */
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/run/rows.h"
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
    sink *output; /* in place of the spool */
} copy_ends;

static bool read_run(void *context, void *elements, size_t first, size_t count) {
    stream *from = ((copy_ends *)context)->from;
    return stream_read_at(from, from->layout.type, elements, first, count);
}

static bool write_run(void *context, const void *elements, size_t first, size_t count) {
    const copy_ends *ends = context;
    const size_t size = dtype_size(ends->from->layout.type);
    return ends->output != NULL ? sink_write_at(ends->output, elements, first, count)
                                : spool_write_at(ends->to, elements, first * size, count * size);
}

/* The inner tensor is stored as a few rows, which come out interleaved. */
static bool fetch_rows(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    copy_ends ends = {.from = self->inner};
    *got = count;
    return reorder_stretch(&self->inner->layout, &(reorder_ends){read_run, NULL, &ends}, elements,
                           first, count, self->limits->report);
}

/* `axes` permutes the stored axes, to give `result`. */
static bool spool_permuted(stream *self, const size_t *axes, const layout *result) {
    const layout stored = layout_stored(&self->layout);
    copy_ends ends = {.from = self};
    if (!spool_open(layout_bytes(result), self->limits, &ends.to) ||
        !permute_tensor(&stored, axes, &(reorder_ends){read_run, write_run, &ends}, self->limits)) {
        spool_close(ends.to);
        return false;
    }
    return stream_show_spool(self, ends.to, result);
}

/* The state is the new order of the stored axes. */
static bool pour_permuted(stream *self, sink *output) {
    if (self->access != ACCESS_POURED &&
        (!sink_is_seekable(output) || self->limits->group != NULL ||
         self->inner->access != ACCESS_ANYWHERE)) {
        const row_job copy = {.inputs = {{self, self->layout.type, 1}},
                              .rows = layout_elements(&self->layout)};
        return rows_pour(&copy, 1, output, self->limits);
    }
    const layout stored = layout_stored(&self->inner->layout);
    copy_ends ends = {.from = self->inner, .output = output};
    sink_allocate_on_disk(output);
    return sink_make_seekable(output) &&
           permute_tensor(&stored, self->state, &(reorder_ends){read_run, write_run, &ends},
                          self->limits);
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

static bool rearrange(stream *self, const size_t *axes, storage_order order, bool waits) {
    static const stream_methods of_rows = {.fetch = fetch_rows, .pour = pour_permuted};
    static const stream_methods of_columns = {.fetch = fetch_columns, .pour = pour_permuted};
    static const stream_methods of_any = {.pour = pour_permuted};
    layout result = permuted(&self->layout, axes, order);
    if (!lies_as(&self->layout, axes, &result) && !stream_make_seekable(self)) {
        return false;
    }
    result = permuted(&self->layout, axes, order);
    if (lies_as(&self->layout, axes, &result)) {
        return stream_reshape(self, &result);
    }
    size_t stored_axes[MAX_RANK] = {0};
    for (size_t place = 0; place < result.rank; place++) {
        stored_axes[place] =
            layout_stored_axis(&self->layout, axes[layout_stored_axis(&result, place)]);
    }
    const layout stored = layout_stored(&self->layout);
    const stream_methods *methods = stored.rank != 2                 ? &of_any
                                    : stored.shape[0] <= FEW_ROWS    ? &of_rows
                                    : stored.shape[1] <= FEW_COLUMNS ? &of_columns
                                                                     : &of_any;
    if (methods == &of_any && !stream_settle(self)) {
        return false;
    }
    if (methods == &of_any && !waits) {
        return spool_permuted(self, stored_axes, &result);
    }
    void *state = stream_wrap(self, methods, sizeof stored_axes);
    if (state == NULL) {
        return false;
    }
    memcpy(state, stored_axes, sizeof stored_axes);
    self->layout = result;
    self->access = methods == &of_any ? ACCESS_POURED : self->access;
    return true;
}

static bool permute(stream *self, const size_t *axes, storage_order order, bool waits) {
    tensor_labels labels = self->labels;
    for (size_t axis = 0; axis < self->layout.rank; axis++) {
        labels.axes[axis] = self->labels.axes[axes[axis]];
    }
    const bool well = rearrange(self, axes, order, waits);
    self->labels = labels;
    return well;
}

static bool reorder(stream *self, storage_order order, bool waits) {
    size_t axes[MAX_RANK];
    for (size_t axis = 0; axis < MAX_RANK; axis++) {
        axes[axis] = axis;
    }
    return self->layout.order == order || permute(self, axes, order, waits);
}

bool stream_reorder(stream *self, storage_order order) {
    return reorder(self, order, false);
}

bool stream_reorder_later(stream *self, storage_order order) {
    return reorder(self, order, true);
}

/* `wanted`, unless only the other order comes free. */
static storage_order free_order(const layout *tensor, const size_t *axes, storage_order wanted) {
    const layout as_wanted = permuted(tensor, axes, wanted);
    const layout as_other = permuted(tensor, axes, wanted == ORDER_C ? ORDER_F : ORDER_C);
    return !lies_as(tensor, axes, &as_wanted) && lies_as(tensor, axes, &as_other) ? as_other.order
                                                                                  : wanted;
}

bool stream_transpose(stream *self, const size_t *axes) {
    return permute(self, axes, free_order(&self->layout, axes, ORDER_C), false);
}

bool stream_transpose_later(stream *self, const size_t *axes, storage_order order) {
    return permute(self, axes, free_order(&self->layout, axes, order), true);
}

bool stream_move_axis(stream *self, size_t from, size_t to) {
    size_t axes[MAX_RANK];
    for (size_t axis = 0, other = 0; axis < MAX_RANK; axis++) {
        other += other == from;
        axes[axis] = axis == to ? from : other++;
    }
    return from == to || stream_transpose(self, axes);
}
