#include "io/audio/wav.h"

#include <string.h>

#include "base/checked.h"
#include "io/audio/riff.h"
#include "io/audio/signal_chunk.h"
#include "io/files/bytes.h"

enum { TAG_EXTENSIBLE = 0xFFFE, EXTENSIBLE_FORMAT_BYTES = 40, MOST_CHUNKS = 4096 };

/* What follows the format tag in the identifier of an extensible format. */
static const unsigned char guid_tail[] = {0, 0, 0,    0, 0x10, 0,    0x80,
                                          0, 0, 0xAA, 0, 0x38, 0x9B, 0x71};

static const struct {
    unsigned tag;
    scalar_type type;
} encodings[] = {{TAG_PCM, SCALAR_PCMU8}, {TAG_PCM, SCALAR_PCM16},     {TAG_PCM, SCALAR_PCM24},
                 {TAG_PCM, SCALAR_PCM32}, {TAG_FLOAT, SCALAR_FLOAT32}, {TAG_FLOAT, SCALAR_FLOAT64}};

typedef struct {
    uint64_t riff_size;
    uint64_t data_size;
    size_t frame_bytes;
} declared_sizes;

static bool read_format(const input_file *input, const unsigned char *chunk, size_t size,
                        wav_contents *found, declared_sizes *sizes) {
    uint64_t tag = load_little(chunk, 2);
    if (tag == TAG_EXTENSIBLE && size >= EXTENSIBLE_FORMAT_BYTES &&
        memcmp(chunk + 26, guid_tail, sizeof guid_tail) == 0) {
        tag = load_little(chunk + 24, 2);
    }
    const size_t channels = (size_t)load_little(chunk + 2, 2);
    const size_t width = size_ceil_div((size_t)load_little(chunk + 14, 2), 8);
    found->rate = (double)load_little(chunk + 4, 4);
    sizes->frame_bytes = size_max((size_t)load_little(chunk + 12, 2), 1);
    for (size_t i = 0; i < sizeof encodings / sizeof encodings[0]; i++) {
        const dtype type = {encodings[i].type, false};
        if (tag == encodings[i].tag && width == dtype_size(type) &&
            sizes->frame_bytes == channels * width) {
            found->is_plain = true;
            found->data.layout = interleaved_layout(type, channels, LENGTH_UNKNOWN);
        }
    }
    /* libsndfile would take these for packed samples, and give noise. */
    const bool is_padded = tag == TAG_PCM && width == 3 && sizes->frame_bytes == 4 * channels;
    return !is_padded ||
           input_fail(input, "its 24-bit samples take 4 bytes, and WAV does not say which three "
                             "count; with arecord, use -f S24_3LE or S32_LE, or else read it as "
                             "raw with --in-dtype int32");
}

/* What writers put where they cannot know the size: SoX rounds its number down to whole frames,
 * and arecord and GStreamer have their own. */
static bool is_placeholder(uint64_t size, size_t frame_bytes) {
    static const uint64_t marks[] = {0xFFFFFFFF, 0x7FFFF000, 0x80000000, 0x7FFFFFFF, 0x7FFF0000};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        if (size == marks[i] || size == marks[i] - marks[i] % frame_bytes) {
            return true;
        }
    }
    return size == 0 || size > PTRDIFF_MAX;
}

/* A size that looks like a placeholder is real if the file declares chunks after it. */
static bool decide_size(input_file *input, const declared_sizes *sizes, payload *data) {
    const size_t riff_end = size_add((size_t)sizes->riff_size, CHUNK_HEADER_BYTES);
    const size_t next_end = size_add((size_t)sizes->data_size, data->offset + CHUNK_HEADER_BYTES);
    bool is_real = !is_placeholder(sizes->data_size, sizes->frame_bytes);
    if (!is_real && riff_end >= next_end && sizes->riff_size != UINT32_MAX &&
        sizes->riff_size <= PTRDIFF_MAX) {
        unsigned char next[CHUNK_HEADER_BYTES] = {0};
        size_t got = 0;
        if (sizes->data_size == 0 && !input_peek(input, next, data->offset, sizeof next, &got)) {
            return false;
        }
        is_real = sizes->data_size > 0 ||
                  (is_chunk_name(next) && load_little(next + 4, 4) <= riff_end - next_end);
    }
    data->declared_bytes = is_real ? (size_t)sizes->data_size : SIZE_MAX;
    return true;
}

static bool is_named(const unsigned char *bytes, const char *name) {
    return memcmp(bytes, name, 4) == 0;
}

static const char cut_short[] = "the WAV file ends before its samples start";

static bool walk_chunks(input_file *input, declared_sizes sizes, wav_contents *found) {
    size_t offset = RIFF_HEADER_BYTES;
    for (size_t count = 0; count < MOST_CHUNKS; count++) {
        unsigned char head[CHUNK_HEADER_BYTES];
        unsigned char body[EXTENSIBLE_FORMAT_BYTES];
        if (!input_peek_all(input, head, offset, sizeof head, cut_short)) {
            return false;
        }
        const size_t size = (size_t)load_little(head + 4, 4);
        offset += sizeof head;
        if (is_named(head, "data")) {
            if (found->size_offset == 0 || size != UINT32_MAX) {
                found->size_offset = offset - 4;
                found->size_width = 4;
                sizes.data_size = size;
            }
            found->data.offset = offset;
            return decide_size(input, &sizes, &found->data);
        }
        if (!is_chunk_name(head)) {
            break;
        }
        const bool is_format = is_named(head, "fmt ") && size >= PLAIN_FORMAT_BYTES;
        const bool is_sizes = is_named(head, "ds64") && size >= DS64_BYTES;
        if ((is_format || is_sizes) &&
            !input_peek_all(input, body, offset, size_min(size, sizeof body), cut_short)) {
            return false;
        }
        if (is_format && !read_format(input, body, size, found, &sizes)) {
            return false;
        }
        if (is_sizes) {
            sizes.riff_size = load_little(body, 8);
            sizes.data_size = load_little(body + 8, 8);
            found->size_offset = offset + 8;
            found->size_width = 8;
        }
        if (is_named(head, SIGNAL_CHUNK_NAME)) {
            found->signal = (byte_range){offset, size};
        }
        offset += size + size % 2;
    }
    /* libsndfile knows the ways of more broken writers. */
    *found = (wav_contents){.signal = found->signal};
    return true;
}

bool wav_inspect(input_file *input, wav_contents *found) {
    unsigned char head[RIFF_HEADER_BYTES] = {0};
    size_t got = 0;
    *found = (wav_contents){0};
    if (!input_peek(input, head, 0, sizeof head, &got)) {
        return false;
    }
    if (!is_named(head + 8, "WAVE") ||
        !(is_named(head, "RIFF") || is_named(head, "RF64") || is_named(head, "BW64"))) {
        return true;
    }
    found->data.bytes = BYTES_LITTLE;
    found->data.is_audio = true;
    return walk_chunks(input, (declared_sizes){load_little(head + 4, 4), 0, 1}, found);
}
