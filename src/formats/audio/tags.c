#include "formats/audio/tags.h"

#include <string.h>

#include "base/checked.h"
#include "data/files/bytes.h"

enum {
    ID3V1_BYTES = 128,
    ID3V2_HEADER_BYTES = 10,
    ID3V2_HAS_FOOTER = 0x10,
    APE_HEADER_BYTES = 32, /* and its footer's */
    APE_HAS_HEADER = 0x80,
    APE_IS_HEADER = 0x20,
};

static bool is_ape(const unsigned char *head) {
    return memcmp(head, "APETAGEX", 8) == 0;
}

/* From its header or its footer. The declared size leaves the header out. */
static size_t ape_size(const unsigned char *head) {
    return size_add((size_t)load_little(head + 12, 4),
                    (head[23] & APE_HAS_HEADER) != 0 ? APE_HEADER_BYTES : 0U);
}

size_t tag_size(const unsigned char head[TAG_HEAD_BYTES]) {
    if (memcmp(head, "ID3", 3) == 0 && head[3] >= 2 && head[3] <= 4) {
        size_t size = 0;
        for (size_t i = 6; i < ID3V2_HEADER_BYTES; i++) {
            size = size << 7 | (head[i] & 0x7FU);
        }
        return size + ((head[5] & ID3V2_HAS_FOOTER) != 0 ? 2U : 1U) * (size_t)ID3V2_HEADER_BYTES;
    }
    if (is_ape(head)) {
        return (head[23] & APE_IS_HEADER) != 0 ? ape_size(head) : APE_HEADER_BYTES;
    }
    return memcmp(head, "TAG", 3) == 0 ? ID3V1_BYTES : 0;
}

bool tags_skip(input_file *input, size_t *offset) {
    for (size_t size = 1; size > 0; *offset = size_add(*offset, size)) {
        unsigned char head[TAG_HEAD_BYTES] = {0};
        size_t got = 0;
        if (!input_read(input, head, *offset, sizeof head, &got)) {
            return false;
        }
        size = tag_size(head);
        if (size > 0) {
            input_leave_out(input, "its tags");
        }
    }
    return true;
}

/* Leaves `head` as it is if the input is shorter than `distance`. */
static bool read_before(input_file *input, size_t end, size_t distance, unsigned char *head) {
    size_t got = 0;
    return end < distance || input_read(input, head, end - distance, TAG_HEAD_BYTES, &got);
}

bool tags_trim(input_file *input, size_t *end) {
    const size_t given = *end;
    unsigned char head[TAG_HEAD_BYTES] = {0};
    if (!read_before(input, *end, ID3V1_BYTES, head)) {
        return false;
    }
    if (memcmp(head, "TAG", 3) == 0 && memcmp(head, "TAGEX", 5) != 0) {
        *end -= ID3V1_BYTES;
    }
    if (!read_before(input, *end, APE_HEADER_BYTES, head)) {
        return false;
    }
    if (is_ape(head) && ape_size(head) <= *end) {
        *end -= ape_size(head);
    }
    if (*end < given) {
        input_leave_out(input, "its tags");
    }
    return true;
}
