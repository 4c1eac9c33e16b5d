#include "formats/images/image.h"

#include <stdlib.h>

#include "base/budget.h"
#include "base/checked.h"
#include "tensor/copy.h"

static size_t page_elements(const image_shape *shape) {
    return size_mul(shape->planes, size_mul(shape->height, shape->width));
}

static bool fetch_pixels(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    image *self = base->state;
    const size_t size = dtype_size(self->shape.type);
    const size_t each = page_elements(&self->shape);
    for (*got = 0; *got < count;) {
        const size_t place = first + *got;
        for (; self->held < place / each; self->held++) {
            if (!self->decode_next(self)) {
                return false;
            }
        }
        const size_t step = size_min(count - *got, each - place % each);
        if (!spool_read_at(self->page, (char *)elements + *got * size, place % each * size,
                           step * size)) {
            return false;
        }
        *got += step;
    }
    return true;
}

static void release_image(void *state) {
    image *self = state;
    if (self->release != NULL) {
        self->release(self);
    }
    spool_close(self->page);
    free(self->row);
}

void *image_push(opened_file *from, size_t size) {
    static const stream_methods methods = {.fetch = fetch_pixels, .release = release_image};
    return file_wrap(from, &methods, size);
}

bool image_begin(image *self, const image_shape *shape) {
    const input_file *input = self->base.input;
    layout *tensor = &self->base.tensor->layout;
    *tensor = (layout){.type = shape->type};
    if (shape->pages > 1) {
        tensor->shape[tensor->rank++] = shape->pages;
    }
    if (shape->planes > 1) {
        tensor->shape[tensor->rank++] = shape->planes;
    }
    tensor->shape[tensor->rank++] = shape->height;
    tensor->shape[tensor->rank++] = shape->width;
    if (layout_bytes(tensor) == 0 || layout_bytes(tensor) > PTRDIFF_MAX) {
        return input_fail(input, "the shape %s is empty or too large",
                          layout_shape_text(tensor).text);
    }
    self->shape = *shape;
    self->base.tensor->access = shape->pages == 1 ? ACCESS_ANYWHERE : ACCESS_IN_ORDER;
    const size_t size = dtype_size(shape->type);
    if (!budget_require(input->limits, shape->width * size * shape->planes,
                        "%s: a row of its pixels", input->file.name)) {
        return false;
    }
    self->row = stream_chunk(input->limits, shape->width * size);
    return self->row != NULL &&
           spool_open_buffer(page_elements(shape) * size, input->limits, &self->page);
}

bool image_put(image *self, const pixel_run *run) {
    const image_shape *shape = &self->shape;
    const size_t size = dtype_size(shape->type);
    const size_t bytes = (run->count + (run->count - 1) * run->skipped) * size;
    for (size_t i = 0; i < run->planes; i++) {
        const size_t offset =
            (((run->plane + i) * shape->height + run->row) * shape->width + run->column) * size;
        if (run->skipped > 0 && !spool_read_at(self->page, self->row, offset, bytes)) {
            return false;
        }
        copy_spaced(self->row, run->skipped + 1, (const char *)run->samples + i * size,
                    run->samples_each, run->count, size);
        if (!spool_write_at(self->page, self->row, offset, bytes)) {
            return false;
        }
    }
    return true;
}

bool image_refuse_colors(const input_file *input, const char *colors) {
    return input_fail(input,
                      "an image in %s cannot be read, only grey or RGB; convert it, as with "
                      "'convert FILE -colorspace sRGB COPY.tif'",
                      colors);
}
