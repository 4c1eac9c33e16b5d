#include "formats/arrays/payload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "formats/catalog.h"
#include "tensor/convert.h"

typedef struct {
    file_reader base;
    payload data;
    size_t step;  /* the bytes that one more of the unknown length takes */
    size_t limit; /* the bytes that there should be; SIZE_MAX if nothing says */
    bool ended;
} payload_reader;

layout interleaved_layout(dtype type, size_t channels, size_t frames) {
    return channels == 1 ? (layout){type, ORDER_C, 1, {frames}}
                         : (layout){type, ORDER_F, 2, {channels, frames}};
}

char *payload_path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const char *directory = slash != NULL ? path : "./";
    const size_t kept = slash != NULL ? (size_t)(slash - path) + 1 : path_is_standard(name) ? 2 : 0;
    const size_t size = kept + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined != NULL) {
        (void)snprintf(joined, size, "%.*s%s", (int)kept, directory, name);
    }
    return joined;
}

static bool check_what_follows(const payload_reader *self) {
    input_file *input = self->base.input;
    unsigned char next = 0;
    size_t got = 0;
    if (!self->data.is_member &&
        !input_peek(input, &next, self->data.offset + self->limit + self->data.footer, 1, &got)) {
        return false;
    }
    if (got > 0 && self->data.advice_on_surplus != NULL) {
        return input_fail(input, "it has more data than %s of shape %s; %s",
                          dtype_name(self->data.layout.type),
                          layout_shape_text(&self->data.layout).text, self->data.advice_on_surplus);
    }
    if (got > 0) {
        input_leave_out(input, "the data after its array");
        report_warn(input->file.report, "%s: data after the %s array is ignored", input->file.name,
                    layout_shape_text(&self->data.layout).text);
    }
    return true;
}

/* The input has ended after `bytes` of data, short of any limit. */
static bool judge_end(const payload_reader *self, size_t bytes) {
    const input_file *input = self->base.input;
    const layout *tensor = &self->data.layout;
    if (self->limit != SIZE_MAX) {
        return input_fail(input, "the data is cut short: %s of shape %s needs %zu bytes, not %zu",
                          dtype_name(tensor->type), layout_shape_text(tensor).text, self->limit,
                          bytes);
    }
    return bytes % self->step == 0 ||
           input_fail(input,
                      "the data is cut short: %zu bytes are no multiple of %zu; check --in-dtype "
                      "%s, --shape and --offset",
                      bytes, self->step, dtype_name(tensor->type));
}

static void make_native(const payload *data, unsigned char *elements, size_t count) {
    const dtype type = data->layout.type;
    if (data->is_unsigned) {
        const size_t width = dtype_size((dtype){type.part, false});
        const size_t top = data->bytes == BYTES_BIG ? 0 : width - 1;
        for (size_t i = top; i < count * dtype_size(type); i += width) {
            elements[i] ^= 0x80;
        }
    }
    convert_byte_order(type, data->bytes, elements, count);
}

static bool fetch_from_file(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    const payload_reader *self = base->state;
    const size_t size = dtype_size(base->layout.type);
    if (!input_read(self->base.input, elements, self->data.offset + first * size, count * size,
                    got)) {
        return false;
    }
    *got /= size;
    make_native(&self->data, elements, *got);
    return true;
}

static bool fetch_from_pipe(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    payload_reader *self = base->state;
    input_file *input = self->base.input;
    const size_t size = dtype_size(base->layout.type);
    const size_t start = size_min(size_mul(first, size), self->limit);
    const size_t wanted = size_min(count * size, self->limit - start);
    size_t bytes = 0;
    *got = 0;
    if (self->ended) {
        return true;
    }
    if (!input_read(input, elements, size_add(self->data.offset, start), wanted, &bytes)) {
        return false;
    }
    const size_t seen = input->ahead_offset + input->ahead_bytes;
    if (seen < self->data.offset) {
        return input_fail(input, "it ends before its data starts, at byte %zu", self->data.offset);
    }
    const size_t total = seen - self->data.offset;
    *got = bytes / size;
    make_native(&self->data, elements, *got);
    if (*got * size < wanted || total < start) {
        self->ended = true;
        return judge_end(self, total);
    }
    self->ended = start + wanted == self->limit;
    return !self->ended || check_what_follows(self);
}

static bool fetch_payload(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    return (stream_is_seekable(self) ? fetch_from_file : fetch_from_pipe)(self, elements, first,
                                                                          count, got);
}

static bool measure_file(payload_reader *self, size_t *unknown_length) {
    const input_file *input = self->base.input;
    const size_t margins = size_add(self->data.offset, self->data.footer);
    if (input->size < margins) {
        return input_fail(input, "it ends before its data starts, at byte %zu", margins);
    }
    const size_t bytes = input->size - margins;
    if (unknown_length != NULL) {
        *unknown_length = size_min(bytes, self->limit) / self->step;
    }
    return bytes < self->limit ? judge_end(self, bytes) : check_what_follows(self);
}

bool payload_open(opened_file *from, const payload *data) {
    static const stream_methods methods = {.fetch = fetch_payload, .ready = file_ready};
    payload_reader *self = file_wrap(from, &methods, sizeof *self);
    if (self == NULL) {
        return false;
    }
    layout *tensor = &from->tensor->layout;
    *tensor = data->layout;
    self->data = *data;
    size_t *unknown_length = NULL;
    size_t known_bytes = dtype_size(tensor->type);
    size_t extent = known_bytes; /* must be countable even where another length is 0 */
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] == LENGTH_UNKNOWN) {
            unknown_length = &tensor->shape[axis];
        } else {
            known_bytes = size_mul(known_bytes, tensor->shape[axis]);
            extent = size_mul(extent, size_max(tensor->shape[axis], 1));
        }
    }
    if (size_add(extent, data->offset) > PTRDIFF_MAX) {
        return input_fail(&from->input, "the shape %s or its offset is too large",
                          layout_shape_text(tensor).text);
    }
    if (unknown_length != NULL && known_bytes == 0) {
        return input_fail(&from->input, "-1 in --shape cannot be worked out beside a length of 0");
    }
    self->step = unknown_length == NULL ? dtype_size(tensor->type) : known_bytes;
    self->limit = unknown_length == NULL ? known_bytes : SIZE_MAX;
    const bool streams =
        data->footer == 0 &&
        (unknown_length == NULL || unknown_length == &tensor->shape[layout_stored_axis(tensor, 0)]);
    if (!streams && !input_settle(&from->input)) {
        return false;
    }
    self->base.tensor->access = from->input.is_seekable ? ACCESS_ANYWHERE : ACCESS_IN_ORDER;
    self->base.offset = data->offset;
    return !from->input.is_seekable || measure_file(self, unknown_length);
}
