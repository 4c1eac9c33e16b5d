#include "formats/arrays/plain_write.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "tensor/convert.h"

enum { BLOCK_BYTES = 1 << 16 };

typedef struct {
    writer base;
    plain_frame frame;
    bool swaps;
    size_t header_bytes;
    bool header_is_final;
    atomic_bool header_is_written;
    const unsigned char *header;
} plain_writer;

static bool make_header(plain_writer *self, size_t *size) {
    self->header = self->frame.make_header == NULL ? (const unsigned char *)""
                                                   : self->frame.make_header(&self->base, size);
    return self->header != NULL;
}

/* Not before there is data, so that a job that fails at once has put nothing into a pipe. */
static bool begin(plain_writer *self) {
    return atomic_exchange(&self->header_is_written, true) ||
           output_write_at(self->base.output, self->header, 0, self->header_bytes);
}

static bool write_swapped(const plain_writer *self, const char *elements, size_t offset,
                          size_t count) {
    const dtype type = self->base.layout.type;
    const size_t size = dtype_size(type);
    char *block = malloc(BLOCK_BYTES);
    bool written = block != NULL || report_no_memory(self->base.limits->report);
    for (size_t done = 0, step = 0; written && done < count; done += step) {
        step = size_min(count - done, BLOCK_BYTES / size);
        memcpy(block, elements + done * size, step * size);
        convert_byte_order(type, self->frame.bytes, block, step);
        written = output_write_at(self->base.output, block, offset + done * size, step * size);
    }
    free(block);
    return written;
}

static bool check_size(const plain_writer *self, size_t bytes) {
    return self->frame.most_bytes == 0 || bytes <= self->frame.most_bytes ||
           report_fail(self->base.limits->report, "%s: %s", output_name(self->base.output),
                       self->frame.too_large);
}

static bool put_plain(writer *base, const void *elements, size_t first, size_t count) {
    plain_writer *self = (plain_writer *)base;
    const size_t size = dtype_size(base->layout.type);
    const size_t offset = self->header_bytes + first * size;
    return check_size(self, (first + count) * size) && begin(self) &&
           (self->swaps ? write_swapped(self, elements, offset, count)
                        : output_write_at(base->output, elements, offset, count * size));
}

/* A stream that turns out to pass 4 GiB needs RF64's longer header. Reserving room for it instead
 * would make a file depend on whether its length was known. */
static bool move_data_up(const plain_writer *self, size_t header_bytes) {
    output_file *output = self->base.output;
    char *block = malloc(BLOCK_BYTES);
    bool moved = block != NULL || report_no_memory(self->base.limits->report);
    for (size_t left = layout_bytes(&self->base.layout); moved && left > 0;) {
        const size_t step = size_min(left, BLOCK_BYTES);
        left -= step;
        moved = output_read_at(output, block, self->header_bytes + left, step) &&
                output_write_at(output, block, header_bytes + left, step);
    }
    free(block);
    return moved;
}

static bool finish_plain(writer *base) {
    plain_writer *self = (plain_writer *)base;
    output_file *output = base->output;
    size_t size = self->header_bytes;
    if (!self->header_is_final && !make_header(self, &size)) {
        return false;
    }
    if (!atomic_load(&self->header_is_written)) {
        self->header_bytes = size;
    } else if (!self->header_is_final) {
        const bool fits = size == self->header_bytes;
        if (!output_is_private(output) && !(fits && output_is_seekable(output))) {
            return true; /* it stays a stream, which is read to its end */
        }
        if ((!fits && !move_data_up(self, size)) ||
            !output_write_at(output, self->header, 0, size)) {
            return false;
        }
    }
    const bool is_padded = self->frame.pads_to_even && layout_bytes(&base->layout) % 2 != 0;
    return begin(self) && (!is_padded || output_write(output, "", 1));
}

bool plain_writer_open(const writer *model, const plain_frame *frame, writer **opened) {
    plain_writer *self = writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    const byte_order own = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? BYTES_BIG : BYTES_LITTLE;
    self->base.put = put_plain;
    self->base.finish = finish_plain;
    self->frame = *frame;
    self->swaps = frame->bytes != BYTES_NATIVE && frame->bytes != own;
    if (!make_header(self, &self->header_bytes)) {
        return false;
    }
    self->header_is_final = layout_is_known(&model->layout);
    if (self->header_is_final) {
        self->base.is_seekable = output_is_seekable(model->output);
        return check_size(self, layout_bytes(&model->layout)) &&
               output_expect(model->output, self->header_bytes + layout_bytes(&model->layout));
    }
    return !frame->needs_length || output_allow_patching(model->output, model->limits);
}
