#include "formats/audio/extent.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/audio/complaints.h"
#include "formats/audio/joined.h"
#include "formats/audio/metadata.h"
#include "formats/audio/riff.h"
#include "formats/audio/tags.h"
#include "formats/audio/trailer.h"
#include "formats/audio/wav_end.h"

enum { HEAD_BYTES = 1024 };

/* The file that is being measured. */
typedef struct {
    sound_file *file;
    file_extent *found;
    unsigned char head[HEAD_BYTES + 1];
} survey;

/* Writers to a pipe declare a size a little below 2 or 4 GiB, or the greatest there is. */
static bool is_placeholder(uint64_t size) {
    return size >> 24 == 0x7F || size >> 24 == 0xFF || size >> 62 != 0;
}

static size_t bytes_from(const input_file *input, size_t offset) {
    return input->size - size_min(offset, input->size);
}

/* One byte may be padding that was left out. */
static void warn_if_cut(const input_file *input, size_t offset, uint64_t declared) {
    if (declared > bytes_from(input, offset) + 1) {
        warn_of_missing(input, declared - bytes_from(input, offset));
    }
}

/* Gives the span the size that it really has, and ends the file with it. Its first `lead` bytes are
 * no samples. */
static bool settle_span(survey *self, sample_span *span, uint64_t declared, size_t lead,
                        trailer *after) {
    input_file *input = self->file->input;
    const size_t present = bytes_from(input, span->offset);
    bool goes_on = declared < lead || (declared > present && is_placeholder(declared));
    span->size = goes_on ? 0 : declared < present ? (size_t)declared : present;
    if (!goes_on) {
        warn_if_cut(input, span->offset, declared);
        if (!trailer_is_samples(input, span, 2, &goes_on)) {
            return false;
        }
    }
    if (goes_on) {
        size_t end = 0;
        if (span->size > lead && !is_placeholder(declared)) {
            warn_of_stale_size(input);
        }
        if (!joined_find(input, span->offset + span->size, self->head[0], &end)) {
            return false;
        }
        span->size = end - size_min(span->offset, end);
        self->found->unsized_bytes = span->size - size_min(lead, span->size);
    }
    if (!trailer_pass(input, span, after)) {
        return false;
    }
    self->file->end = size_min(span->offset + span->size, input->size);
    self->found->next = after->next;
    return true;
}

/* For a format without chunks. */
static bool settle_plain(survey *self, uint64_t header_bytes, uint64_t declared) {
    sample_span span = {.offset = size_add(self->file->start, (size_t)header_bytes)};
    return settle_span(self, &span, declared, 0, &(trailer){0});
}

static bool refuse_size(const input_file *input) {
    return input_fail(input, "its samples pass the 4 GiB that its header can declare; use "
                             "'ffmpeg -ignore_length 1 -i FILE -f wav - | fftk ...'");
}

static bool measure_wav(sound_file *file, file_extent *found) {
    input_file *input = file->input;
    wav_contents *wav = &found->wav;
    if (!wav_find_end(input, wav) || !wav_find_next(input, wav, &found->next)) {
        return false;
    }
    warn_if_cut(input, wav->data.offset, wav->data.size);
    const size_t bytes = size_min(wav->data.size, bytes_from(input, wav->data.offset));
    file->end = wav->data.offset + bytes;
    file->patch_offset = wav->size_field.offset;
    file->patch_width = wav->size_field.size;
    store_little(file->patch, bytes + (wav->is_wave64 ? WAVE64_CHUNK_HEADER_BYTES : 0U), 8);
    return file->patch_width != 4 || bytes <= UINT32_MAX || refuse_size(input);
}

/* Its name is the chunk of samples in AIFF, 8SVX, CAF or big-endian WAV. */
static bool measure_chunks(survey *self, const chunk_style *style, const char *name, size_t lead) {
    sound_file *file = self->file;
    chunk data = {.next = file->start + style->first};
    for (size_t count = 0; !is_named(data.name, name); count++) {
        if ((count > 0 && !metadata_note_chunk(file->input, &data)) ||
            !chunk_peek(file->input, style, data.next, &data)) {
            return false;
        }
        if (!data.exists || count == MOST_CHUNKS) {
            return true;
        }
    }
    const uint64_t whole = style == &caf_chunks ? 0 : load_big(self->head + 4, 4);
    sample_span span = {.style = style,
                        .offset = data.offset,
                        .file_end =
                            is_placeholder(whole) ? 0 : size_add(file->start + 8, (size_t)whole)};
    trailer after;
    if (!settle_span(self, &span, data.size, lead, &after)) {
        return false;
    }
    /* AIFF and CAF may describe their samples after them. */
    if (lead > 0) {
        file->end = size_min(after.end, file->input->size);
    }
    const bool fits = style->size_bytes == 8 || span.size <= UINT32_MAX;
    file->patch_width = style->size_bytes;
    file->patch_offset = data.offset - file->patch_width;
    store_big(file->patch, fits ? span.size : 0, file->patch_width); /* 0 is AIFF's "to the end" */
    return fits || lead > 0 || refuse_size(file->input);
}

