/* A frame does not say how long it is. It ends where a header with the next number starts. */
#include "formats/audio/flac_walk.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "formats/audio/chunks.h"

enum {
    LONGEST_HEAD = 16,
    LEAST_WINDOW = 128 << 10,
    SEARCH_STEP = 256,
    SYNC = 0xFFF8,
    VARIES = 1, /* in the second byte: frames differ in size, and are numbered by sample */
};

static unsigned checksum(const unsigned char *bytes, size_t count, unsigned polynomial, int bits) {
    unsigned sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum ^= (unsigned)bytes[i] << (bits - 8);
        for (int bit = 0; bit < 8; bit++) {
            sum = sum << 1 ^ (sum >> (bits - 1)) * polynomial;
        }
    }
    return sum;
}

typedef unsigned char word __attribute__((vector_size(16), aligned(1), may_alias));

/* Each frame, and so any run of them, is a multiple of p(x) = x^16 + x^15 + x^2 + 1. Over GF(2),
 * p(x^128) is a power of p(x), so dividing by it first keeps the remainder, and takes only the XOR
 * of whole words. This spoils the bytes. */
static bool sums_hold(unsigned char *bytes, size_t count) {
    enum { DEGREE = 16, POLYNOMIAL = 0x18005 };
    word *words = (word *)bytes;
    const size_t whole = count / sizeof(word);
    size_t done = 0;
    if (whole > DEGREE) {
        word quotient = {0};
#pragma GCC unroll 4
        for (; done < whole - DEGREE; done++) {
            quotient ^= words[done];
            words[done + 14] ^= quotient;
            words[done + DEGREE] ^= quotient;
        }
        words[done] ^= quotient;
    }
    done *= sizeof(word);
    return checksum(bytes + done, count - done, POLYNOMIAL, DEGREE) == 0;
}

/* It is coded as UTF-8 codes a character. Gives the place after it. */
static const unsigned char *read_number(const unsigned char *at, uint64_t *number) {
    unsigned ones = 0;
    while (ones < 7 && (at[0] << ones & 0x80) != 0) {
        ones++;
    }
    *number = *at++ & 0x7FU >> ones;
    for (; ones > 1; ones--) {
        *number = *number << 6 | (*at++ & 0x3FU);
    }
    return at;
}

/* The samples of the frame whose header this is, if `samples` come before it. Otherwise 0. */
static size_t block_size_at(const flac_walk *walk, const unsigned char *head, size_t samples) {
    enum { SIZE_IN_BYTE = 6, SIZE_IN_TWO = 7, RATE_IN_BYTE = 12, FIRST_PAIRING = 8 };
    const unsigned char *first = walk->first_head;
    const unsigned size_code = head[2] >> 4;
    const unsigned rate_code = head[2] & 15U;
    const unsigned layout_code = head[3] >> 4;
    if (head[0] != first[0] || head[1] != first[1] || rate_code != (first[2] & 15U) ||
        (head[3] & 15) != (first[3] & 15) || size_code == 0 ||
        (layout_code < FIRST_PAIRING ? layout_code + 1 : 2) != walk->channels) {
        return 0;
    }
    uint64_t number = 0;
    const unsigned char *at = read_number(head + 4, &number);
    const size_t size_bytes = size_code == SIZE_IN_BYTE ? 1 : size_code == SIZE_IN_TWO ? 2 : 0;
    const size_t size = size_bytes > 0             ? (size_t)load_big(at, size_bytes) + 1
                        : size_code == 1           ? 192
                        : size_code < SIZE_IN_BYTE ? (size_t)144 << size_code
                                                   : (size_t)1 << size_code;
    at += size_bytes + (rate_code < RATE_IN_BYTE ? 0U : rate_code == RATE_IN_BYTE ? 1U : 2U);
    const bool is_next = number * ((head[1] & VARIES) != 0 ? 1 : walk->largest_block) == samples;
    const bool is_whole = at < walk->window + walk->filled;
    return is_next && is_whole && checksum(head, (size_t)(at + 1 - head), 0x107, 8) == 0 ? size : 0;
}

/* The loop has a fixed length and no branch, so that it becomes vector code. */
static bool has_sync(const unsigned char *bytes, unsigned char second) {
    unsigned char found = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < SEARCH_STEP; i++) {
        found |= (unsigned char)(-(bytes[i] == 0xFF) & -(bytes[i + 1] == second));
    }
    return found != 0;
}

