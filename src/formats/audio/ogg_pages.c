/* The extent of one link in a chain of Ogg streams. libsndfile decodes only the first, and its log
 * is no guide to a cut: it says the same of short files that are whole. */
#include <stdlib.h>

#include "formats/audio/complaints.h"
#include "formats/audio/extent.h"
#include "formats/audio/ogg_page.h"
#include "formats/audio/trailer.h"

void page_sums_fill(page_sums *sums) {
    enum { POLYNOMIAL = 0x04C11DB7 };
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
        uint32_t sum = byte << 24;
        for (int bit = 0; bit < 8; bit++) {
            sum = sum << 1 ^ (sum >> 31) * POLYNOMIAL;
        }
        sums->of_byte[byte] = sum;
    }
}

bool page_sum_holds(const page_sums *sums, unsigned char *page, size_t bytes) {
    const uint64_t stated = load_little(page + CHECKSUM_AT, 4);
    uint32_t sum = 0;
    memset(page + CHECKSUM_AT, 0, 4);
    for (size_t i = 0; i < bytes; i++) {
        sum = sum << 8 ^ sums->of_byte[sum >> 24 ^ page[i]];
    }
    return sum == stated;
}

/* libsndfile drops a damaged page. Its count of samples then falls short, but for the first page
 * with sound and the last: the stream would only seem shorter. So those are checked here. */
static bool check_page(input_file *input, size_t offset, size_t bytes) {
    unsigned char *page = malloc(bytes);
    if (page == NULL) {
        return report_no_memory(input->file.report);
    }
    page_sums sums;
    page_sums_fill(&sums);
    const bool well = input_peek_all(input, page, offset, bytes, "the data ends early") &&
                      (page_sum_holds(&sums, page, bytes) || refuse_damage(input, offset));
    free(page);
    return well;
}

bool extent_measure_ogg(sound_file *file, file_extent *found) {
    input_file *input = file->input;
    unsigned char page[PAGE_HEADER_BYTES + MOST_SEGMENTS];
    unsigned flags = FIRST_PAGE;
    size_t offset = file->start;
    size_t got = 0;
    bool has_sound = false;
    for (;; offset += page_bytes(page, got)) {
        if (!input_read(input, page, offset, sizeof page, &got)) {
            return false;
        }
        if (got < PAGE_HEADER_BYTES || !is_named(page, "OggS") ||
            (page[FLAGS_AT] & ~flags & FIRST_PAGE) != 0) {
            break;
        }
        flags = page[FLAGS_AT];
        const uint64_t position = load_little(page + POSITION_AT, 8);
        const bool is_outermost = (!has_sound && position != 0) || (flags & LAST_PAGE) != 0;
        const size_t bytes = page_bytes(page, got);
        if (is_outermost && offset + bytes <= input->size && !check_page(input, offset, bytes)) {
            return false;
        }
        has_sound = has_sound || (position != 0 && position != UINT64_MAX);
        if ((flags & FIRST_PAGE) != 0 && offset > file->start) {
            input_leave_out(input, "its other streams");
        }
    }
    found->is_cut = (flags & LAST_PAGE) == 0 || offset > input->size;
    file->end = size_min(offset, input->size);
    if (found->is_cut && got < PAGE_HEADER_BYTES) {
        return true;
    }
    const sample_span pages = {.offset = file->start, .size = file->end - file->start};
    bool goes_on = false;
    trailer after;
    if (!trailer_is_samples(input, &pages, PAGE_HEADER_BYTES, &goes_on)) {
        return false;
    }
    if (goes_on && found->is_cut) {
        return refuse_damage(input, offset);
    }
    if (!trailer_pass(input, &pages, &after)) {
        return false;
    }
    found->next = after.next;
    return true;
}