/* libsndfile keeps only the whole part of a rate. AIFF's is an 80-bit float, and CAF's a double. */
static bool read_exact_rate(survey *self, bool is_caf) {
    enum { BIAS = 16383, AIFF_RATE_AT = 8 };
    input_file *input = self->file->input;
    unsigned char field[10] = {0};
    size_t got = 0;
    chunk description;
    if (!chunk_find(input, is_caf ? &caf_chunks : &iff_chunks, self->file->start,
                    is_caf ? "desc" : "COMM", &description) ||
        (description.exists &&
         !input_read(input, field, description.offset + (is_caf ? 0U : AIFF_RATE_AT), sizeof field,
                     &got))) {
        return false;
    }
    double rate = ldexp((double)load_big(field + 2, 8), (int)load_big(field, 2) - BIAS - 63);
    if (is_caf) {
        const uint64_t bits = load_big(field, 8);
        memcpy(&rate, &bits, sizeof rate);
    }
    self->found->rate = isnormal(rate) && rate > 0 ? rate : 0;
    return true;
}

static bool measure_au(survey *self) {
    const unsigned char *head = self->head;
    uint64_t (*load)(const unsigned char *, size_t) = head[0] == '.' ? load_big : load_little;
    self->file->patch_offset = self->file->start + 8;
    self->file->patch_width = 4;
    store_big(self->file->patch, UINT32_MAX, 4); /* to the end */
    return settle_plain(self, size_max((size_t)load(head + 4, 4), 1), load(head + 8, 4));
}

/* The number after a key and its type, such as "sample_count -i 8000", or `usual`. */
static size_t sphere_number(const char *header, const char *key, size_t usual) {
    const char *line = strstr(header, key);
    const char *value = line == NULL ? NULL : strchr(line + strlen(key), ' ');
    return value == NULL ? usual : strtoul(value, NULL, 10);
}

static bool measure_sphere(survey *self) {
    const char *header = (const char *)self->head;
    const size_t bytes = size_mul(size_mul(sphere_number(header, "\nsample_count -", 0),
                                           sphere_number(header, "\nchannel_count -", 1)),
                                  sphere_number(header, "\nsample_n_bytes -", 1));
    /* A compressed file is smaller than it declares, and libsndfile refuses it. */
    return strstr(header, "embedded") != NULL ||
           settle_plain(self, size_max(strtoul(header + 8, NULL, 10), 1), bytes);
}

/* libsndfile takes all that follows the first block of sound for samples. */
static bool measure_voc(survey *self) {
    enum { SOUND = 1, NEW_SOUND = 9, SOX_SHORTFALL = 8 };
    input_file *input = self->file->input;
    size_t offset = self->file->start + (size_t)load_little(self->head + 20, 2);
    for (size_t count = 0; count < MOST_CHUNKS; count++) {
        unsigned char block[4] = {0};
        size_t got = 0;
        if (!input_read(input, block, offset, sizeof block, &got)) {
            return false;
        }
        const size_t size = (size_t)load_little(block + 1, 3);
        offset += sizeof block + size;
        if (block[0] == SOUND || block[0] == NEW_SOUND) {
            warn_if_cut(input, offset - size, size);
            return offset + SOX_SHORTFALL + 1 >= input->size ||
                   input_fail(input, "a VOC file of several blocks, or joined to another, cannot "
                                     "be read; " DECODE_ELSEWHERE);
        }
    }
    return true;
}

