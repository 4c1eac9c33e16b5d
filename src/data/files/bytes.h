/* Integers in file headers, and what bounds the sizes that they claim. */
#ifndef DATA_FILES_BYTES_H
#define DATA_FILES_BYTES_H

#include <stddef.h>
#include <stdint.h>

/* Deflate's best is a match of 258 bytes in two bits. */
enum { MOST_DEFLATION = 1032 };

static inline uint64_t load_little(const unsigned char *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

/* Gives the place after the integer. */
static inline unsigned char *store_little(unsigned char *bytes, uint64_t value, size_t width) {
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (unsigned char)(value >> (8 * i));
    }
    return bytes + width;
}

#endif
