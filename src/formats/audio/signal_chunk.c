#include "formats/audio/signal_chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/text.h"
#include "data/files/bytes.h"
#include "data/signals.h"
#include "data/views/view.h"
#include "formats/labels_json.h"

/* Version 1 ends with names and units, and version 2 with all the labels as JSON. */
enum { WITH_TEXTS = 1, WITH_JSON = 2, LATEST_VERSION = WITH_JSON };

/* Where each field starts. */
enum {
    AT_VERSION = 0,
    AT_CHECKSUM = 4,
    AT_HEADER_RATE = 8,
    AT_CHANNELS = 12,
    AT_FLAGS = 14,
    AT_RATE = 16,
    AT_CENTER = 24,
    AT_TEXTS = 32,
};

enum { IS_COMPLEX = 1, HAS_SIGNAL_AXIS = 2, HAS_NAMES = 4, HAS_UNITS = 8, ALL_FLAGS = 15 };

static size_t count_signals(const layout *tensor) {
    return tensor->rank == 2 ? tensor->shape[0] : 1;
}

static uint64_t checksum(const unsigned char *body, size_t size) {
    return crc32(0, body + AT_HEADER_RATE, (uInt)(size - AT_HEADER_RATE));
}

static size_t texts_size(const char *const *texts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; texts != NULL && i < count; i++) {
        size = size_add(size, strlen(texts[i]) + 1);
    }
    return size;
}

static size_t all_texts_size(const recording *signal) {
    return size_add(texts_size(recording_names(signal), signal->signals),
                    texts_size(recording_units(signal), signal->signals));
}

bool signal_chunk_holds_texts(const recording *signal) {
    return all_texts_size(signal) <= SIGNAL_CHUNK_MOST_BYTES - AT_TEXTS;
}

static void store_double(unsigned char *at, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    store_little(at, bits, sizeof bits);
}

static char *store_texts(char *at, const char *const *texts, size_t count) {
    for (size_t i = 0; texts != NULL && i < count; i++) {
        at = stpcpy(at, texts[i]) + 1;
    }
    return at;
}

static void store_fields(const writer *output, const recording *signal, uint32_t header_rate,
                         unsigned char *body) {
    const unsigned flags = (output->splits_pairs ? IS_COMPLEX : 0U) |
                           (signal->rank == 2 ? HAS_SIGNAL_AXIS : 0U) |
                           (recording_names(signal) != NULL ? HAS_NAMES : 0U) |
                           (recording_units(signal) != NULL ? HAS_UNITS : 0U);
    store_little(body + AT_HEADER_RATE, header_rate, 4);
    store_little(body + AT_CHANNELS, signal->signals << output->splits_pairs, 2);
    store_little(body + AT_FLAGS, flags, 2);
    store_double(body + AT_RATE, output->request->rate);
    store_double(body + AT_CENTER, recording_time(signal)->center);
}

const unsigned char *signal_chunk_make(const writer *output, const recording *signal,
                                       uint32_t header_rate, size_t *size) {
    char *json = NULL;
    if (recording_says_more(signal) || !signal_chunk_holds_texts(signal)) {
        json =
            recording_print(signal, SIGNAL_CHUNK_MOST_BYTES - AT_TEXTS - 1, output->limits->report);
        if (json == NULL) {
            return NULL;
        }
    }
    *size = size_round_up(AT_TEXTS + (json != NULL ? strlen(json) + labels_spare_bytes(json) + 1
                                                   : all_texts_size(signal)),
                          2);
    unsigned char *body = arena_allocate(output->limits, *size, 1);
    if (body != NULL) {
        char *texts = (char *)body + AT_TEXTS;
        store_little(body + AT_VERSION, json != NULL ? WITH_JSON : WITH_TEXTS, 4);
        store_fields(output, signal, header_rate, body);
        if (json != NULL) {
            memcpy(texts, json, strlen(json) + 1);
        } else {
            store_texts(store_texts(texts, recording_names(signal), signal->signals),
                        recording_units(signal), signal->signals);
        }
        store_little(body + AT_CHECKSUM, checksum(body, *size), 4);
    }
    free(json);
    return body;
}

#define WAY_OUT "a copy made by 'sox FILE COPY.wav' has the samples without the chunk"

static bool fail_as_damaged(const opened_file *from) {
    return input_fail(&from->input,
                      "its '" SIGNAL_CHUNK_NAME "' chunk, which holds the exact rate, "
                      "is damaged; " WAY_OUT);
}

