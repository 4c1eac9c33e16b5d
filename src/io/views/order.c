/* The view in the other storage order. A matrix with one short side, such as a few long signals,
 * is rearranged as it is read. Anything else is copied to a spool first. */
#include <stdalign.h>

#include "base/checked.h"
#include "base/memory.h"
#include "io/views/reverse.h"
#include "io/views/view.h"

/* Each of a few columns costs a pass over the input, and each of a few rows a shorter read. */
enum { FEW_COLUMNS = 4, FEW_ROWS = 32 };

/* The inner tensor is stored as a few columns, and each comes out whole. */
static bool fetch_columns(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    alignas(CACHE_LINE) char chunk[CHUNK_BYTES];
    const size_t size = dtype_size(self->layout.type);
    const size_t rows = layout_slice_elements(&self->layout);
    const size_t columns = layout_slice_elements(&self->inner->layout);
    for (*got = 0; *got < count;) {
        const size_t column = (first + *got) / rows;
        const size_t row = (first + *got) % rows;
        const size_t step =
            size_min(size_min(count - *got, rows - row), sizeof chunk / (columns * size));
        if (!reader_read_all(self->inner, self->layout.type, chunk, row * columns,
                             step * columns)) {
            return false;
        }
        copy_spaced((char *)elements + *got * size, 1, chunk + column * size, columns, step, size);
        *got += step;
    }
    return true;
}

/* The inner tensor is stored as a few rows, which come out interleaved. */
static bool fetch_rows(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    alignas(CACHE_LINE) char chunk[CHUNK_BYTES];
    const size_t size = dtype_size(self->layout.type);
    const size_t rows = layout_slice_elements(&self->layout);
    const size_t columns = layout_slice_elements(&self->inner->layout);
    for (*got = 0; *got < count;) {
        const size_t step = size_min(count - *got, rows * (sizeof chunk / size));
        for (size_t i = 0; i < rows && i < step; i++) {
            const size_t at = first + *got + i;
            const size_t length = size_ceil_div(step - i, rows);
            if (!reader_read_all(self->inner, self->layout.type, chunk,
                                 at % rows * columns + at / rows, length)) {
                return false;
            }
            copy_spaced((char *)elements + (*got + i) * size, rows, chunk, 1, length, size);
        }
        *got += step;
    }
    return true;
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

static bool spool_reversed(reader **chain, const layout *reordered) {
    input_file *input = (*chain)->input;
    spooling ends = {*chain, NULL};
    if (!spool_open(layout_bytes(reordered), input->limits, &ends.to) ||
        !reverse_order(&ends.from->layout, &(reverse_ends){read_run, write_run, &ends},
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
