/* The numbers that the reader and the writer of WAV share. */
#ifndef FORMATS_AUDIO_RIFF_H
#define FORMATS_AUDIO_RIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TAG_PCM = 1,
    TAG_FLOAT = 3,
    TAG_MPEG = 0x50,
    TAG_MP3 = 0x55,
    TAG_EXTENSIBLE = 0xFFFE,
    CHUNK_HEADER_BYTES = 8,
    WAVE64_CHUNK_HEADER_BYTES = 24,
    PLAIN_FORMAT_BYTES = 16,
    EXTENSIBLE_FORMAT_BYTES = 40,
    DS64_BYTES = 28,
    GUID_TAIL_BYTES = 14,
};

/* What follows the format tag in the identifier of an extensible format. */
#define GUID_TAIL "\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71"

static inline bool is_mpeg_tag(unsigned tag) {
    return tag == TAG_MP3 || tag == TAG_MPEG;
}

/* The speakers of mono, stereo, quad, 5.1 and 7.1. Other numbers of channels have no usual ones. */
static inline uint32_t usual_speakers(size_t channels) {
    static const uint32_t masks[] = {[1] = 0x4, [2] = 0x3, [4] = 0x33, [6] = 0x3F, [8] = 0x63F};
    return channels < sizeof masks / sizeof masks[0] ? masks[channels] : 0;
}

#endif