/* A MIDI sample dump has packets of 120 bytes, of which each holds 7 bits. */
static bool measure_dump(survey *self) {
    enum { HEADER_BYTES = 21, PACKET_BYTES = 127, PACKET_LOAD = 120 };
    const unsigned char *head = self->head;
    const size_t samples = head[10] | (size_t)head[11] << 7 | (size_t)head[12] << 14;
    const size_t per_packet = PACKET_LOAD / size_max(size_ceil_div(head[6], 7), 1);
    const size_t bytes = size_ceil_div(samples, per_packet) * PACKET_BYTES;
    sound_file *file = self->file;
    const size_t offset = file->start + HEADER_BYTES;
    warn_if_cut(file->input, offset, bytes);
    /* libsndfile would make up the samples that are missing. */
    const size_t present =
        size_min(samples, bytes_from(file->input, offset) / PACKET_BYTES * per_packet);
    file->patch_offset = file->start + 10;
    file->patch_width = 3;
    for (size_t i = 0; i < file->patch_width; i++) {
        file->patch[i] = present >> 7 * i & 0x7F;
    }
    sample_span packets = {.offset = offset, .size = bytes};
    trailer after;
    file->end = size_min(offset + bytes, file->input->size);
    if (!trailer_pass(file->input, &packets, &after)) {
        return false;
    }
    self->found->next = after.next;
    return true;
}

/* A stream that declares no length would be decoded on into the next file. */
static bool measure_flac(survey *self) {
    enum { LENGTH_AT = 21, LENGTH_BITS = 36 };
    sound_file *file = self->file;
    const bool is_sized = load_big(self->head + LENGTH_AT, 5) % ((uint64_t)1 << LENGTH_BITS) != 0;
    size_t frames = 0; /* the blocks before them may hold the header of a WAV */
    if (!metadata_note_flac(file->input, file->start, &frames) ||
        (!is_sized && !joined_find(file->input, frames, 'f', &file->end))) {
        return false;
    }
    self->found->flac_frames = frames;
    self->found->is_open = is_sized;
    self->found->next = file->end < file->input->size ? file->end : 0;
    return tags_trim(file->input, &file->end);
}

static bool measure_by_head(survey *self) {
    enum { AIFF_LEAD = 8, CAF_LEAD = 4, AVR_HEADER = 128, WVE_HEADER = 32, XI_HEADER = 338 };
    enum { IRCAM_HEADER = 1024, PAF_HEADER = 2048 };
    const unsigned char *head = self->head;
    if (is_named(head, "fLaC")) {
        return measure_flac(self);
    }
    if (is_named(head, "OggS")) {
        return extent_measure_ogg(self->file, self->found);
    }
    if (is_named(head, "FORM") && head[8] == 'A') {
        return read_exact_rate(self, false) && measure_chunks(self, &iff_chunks, "SSND", AIFF_LEAD);
    }
    if (is_among(head, "FORMRIFX")) {
        return measure_chunks(self, &iff_chunks, head[0] == 'F' ? "BODY" : "data", 0);
    }
    if (is_named(head, "caff")) {
        return read_exact_rate(self, true) && measure_chunks(self, &caf_chunks, "data", CAF_LEAD);
    }
    if (is_among(head, ".snddns.")) {
        return measure_au(self);
    }
    if (is_named(head, "NIST")) {
        return measure_sphere(self);
    }
    if (is_named(head, "Crea")) {
        return measure_voc(self);
    }
    if (is_named(head, "2BIT")) {
        return settle_plain(self, AVR_HEADER,
                            load_big(head + 26, 4) * (head[13] != 0 ? 2U : 1U) * (head[15] / 8U));
    }
    if (is_named(head, "ALaw")) {
        return settle_plain(self, WVE_HEADER, load_big(head + 18, 4));
    }
    if (is_named(head, "Exte")) {
        return settle_plain(self, XI_HEADER, load_little(head + 298, 4));
    }
    if (head[0] == 0xF0 && head[1] == 0x7E && head[3] == 1) {
        return measure_dump(self);
    }
    /* The rest declare no size. */
    if (is_named(head, "PVF1")) {
        return settle_plain(self, 6 + strcspn((const char *)head + 5, "\n"), UINT64_MAX);
    }
    if (is_among(head, " paffap ")) {
        return settle_plain(self, PAF_HEADER, UINT64_MAX);
    }
    return head[0] != 0x64 || head[1] != 0xA3 || head[3] != 0 ||
           settle_plain(self, IRCAM_HEADER, UINT64_MAX);
}

bool extent_measure(sound_file *file, file_extent *found) {
    survey self = {.file = file, .found = found};
    size_t got = 0;
    *found = (file_extent){0};
    file->end = file->input->size;
    if (!wav_inspect_later(file->input, file->start, &found->wav)) {
        return false;
    }
    if (found->wav.refusal != NULL) {
        return input_fail(file->input, "%s", found->wav.refusal);
    }
    return found->wav.data.offset != 0
               ? measure_wav(file, found)
               : input_read(file->input, self.head, file->start, HEAD_BYTES, &got) &&
                     measure_by_head(&self);
}
