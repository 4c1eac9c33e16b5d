#include "formats/images/image_write.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "tensor/copy.h"

/* False for a tensor that is no image. */
static bool shape_of(const layout *tensor, image_shape *shape) {
    if (tensor->rank < 2) {
        return false;
    }
    const size_t *sides = tensor->shape + tensor->rank - 2;
    const bool in_color = tensor->rank > 2 && sides[-1] == COLOR_PLANES && !tensor->type.is_complex;
    const size_t outer_axes = tensor->rank - 2 - in_color;
    *shape = (image_shape){tensor->type, outer_axes > 0 ? tensor->shape[0] : 1,
                           in_color ? COLOR_PLANES : 1, sides[0], sides[1]};
    return outer_axes <= 1;
}

bool image_check_shape(const image_limits *limits, const char *name, const layout *delivered,
                       report *problems, const sink_plan *plan) {
    const size_t most = limits->most_side;
    const layout tensor = sink_plan_layout(plan, delivered);
    image_shape shape = {0};
    const bool fits = shape_of(&tensor, &shape) && (limits->has_pages || shape.pages == 1);
    if (!layout_is_known(delivered) && tensor.rank >= 2) {
        return true;
    }
    if (!fits) {
        return report_fail(
            problems,
            "%s: %s, and this tensor is %s; draw it with 'fftk plot', or name another format with "
            "--to",
            name, limits->shapes,
            layout_is_known(delivered) ? layout_shape_text(delivered).text : "1-D");
    }
    return (layout_elements(&tensor) > 0 && shape.height <= most && shape.width <= most) ||
           report_fail(problems, "%s: the sides of such an image are 1 to %zu, and the shape is %s",
                       name, most, layout_shape_text(delivered).text);
}

static bool put_page(image_writer *self) {
    const image_shape *shape = &self->shape;
    const size_t size = dtype_size(shape->type);
    const size_t bytes = shape->width * size;
    for (size_t row = 0; row < shape->height; row++) {
        for (size_t plane = 0; plane < shape->planes; plane++) {
            if (!spool_read_at(self->page, self->plane_row, (plane * shape->height + row) * bytes,
                               bytes)) {
                return false;
            }
            copy_spaced(self->pixels + plane * size, shape->planes, self->plane_row, 1,
                        shape->width, size);
        }
        if (!self->put_row(self, self->pixels, row)) {
            return false;
        }
    }
    return true;
}

/* Colour waits for the end of its page, and grey only for that of its row. */
static bool put_elements(writer *base, const void *elements, size_t first, size_t count) {
    image_writer *self = (image_writer *)base;
    const image_shape *shape = &self->shape;
    const size_t size = dtype_size(shape->type);
    const size_t unit = shape->width * (self->page == NULL ? 1 : shape->planes * shape->height);
    bool well = true;
    for (size_t done = 0, step = 0; well && done < count; done += step) {
        const char *from = (const char *)elements + done * size;
        const size_t place = (first + done) % unit;
        step = size_min(count - done, unit - place);
        const bool goes_on = place + step < unit;
        if (self->page == NULL) {
            memcpy(self->pixels + place * size, from, step * size);
            well =
                goes_on || self->put_row(self, self->pixels, (first + done) / unit % shape->height);
        } else {
            well = spool_write_at(self->page, from, place * size, step * size) &&
                   (goes_on || put_page(self));
        }
    }
    return well;
}

static void release_writer(writer *base) {
    image_writer *self = (image_writer *)base;
    if (self->release != NULL) {
        self->release(self);
    }
    spool_close(self->page);
    free(self->pixels);
}

void *image_writer_create(const writer *model, size_t size, writer **opened) {
    image_writer *self = writer_create(model, size, opened);
    if (self == NULL) {
        return NULL;
    }
    self->base.put = put_elements;
    self->base.release = release_writer;
    image_shape *shape = &self->shape;
    (void)shape_of(&model->layout, shape);
    const size_t bytes = shape->width * dtype_size(shape->type);
    if (!budget_require(model->limits, bytes * (shape->planes + 1), "%s: a row of its pixels",
                        output_name(model->output))) {
        return NULL;
    }
    self->pixels = stream_chunk(model->limits, bytes * (shape->planes + 1));
    if (self->pixels == NULL) {
        return NULL;
    }
    self->plane_row = self->pixels + bytes * shape->planes;
    return shape->planes == 1 || spool_open_buffer(bytes * shape->planes * shape->height,
                                                   model->limits, &self->page)
               ? self
               : NULL;
}
