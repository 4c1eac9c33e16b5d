#include "io/arrays/payload.h"

#include <string.h>

#include "base/checked.h"
#include "tensor/convert.h"

typedef struct {
    reader base;
    payload data;
    size_t step;  /* the bytes that one more of the unknown length takes */
    size_t limit; /* the bytes that there should be; SIZE_MAX if nothing says */
    bool ended;
} payload_reader;

layout interleaved_layout(dtype type, size_t channels, size_t frames) {
    return channels == 1 ? (layout){type, ORDER_C, 1, {frames}}
                         : (layout){type, ORDER_F, 2, {channels, frames}};
}

bool is_chunk_name(const unsigned char *bytes) {
    for (size_t i = 0; i < 4; i++) {
        if (bytes[i] < ' ' || bytes[i] > '~') {
            return false;
        }
    }
    return true;
}

/* A writer may have left out the byte that pads a chunk to an even size. */
static bool is_tag(const unsigned char *bytes) {
    return is_chunk_name(bytes) || is_chunk_name(bytes + 1) || memcmp(bytes, "ID3", 3) == 0 ||
           memcmp(bytes, "TAG", 3) == 0;
}

static bool check_what_follows(const payload_reader *self) {
    input_file *input = self->base.input;
    unsigned char next[8];
    size_t got = 0;
    const size_t end = self->data.offset + self->limit + self->data.footer;
    if (!input_peek(input, next, end, self->data.is_audio ? sizeof next : 1, &got)) {
        return false;
    }
    if (!self->data.is_audio && got > 0) {
        report_warn(input->file.report, "%s: data after the %s array is ignored", input->file.name,
                    layout_shape_text(&self->data.layout).text);
    } else if (got == sizeof next && !is_tag(next)) {
        report_warn(input->file.report,
                    "%s: data after the %zu bytes of audio that the header declares is ignored; "
                    "--in-dtype with --offset %zu reads all of it",
                    input->file.name, self->limit, self->data.offset);
    }
    return true;
}

/* The input has ended after `bytes` of data, short of any limit. */
static bool judge_end(const payload_reader *self, size_t bytes) {
    const input_file *input = self->base.input;
    const layout *tensor = &self->data.layout;
    if (self->data.is_audio) {
        const bool is_padding = bytes % self->step == 1 && bytes % 2 == 0;
        if (self->limit != SIZE_MAX) {
            report_warn(input->file.report, "%s: the audio ends early, after %zu of %zu samples",
                        input->file.name, bytes / self->step, self->limit / self->step);
        } else if (bytes % self->step != 0 && !is_padding) {
            report_warn(input->file.report, "%s: the audio ends early, in the middle of a sample",
                        input->file.name);
        }
        return true;
    }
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

static bool fetch_from_file(reader *base, void *elements, size_t first, size_t count, size_t *got) {
    const payload_reader *self = (payload_reader *)base;
    const size_t size = dtype_size(base->layout.type);
    if (!input_read(base->input, elements, self->data.offset + first * size, count * size, got)) {
        return false;
    }
    *got /= size;
    convert_byte_order(base->layout.type, self->data.bytes, elements, *got);
    return true;
}

/* Half a frame of audio is dropped, so none is handed out before the rest of it has come. */
static bool await_frame(const payload_reader *self, size_t end) {
    const size_t last = size_round_up(end, self->step) - 1;
    unsigned char byte = 0;
    size_t got = 0;
    return !self->data.is_audio || end % self->step == 0 ||
           input_peek(self->base.input, &byte, self->data.offset + last, 1, &got);
}

static bool fetch_from_pipe(reader *base, void *elements, size_t first, size_t count, size_t *got) {
    payload_reader *self = (payload_reader *)base;
    input_file *input = base->input;
    const size_t size = dtype_size(base->layout.type);
    const size_t whole = self->limit == SIZE_MAX ? SIZE_MAX : self->limit / self->step * self->step;
    const size_t start = size_min(size_mul(first, size), whole);
    const size_t wanted = size_min(count * size, whole - start);
    size_t bytes = 0;
    *got = 0;
    if (self->ended) {
        return true;
    }
    if (!input_read(input, elements, size_add(self->data.offset, start), wanted, &bytes) ||
        (bytes == wanted && !input->ended && !await_frame(self, start + bytes))) {
        return false;
    }
    const size_t seen = input->ahead_offset + input->ahead_bytes;
    if (seen < self->data.offset) {
        return input_fail(input, "it ends before its data starts, at byte %zu", self->data.offset);
    }
    const size_t total = seen - self->data.offset;
    const size_t usable = input->ended && self->data.is_audio ? total - total % self->step : total;
    *got = size_min(bytes, usable - size_min(usable, start)) / size;
    convert_byte_order(base->layout.type, self->data.bytes, elements, *got);
    if (*got * size < wanted || total < start) {
        self->ended = true;
        return judge_end(self, total);
    }
    self->ended = start + wanted == whole;
    return !self->ended || check_what_follows(self);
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

bool payload_open(source_file *from, const payload *data) {
    payload_reader *self = reader_push(&from->chain, &from->input, sizeof *self);
    if (self == NULL) {
        return false;
    }
    layout *tensor = &self->base.layout;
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
    self->limit = unknown_length == NULL ? known_bytes
                  : data->is_audio       ? data->declared_bytes
                                         : SIZE_MAX;
    const bool streams =
        data->footer == 0 &&
        (unknown_length == NULL || unknown_length == &tensor->shape[layout_stored_axis(tensor, 0)]);
    if (!streams && !input_settle(&from->input)) {
        return false;
    }
    self->base.is_seekable = from->input.is_seekable;
    self->base.fetch = self->base.is_seekable ? fetch_from_file : fetch_from_pipe;
    from->payload_offset = data->offset;
    from->slice_bytes = layout_slice_elements(tensor) * dtype_size(tensor->type);
    return !self->base.is_seekable || measure_file(self, unknown_length);
}
