/* The views that only renumber elements. */
#include "io/views/view.h"

#include <string.h>

#include "base/checked.h"

void drop_axis(layout *tensor, size_t axis) {
    tensor->rank--;
    memmove(tensor->shape + axis, tensor->shape + axis + 1, (tensor->rank - axis) * sizeof(size_t));
}

static bool fetch_reshaped(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    return reader_read(self->inner, self->layout.type, elements, first, count, got);
}

bool view_reshaped(reader **chain, const layout *tensor) {
    reader *self = reader_push(chain, (*chain)->input, sizeof *self);
    if (self == NULL) {
        return false;
    }
    self->fetch = fetch_reshaped;
    self->layout = *tensor;
    return true;
}

static bool fetch_paired(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    reader *inner = self->inner;
    size_t parts = 0;
    if (!reader_read(inner, inner->layout.type, elements, size_mul(2, first), 2 * count, &parts)) {
        return false;
    }
    *got = parts / 2;
    return parts % 2 == 0 || input_fail(self->input, "--in-pairs: the last value has no partner");
}

bool view_paired(reader **chain, const layout *tensor) {
    if (!view_reshaped(chain, tensor)) {
        return false;
    }
    (*chain)->fetch = fetch_paired;
    (*chain)->layout.type.is_complex = true;
    return true;
}

/* The same run of elements out of each row of the inner tensor. */
typedef struct {
    reader base;
    size_t row; /* SIZE_MAX: all is one row */
    size_t start;
    size_t length;
} range_reader;

static bool fail_past_the_end(const reader *self) {
    return input_fail(self->input, "--start is at or past its end");
}

static bool fetch_range(reader *base, void *elements, size_t first, size_t count, size_t *got) {
    const range_reader *self = (range_reader *)base;
    const size_t size = dtype_size(base->layout.type);
    *got = 0;
    if (self->row == SIZE_MAX) {
        const size_t wanted = size_min(count, self->length - size_min(first, self->length));
        return reader_read(base->inner, base->layout.type, elements, size_add(self->start, first),
                           wanted, got) &&
               (*got > 0 || wanted == 0 || first > 0 || self->start == 0 ||
                fail_past_the_end(base));
    }
    for (size_t step = 0, fetched = 0; fetched == step && *got < count; *got += fetched) {
        const size_t row = (first + *got) / self->length;
        const size_t within = (first + *got) % self->length;
        step = size_min(count - *got, self->length - within);
        if (!reader_read(base->inner, base->layout.type, (char *)elements + *got * size,
                         row * self->row + self->start + within, step, &fetched)) {
            return false;
        }
    }
    return true;
}

bool view_range(reader **chain, size_t start, size_t length) {
    const bool is_outermost = (*chain)->layout.rank == 1 || (*chain)->layout.order == ORDER_F;
    range_reader *self = reader_push(chain, (*chain)->input, sizeof *self);
    if (self == NULL) {
        return false;
    }
    layout *tensor = &self->base.layout;
    size_t *last = &tensor->shape[tensor->rank - 1];
    const size_t unit = is_outermost ? layout_slice_elements(tensor) : 1;
    self->base.fetch = fetch_range;
    self->row = is_outermost ? SIZE_MAX : *last;
    if (*last != LENGTH_UNKNOWN) {
        if (start > 0 && start >= *last) {
            return fail_past_the_end(&self->base);
        }
        length = size_min(length, *last - start);
        *last = length;
    }
    self->start = size_mul(start, unit);
    self->length = size_mul(length, unit);
    return true;
}
