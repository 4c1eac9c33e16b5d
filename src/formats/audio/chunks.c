#include "formats/audio/chunks.h"

#include "base/checked.h"
#include "data/files/bytes.h"

enum { LONGEST_HEADER = 24 };

const chunk_style riff_chunks = {12, 4, 4, 2, false, false};
const chunk_style wave64_chunks = {40, 16, 8, 8, false, true};
const chunk_style iff_chunks = {12, 4, 4, 2, true, false};
const chunk_style caf_chunks = {8, 4, 8, 1, true, false};

bool is_among(const unsigned char *bytes, const char *names) {
    while (*names != '\0' && !is_named(bytes, names)) {
        names += 4;
    }
    return *names != '\0';
}

bool is_chunk_name(const unsigned char *bytes) {
    for (size_t i = 0; i < 4; i++) {
        if (bytes[i] < ' ' || bytes[i] > '~') {
            return false;
        }
    }
    return true;
}

bool chunk_peek(input_file *input, const chunk_style *style, size_t offset, chunk *found) {
    unsigned char head[LONGEST_HEADER] = {0};
    const size_t head_bytes = style->name_bytes + style->size_bytes;
    size_t got = 0;
    if (!input_peek(input, head, offset, head_bytes, &got)) {
        return false;
    }
    const unsigned char *field = head + style->name_bytes;
    uint64_t size = style->is_big_endian ? load_big(field, style->size_bytes)
                                         : load_little(field, style->size_bytes);
    if (style->counts_header) {
        size -= size < head_bytes ? size : head_bytes;
    }
    *found =
        (chunk){.exists = got == head_bytes, .offset = size_add(offset, head_bytes), .size = size};
    found->next = size > PTRDIFF_MAX
                      ? SIZE_MAX
                      : size_add(found->offset, size_round_up((size_t)size, style->alignment));
    memcpy(found->name, head, sizeof found->name);
    return true;
}

bool chunk_find(input_file *input, const chunk_style *style, size_t start, const char *name,
                chunk *found) {
    found->next = start + style->first;
    for (size_t count = 0; count < MOST_CHUNKS; count++) {
        if (!chunk_peek(input, style, found->next, found)) {
            return false;
        }
        if (!found->exists || is_named(found->name, name)) {
            return true;
        }
    }
    found->exists = false;
    return true;
}

bool chunk_move_on(input_file *input, size_t offset, bool *is_reached) {
    unsigned char none = 0;
    size_t got = 0;
    const bool moved = input_read(input, &none, offset, 0, &got);
    *is_reached = input->is_seekable ? offset <= input->size : offset == input->ahead_offset;
    return moved;
}
