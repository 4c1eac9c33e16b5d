#include "tensor/copy_narrow.h"

#include <stdint.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

enum { HELD_BYTES = 16, TILE_SIDE = 64 };
typedef uint8_t bytes __attribute__((vector_size(HELD_BYTES)));

/* Byte i is byte f(i, ...) of a followed by b. */
#define FOUR(f, i, ...)                                                                            \
    f(i, __VA_ARGS__), f((i) + 1, __VA_ARGS__), f((i) + 2, __VA_ARGS__), f((i) + 3, __VA_ARGS__)
#define SIXTEEN(f, ...)                                                                            \
    FOUR(f, 0, __VA_ARGS__), FOUR(f, 4, __VA_ARGS__), FOUR(f, 8, __VA_ARGS__),                     \
        FOUR(f, 12, __VA_ARGS__)
#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLED(a, b, ...) __builtin_shufflevector(a, b, SIXTEEN(__VA_ARGS__))
#else
#define SHUFFLED(a, b, ...) __builtin_shuffle(a, b, (bytes){SIXTEEN(__VA_ARGS__)})
#endif
#define ZIPPED(i, size, half)                                                                      \
    ((i) / (size) % 2 * 16 + (half)*8 + (i) / (2 * (size)) * (size) + (i) % (size))

/* Interleaves the elements of two vectors. */
INLINED void zip(bytes *to, bytes a, bytes b, size_t size) {
    to[0] = size == 1 ? SHUFFLED(a, b, ZIPPED, 1, 0) : SHUFFLED(a, b, ZIPPED, 2, 0);
    to[1] = size == 1 ? SHUFFLED(a, b, ZIPPED, 1, 1) : SHUFFLED(a, b, ZIPPED, 2, 1);
}

/* Takes `count` vectors as one matrix of `rows` rows, and transposes it, by zipping its two halves
 * log2(rows) times. The steps are those from vector to vector. */
INLINED void transpose_vectors(char *to, size_t to_step, const char *from, size_t from_step,
                               size_t count, size_t rows, size_t size) {
    bytes held[HELD_BYTES];
    bytes zipped[HELD_BYTES];
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        memcpy(&held[i], from + i * from_step, HELD_BYTES);
    }
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz((unsigned)rows); round++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count / 2; i++) {
            zip(&zipped[2 * i], held[i], held[i + count / 2], size);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < count; i++) {
            held[i] = zipped[i];
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_step, &held[i], HELD_BYTES);
    }
}

/* A matrix of `few` columns, or of as many rows, with no gaps on that side. */
INLINED copied_corner transpose_few(char *to, size_t to_stride, const char *from,
                                    size_t from_stride, size_t rows, size_t columns, size_t few,
                                    size_t size) {
    const size_t lanes = HELD_BYTES / size;
    if (columns == few && from_stride == few) {
        for (size_t r = 0; r + lanes <= rows; r += lanes) {
            transpose_vectors(to + r * size, to_stride * size, from + r * few * size, HELD_BYTES,
                              few, lanes, size);
        }
        return (copied_corner){rows / lanes * lanes, few};
    }
    for (size_t c = 0; c + lanes <= columns; c += lanes) {
        transpose_vectors(to + c * few * size, HELD_BYTES, from + c * size, from_stride * size, few,
                          few, size);
    }
    return (copied_corner){few, columns / lanes * lanes};
}

INLINED void transpose_squares(char *to, size_t to_step, const char *from, size_t from_step,
                               copied_corner whole, size_t size) {
    const size_t lanes = HELD_BYTES / size;
    for (size_t c = 0; c < whole.columns; c += lanes) {
        for (size_t r = 0; r < whole.rows; r += lanes) {
            transpose_vectors(to + c * to_step + r * size, to_step, from + r * from_step + c * size,
                              from_step, lanes, lanes, size);
        }
    }
}

/* Rows that lie a power of two apart evict each other from the cache, so each is touched once. */
INLINED void transpose_tile(char *to, size_t to_step, const char *from, size_t from_step,
                            size_t size) {
    _Alignas(HELD_BYTES) char tiles[2][sizeof(uint16_t) * TILE_SIDE * TILE_SIDE];
    const size_t step = TILE_SIDE * size;
    for (size_t r = 0; r < TILE_SIDE; r++) {
        memcpy(tiles[0] + r * step, from + r * from_step, step);
        __builtin_prefetch(to + r * to_step, 1, 2);
    }
    transpose_squares(tiles[1], step, tiles[0], step, (copied_corner){TILE_SIDE, TILE_SIDE}, size);
    for (size_t c = 0; c < TILE_SIDE; c++) {
        memcpy(to + c * to_step, tiles[1] + c * step, step);
    }
}

INLINED copied_corner transpose(char *to, size_t to_stride, const char *from, size_t from_stride,
                                size_t rows, size_t columns, size_t size) {
    const size_t lanes = HELD_BYTES / size;
#define TRY_FEW(few)                                                                               \
    if ((columns == (few) && from_stride == (few)) || (rows == (few) && to_stride == (few))) {     \
        return transpose_few(to, to_stride, from, from_stride, rows, columns, few, size);          \
    }
    TRY_FEW(2)
    TRY_FEW(4)
    TRY_FEW(8)
    const copied_corner whole = {rows / lanes * lanes, columns / lanes * lanes};
    if (rows == TILE_SIDE && columns == TILE_SIDE) {
        transpose_tile(to, to_stride * size, from, from_stride * size, size);
    } else {
        transpose_squares(to, to_stride * size, from, from_stride * size, whole, size);
    }
    return whole;
}

static copied_corner transpose_bytes(char *to, size_t to_stride, const char *from,
                                     size_t from_stride, size_t rows, size_t columns) {
    return transpose(to, to_stride, from, from_stride, rows, columns, 1);
}

static copied_corner transpose_shorts(char *to, size_t to_stride, const char *from,
                                      size_t from_stride, size_t rows, size_t columns) {
    return transpose(to, to_stride, from, from_stride, rows, columns, 2);
}

const copy_kernels byte_copiers = {transpose_bytes};
const copy_kernels short_copiers = {transpose_shorts};
