#include "formats/audio/signal_chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "data/views/view.h"

enum { LATEST_VERSION = 1 };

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

size_t signal_chunk_size(const old_signal *signal) {
    const size_t signals = count_signals(&signal->layout);
    const size_t texts = size_add(texts_size(signal->signal_names, signals),
                                  texts_size(signal->signal_units, signals));
    return size_round_up(size_add(AT_TEXTS, texts), 2);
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

void signal_chunk_store(const old_signal *signal, uint32_t header_rate, unsigned char *body) {
    const size_t size = signal_chunk_size(signal);
    const size_t signals = count_signals(&signal->layout);
    const bool is_complex = signal->layout.type.is_complex;
    const unsigned flags = (is_complex ? IS_COMPLEX : 0U) |
                           (signal->layout.rank == 2 ? HAS_SIGNAL_AXIS : 0U) |
                           (signal->signal_names != NULL ? HAS_NAMES : 0U) |
                           (signal->signal_units != NULL ? HAS_UNITS : 0U);
    memset(body, 0, size);
    store_little(body + AT_VERSION, LATEST_VERSION, 4);
    store_little(body + AT_HEADER_RATE, header_rate, 4);
    store_little(body + AT_CHANNELS, signals << is_complex, 2);
    store_little(body + AT_FLAGS, flags, 2);
    store_double(body + AT_RATE, signal->rate);
    store_double(body + AT_CENTER, signal->center_frequency);
    char *units = store_texts((char *)body + AT_TEXTS, signal->signal_names, signals);
    store_texts(units, signal->signal_units, signals);
    store_little(body + AT_CHECKSUM, checksum(body, size), 4);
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

/* Takes `count` texts from *at on, into one allocation. */
static bool load_texts(const opened_file *from, const unsigned char **at, const unsigned char *end,
                       size_t count, char ***texts) {
    const unsigned char *first = *at;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *last = memchr(*at, '\0', (size_t)(end - *at));
        if (last == NULL) {
            return fail_as_damaged(from);
        }
        *at = last + 1;
    }
    const size_t bytes = (size_t)(*at - first);
    *texts = malloc(size_max(count * sizeof **texts + bytes, 1));
    if (*texts == NULL) {
        return report_no_memory(from->limits->report);
    }
    char *text = memcpy(*texts + count, first, bytes);
    for (size_t i = 0; i < count; i++) {
        (*texts)[i] = text;
        text += strlen(text) + 1;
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
    from->rate = load_double(body + AT_RATE);
    from->center_frequency = load_double(body + AT_CENTER);
    if (flags > ALL_FLAGS || signals << is_complex != channels ||
        (signals > 1 && !has_signal_axis) || !isfinite(from->rate) || from->rate <= 0 ||
        !isfinite(from->center_frequency)) {
        return fail_as_damaged(from);
    }
    const unsigned char *at = body + AT_TEXTS;
    if (((flags & HAS_NAMES) != 0 && !load_texts(from, &at, body + size, signals, &from->names)) ||
        ((flags & HAS_UNITS) != 0 && !load_texts(from, &at, body + size, signals, &from->units))) {
        return false;
    }
    tensor = has_signal_axis ? (layout){tensor.type, ORDER_F, 2, {signals, length}}
                             : (layout){tensor.type, ORDER_C, 1, {length}};
    return is_complex ? stream_pair(from->tensor, &tensor) : stream_reshape(from->tensor, &tensor);
}

static bool apply_body(opened_file *from, const unsigned char *body, size_t size) {
    const uint64_t version = load_little(body + AT_VERSION, 4);
    if (version > LATEST_VERSION) {
        return input_fail(&from->input,
                          "its '" SIGNAL_CHUNK_NAME "' chunk has version %u, and this fftk reads "
                          "version %d; use a newer fftk, or else " WAY_OUT,
                          (unsigned)version, LATEST_VERSION);
    }
    if (version == 0 || size < AT_TEXTS ||
        load_little(body + AT_CHECKSUM, 4) != checksum(body, size)) {
        return fail_as_damaged(from);
    }
    const double header_rate = (double)load_little(body + AT_HEADER_RATE, 4);
    const size_t channels = (size_t)load_little(body + AT_CHANNELS, 2);
    if (header_rate == from->rate && channels == count_signals(&from->tensor->layout)) {
        return apply_fields(from, body, size);
    }
    /* The header alone is right only if the chunk added nothing to the numbers. */
    if ((load_little(body + AT_FLAGS, 2) & IS_COMPLEX) != 0 ||
        load_double(body + AT_RATE) != header_rate || load_double(body + AT_CENTER) != 0) {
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
    if ((load_little(body + AT_FLAGS, 2) & (HAS_NAMES | HAS_UNITS)) != 0) {
        input_leave_out(&from->input, "its names and units");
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
