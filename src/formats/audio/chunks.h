/* The named, sized pieces of which WAV, Wave64, AIFF and CAF files are made. */
#ifndef FORMATS_AUDIO_CHUNKS_H
#define FORMATS_AUDIO_CHUNKS_H

#include <stdint.h>
#include <string.h>

#include "data/files/input.h"

enum { MOST_CHUNKS = 4096 };

typedef struct {
    size_t first; /* where the first chunk starts */
    size_t name_bytes;
    size_t size_bytes;
    size_t alignment;
    bool is_big_endian;
    bool counts_header; /* a size includes the name and itself */
} chunk_style;

extern const chunk_style riff_chunks, wave64_chunks, iff_chunks, caf_chunks;

typedef struct {
    bool exists;           /* otherwise the input ends before its body */
    unsigned char name[4]; /* the start of a longer one */
    size_t offset;         /* of the body */
    uint64_t size;         /* of the body, as declared */
    size_t next;           /* where the next chunk starts, or SIZE_MAX */
} chunk;

bool chunk_peek(input_file *input, const chunk_style *style, size_t offset, chunk *found);

/* The first chunk of that name in the file at `start` of a seekable input. */
bool chunk_find(input_file *input, const chunk_style *style, size_t start, const char *name,
                chunk *found);

/* Lets a pipe forget all before `offset`. *is_reached is false if the input ends before it. */
bool chunk_move_on(input_file *input, size_t offset, bool *is_reached);

static inline bool is_named(const unsigned char *bytes, const char *name) {
    return memcmp(bytes, name, 4) == 0;
}

/* `names` are four letters each, with nothing between. */
bool is_among(const unsigned char *bytes, const char *names);

/* Whether four bytes could be the name of a chunk. */
bool is_chunk_name(const unsigned char *bytes);

static inline uint64_t load_big(const unsigned char *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* Both give the place after what they store. */
static inline unsigned char *store_big(unsigned char *bytes, uint64_t value, size_t width) {
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (unsigned char)(value >> (8 * (width - 1 - i)));
    }
    return bytes + width;
}

static inline unsigned char *store_name(unsigned char *bytes, const char *name) {
    memcpy(bytes, name, 4);
    return bytes + 4;
}

#endif
