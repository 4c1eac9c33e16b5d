#include "formats/audio/joined.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum { SEARCH_BYTES = 1 << 16 };

/* A question mark stands for any byte. */
#define HEADER(text)                                                                               \
    { text, sizeof(text) - 1 }
static const struct {
    const char *bytes;
    size_t count;
} headers[] = {
    HEADER("RIFF????WAVE"),
    HEADER("RIFX????WAVE"),
    HEADER("RF64????WAVE"),
    HEADER("BW64????WAVE"),
    HEADER("riff\x2e\x91\xcf\x11\xa5\xd6\x28\xdb"),
    HEADER("FORM????AIF"),
    HEADER("FORM????8SVX"),
    HEADER("FORM????16SV"),
    HEADER("fLaC\0\0\0\x22"),
    HEADER("fLaC\x80\0\0\x22"),
    HEADER("OggS\0\2\0\0\0\0\0\0"),
    HEADER(".snd\0\0??????\0\0\0"),
    HEADER("dns.??\0\0?????\0\0\0"),
    HEADER("caff\0\1\0\0desc"),
    HEADER("\0\0\0?ftyp"),
    HEADER("NIST_1A\n"),
    HEADER("Creative Voice"),
    HEADER(" paf\0\0\0\0"),
    HEADER("fap \0\0\0\0"),
    HEADER("PVF1\n"),
    HEADER("\x64\xa3?\0?????\0\0\0?\0?\0"),
    HEADER("\x64\xa3?\0????\0\0\0?\0?\0"),
    HEADER("2BIT??????????\0"),
    HEADER("ALawSoundFile"),
    HEADER("Extended Instrum"),
};
enum { HEADER_COUNT = sizeof headers / sizeof headers[0] };

static bool matches(size_t header, const unsigned char *bytes, size_t count) {
    const char *wanted = headers[header].bytes;
    for (size_t i = 0; i < headers[header].count; i++) {
        if (i == count || (wanted[i] != '?' && (unsigned char)wanted[i] != bytes[i])) {
            return false;
        }
    }
    return true;
}

bool joined_starts(const unsigned char *bytes, size_t count) {
    for (size_t header = 0; header < HEADER_COUNT; header++) {
        if (count > 0 && (unsigned char)headers[header].bytes[0] == bytes[0] &&
            matches(header, bytes, count)) {
            return true;
        }
    }
    return false;
}

/* Or 0, if the bytes are no header of layer III. */
static size_t mp3_frame_bytes(const unsigned char *head) {
    enum { MPEG_2 = 2, MPEG_1 = 3, LAYER_III = 1 };
    static const unsigned short kilobits[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const unsigned rates[4] = {44100, 48000, 32000};
    const unsigned version = head[1] >> 3 & 3U;
    const size_t bits = kilobits[version == MPEG_1][head[2] >> 4];
    const size_t rate = rates[head[2] >> 2 & 3];
    if (!starts_mpeg_frame(head) || (head[1] >> 1 & 3) != LAYER_III || bits == 0 || rate == 0) {
        return 0;
    }
    return (version >= MPEG_2 ? 144000U : 288000U) * bits / rate + (head[2] >> 1 & 1U);
}

bool joined_starts_mp3(input_file *input, size_t offset, bool *starts) {
    enum { RUN = 4 };
    *starts = true;
    for (size_t count = 0; *starts && count < RUN; count++) {
        unsigned char head[3] = {0};
        size_t got = 0;
        if (!input_peek(input, head, offset, sizeof head, &got)) {
            return false;
        }
        *starts = mp3_frame_bytes(head) > 0;
        offset += mp3_frame_bytes(head);
    }
    return true;
}

/* The first place before `limit` at which a header starts with that letter, or else `limit`. */
static size_t find_in_block(int letter, const unsigned char *block, size_t count, size_t limit) {
    for (const unsigned char *at = memchr(block, letter, limit); at != NULL;
         at = memchr(at + 1, letter, limit - (size_t)(at + 1 - block))) {
        if (joined_starts(at, count - (size_t)(at - block))) {
            return (size_t)(at - block);
        }
    }
    return limit;
}

bool joined_find(input_file *input, size_t offset, int letter, size_t *found) {
    unsigned char *block = malloc(SEARCH_BYTES + JOINED_HEAD_BYTES);
    bool well = block != NULL || report_no_memory(input->file.report);
    const int letters[] = {'R', 'F', 'f', 'O', letter};
    size_t passed = SEARCH_BYTES;
    for (; well && passed == SEARCH_BYTES; offset += passed) {
        size_t got = 0;
        well = input_read(input, block, offset, SEARCH_BYTES + JOINED_HEAD_BYTES, &got);
        passed = size_min(got, SEARCH_BYTES);
        for (size_t i = 0; well && i < sizeof letters / sizeof letters[0]; i++) {
            passed = find_in_block(letters[i], block, got, passed);
        }
    }
    free(block);
    *found = size_min(offset, input->size);
    return well;
}

bool joined_refuse(const input_file *input, size_t offset) {
    return input_fail(input,
                      "another file starts at byte %zu, and cannot be joined to the audio before "
                      "it: its format, rate, channels or description differ; part them with "
                      "'head -c %zu' and 'tail -c +%zu'",
                      offset, offset, offset + 1);
}
