/* AIFF. It is written here, since libsndfile adds samples to a file of an odd size, or of a few
 * floats. */
#include <math.h>

#include "base/arena.h"
#include "formats/arrays/plain_write.h"
#include "formats/audio/chunks.h"
#include "formats/audio/output_rules.h"
#include "formats/audio/read.h"
#include "formats/catalog.h"

enum { MOST_HEADER_BYTES = 72, AIFC_VERSION_BYTES = 4, PLAIN_COMMON_BYTES = 18, CODE_BYTES = 6 };

static bool plan_aiff(const char *name, const layout *delivered, report *problems,
                      sink_plan *plan) {
    static const audio_limits limits = {"AIFF", AUDIO_MOST_CHANNELS, INT32_MAX, true,
                                        true,   SCALAR_PCM8};
    return audio_plan(&limits, name, delivered, problems, plan);
}

static unsigned char *store_chunk(unsigned char *at, const char *name, size_t size) {
    return store_big(store_name(at, name), size, 4);
}

/* As an 80-bit float, whose leading 1 is stored. */
static unsigned char *store_rate(unsigned char *at, double rate) {
    enum { BIAS = 16383 };
    int exponent = 0;
    const uint64_t digits = (uint64_t)ldexp(frexp(rate, &exponent), 64);
    return store_big(store_big(at, (unsigned)(BIAS + exponent - 1), 2), digits, 8);
}

/* Floats need the later form, AIFC, which has a version and a code for the encoding. */
static const unsigned char *make_header(const writer *self, size_t *size) {
    unsigned char *header = arena_allocate(self->limits, MOST_HEADER_BYTES, 1);
    if (header == NULL) {
        return NULL;
    }
    const layout *tensor = &self->layout;
    const bool is_float = dtype_kind(tensor->type) == KIND_FLOAT;
    const size_t bytes = layout_is_known(tensor) ? layout_bytes(tensor) : 0;
    const size_t width = dtype_size(tensor->type);
    unsigned char *at = store_name(header + 8, is_float ? "AIFC" : "AIFF");
    if (is_float) {
        at = store_big(store_chunk(at, "FVER", AIFC_VERSION_BYTES), 0xA2805140, AIFC_VERSION_BYTES);
    }
    at = store_chunk(at, "COMM", PLAIN_COMMON_BYTES + (is_float ? CODE_BYTES : 0U));
    at = store_big(at, tensor->shape[0], 2);
    at = store_big(at, tensor->shape[1], 4);
    at = store_big(at, 8 * width, 2);
    at = store_rate(at, self->request->rate);
    if (is_float) {
        at = store_big(store_name(at, width == 4 ? "FL32" : "FL64"), 0, CODE_BYTES - 4);
    }
    at = store_big(store_chunk(at, "SSND", 8 + bytes), 0, 8); /* no offset, and no blocks */
    *size = (size_t)(at - header);
    store_chunk(header, "FORM", *size - 8 + bytes + bytes % 2);
    return header;
}

static bool open_writer(const writer *model, writer **opened) {
    static const plain_frame frame = {
        .make_header = make_header,
        .most_bytes = UINT32_MAX - MOST_HEADER_BYTES,
        .too_large = "AIFF cannot pass 4 GiB; write WAV or FLAC",
        .needs_length = true,
        .pads_to_even = true,
        .bytes = BYTES_BIG,
    };
    return plain_writer_open(model, &frame, opened);
}

const file_format aiff_format = {
    .name = "aiff",
    .extensions = "aiff aif aifc",
    .family = FAMILY_AUDIO,
    .has_time_last = true,
    SIGNATURES(BYTES("FORM????AIF")),
    .open = audio_open,
    .plan = plan_aiff,
    .create = open_writer,
};
