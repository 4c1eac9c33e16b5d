#include "io/audio/wav_end.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/checked.h"
#include "io/audio/chunks.h"
#include "io/audio/riff.h"
#include "io/audio/signal_chunk.h"
#include "io/audio/tags.h"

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
            report_warn(input->file.report, "%s: the audio ends early, in the middle of a sample",
                        input->file.name);
        }
    }
    return true;
}

bool wav_find_end(input_file *input, wav_contents *wav) {
    if (wav->data.size != SIZE_MAX) {
        return true;
    }
    unsigned char *block = malloc(WAV_SEARCH_BYTES);
    bool is_sound = block != NULL || report_no_memory(input->file.report);
    for (size_t searched = 0; is_sound && wav->data.size == SIZE_MAX;
         searched += WAV_SEARCH_BYTES) {
        is_sound = wav_search_end(input, wav, searched, WAV_SEARCH_BYTES, block);
    }
    free(block);
    return is_sound;
}

/* The first bytes of whatever stands at `offset`, after the data. */
typedef struct {
    size_t offset;
    size_t got;
    unsigned char head[TAG_HEAD_BYTES];
} trailer;

static bool peek_trailer(input_file *input, size_t offset, trailer *found, bool *is_reached) {
    *found = (trailer){.offset = offset};
    return wav_move_on(input, offset, is_reached) &&
           (!*is_reached ||
            input_peek(input, found->head, offset, sizeof found->head, &found->got));
}

/* Some writers leave out the padding, which is therefore known by not starting a name. */
static bool skip_padding(input_file *input, size_t most, trailer *next) {
    size_t bytes = 0;
    bool is_reached = false;
    while (bytes < size_min(most, next->got) && !isalpha(next->head[bytes])) {
        bytes++;
    }
    return bytes == 0 || peek_trailer(input, next->offset + bytes, next, &is_reached);
}

/* Sets *size to that of the chunk or tag, or to 0 if it is neither. */
static bool measure_trailer(input_file *input, const chunk_style *style, const trailer *next,
                            size_t *size) {
    chunk piece;
    *size = tag_size(next->head);
    if (*size > 0 || !is_chunk_name(next->head)) {
        return true;
    }
    if (!chunk_peek(input, style, next->offset, &piece)) {
        return false;
    }
    if (is_named(piece.name, SIGNAL_CHUNK_NAME) || is_named(piece.name, "auxi")) {
        report_warn(input->file.report,
                    "%s: its '%.4s' chunk is ignored, as it stands after the samples; --rate, "
                    "--in-pairs and --center-freq say what it holds",
                    input->file.name, (const char *)piece.name);
    }
    *size = piece.exists && piece.size <= PTRDIFF_MAX
                ? piece.offset - next->offset + (size_t)piece.size
                : 0;
    return true;
}

bool wav_find_next(input_file *input, const wav_contents *wav, size_t *header) {
    const chunk_style *style = wav->is_wave64 ? &wave64_chunks : &riff_chunks;
    size_t offset = wav->data.offset;
    size_t size = wav->data.size;
    size_t passed = 0; /* the data itself is the first */
    *header = 0;
    for (; passed < MOST_CHUNKS; passed++) {
        trailer next;
        bool is_reached = false;
        if (!peek_trailer(input, size_add(offset, size), &next, &is_reached) ||
            !skip_padding(input, size_round_up(size, style->alignment) - size, &next)) {
            return false;
        }
        if (!is_reached) {
            break;
        }
        if (next.got >= WAV_MAGIC_BYTES && wav_starts(next.head, next.got)) {
            *header = next.offset;
            return true;
        }
        offset = next.offset;
        if (next.got < CHUNK_HEADER_BYTES) {
            return true;
        }
        if (!measure_trailer(input, style, &next, &size)) {
            return false;
        }
        if (size == 0) {
            passed++;
            break;
        }
    }
    /* Only a whole chunk or tag shows that the samples did end where the header says. */
    if (passed == 1) {
        report_warn(input->file.report,
                    "%s: data after the %zu bytes of audio that the header declares is ignored; "
                    "--in-dtype with --offset %zu reads all of it",
                    input->file.name, wav->data.size, wav->data.offset);
    }
    return true;
}
