#include "formats/audio/wav_end.h"

#include <stdlib.h>

#include "formats/audio/complaints.h"
#include "formats/audio/riff.h"
#include "formats/audio/trailer.h"

static bool has_header_at(input_file *input, size_t offset, bool *has_header) {
    unsigned char head[WAV_MAGIC_BYTES];
    size_t got = 0;
    const bool peeked = input_peek(input, head, offset, sizeof head, &got);
    *has_header = peeked && got == sizeof head && wav_starts(head, got);
    return peeked;
}

bool wav_search_end(input_file *input, wav_contents *wav, size_t searched, size_t count,
                    unsigned char *block) {
    const size_t offset = wav->data.offset + searched;
    const int letter = wav->is_wave64 ? 'r' : 'R';
    size_t got = 0;
    if (!input_peek(input, block, offset, count, &got)) {
        return false;
    }
    bool has_header = false;
    size_t at = 0;
    for (const unsigned char *found = memchr(block, letter, got); found != NULL && !has_header;
         found = memchr(found + 1, letter, got - at - 1)) {
        at = (size_t)(found - block);
        /* A live pipe is kept waiting only if its last bytes could start a header. */
        if (wav_starts(found, got - at) && !has_header_at(input, offset + at, &has_header)) {
            return false;
        }
    }
    if (has_header) {
        wav->data.size = searched + at;
    } else if (got < count) {
        const size_t bytes = wav->data.size = searched + got;
        const bool is_padding = bytes % wav->frame_bytes == 1 && bytes % 2 == 0;
        if (wav->is_plain && bytes % wav->frame_bytes != 0 && !is_padding) {
            warn_of_half_a_sample(input);
        }
    }
    return true;
}

static sample_span span_of(const wav_contents *wav) {
    return (sample_span){wav->is_wave64 ? &wave64_chunks : &riff_chunks, wav->data.offset,
                         wav->data.size, wav->file_end, is_mpeg_tag(wav->tag)};
}

bool wav_drop_stale_size(input_file *input, wav_contents *wav) {
    const sample_span span = span_of(wav);
    bool is_stale = false;
    if (!trailer_is_samples(input, &span, wav->frame_bytes, &is_stale)) {
        return false;
    }
    if (is_stale) {
        warn_of_stale_size(input);
        wav->data.size = SIZE_MAX;
    }
    return true;
}

bool wav_find_end(input_file *input, wav_contents *wav) {
    const size_t declared = wav->data.size;
    if (declared != SIZE_MAX && !wav_drop_stale_size(input, wav)) {
        return false;
    }
    if (wav->data.size != SIZE_MAX) {
        return true;
    }
    unsigned char *block = malloc(WAV_SEARCH_BYTES);
    bool is_sound = block != NULL || report_no_memory(input->file.report);
    for (size_t searched = declared == SIZE_MAX ? 0 : declared - declared % wav->frame_bytes;
         is_sound && wav->data.size == SIZE_MAX; searched += WAV_SEARCH_BYTES) {
        is_sound = wav_search_end(input, wav, searched, WAV_SEARCH_BYTES, block);
    }
    free(block);
    return is_sound;
}

static bool read_late(input_file *input, const chunk *piece, wav_contents *wav) {
    return input->is_seekable
               ? wav_read_description(input, piece, wav)
               : input_fail(input,
                            "its '%.4s' chunk says what the samples mean, but stands after them, "
                            "which is too late in a pipe; give it as a file",
                            (const char *)piece->name);
}

bool wav_find_next(input_file *input, wav_contents *wav, size_t *header) {
    const sample_span span = span_of(wav);
    trailer after;
    if (!trailer_pass(input, &span, &after)) {
        return false;
    }
    *header = after.next;
    return (!after.signal.exists || wav->signal.offset != 0 ||
            read_late(input, &after.signal, wav)) &&
           (!after.radio.exists || wav->is_radio || wav->channels != 2 ||
            read_late(input, &after.radio, wav));
}
