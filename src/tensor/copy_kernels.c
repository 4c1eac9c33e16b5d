#include "tensor/copy_kernels.h"

#include "tensor/lanes.h"

/* Zipping the two halves of a square's rows log2(LANES) times transposes it. */
KERNEL void transpose_square(char *to, size_t to_step, const char *from, size_t from_step) {
    vec rows[LANES];
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        rows[i] = vec_read(from + i * from_step);
    }
#if LANES > 1
    UNROLLED
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        vec zipped[LANES];
        UNROLLED
        for (size_t i = 0; i < LANES / 2; i++) {
            zipped[2 * i] = SHUFFLE(rows[i], rows[i + LANES / 2], LANE_ZIP_LOW);
            zipped[2 * i + 1] = SHUFFLE(rows[i], rows[i + LANES / 2], LANE_ZIP_HIGH);
        }
        UNROLLED
        for (size_t i = 0; i < LANES; i++) {
            rows[i] = zipped[i];
        }
    }
#endif
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        vec_write(to + i * to_step, rows[i]);
    }
}

static void split_two(char *to, size_t to_step, const char *from, size_t count) {
    for (size_t at = 0; at < count * sizeof(real); at += sizeof(vec)) {
        const vec low = vec_read(from + 2 * at);
        const vec high = vec_read(from + 2 * at + sizeof(vec));
        vec_write(to + at, SHUFFLE(low, high, LANE_EVEN));
        vec_write(to + to_step + at, SHUFFLE(low, high, LANE_ODD));
    }
}

static void merge_two(char *to, const char *from, size_t from_step, size_t count) {
    for (size_t at = 0; at < count * sizeof(real); at += sizeof(vec)) {
        const vec first = vec_read(from + at);
        const vec second = vec_read(from + from_step + at);
        vec_write(to + 2 * at, SHUFFLE(first, second, LANE_ZIP_LOW));
        vec_write(to + 2 * at + sizeof(vec), SHUFFLE(first, second, LANE_ZIP_HIGH));
    }
}

static copied_corner transpose(char *to, size_t to_stride, const char *from, size_t from_stride,
                               size_t rows, size_t columns) {
    const size_t to_step = to_stride * sizeof(real);
    const size_t from_step = from_stride * sizeof(real);
    const copied_corner whole = {rows / LANES * LANES, columns / LANES * LANES};
    if (columns == 2 && from_stride == 2) {
        split_two(to, to_step, from, whole.rows);
        return (copied_corner){whole.rows, 2};
    }
    if (rows == 2 && to_stride == 2) {
        merge_two(to, from, from_step, whole.columns);
        return (copied_corner){2, whole.columns};
    }
    for (size_t c = 0; c < whole.columns; c += LANES) {
        for (size_t r = 0; r < whole.rows; r += LANES) {
            transpose_square(to + c * to_step + r * sizeof(real), to_step,
                             from + r * from_step + c * sizeof(real), from_step);
        }
    }
    return whole;
}

const copy_kernels VECTOR_NAME(copiers) = {transpose};
