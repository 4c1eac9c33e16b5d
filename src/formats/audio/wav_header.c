#include "formats/audio/wav.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/audio/chunks.h"
#include "formats/audio/metadata.h"
#include "formats/audio/riff.h"
#include "formats/audio/signal_chunk.h"

enum { RADIO_BYTES = 4096, RADIO_CENTER_AT = 32, SPEAKERS_AT = 20, WAVE64_SIZE_AT = 16 };

static const struct {
    unsigned tag;
    scalar_type type;
} encodings[] = {{TAG_PCM, SCALAR_PCMU8}, {TAG_PCM, SCALAR_PCM16},     {TAG_PCM, SCALAR_PCM24},
                 {TAG_PCM, SCALAR_PCM32}, {TAG_FLOAT, SCALAR_FLOAT32}, {TAG_FLOAT, SCALAR_FLOAT64}};

static const char cut_short[] = "the WAV file ends before its samples start";

/* A header that is being read. */
typedef struct {
    input_file *input;
    size_t start;
    uint64_t riff_size;
    uint64_t data_size;
    uint64_t fact_frames;
    wav_contents *found;
} header;

static void read_format(const unsigned char *body, size_t size, wav_contents *found) {
    found->tag = (unsigned)load_little(body, 2);
    if (found->tag == TAG_EXTENSIBLE && size >= EXTENSIBLE_FORMAT_BYTES &&
        memcmp(body + 26, GUID_TAIL, GUID_TAIL_BYTES) == 0) {
        found->tag = (unsigned)load_little(body + 24, 2);
    }
    found->channels = (size_t)load_little(body + 2, 2);
    found->rate = (double)load_little(body + 4, 4);
    found->frame_bytes = size_max((size_t)load_little(body + 12, 2), 1);
    found->sample_bits = (size_t)load_little(body + 14, 2);
    found->is_plain = false;
    const size_t width = size_ceil_div(found->sample_bits, 8);
    for (size_t i = 0; i < sizeof encodings / sizeof encodings[0]; i++) {
        const dtype type = {encodings[i].type, false};
        if (found->tag == encodings[i].tag && width == dtype_size(type) &&
            found->frame_bytes == found->channels * width) {
            found->is_plain = true;
            found->type = type;
        }
    }
    /* libsndfile would take these for packed samples, and give noise. */
    if (found->tag == TAG_PCM && width == 3 && found->frame_bytes == 4 * found->channels) {
        found->refusal = "its 24-bit samples take 4 bytes, and WAV does not say which three "
                         "count; with arecord, use -f S24_3LE or S32_LE, or else read it as "
                         "raw with --in-dtype int32";
    }
}

static void note_speakers(const input_file *input, const unsigned char *body, size_t channels) {
    const uint64_t speakers = load_little(body + SPEAKERS_AT, 4);
    if (load_little(body, 2) == TAG_EXTENSIBLE && channels > 2 && speakers != 0 &&
        speakers != usual_speakers(channels)) {
        input_leave_out(input, "the places of its speakers");
    }
}

/* The chunk holds two dates and then the frequency or, from SDR Console, XML in UTF-8 or UTF-16.
 * It is changed, and needs room for one more byte. */
static double radio_center(unsigned char *body, size_t size) {
    static const char key[] = "RadioCenterFreq=\"";
    if (body[0] != '<' && body[0] != 0xFF && body[0] != 0xEF) {
        return size < RADIO_CENTER_AT + 4 ? 0 : (double)load_little(body + RADIO_CENTER_AT, 4);
    }
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        body[kept] = body[i];
        kept += body[i] != 0;
    }
    body[kept] = 0;
    const char *value = strstr((const char *)body, key);
    return value == NULL ? 0 : (double)strtoull(value + strlen(key), NULL, 10);
}

static bool read_chunk(header *in, const chunk *piece) {
    wav_contents *found = in->found;
    const bool is_radio = is_named(piece->name, "auxi");
    const size_t most = is_radio ? RADIO_BYTES : EXTENSIBLE_FORMAT_BYTES;
    const size_t size = piece->size < most ? (size_t)piece->size : most;
    unsigned char body[RADIO_BYTES + 1] = {0};
    size_t got = 0;
    if (!input_peek(in->input, body, piece->offset, size, &got)) {
        return false;
    }
    if (got < size) {
        found->refusal = cut_short;
    } else if (is_named(piece->name, "fmt ") && size >= PLAIN_FORMAT_BYTES) {
        read_format(body, size, found);
        note_speakers(in->input, body, found->channels);
    } else if (is_named(piece->name, "ds64") && size >= DS64_BYTES) {
        in->riff_size = load_little(body, 8);
        in->data_size = load_little(body + 8, 8);
        found->size_field = (byte_range){piece->offset + 8, 8};
    } else if (is_named(piece->name, "fact")) {
        in->fact_frames = load_little(body, 8);
    } else if (is_named(piece->name, SIGNAL_CHUNK_NAME)) {
        found->signal = (byte_range){piece->offset, (size_t)piece->size};
        found->signal_digest = signal_chunk_digest(body);
    } else if (is_radio) {
        found->is_radio = true;
        found->center_frequency = radio_center(body, size);
    }
    return true;
}

