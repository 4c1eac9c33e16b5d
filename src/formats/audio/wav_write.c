/* WAV and RF64 output. libsndfile writes no WAV to a pipe. */
#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/plain_write.h"
#include "formats/audio/chunks.h"
#include "formats/audio/output_rules.h"
#include "formats/audio/riff.h"
#include "formats/audio/signal_chunk.h"
#include "formats/audio/wav.h"

static const audio_limits wav_limits = {"WAV", AUDIO_MOST_CHANNELS, INT32_MAX, true,
                                        false, SCALAR_PCMU8};

static uint32_t header_rate(double rate) {
    return (uint32_t)fmin(fmax(round(rate), 1), wav_limits.most_rate);
}

static size_t count_signals(const layout *tensor) {
    return tensor->rank < 2 ? 1 : tensor->shape[0];
}

/* Makes the caller's description of the signal true of what is written. */
static void settle_signal(const char *name, const layout *delivered, report *problems,
                          sink_plan *plan) {
    old_signal *signal = &plan->signal;
    const complex_part part = plan->request.part;
    const bool keeps_signals =
        signal->layout.rank <= 2 && count_signals(&signal->layout) == count_signals(delivered);
    if (!keeps_signals) {
        signal->signal_names = NULL;
    }
    if (!keeps_signals || part == PART_POWER || part == PART_DB || part == PART_PHASE) {
        signal->signal_units = NULL;
    }
    if (delivered->type.is_complex && !plan->splits_pairs) {
        signal->center_frequency = 0;
    }
    signal->layout = *delivered;
    signal->layout.type.is_complex = plan->splits_pairs;
    if (count_signals(delivered) == LENGTH_UNKNOWN) {
        signal->signal_names = signal->signal_units = NULL;
    } else if (signal_chunk_size(signal) > SIGNAL_CHUNK_MOST_BYTES) {
        report_warn(problems, "%s: the names and units pass 1 MiB, and are left out", name);
        signal->signal_names = signal->signal_units = NULL;
    }
}

bool wav_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    sink_request *request = &plan->request;
    const double rate =
        request->rate > 0 || request->signal == NULL ? request->rate : plan->signal.rate;
    if (request->signal != NULL) {
        request->pairs = true;
        if (!request->has_encoding && dtype_kind(delivered->type) != KIND_INTEGER) {
            request->has_encoding = true;
            request->encoding = dtype_working(dtype_precision(delivered->type), false).part;
        }
    } else if (rate <= 0 || (is_whole_rate(rate) && rate <= wav_limits.most_rate)) {
        return audio_plan(&wav_limits, name, delivered, problems, plan);
    }
    request->signal = &plan->signal; /* for its exact rate, if for nothing else */
    request->rate = rate > 0 ? header_rate(rate) : 0;
    if (!audio_plan(&wav_limits, name, delivered, problems, plan)) {
        return false;
    }
    request->rate = plan->signal.rate = rate; /* only the header has it rounded */
    settle_signal(name, delivered, problems, plan);
    return true;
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

static size_t own_chunk_bytes(const old_signal *signal) {
    return signal == NULL ? 0 : CHUNK_HEADER_BYTES + signal_chunk_size(signal);
}

size_t wav_write_header(const layout *tensor, uint32_t rate, const old_signal *signal,
                        unsigned char *header) {
    const size_t data_size = layout_bytes(tensor);
    const size_t overhead = 4 + 2 * CHUNK_HEADER_BYTES + PLAIN_FORMAT_BYTES +
                            own_chunk_bytes(signal) + extra_format_bytes(tensor);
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
    if (signal != NULL) {
        signal_chunk_store(signal, rate,
                           store_chunk(at, SIGNAL_CHUNK_NAME, signal_chunk_size(signal)));
        at += own_chunk_bytes(signal);
    }
    at = store_chunk(at, "data", is_large ? UINT32_MAX : data_size);
    return (size_t)(at - header);
}

static bool make_header(const writer *self, unsigned char *header, size_t *size) {
    *size = wav_write_header(&self->layout, header_rate(self->request->rate), self->request->signal,
                             header);
    return true;
}

bool wav_writer_open(const writer *model, writer **opened) {
    const plain_frame frame = {
        .make_header = make_header,
        .most_header_bytes = WAV_MOST_WRITTEN + own_chunk_bytes(model->request->signal),
        .pads_to_even = true,
        .bytes = BYTES_LITTLE,
    };
    return plain_writer_open(model, &frame, opened);
}
