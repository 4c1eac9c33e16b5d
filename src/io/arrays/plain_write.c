/* Output that is a header, if any, and then the elements as they are: .npy, raw and WAV. */
#include <string.h>

#include "base/checked.h"
#include "io/arrays/npy.h"
#include "io/audio/wav.h"
#include "io/reader.h"
#include "io/writer.h"
#include "tensor/convert.h"

enum { MOST_HEADER_BYTES = NPY_MOST_WRITTEN + WAV_MOST_WRITTEN };

typedef struct {
    writer base;
    byte_order swapped_to; /* BYTES_NATIVE if nothing needs swapping */
    size_t header_bytes;
    bool header_is_final;
    atomic_bool header_is_written;
} plain_writer;

static size_t make_header(const writer *self, const layout *tensor, unsigned char *header) {
    switch (self->request->format) {
    case FORMAT_NPY:
        return npy_write_header(tensor, self->request->bytes, header);
    case FORMAT_WAV:
        return wav_write_header(tensor, (uint32_t)self->request->rate, header);
    default:
        return 0;
    }
}

/* Not before there is data, so that a job that fails at once has put nothing into a pipe. */
static bool begin(plain_writer *self) {
    if (atomic_exchange(&self->header_is_written, true)) {
        return true;
    }
    unsigned char header[MOST_HEADER_BYTES];
    const size_t size = make_header(&self->base, &self->base.layout, header);
    return output_write_at(self->base.output, header, 0, size);
}

static bool put_plain(writer *base, const void *elements, size_t first, size_t count) {
    plain_writer *self = (plain_writer *)base;
    const size_t size = dtype_size(base->layout.type);
    const size_t offset = self->header_bytes + first * size;
    if (!begin(self)) {
        return false;
    }
    if (self->swapped_to == BYTES_NATIVE) {
        return output_write_at(base->output, elements, offset, count * size);
    }
    char chunk[CHUNK_BYTES];
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = size_min(count - done, sizeof chunk / size);
        memcpy(chunk, (const char *)elements + done * size, step * size);
        convert_byte_order(base->layout.type, self->swapped_to, chunk, step);
        if (!output_write_at(base->output, chunk, offset + done * size, step * size)) {
            return false;
        }
    }
    return true;
}

/* A stream that turns out to pass 4 GiB needs RF64's longer header. Reserving room for it instead
 * would make a file depend on whether its length was known. */
static bool move_data_up(const plain_writer *self, size_t header_bytes) {
    output_file *output = self->base.output;
    char chunk[CHUNK_BYTES];
    for (size_t left = layout_bytes(&self->base.layout); left > 0;) {
        const size_t step = size_min(left, sizeof chunk);
        left -= step;
        if (!output_read_at(output, chunk, self->header_bytes + left, step) ||
            !output_write_at(output, chunk, header_bytes + left, step)) {
            return false;
        }
    }
    return true;
}

static bool finish_plain(writer *base) {
    plain_writer *self = (plain_writer *)base;
    output_file *output = base->output;
    if (!self->header_is_final && atomic_load(&self->header_is_written)) {
        unsigned char header[MOST_HEADER_BYTES];
        const size_t size = make_header(base, &base->layout, header);
        const bool fits = size == self->header_bytes;
        if (!output_is_private(output) && !(fits && output_is_seekable(output))) {
            return true; /* it stays a stream, which is read to its end */
        }
        if ((!fits && !move_data_up(self, size)) || !output_write_at(output, header, 0, size)) {
            return false;
        }
    }
    const bool is_padded =
        base->request->format == FORMAT_WAV && layout_bytes(&base->layout) % 2 != 0;
    return begin(self) && (!is_padded || output_write(output, "", 1));
}

static byte_order order_to_swap_to(const sink_request *request) {
    const byte_order wanted = request->format == FORMAT_WAV ? BYTES_LITTLE : request->bytes;
    const byte_order own = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? BYTES_BIG : BYTES_LITTLE;
    return wanted == own ? BYTES_NATIVE : wanted;
}

bool plain_writer_open(const writer *model, writer **opened) {
    plain_writer *self = writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    unsigned char header[MOST_HEADER_BYTES];
    self->base.put = put_plain;
    self->base.finish = finish_plain;
    self->swapped_to = order_to_swap_to(model->request);
    self->header_bytes = make_header(model, &model->layout, header);
    self->header_is_final = layout_is_known(&model->layout);
    if (self->header_is_final) {
        self->base.is_seekable = output_is_seekable(model->output);
        return output_expect(model->output, self->header_bytes + layout_bytes(&model->layout));
    }
    return model->request->format != FORMAT_NPY ||
           output_allow_patching(model->output, model->limits);
}