/* Moves *place to the frame that has `samples` before it, and gives its size; or 0. */
static size_t find_frame(const flac_walk *walk, size_t samples, size_t *place) {
    for (size_t from = *place + 1; from < walk->filled; from += SEARCH_STEP) {
        if (!has_sync(walk->window + from, walk->first_head[1])) {
            continue;
        }
        for (size_t at = from; at < size_min(from + SEARCH_STEP, walk->filled); at++) {
            const size_t size =
                walk->window[at] == 0xFF ? block_size_at(walk, walk->window + at, samples) : 0;
            if (size > 0) {
                *place = at;
                return size;
            }
        }
    }
    return 0;
}

/* Zeros follow the bytes, for the search to run into. */
static bool fill_window(flac_walk *walk) {
    const size_t wanted = size_min(walk->window_bytes, walk->end - walk->offset) - walk->filled;
    size_t got = 0;
    if (!input_read(walk->input, walk->window + walk->filled, walk->offset + walk->filled, wanted,
                    &got)) {
        return false;
    }
    walk->filled += got;
    memset(walk->window + walk->filled, 0, SEARCH_STEP + LONGEST_HEAD);
    return true;
}

bool flac_walk_begin(flac_walk *walk, input_file *input, size_t start, size_t frames, size_t end) {
    enum { BLOCKS_AT = 8, FORMAT_AT = 18, LENGTH_BITS = 36, INFO_BYTES = 34 };
    unsigned char header[FLAC_HEADER_BYTES] = {0};
    size_t got = 0;
    if (!input_read(input, header, start, sizeof header, &got)) {
        return false;
    }
    if ((load_big(header + 4, 4) & INT32_MAX) != INFO_BYTES || frames >= end) {
        return true;
    }
    const uint64_t format = load_big(header + FORMAT_AT, 8);
    const uint64_t declared = format % ((uint64_t)1 << LENGTH_BITS);
    const size_t bits = (size_t)(format >> LENGTH_BITS & 31) + 1;
    *walk = (flac_walk){.offset = frames,
                        .declared = declared == 0 ? SIZE_MAX : (size_t)declared,
                        .input = input,
                        .end = end,
                        .channels = (size_t)(format >> (LENGTH_BITS + 5) & 7) + 1,
                        .largest_block = (size_t)load_big(header + BLOCKS_AT + 2, 2)};
    /* That is twice a frame that is not compressed at all. */
    walk->window_bytes = size_max(walk->largest_block * walk->channels * bits / 4, LEAST_WINDOW);
    walk->window = malloc(walk->window_bytes + SEARCH_STEP + LONGEST_HEAD);
    if (!(walk->window != NULL ? fill_window(walk) : report_no_memory(input->file.report))) {
        return false;
    }
    memcpy(walk->first_head, walk->window, sizeof walk->first_head);
    const uint64_t sync = load_big(walk->first_head, 2);
    const bool is_fixed = load_big(header + BLOCKS_AT, 2) == walk->largest_block;
    if (sync == (SYNC | VARIES) || (sync == SYNC && is_fixed)) {
        walk->block_size = block_size_at(walk, walk->window, 0);
    }
    walk->goes_on = walk->block_size > 0;
    return true;
}

/* Passes the frames that end in the window, until the stream has `enough` samples. */
static void pass_frames(flac_walk *walk, size_t enough) {
    size_t place = 0;
    size_t samples = walk->samples;
    size_t size = walk->block_size;
    while (samples < enough && samples + size < walk->declared) {
        const size_t next_size = find_frame(walk, samples + size, &place);
        if (next_size == 0) {
            break;
        }
        samples += size;
        size = next_size;
    }
    walk->goes_on = place > 0 && sums_hold(walk->window, place);
    if (walk->goes_on) {
        walk->offset += place;
        walk->samples = samples;
        walk->block_size = size;
        walk->filled -= place;
        memmove(walk->window, walk->window + place, walk->filled);
    }
}

bool flac_walk_cut(flac_walk *walk, audio_piece *piece) {
    const size_t before = walk->samples;
    const size_t enough = before + PIECE_ELEMENTS / walk->channels;
    piece->start = walk->offset;
    while (walk->goes_on && walk->samples < enough) {
        if (!fill_window(walk)) {
            return false;
        }
        pass_frames(walk, enough);
    }
    piece->end = walk->offset;
    piece->count = (walk->samples - before) * walk->channels;
    return true;
}

void flac_walk_release(flac_walk *walk) {
    free(walk->window);
    *walk = (flac_walk){0};
}
