/* WAV and RF64. They are written here, since libsndfile writes no WAV to a pipe. */
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/plain_write.h"
#include "formats/audio/chunks.h"
#include "formats/audio/output_rules.h"
#include "formats/audio/read.h"
#include "formats/audio/riff.h"
#include "formats/audio/signal_chunk.h"
#include "formats/audio/wav.h"
#include "formats/catalog.h"

static const audio_limits wav_limits = {"WAV", AUDIO_MOST_CHANNELS, INT32_MAX, true,
                                        false, SCALAR_PCMU8};

static uint32_t header_rate(double rate) {
    return (uint32_t)fmin(fmax(round(rate), 1), wav_limits.most_rate);
}

static bool plan_wav(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    sink_request *request = &plan->request;
    const bool stays_complex = sink_plan_result_type(request, delivered->type).is_complex &&
                               !(request->is_cast && !request->type.is_complex);
    request->is_signal |= plan->is_iq && stays_complex && !request->pairs;
    request->pairs |= request->is_signal;
    if (request->is_signal && !request->has_encoding &&
        dtype_kind(delivered->type) != KIND_INTEGER) {
        request->has_encoding = true;
        request->encoding = dtype_working(dtype_precision(delivered->type), false).part;
    }
    const double rate = request->rate;
    request->rate = rate > 0 ? header_rate(rate) : 0;
    const bool fits = audio_plan(&wav_limits, name, delivered, problems, plan);
    request->rate = rate; /* only the header has it rounded */
    return fits;
}

static unsigned char *store_chunk(unsigned char *at, const char *name, uint64_t size) {
    return store_little(store_name(at, name), size < UINT32_MAX ? size : UINT32_MAX, 4);
}

/* Formats other than PCM have an extension size, here 0, and a chunk with their length. */
enum { FLOAT_EXTRA_BYTES = 2 + CHUNK_HEADER_BYTES + 4 };

/* The plain form is not defined for integers of more bits or channels. */
static bool is_extensible(const layout *tensor) {
    return dtype_kind(tensor->type) != KIND_FLOAT &&
           (dtype_size(tensor->type) > 2 || layout_slice_elements(tensor) > 2);
}

/* All that store_format writes after the plain form. */
static size_t extra_format_bytes(const layout *tensor) {
    return is_extensible(tensor)                    ? EXTENSIBLE_FORMAT_BYTES - PLAIN_FORMAT_BYTES
           : dtype_kind(tensor->type) == KIND_FLOAT ? FLOAT_EXTRA_BYTES
                                                    : 0U;
}

static unsigned char *store_extension(unsigned char *at, size_t channels, size_t width) {
    at = store_little(at, EXTENSIBLE_FORMAT_BYTES - PLAIN_FORMAT_BYTES - 2, 2);
    at = store_little(at, 8 * width, 2); /* the bits that count */
    at = store_little(at, usual_speakers(channels), 4);
    at = store_little(at, TAG_PCM, 2);
    memcpy(at, GUID_TAIL, GUID_TAIL_BYTES);
    return at + GUID_TAIL_BYTES;
}

static unsigned char *store_format(unsigned char *at, const layout *tensor, uint32_t rate) {
    const bool is_float = dtype_kind(tensor->type) == KIND_FLOAT;
    const size_t channels = layout_slice_elements(tensor);
    const size_t width = dtype_size(tensor->type);
    at = store_chunk(at, "fmt ", PLAIN_FORMAT_BYTES + (is_float ? 2U : extra_format_bytes(tensor)));
    at = store_little(at,
                      is_float                ? TAG_FLOAT
                      : is_extensible(tensor) ? TAG_EXTENSIBLE
                                              : TAG_PCM,
                      2);
    at = store_little(at, channels, 2);
    at = store_little(at, rate, 4);
    at = store_little(at, size_min(rate * channels * width, UINT32_MAX), 4);
    at = store_little(at, channels * width, 2);
    at = store_little(at, 8 * width, 2);
    if (is_float) {
        at = store_chunk(store_little(at, 0, 2), "fact", 4);
        at = store_little(at, size_min(tensor->shape[tensor->rank - 1], UINT32_MAX), 4);
    }
    return is_extensible(tensor) ? store_extension(at, channels, width) : at;
}

