#include "formats/audio/trailer.h"

#include "base/checked.h"
#include "formats/audio/complaints.h"
#include "formats/audio/joined.h"
#include "formats/audio/metadata.h"
#include "formats/audio/signal_chunk.h"
#include "formats/audio/tags.h"

enum {
    FURTHEST_LOOK = 1 << 20, /* which a pipe can hold */
    MOST_STRAY_BYTES = 4096,
    SHORTEST_CHUNK = 8,
};

typedef enum { FOUND_END, FOUND_FILE, FOUND_TAG, FOUND_CHUNK, FOUND_OTHER } finding;

typedef struct {
    finding kind;
    size_t offset;
    size_t size; /* of a tag or a chunk, with its header */
    chunk piece;
    size_t got;
    unsigned char head[TAG_HEAD_BYTES];
} item;

/* By the first bytes alone, so that samples may still pass for a chunk. */
static bool glance(input_file *input, const sample_span *span, size_t offset, item *found) {
    const chunk_style *style = span->style;
    *found = (item){.kind = FOUND_OTHER, .offset = offset};
    bool is_mp3 = false;
    if (!input_peek(input, found->head, offset, sizeof found->head, &found->got) ||
        (!span->is_mpeg && !joined_starts_mp3(input, offset, &is_mp3))) {
        return false;
    }
    found->size = tag_size(found->head);
    if (found->got == 0) {
        found->kind = FOUND_END;
    } else if (is_mp3 || joined_starts(found->head, found->got)) {
        found->kind = FOUND_FILE;
    } else if (found->size > 0) {
        found->kind = FOUND_TAG;
    } else if (style != NULL && is_chunk_name(found->head)) {
        if (!chunk_peek(input, style, offset, &found->piece)) {
            return false;
        }
        found->kind = found->piece.size <= PTRDIFF_MAX ? FOUND_CHUNK : FOUND_OTHER;
        found->size = found->piece.offset - offset + (size_t)found->piece.size;
    }
    return true;
}

/* These count even if they are cut short. RIFF stands for the cut header of another file. */
static bool is_well_known(const unsigned char *name) {
    static const char names[] =
        "LISTid3 ID3 cue bextiXMLaxml_PMXsmplJUNKauxiRIFFMARKANNOAPPLinfofree";
    return is_among(name, names) || is_named(name, SIGNAL_CHUNK_NAME);
}

/* Loud samples often spell a name. A chunk must also lie within the size that the file declares, or
 * end where something else starts. */
static bool confirm_chunk(input_file *input, const sample_span *span, item *found) {
    const size_t end = size_add(found->offset, found->size);
    if (is_well_known(found->head) || end - 1 <= span->file_end) {
        return true;
    }
    found->kind = FOUND_OTHER;
    if (found->size > FURTHEST_LOOK) {
        return true;
    }
    unsigned char last = 0;
    size_t got = 0;
    item padded;
    item unpadded;
    if (!input_peek(input, &last, end - 1, 1, &got) ||
        !glance(input, span, found->piece.next, &padded) || !glance(input, span, end, &unpadded)) {
        return false;
    }
    if (got == 1 && (padded.kind != FOUND_OTHER || unpadded.kind != FOUND_OTHER)) {
        found->kind = FOUND_CHUNK;
    }
    return true;
}

static bool identify(input_file *input, const sample_span *span, size_t offset, item *found) {
    return glance(input, span, offset, found) &&
           (found->kind != FOUND_CHUNK || confirm_chunk(input, span, found));
}

/* What follows `size` bytes at `offset`. Some writers leave out the padding. */
static bool identify_next(input_file *input, const sample_span *span, size_t offset, size_t size,
                          item *found) {
    const size_t padded = span->style == NULL ? size : size_round_up(size, span->style->alignment);
    return identify(input, span, size_add(offset, padded), found) &&
           (found->kind != FOUND_OTHER || padded == size ||
            identify(input, span, size_add(offset, size), found));
}

bool trailer_is_samples(input_file *input, const sample_span *span, size_t least,
                        bool *is_samples) {
    item next;
    if (!identify_next(input, span, span->offset, span->size, &next)) {
        return false;
    }
    const bool is_cut_chunk =
        next.got < SHORTEST_CHUNK && span->file_end >= next.offset + SHORTEST_CHUNK;
    *is_samples =
        next.kind == FOUND_OTHER && next.got >= size_min(least, sizeof next.head) && !is_cut_chunk;
    return true;
}

static bool judge_stray_bytes(input_file *input, const item *stray) {
    static const unsigned char zeros[TAG_HEAD_BYTES];
    unsigned char far = 0;
    size_t far_bytes = 0;
    if (stray->got < SHORTEST_CHUNK) {
        return true;
    }
    if (!input_peek(input, &far, stray->offset + MOST_STRAY_BYTES, 1, &far_bytes)) {
        return false;
    }
    const bool is_padding = memcmp(stray->head, zeros, sizeof zeros) == 0;
    if (far_bytes > 0 && !is_padding) {
        return input_fail(input,
                          "the audio ends at byte %zu, and what follows could be more sound; "
                          "'head -c %zu' gives the file without it",
                          stray->offset, stray->offset);
    }
    if (!is_padding) {
        warn_of_stray_bytes(input, stray->offset);
    } else if (far_bytes > 0) {
        input_leave_out(input, "the data after its audio");
    }
    return true;
}

bool trailer_pass(input_file *input, const sample_span *span, trailer *found) {
    item next = {.offset = span->offset, .size = span->size};
    *found = (trailer){0};
    for (size_t passed = 0; passed < MOST_CHUNKS; passed++) {
        bool is_reached = false;
        found->end = size_add(next.offset, next.size);
        if (!chunk_move_on(input, found->end, &is_reached) ||
            (is_reached && !identify_next(input, span, next.offset, next.size, &next))) {
            return false;
        }
        if (!is_reached || next.kind == FOUND_END) {
            return true;
        }
        if (next.kind == FOUND_FILE) {
            found->next = next.offset;
            return true;
        }
        if (next.kind == FOUND_OTHER) {
            return judge_stray_bytes(input, &next);
        }
        if (next.kind == FOUND_TAG) {
            input_leave_out(input, "its tags");
        } else if (!metadata_note_chunk(input, &next.piece)) {
            return false;
        } else if (is_named(next.head, SIGNAL_CHUNK_NAME)) {
            found->signal = next.piece;
        } else if (is_named(next.head, "auxi")) {
            found->radio = next.piece;
        }
    }
    return input_fail(input, "over %d chunks follow its samples; " DECODE_ELSEWHERE, MOST_CHUNKS);
}