bool wav_read_description(input_file *input, const chunk *piece, wav_contents *wav) {
    return read_chunk(&(header){.input = input, .found = wav}, piece) &&
           (wav->refusal == NULL ||
            input_fail(input,
                       "its '%.4s' chunk is cut short; a copy made by 'sox FILE COPY.wav' "
                       "has the samples without the chunk",
                       (const char *)piece->name));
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
static bool decide_riff_size(header *in, const chunk *data) {
    wav_contents *found = in->found;
    if (found->size_field.offset == 0 || data->size != UINT32_MAX) {
        found->size_field = (byte_range){data->offset - 4, 4};
        in->data_size = data->size;
    }
    const size_t riff_end = size_add((size_t)in->riff_size, in->start + CHUNK_HEADER_BYTES);
    const size_t next_end = size_add((size_t)in->data_size, data->offset + CHUNK_HEADER_BYTES);
    bool is_real = !is_placeholder(in->data_size, found->frame_bytes);
    if (!is_real && riff_end >= next_end && in->riff_size != UINT32_MAX &&
        in->riff_size <= PTRDIFF_MAX && in->data_size <= PTRDIFF_MAX) {
        chunk next = {0};
        if (in->data_size == 0 && !chunk_peek(in->input, &riff_chunks, data->offset, &next)) {
            return false;
        }
        is_real =
            in->data_size > 0 || (is_chunk_name(next.name) && next.size <= riff_end - next_end);
    }
    found->data = (byte_range){data->offset, is_real ? (size_t)in->data_size : SIZE_MAX};
    found->file_end = is_real && !is_placeholder(in->riff_size, 1) ? riff_end : 0;
    return true;
}

static bool decide_wave64_size(const header *in, const chunk *data) {
    wav_contents *found = in->found;
    const bool is_real = data->size > 0 && data->size < (uint64_t)1 << 62;
    found->data = (byte_range){data->offset, is_real ? (size_t)data->size : SIZE_MAX};
    found->size_field = (byte_range){data->offset - 8, 8};
    found->file_end =
        in->riff_size < (uint64_t)1 << 62 ? size_add(in->start, (size_t)in->riff_size) : 0;
    /* ffmpeg counts the padding as data. */
    const size_t stated = size_mul((size_t)in->fact_frames, found->frame_bytes);
    if (is_real && found->is_plain && stated > 0 && stated < data->size &&
        data->size - stated < wave64_chunks.alignment) {
        found->data.size = stated;
    }
    chunk next = {0};
    if (data->size == 0 && !chunk_peek(in->input, &wave64_chunks, data->offset, &next)) {
        return false;
    }
    if (is_named(next.name, "riff")) {
        found->refusal = "SoX has put copies of the Wave64 header among the samples, as it does "
                         "in a pipe; write streams as WAV";
    }
    return true;
}

static bool walk_chunks(header *in) {
    wav_contents *found = in->found;
    const chunk_style *style = found->is_wave64 ? &wave64_chunks : &riff_chunks;
    chunk piece = {.next = in->start + style->first};
    for (size_t count = 0; count < MOST_CHUNKS && found->refusal == NULL; count++) {
        bool is_reached = true;
        if ((in->start > 0 && !chunk_move_on(in->input, piece.next, &is_reached)) ||
            (is_reached && !chunk_peek(in->input, style, piece.next, &piece))) {
            return false;
        }
        if (!is_reached || !piece.exists) {
            found->refusal = cut_short;
        } else if (is_named(piece.name, "data")) {
            return found->is_wave64 ? decide_wave64_size(in, &piece) : decide_riff_size(in, &piece);
        } else if (!found->is_wave64 && !is_chunk_name(piece.name)) {
            break; /* libsndfile knows the ways of more broken writers */
        } else if (!read_chunk(in, &piece) || !metadata_note_chunk(in->input, &piece)) {
            return false;
        }
    }
    found->is_cut = found->refusal == cut_short;
    found->is_plain = false;
    return true;
}

bool wav_starts(const unsigned char *bytes, size_t count) {
    static const char magics[][WAV_MAGIC_BYTES + 1] = {
        "RIFF????WAVE", "RF64????WAVE", "BW64????WAVE", "riff\x2e\x91\xcf\x11\xa5\xd6\x28\xdb"};
    count = size_min(count, WAV_MAGIC_BYTES);
    for (size_t i = 0; i < sizeof magics / sizeof magics[0]; i++) {
        size_t same = 0;
        while (same < count &&
               (magics[i][same] == '?' || (unsigned char)magics[i][same] == bytes[same])) {
            same++;
        }
        if (same == count) {
            return true;
        }
    }
    return false;
}

bool wav_inspect_later(input_file *input, size_t offset, wav_contents *found) {
    unsigned char head[WAVE64_SIZE_AT + 8] = {0};
    size_t got = 0;
    *found = (wav_contents){.frame_bytes = 1};
    if (!input_peek(input, head, offset, sizeof head, &got)) {
        return false;
    }
    if (got < WAV_MAGIC_BYTES || !wav_starts(head, got)) {
        return true;
    }
    found->is_wave64 = is_named(head, "riff");
    const uint64_t size =
        found->is_wave64 ? load_little(head + WAVE64_SIZE_AT, 8) : load_little(head + 4, 4);
    return walk_chunks(
        &(header){.input = input, .start = offset, .riff_size = size, .found = found});
}

bool wav_inspect(input_file *input, wav_contents *found) {
    return wav_inspect_later(input, 0, found) &&
           (found->refusal == NULL || input_fail(input, "%s", found->refusal));
}
