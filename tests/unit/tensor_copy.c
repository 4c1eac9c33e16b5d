#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "tensor/copy.h"
#include "unit/tensor.h"

enum { MOST_AXES = 4 };

static const size_t sizes[] = {1, 2, 3, 4, 8, 16, 24};

/* Puts the axes in a random order, some padded and, if they may, some repeating. Returns the
 * elements spanned. */
static size_t random_strides(size_t rank, const size_t *shape, bool may_repeat, size_t *strides,
                             uint64_t *state) {
    bool placed[MOST_AXES] = {false};
    size_t stride = 1;
    size_t span = 1;
    for (size_t left = rank; left > 0;) {
        const size_t axis = random_bits(state) % rank;
        if (!placed[axis]) {
            const uint64_t pick = random_bits(state) % 8;
            placed[axis] = true;
            left--;
            strides[axis] = may_repeat && pick == 0 ? 0 : stride;
            span += strides[axis] * (shape[axis] - 1);
            stride *= strides[axis] == 0 ? 1 : shape[axis] + (pick == 1);
        }
    }
    return span;
}

static size_t place_of(size_t index, size_t rank, const size_t *shape, const size_t *strides) {
    return rank == 0 ? 0
                     : index % shape[rank - 1] * strides[rank - 1] +
                           place_of(index / shape[rank - 1], rank - 1, shape, strides);
}

static unsigned char *random_bytes(size_t count, uint64_t *state) {
    unsigned char *bytes = guarded_allocate(count);
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (unsigned char)random_bits(state);
    }
    return bytes;
}

static void check_random_box(size_t rank, size_t size, uint64_t *state) {
    static const size_t longest[] = {1, 300, 100, 20, 7};
    size_t shape[MOST_AXES] = {0};
    size_t count = 1;
    for (size_t axis = 0; axis < rank; axis++) {
        shape[axis] = 1 + random_bits(state) % (random_bits(state) % 3 == 0 ? 2 : longest[rank]);
        count *= shape[axis];
    }
    size_t to_strides[MOST_AXES] = {0};
    size_t from_strides[MOST_AXES] = {0};
    const size_t to_bytes = random_strides(rank, shape, false, to_strides, state) * size;
    const size_t from_bytes = random_strides(rank, shape, true, from_strides, state) * size;
    unsigned char *from = random_bytes(from_bytes, state);
    unsigned char *to = guarded_allocate(to_bytes);
    unsigned char *want = guarded_allocate(to_bytes);
    for (size_t i = 0; i < count; i++) {
        memcpy(want + place_of(i, rank, shape, to_strides) * size,
               from + place_of(i, rank, shape, from_strides) * size, size);
    }
    copy_strided(to, to_strides, from, from_strides, rank, shape, size);
    ck_assert(memcmp(to, want, to_bytes) == 0);

    const size_t first = random_bits(state) % size_max(count, 1);
    const size_t taken = 1 + random_bits(state) % size_max(count - first, 1);
    for (size_t i = 0; i < taken; i++) {
        memcpy(want + i * size, from + place_of(first + i, rank, shape, from_strides) * size, size);
    }
    copy_range(to, from, from_strides, rank, shape, size, first, taken);
    ck_assert(memcmp(to, want, to_bytes) == 0);
    guarded_free(from, from_bytes);
    guarded_free(to, to_bytes);
    guarded_free(want, to_bytes);
}

START_TEST(copies_any_box_and_any_range_of_it) {
    use_isa(_i);
    uint64_t state = (uint64_t)_i;
    for (size_t round = 0; round < 700; round++) {
        check_random_box(round % (MOST_AXES + 1), sizes[round % 7], &state);
    }
}
END_TEST

START_TEST(transposes_skinny_and_large_matrices) {
    static const size_t shapes[][2] = {{2, 5001}, {5001, 2}, {3, 1999}, {130, 197}, {0, 4}};
    use_isa(_i);
    uint64_t state = 1;
    for (size_t round = 0; round < 35; round++) {
        const size_t rows = shapes[round % 5][0];
        const size_t columns = shapes[round % 5][1];
        const size_t size = sizes[round % 7];
        unsigned char *from = random_bytes(rows * columns * size, &state);
        unsigned char *to = guarded_allocate(rows * columns * size);
        copy_transposed(to, rows, from, columns, rows, columns, size);
        size_t wrong = 0;
        for (size_t i = 0; i < rows * columns; i++) {
            wrong +=
                memcmp(to + (i % columns * rows + i / columns) * size, from + i * size, size) != 0;
        }
        ck_assert_uint_eq(wrong, 0);
        guarded_free(from, rows * columns * size);
        guarded_free(to, rows * columns * size);
    }
}
END_TEST

void add_copy_tests(TCase *cases) {
    add_for_each_isa(cases, copies_any_box_and_any_range_of_it);
    add_for_each_isa(cases, transposes_skinny_and_large_matrices);
}
