/* The view in the other storage order. A matrix with one short side, such as a few long signals,
 * is rearranged as it is read. Anything else is copied to a spool first. */
#include <stdlib.h>

#include "base/checked.h"
#include "io/views/reorder.h"
#include "io/views/view.h"

/* Each of a few columns costs a pass over the input, and each of a few rows a shorter read. */
enum { FEW_COLUMNS = 4, FEW_ROWS = 32 };

/* The inner tensor is stored as a few columns, and each comes out whole. */
static bool fetch_columns(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    char *chunk = reader_chunk(self->input->limits, CHUNK_BYTES);
    const size_t size = dtype_size(self->layout.type);
    const size_t rows = layout_slice_elements(&self->layout);
    const size_t columns = layout_slice_elements(&self->inner->layout);
    bool well = chunk != NULL;
    for (*got = 0; well && *got < count;) {
        const size_t column = (first + *got) / rows;
        const size_t row = (first + *got) % rows;
        const size_t step =
            size_min(size_min(count - *got, rows - row), CHUNK_BYTES / (columns * size));
        well =
            reader_read_all(self->inner, self->layout.type, chunk, row * columns, step * columns);
        copy_spaced((char *)elements + *got * size, 1, chunk + column * size, columns,
                    well ? step : 0, size);
        *got += step;
    }
    free(chunk);
    return well;
}

typedef struct {
    reader *from;
    spool *to;
} spooling;

static bool read_run(void *context, void *elements, size_t first, size_t count) {
    reader *from = ((spooling *)context)->from;
    return reader_read_all(from, from->layout.type, elements, first, count);
}

static bool write_run(void *context, const void *elements, size_t first, size_t count) {
    const spooling *ends = context;
    const size_t size = dtype_size(ends->from->layout.type);
    return spool_write_at(ends->to, elements, first * size, count * size);
}

/* The inner tensor is stored as a few rows, which come out interleaved. */
static bool fetch_rows(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    spooling ends = {self->inner, NULL};
    *got = count;
    return reorder_stretch(&self->inner->layout, &(reorder_ends){read_run, NULL, &ends}, elements,
                           first, count, self->input->file.report);
}

static bool spool_reversed(reader **chain, const layout *reordered) {
    input_file *input = (*chain)->input;
    spooling ends = {*chain, NULL};
    if (!spool_open(layout_bytes(reordered), input->limits, &ends.to) ||
        !reorder_tensor(&ends.from->layout, &(reorder_ends){read_run, write_run, &ends},
                        input->limits)) {
        spool_close(ends.to);
        return false;
    }
    return reader_push_spool(chain, input, ends.to, reordered);
}

bool view_reordered(reader **chain, storage_order order) {
    layout tensor = (*chain)->layout;
    if (tensor.order == order) {
        return true;
    }
    /* Only the outermost stored length may be unknown, and another axis is about to be that. */
    if ((layout_order_matters(&tensor) || (tensor.rank > 1 && !layout_is_known(&tensor))) &&
        !reader_settle(chain)) {
        return false;
    }
    tensor = (*chain)->layout;
    const layout stored = layout_stored(&tensor);
    tensor.order = order;
    if (!layout_order_matters(&tensor)) {
        return view_reshaped(chain, &tensor);
    }
    const bool few_rows = stored.shape[0] <= FEW_ROWS;
    if (stored.rank > 2 || (!few_rows && stored.shape[1] > FEW_COLUMNS)) {
        return spool_reversed(chain, &tensor);
    }
    if (!view_reshaped(chain, &tensor)) {
        return false;
    }
    (*chain)->fetch = few_rows ? fetch_rows : fetch_columns;
    return true;
}
