#include "formats/audio/metadata.h"

#include <strings.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/audio/signal_chunk.h"

enum { HEAD_BYTES = 40 };

#define SOX_COMMENT "Processed by SoX"

static bool is_only_an_encoder(const chunk *piece, const unsigned char *body) {
    enum { LIST_TEXT_AT = 12, COMMENT_TEXT_AT = 10 };
    if (is_named(piece->name, "LIST")) {
        return piece->size < LIST_TEXT_AT ||
               (memcmp(body, "INFOISFT", 8) == 0 &&
                piece->size <= LIST_TEXT_AT + load_little(body + 8, 4) + 1);
    }
    return is_named(piece->name, "COMT") && load_big(body, 2) == 1 &&
           memcmp(body + COMMENT_TEXT_AT, SOX_COMMENT, strlen(SOX_COMMENT)) == 0;
}

bool metadata_note_chunk(input_file *input, const chunk *piece) {
    static const char essential[] = "fmt factds64COMMFVERCHANdescchankukipakt" SIGNAL_CHUNK_NAME;
    static const char dispensable[] = "JUNKjunkPAD FLLRfreePEAKpeaklevl";
    unsigned char body[HEAD_BYTES] = {0};
    size_t got = 0;
    if (piece->size == 0 || is_among(piece->name, essential) ||
        is_among(piece->name, dispensable)) {
        return true;
    }
    if (!input_peek(input, body, piece->offset,
                    piece->size < sizeof body ? (size_t)piece->size : sizeof body, &got)) {
        return false;
    }
    if (!is_chunk_name(piece->name)) {
        input_leave_out(input, "one of its chunks");
    } else if (!is_only_an_encoder(piece, body)) {
        input_leave_out(input, "its '%.4s' chunk", (const char *)piece->name);
    }
    return true;
}

static bool starts_with(const unsigned char *text, const char *start) {
    return strncasecmp((const char *)text, start, strlen(start)) == 0;
}

/* The block holds the encoder's name, a count, and the comments. Each text follows its length. */
static bool note_comments(input_file *input, size_t offset, size_t end) {
    for (size_t count = 0; offset < end && count < MOST_CHUNKS; count++) {
        unsigned char field[4 + HEAD_BYTES] = {0};
        const unsigned char *text = field + 4;
        size_t got = 0;
        if (!input_read(input, field, offset, sizeof field, &got)) {
            return false;
        }
        if (count > 0 && !starts_with(text, "encoder=") &&
            !starts_with(text, "comment=" SOX_COMMENT) &&
            !starts_with(text, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=")) {
            input_leave_out(input, "its tags");
            break;
        }
        offset = size_add(offset + (count == 0 ? 8U : 4U), (size_t)load_little(field, 4));
    }
    return true;
}

bool metadata_note_flac(input_file *input, size_t start, size_t *end) {
    enum { APPLICATION = 2, COMMENTS = 4, CUE_SHEET = 5, PICTURE = 6, IS_LAST = 0x80 };
    unsigned char head[4] = {0};
    size_t offset = start + 4;
    for (size_t count = 0; (head[0] & IS_LAST) == 0 && count < MOST_CHUNKS; count++) {
        size_t got = 0;
        if (!input_read(input, head, offset, sizeof head, &got)) {
            return false;
        }
        if (got < sizeof head) {
            break;
        }
        const int type = head[0] & ~IS_LAST;
        const size_t body = offset + sizeof head;
        offset = body + (size_t)load_big(head + 1, 3);
        if (type == APPLICATION || type == CUE_SHEET || type == PICTURE) {
            input_leave_out(input, "%s",
                            type == PICTURE     ? "its picture"
                            : type == CUE_SHEET ? "its cue sheet"
                                                : "another program's data");
        } else if (type == COMMENTS && !note_comments(input, body, offset)) {
            return false;
        }
    }
    *end = offset;
    return true;
}

void metadata_note_tags(const sound_file *file) {
    const input_file *input = file->input;
    for (int kind = SF_STR_FIRST; kind <= SF_STR_LAST; kind++) {
        const char *text = file->library.sf_get_string(file->handle, kind);
        if (kind != SF_STR_SOFTWARE && text != NULL && *text != '\0' &&
            strcmp(text, SOX_COMMENT) != 0) {
            input_leave_out(input, "its tags");
        }
    }
}
