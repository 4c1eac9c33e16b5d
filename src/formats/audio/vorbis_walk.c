/* libsndfile seeks by the positions that pages state, and some of ffmpeg's are wrong. So the
 * samples of each packet are counted too, and a piece ends only with a page on which both agree.
 * That page also leads into the next piece, since a packet overlaps only the one before it. */
#include "formats/audio/vorbis_walk.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PAGE = PAGE_HEADER_BYTES + MOST_SEGMENTS * (FULL_SEGMENT + 1),
    LONGEST_HEADER = 1 << 20, /* each piece reads it again */
    HEADER_PACKETS = 3,
    /* A page may hold a second of sound, and a decoder takes long to start. */
    USUAL_ELEMENTS = 2 * PIECE_ELEMENTS,
    MOST_ELEMENTS = 4 * USUAL_ELEMENTS,
};

/* Reads the next page of the stream. Clears `goes_on` if there is none that is whole. */
static bool read_page(vorbis_walk *walk) {
    unsigned char *page = walk->page;
    size_t got = 0;
    if (!input_read(walk->input, page, walk->offset, PAGE_HEADER_BYTES + MOST_SEGMENTS, &got)) {
        return false;
    }
    const size_t bytes = got < PAGE_HEADER_BYTES ? SIZE_MAX : page_bytes(page, got);
    walk->goes_on = bytes <= walk->end - walk->offset;
    if (!walk->goes_on) {
        return true;
    }
    if (bytes > got &&
        !input_read(walk->input, page + got, walk->offset + got, bytes - got, &got)) {
        return false;
    }
    if (walk->next_number == 0) {
        walk->serial = load_little(page + SERIAL_AT, 4);
    }
    walk->goes_on = load_little(page + SERIAL_AT, 4) == walk->serial &&
                    load_little(page + NUMBER_AT, 4) == walk->next_number++ &&
                    page_sum_holds(&walk->sums, page, bytes);
    walk->offset += bytes;
    return true;
}

static bool identify(vorbis_walk *walk) {
    enum { CHANNELS_AT = 11, BLOCKS_AT = 28, PACKET_BYTES = 30 };
    const unsigned char *packet = walk->page + PAGE_HEADER_BYTES + 1;
    if (packet[-2] != 1 || packet[-1] != PACKET_BYTES || memcmp(packet, "\1vorbis", 7) != 0) {
        return false;
    }
    walk->channels = packet[CHANNELS_AT];
    walk->block_sizes[0] = (size_t)1 << (packet[BLOCKS_AT] & 15);
    walk->block_sizes[1] = (size_t)1 << (packet[BLOCKS_AT] >> 4);
    return true;
}

bool vorbis_walk_begin(vorbis_walk *walk, input_file *input, size_t start, size_t end) {
    *walk = (vorbis_walk){.input = input, .offset = start, .end = end, .origin = UINT64_MAX};
    page_sums_fill(&walk->sums);
    walk->page = stream_chunk(input->limits, LONGEST_PAGE);
    if (walk->page == NULL || !read_page(walk)) {
        return false;
    }
    walk->goes_on = walk->goes_on && identify(walk);
    for (size_t packets = 1; walk->goes_on && packets < HEADER_PACKETS;) {
        if (!read_page(walk)) {
            return false;
        }
        const unsigned char *sizes = walk->page + PAGE_HEADER_BYTES;
        for (size_t i = 0; walk->goes_on && i < sizes[-1]; i++) {
            walk->goes_on = packets < HEADER_PACKETS && walk->offset - start <= LONGEST_HEADER;
            packets += sizes[i] < FULL_SEGMENT;
        }
    }
    walk->header_end = walk->rest.start = walk->offset;
    return true;
}

/* Gives the samples that a decoder would make of this page alone, or SIZE_MAX if it has no whole
 * packet. Encoders have a short mode and a long one, in that order; others would not agree. */
static size_t count_packets(vorbis_walk *walk) {
    const unsigned char *sizes = walk->page + PAGE_HEADER_BYTES;
    const unsigned char *data = sizes + sizes[-1];
    bool began_here = walk->open_block == 0;
    size_t primed_at = SIZE_MAX;
    walk->goes_on = began_here == ((walk->page[FLAGS_AT] & CONTINUED_PAGE) == 0);
    for (size_t i = 0; walk->goes_on && i < sizes[-1]; data += sizes[i++]) {
        if (walk->open_block == 0) {
            walk->goes_on = sizes[i] > 0 && (*data & 1) == 0;
            walk->open_block = walk->goes_on ? walk->block_sizes[*data >> 1 & 1] : 0;
        }
        if (sizes[i] < FULL_SEGMENT) {
            walk->counted += walk->last_block == 0 ? 0 : (walk->last_block + walk->open_block) / 4;
            walk->last_block = walk->open_block;
            walk->open_block = 0;
            primed_at = began_here ? size_min(primed_at, walk->counted) : primed_at;
            began_here = true;
        }
    }
    return primed_at == SIZE_MAX ? SIZE_MAX : walk->counted - primed_at;
}

/* Makes a piece of all up to this page, if it can end one. The last page may leave samples out. */
static void pass_page(vorbis_walk *walk, size_t page_start, bool may_end, audio_piece *piece) {
    const size_t before = walk->counted;
    const size_t lead = count_packets(walk);
    const uint64_t position = load_little(walk->page + POSITION_AT, 8);
    const bool is_last = (walk->page[FLAGS_AT] & LAST_PAGE) != 0;
    const size_t elements = (walk->counted - walk->samples) * walk->channels;
    if (walk->origin == UINT64_MAX && walk->last_block != 0) {
        walk->origin = position - walk->counted;
    }
    const uint64_t stated = position - walk->origin;
    const bool is_sure = walk->goes_on && walk->origin <= INT64_MAX && elements <= MOST_ELEMENTS;
    walk->is_done = is_sure && is_last && may_end && walk->offset == walk->end && walk->agrees &&
                    stated > before && stated <= walk->counted &&
                    walk->counted - stated < walk->block_sizes[1];
    walk->agrees = stated == walk->counted;
    walk->goes_on = !is_last && (is_sure || (walk->goes_on && walk->last_block == 0));
    if (walk->is_done ||
        (walk->goes_on && walk->agrees && lead != SIZE_MAX && elements >= USUAL_ELEMENTS)) {
        *piece = walk->rest;
        piece->end = walk->offset;
        piece->count = ((size_t)stated - walk->samples) * walk->channels;
        walk->samples = (size_t)stated;
        walk->rest = (audio_piece){.start = page_start, .lead = lead * walk->channels};
    }
}

bool vorbis_walk_cut(vorbis_walk *walk, bool may_end, audio_piece *piece) {
    while (walk->goes_on && piece->count == 0) {
        const size_t page_start = walk->offset;
        if (!read_page(walk)) {
            return false;
        }
        if (walk->goes_on) {
            pass_page(walk, page_start, may_end, piece);
        }
    }
    return true;
}

void vorbis_walk_release(vorbis_walk *walk) {
    free(walk->page);
    *walk = (vorbis_walk){0};
}
