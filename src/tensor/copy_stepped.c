/* Copying many short runs, where a call of memcpy for each would take longer than the copy. */
#include <string.h>

#include "tensor/copy.h"

#define INLINED static inline __attribute__((always_inline))

enum { GROUP_BYTES = 32 };

/* Each run is one move of `width` bytes, or two that overlap. */
INLINED void move_runs(char *to, size_t to_step, const char *from, ptrdiff_t from_step,
                       size_t count, size_t bytes, size_t width) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        char *run = to + i * to_step;
        const char *source = from + (ptrdiff_t)i * from_step;
        memcpy(run, source, width);
        if (bytes != width) {
            memcpy(run + bytes - width, source + bytes - width, width);
        }
    }
}

/* Every other element. The inner loop has a fixed length so that it becomes vector code. */
#define DEFINE_HALVE(name, type)                                                                   \
    static size_t name(char *to, const char *from, size_t count) {                                 \
        enum { GROUP = GROUP_BYTES / sizeof(type) };                                               \
        size_t done = 0;                                                                           \
        for (; done + GROUP < count; done += GROUP) {                                              \
            type both[2 * GROUP];                                                                  \
            type kept[GROUP];                                                                      \
            memcpy(both, from + 2 * done * sizeof(type), sizeof both);                             \
            for (size_t i = 0; i < GROUP; i++) {                                                   \
                kept[i] = both[2 * i];                                                             \
            }                                                                                      \
            memcpy(to + done * sizeof(type), kept, sizeof kept);                                   \
        }                                                                                          \
        return done;                                                                               \
    }
DEFINE_HALVE(halve_1, uint8_t)
DEFINE_HALVE(halve_2, uint16_t)
DEFINE_HALVE(halve_4, uint32_t)

/* Elements of 1, 2 or 4 bytes, backward from `last`, a word at a time. */
INLINED size_t reverse_words(char *to, const char *last, size_t count, size_t bytes) {
    const uint64_t halves = 0x0000FFFF0000FFFF;
    const size_t words = count * bytes / sizeof(uint64_t);
#pragma GCC unroll 4
    for (size_t i = 0; i < words; i++) {
        uint64_t word = 0;
        memcpy(&word, last + bytes - (i + 1) * sizeof word, sizeof word);
        word = bytes == 1 ? __builtin_bswap64(word) : word << 32 | word >> 32;
        word = bytes == 2 ? (word & halves) << 16 | (word >> 16 & halves) : word;
        memcpy(to + i * sizeof word, &word, sizeof word);
    }
    return words * sizeof(uint64_t) / bytes;
}

INLINED void move_elements(char *to, size_t to_step, const char *from, ptrdiff_t from_step,
                           size_t count, size_t bytes) {
    size_t done = 0;
    if (to_step == bytes && from_step == -(ptrdiff_t)bytes) {
        done = reverse_words(to, from, count, bytes);
    } else if (to_step == bytes && from_step == 2 * (ptrdiff_t)bytes) {
        done = (bytes == 1 ? halve_1 : bytes == 2 ? halve_2 : halve_4)(to, from, count);
    }
    if (done < count) {
        move_runs(to + done * to_step, to_step, from + (ptrdiff_t)done * from_step, from_step,
                  count - done, bytes, bytes);
    }
}

void copy_stepped(void *to, size_t to_step, const void *from, ptrdiff_t from_step, size_t count,
                  size_t bytes) {
#define MOVE(move, ...) move(to, to_step, from, from_step, count, __VA_ARGS__)
    if (bytes == 1) {
        MOVE(move_elements, 1);
    } else if (bytes == 2) {
        MOVE(move_elements, 2);
    } else if (bytes == 3) {
        MOVE(move_runs, 3, 2);
    } else if (bytes == 4) {
        MOVE(move_elements, 4);
    } else if (bytes == 8) {
        MOVE(move_runs, 8, 8);
    } else if (bytes == 0 || bytes > 64) {
        MOVE(move_runs, bytes, bytes);
    } else if (bytes < 8) {
        MOVE(move_runs, bytes, 4);
    } else if (bytes <= 16) {
        MOVE(move_runs, bytes, 8);
    } else if (bytes <= 32) {
        MOVE(move_runs, bytes, 16);
    } else {
        MOVE(move_runs, bytes, 32);
    }
}