size_t wav_write_header(const layout *tensor, uint32_t rate, const unsigned char *body,
                        size_t body_bytes, unsigned char *header) {
    const size_t chunk_bytes = body_bytes > 0 ? CHUNK_HEADER_BYTES + body_bytes : 0;
    const size_t data_size = layout_bytes(tensor);
    const size_t overhead =
        4 + 2 * CHUNK_HEADER_BYTES + PLAIN_FORMAT_BYTES + chunk_bytes + extra_format_bytes(tensor);
    const size_t riff_size = size_add(data_size, overhead + data_size % 2);
    const bool is_large = layout_is_known(tensor) && riff_size >= UINT32_MAX;
    unsigned char *at =
        store_name(store_chunk(header, is_large ? "RF64" : "RIFF", riff_size), "WAVE");
    if (is_large) {
        at = store_chunk(at, "ds64", DS64_BYTES);
        at = store_little(at, riff_size + CHUNK_HEADER_BYTES + DS64_BYTES, 8);
        at = store_little(at, data_size, 8);
        at = store_little(at, tensor->shape[tensor->rank - 1], 8);
        at = store_little(at, 0, 4);
    }
    at = store_format(at, tensor, rate);
    if (body_bytes > 0) {
        memcpy(store_chunk(at, SIGNAL_CHUNK_NAME, body_bytes), body, body_bytes);
        at += chunk_bytes;
    }
    at = store_chunk(at, "data", is_large ? UINT32_MAX : data_size);
    return (size_t)(at - header);
}

/* Pairs that --out-pairs asks for are channels, and a lone channel is mono, unless the chunk is
 * there anyway. */
static bool header_loses_something(const writer *self, const recording *signal) {
    const sink_request *request = self->request;
    const double rate = request->rate;
    const bool holds_rate =
        rate == header_rate(rate) ||
        (!request->is_for_fftk && is_whole_rate(rate) && round(rate) == header_rate(rate));
    const bool holds_shape = !self->splits_pairs && (signal->rank == 1 || signal->signals > 1);
    return !holds_rate || (request->is_signal && !holds_shape) ||
           recording_time(signal)->center != 0 || recording_names(signal) != NULL ||
           recording_units(signal) != NULL || recording_says_more(signal);
}

static const unsigned char *make_header(const writer *self, size_t *size) {
    const recording signal = recording_of(self);
    const uint32_t rate = header_rate(self->request->rate);
    const unsigned char *body = NULL;
    size_t body_bytes = 0;
    if (header_loses_something(self, &signal)) {
        body = signal_chunk_make(self, &signal, rate, &body_bytes);
        if (body == NULL) {
            return NULL;
        }
    }
    unsigned char *header =
        arena_allocate(self->limits, WAV_MOST_WRITTEN + CHUNK_HEADER_BYTES + body_bytes, 1);
    if (header != NULL) {
        *size = wav_write_header(&self->layout, rate, body, body_bytes, header);
    }
    return header;
}

static bool open_writer(const writer *model, writer **opened) {
    static const plain_frame frame = {
        .make_header = make_header, .pads_to_even = true, .bytes = BYTES_LITTLE};
    const recording signal = recording_of(model);
    if (!signal_chunk_holds_texts(&signal)) {
        report_warn(model->limits->report,
                    "%s: the names and units pass 1 MiB, and the longer list is left out",
                    output_name(model->output));
    }
    return plain_writer_open(model, &frame, opened);
}

const file_format wav_format = {
    .name = "wav",
    .extensions = "wav wave rf64",
    .family = FAMILY_AUDIO,
    .has_time_last = true,
    SIGNATURES(BYTES("RIFF????WAVE"), BYTES("RIFX????WAVE"), BYTES("RF64????WAVE"),
               BYTES("BW64????WAVE")),
    .open = audio_open,
    .plan = plan_wav,
    .create = open_writer,
};