static double load_double(const unsigned char *at) {
    const uint64_t bits = load_little(at, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Whether the samples mean anything else than the header alone says. */
static bool changes_numbers(const unsigned char *body) {
    return (load_little(body + AT_FLAGS, 2) & IS_COMPLEX) != 0 ||
           load_double(body + AT_RATE) != (double)load_little(body + AT_HEADER_RATE, 4) ||
           load_double(body + AT_CENTER) != 0;
}

static bool has_texts(const unsigned char *body) {
    return (load_little(body + AT_FLAGS, 2) & (HAS_NAMES | HAS_UNITS)) != 0;
}

uint64_t signal_chunk_digest(const unsigned char *body) {
    return has_texts(body)         ? load_little(body, 8)
           : changes_numbers(body) ? checksum(body, AT_TEXTS)
                                   : 0;
}

/* Takes a text for each signal from *at on, and makes it clean. */
static bool load_texts(const opened_file *from, const unsigned char **at, const unsigned char *end,
                       const char *const **loaded) {
    const size_t count = count_signals(&from->tensor->layout);
    const char **texts = (const char **)arena_allocate(from->limits, count, sizeof *texts);
    for (size_t i = 0; texts != NULL && i < count; i++) {
        const unsigned char *last = memchr(*at, '\0', (size_t)(end - *at));
        if (last == NULL) {
            return fail_as_damaged(from);
        }
        char *clean = text_clean((const char *)*at, (size_t)(last - *at));
        texts[i] = clean == NULL ? NULL : arena_copy(from->limits, clean, strlen(clean) + 1);
        free(clean);
        if (texts[i] == NULL) {
            return report_no_memory(from->limits->report);
        }
        *at = last + 1;
    }
    *loaded = texts;
    return texts != NULL;
}

static bool apply_texts(opened_file *from, const unsigned char *body, size_t size) {
    const uint64_t flags = load_little(body + AT_FLAGS, 2);
    const unsigned char *at = body + AT_TEXTS;
    const char *const *names = NULL;
    const char *const *units = NULL;
    if (((flags & HAS_NAMES) != 0 && !load_texts(from, &at, body + size, &names)) ||
        ((flags & HAS_UNITS) != 0 && !load_texts(from, &at, body + size, &units))) {
        return false;
    }
    tensor_labels *labels = &from->tensor->labels;
    recording_label(from->tensor, load_double(body + AT_RATE));
    recording_set_center(from->tensor, load_double(body + AT_CENTER));
    if (from->tensor->layout.rank == 2) {
        labels->axes[0].names = names;
        labels->axes[0].units = units;
    } else {
        labels->name = names != NULL ? names[0] : NULL;
        labels->unit = units != NULL && units[0][0] != '\0' ? units[0] : NULL;
    }
    return true;
}

static bool apply_fields(opened_file *from, const unsigned char *body, size_t size) {
    const uint64_t flags = load_little(body + AT_FLAGS, 2);
    const bool is_complex = (flags & IS_COMPLEX) != 0;
    layout tensor = from->tensor->layout;
    const size_t channels = count_signals(&tensor);
    const size_t signals = channels >> is_complex;
    const size_t length = tensor.shape[tensor.rank - 1];
    const bool has_signal_axis = (flags & HAS_SIGNAL_AXIS) != 0;
    const double rate = load_double(body + AT_RATE);
    if (flags > ALL_FLAGS || signals << is_complex != channels ||
        (signals > 1 && !has_signal_axis) || !isfinite(rate) || rate <= 0 ||
        !isfinite(load_double(body + AT_CENTER))) {
        return fail_as_damaged(from);
    }
    tensor = has_signal_axis ? (layout){tensor.type, ORDER_F, 2, {signals, length}}
                             : (layout){tensor.type, ORDER_C, 1, {length}};
    if (!(is_complex ? stream_pair : stream_reshape)(from->tensor, &tensor)) {
        return false;
    }
    if (load_little(body + AT_VERSION, 4) == WITH_TEXTS) {
        return apply_texts(from, body, size);
    }
    return labels_parse(from->tensor, (const char *)body + AT_TEXTS, size - AT_TEXTS, WAY_OUT);
}

static bool apply_body(opened_file *from, const unsigned char *body, size_t size) {
    const uint64_t version = load_little(body + AT_VERSION, 4);
    if (version > LATEST_VERSION) {
        return input_fail(&from->input,
                          "its '" SIGNAL_CHUNK_NAME "' chunk has version %u, and this fftk reads "
                          "versions up to %d; use a newer fftk, or else " WAY_OUT,
                          (unsigned)version, LATEST_VERSION);
    }
    if (version == 0 || size < AT_TEXTS ||
        load_little(body + AT_CHECKSUM, 4) != checksum(body, size)) {
        return fail_as_damaged(from);
    }
    const double header_rate = (double)load_little(body + AT_HEADER_RATE, 4);
    const size_t channels = (size_t)load_little(body + AT_CHANNELS, 2);
    if (header_rate == signals_rate(from->tensor) &&
        channels == count_signals(&from->tensor->layout)) {
        return apply_fields(from, body, size);
    }
    /* The header alone is right only if the chunk added nothing to the numbers. */
    if (changes_numbers(body)) {
        return input_fail(&from->input,
                          "its '" SIGNAL_CHUNK_NAME
                          "' chunk was written for %zu channel%s at %.10g Hz, and "
                          "another program has changed the file since; " WAY_OUT
                          ", for --rate, --in-pairs and --center-freq to describe",
                          channels, channels == 1 ? "" : "s", header_rate);
    }
    report_warn(from->limits->report,
                "%s: its '" SIGNAL_CHUNK_NAME "' chunk is ignored: it was written for %zu "
                "channel%s at %.10g Hz, and another program has changed the file since",
                from->tensor->name, channels, channels == 1 ? "" : "s", header_rate);
    if (version == WITH_JSON || has_texts(body)) {
        input_leave_out(&from->input, version == WITH_JSON ? "its labels" : "its names and units");
    }
    return true;
}

bool signal_chunk_apply(opened_file *from, size_t offset, size_t size) {
    if (size < AT_CHECKSUM || size > SIGNAL_CHUNK_MOST_BYTES) {
        return fail_as_damaged(from);
    }
    unsigned char *body = malloc(size);
    if (body == NULL) {
        return report_no_memory(from->limits->report);
    }
    const bool applied =
        input_peek_all(&from->input, body, offset, size, "the WAV header is cut short") &&
        apply_body(from, body, size);
    free(body);
    return applied;
}
