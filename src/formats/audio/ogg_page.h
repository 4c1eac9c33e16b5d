/* The layout of one page of Ogg. */
#ifndef FORMATS_AUDIO_OGG_PAGE_H
#define FORMATS_AUDIO_OGG_PAGE_H

#include <stdbool.h>

#include "base/checked.h"
#include "data/files/bytes.h"

enum { FLAGS_AT = 5, POSITION_AT = 6, SERIAL_AT = 14, NUMBER_AT = 18, CHECKSUM_AT = 22 };
enum { CONTINUED_PAGE = 1, FIRST_PAGE = 2, LAST_PAGE = 4 };

/* The header ends with a count of segments, whose sizes follow. A short one ends a packet. */
enum { PAGE_HEADER_BYTES = 27, MOST_SEGMENTS = 255, FULL_SEGMENT = 255 };

/* By the `got` bytes of it that were read. */
static inline size_t page_bytes(const unsigned char *page, size_t got) {
    const size_t header_bytes = PAGE_HEADER_BYTES + (size_t)page[PAGE_HEADER_BYTES - 1];
    size_t bytes = header_bytes;
    for (size_t segment = PAGE_HEADER_BYTES; segment < size_min(got, header_bytes); segment++) {
        bytes += page[segment];
    }
    return bytes;
}

typedef struct {
    uint32_t of_byte[256];
} page_sums;

void page_sums_fill(page_sums *sums);

/* This clears the sum in the page. */
bool page_sum_holds(const page_sums *sums, unsigned char *page, size_t bytes);

#endif
