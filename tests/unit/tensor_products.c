#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tensor/arithmetic.h"
#include "tensor/fold.h"
#include "tensor/matmul.h"
#include "unit/tensor.h"

typedef struct {
    long double re, im;
} wide;

/* Guarded, with a copy that shows whether it was changed. */
typedef struct {
    char *elements, *copy;
    size_t bytes;
} operand;

static operand random_operand(dtype type, size_t count, uint64_t *state) {
    const size_t bytes = count * dtype_size(type);
    const operand made = {guarded_allocate(bytes), guarded_allocate(bytes), bytes};
    for (size_t i = 0; i < count * (type.is_complex ? 2 : 1); i++) {
        set_scalar(type, made.elements, i, random_value(state));
    }
    memcpy(made.copy, made.elements, bytes);
    return made;
}

static void release_unchanged(operand given) {
    ck_assert(memcmp(given.elements, given.copy, given.bytes) == 0);
    guarded_free(given.elements, given.bytes);
    guarded_free(given.copy, given.bytes);
}

static wide element_at(dtype type, const void *elements, size_t index) {
    return type.is_complex ? (wide){scalar_at(type, elements, 2 * index),
                                    scalar_at(type, elements, 2 * index + 1)}
                           : (wide){scalar_at(type, elements, index), 0};
}

static wide add_product(wide sum, wide a, wide b) {
    return (wide){sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}

static bool is_within(dtype type, wide got, wide want, long double roundings) {
    const long double epsilon = type.part == SCALAR_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    return hypotl(got.re - want.re, got.im - want.im) <= roundings * epsilon;
}

static size_t count_wrong(const matmul_weights *w, const matmul_rows *rows) {
    size_t wrong = 0;
    for (size_t i = 0; i < rows->rows * w->columns; i++) {
        const size_t row = i / w->columns;
        const size_t column = i % w->columns;
        wide want = {0, 0};
        for (size_t k = 0; k < w->depth; k++) {
            wide weight =
                element_at(w->type, w->elements, k * w->depth_stride + column * w->column_stride);
            weight.im *= w->conjugate ? -1 : 1;
            want = add_product(want, element_at(w->type, rows->a, row * w->depth + k), weight);
        }
        /* The sums, and so each rounding, grow as the root of the depth, and so does their count.
         */
        wrong += !is_within(w->type, element_at(w->type, rows->product, i), want,
                            2 * (long double)w->depth);
    }
    return wrong;
}

static void check_matmul(dtype type, size_t rows, size_t depth, size_t columns, uint64_t *state) {
    const bool transposed = random_bits(state) % 2;
    const operand a = random_operand(type, rows * depth, state);
    const operand b = random_operand(type, depth * columns, state);
    const matmul_weights w = {.type = type,
                              .elements = b.elements,
                              .depth = depth,
                              .columns = columns,
                              .depth_stride = transposed ? 1 : columns,
                              .column_stride = transposed ? depth : 1,
                              .conjugate = random_bits(state) % 2};
    const size_t bytes = rows * columns * dtype_size(type);
    void *packed = guarded_allocate(matmul_packed_bytes(&w));
    const matmul_rows work = {a.elements, guarded_allocate(bytes), rows, depth, columns, false};
    matmul_pack(&w, packed, 1);
    matmul(&w, packed, &work, 1);
    ck_assert_msg(count_wrong(&w, &work) == 0, "%s %zu %zu %zu", dtype_name(type), rows, depth,
                  columns);
    guarded_free(packed, matmul_packed_bytes(&w));
    guarded_free(work.product, bytes);
    release_unchanged(a);
    release_unchanged(b);
}

START_TEST(matmul_keeps_its_inputs_and_stays_inside_its_output) {
    static const size_t shapes[][3] = {{0, 3, 4},   {4, 0, 5},    {3, 4, 0},   {1, 1, 1},
                                       {7, 257, 9}, {200, 3, 17}, {2, 5, 300}, {6, 600, 33}};
    use_isa(_i);
    uint64_t state = (uint64_t)_i;
    for (unsigned kind = 0; kind < 4; kind++) {
        const dtype type = dtype_working(kind / 2, kind % 2);
        for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
            check_matmul(type, shapes[i][0], shapes[i][1], shapes[i][2], &state);
        }
        for (size_t columns = 1; columns <= 70; columns++) {
            check_matmul(type, 1 + columns % 13, 1 + random_bits(&state) % 20, columns, &state);
        }
    }
}
END_TEST

/* Large enough for threads to start. The second product is made in three uneven pieces. */
START_TEST(matmul_gives_the_same_bits_however_it_is_shared_out) {
    const size_t rows = 29;
    const size_t depth = MATMUL_DEPTH_STEP + 40;
    const size_t columns = 150;
    const size_t first_rows = 10;
    const dtype type = dtype_working(FFTK_SINGLE, true);
    const size_t size = dtype_size(type);
    use_isa(_i);
    uint64_t state = 1;
    const operand a = random_operand(type, rows * depth, &state);
    const operand b = random_operand(type, depth * columns, &state);
    const operand product = random_operand(type, rows * columns, &state);
    matmul_weights w = {type, b.elements, depth, columns, columns, 1, false};
    const size_t packed_bytes = matmul_packed_bytes(&w);
    void *packed = guarded_allocate(packed_bytes);
    matmul_pack(&w, packed, 3);
    matmul(&w, packed, &(matmul_rows){a.elements, product.copy, rows, depth, columns, false}, 3);

    matmul(&w, packed,
           &(matmul_rows){a.elements, product.elements, first_rows, depth, columns, false}, 1);
    for (size_t k = 0; k < depth; k += MATMUL_DEPTH_STEP) {
        w.elements = b.elements + k * columns * size;
        w.depth = k == 0 ? MATMUL_DEPTH_STEP : depth - k;
        const matmul_rows rest = {a.elements + (first_rows * depth + k) * size,
                                  product.elements + first_rows * columns * size,
                                  rows - first_rows,
                                  depth,
                                  columns,
                                  k > 0};
        matmul_pack(&w, packed, 1);
        matmul(&w, packed, &rest, 1);
    }
    guarded_free(packed, packed_bytes);
    release_unchanged(product);
    release_unchanged(a);
    release_unchanged(b);
}
END_TEST

static wide wide_result(arithmetic what, wide a, wide b) {
    const long double square = b.re * b.re + b.im * b.im;
    switch (what) {
    case ARITHMETIC_ADD:
        return (wide){a.re + b.re, a.im + b.im};
    case ARITHMETIC_SUBTRACT:
        return (wide){a.re - b.re, a.im - b.im};
    case ARITHMETIC_DIVIDE:
        return add_product((wide){0, 0}, a, (wide){b.re / square, -b.im / square});
    default:
        return add_product((wide){0, 0}, a, b);
    }
}

static void check_arithmetic(arithmetic what, dtype type, size_t count, uint64_t *state) {
    const operand a = random_operand(type, count, state);
    const operand b = random_operand(type, count, state);
    const operand result = random_operand(type, count, state);
    arithmetic_apply(what, type, result.elements, a.elements, b.elements, count);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const wide want =
            wide_result(what, element_at(type, a.elements, i), element_at(type, b.elements, i));
        wrong += !is_within(type, element_at(type, result.elements, i), want,
                            2 * hypotl(want.re, want.im));
        /* Alone, and in place, an element gets the same bits. */
        char *own = result.copy + i * dtype_size(type);
        memcpy(own, a.elements + i * dtype_size(type), dtype_size(type));
        arithmetic_apply(what, type, own, own, b.elements + i * dtype_size(type), 1);
    }
    ck_assert_uint_eq(wrong, 0);
    release_unchanged(result);
    release_unchanged(a);
    release_unchanged(b);
}

START_TEST(does_arithmetic_on_elements) {
    use_isa(_i);
    uint64_t state = 1;
    for (arithmetic what = ARITHMETIC_MULTIPLY; what <= ARITHMETIC_SUBTRACT; what++) {
        for (unsigned kind = 0; kind < 4; kind++) {
            for (size_t count = 0; count < 70; count += 3) {
                check_arithmetic(what, dtype_working(kind / 2, kind % 2), count, &state);
            }
        }
    }
}
END_TEST

START_TEST(takes_dot_products) {
    use_isa(_i);
    uint64_t state = 1;
    for (unsigned kind = 0; kind < 4; kind++) {
        const dtype type = dtype_working(kind / 2, kind % 2);
        for (size_t count = 0; count < 9000; count += count / 2 + 1) {
            const operand a = random_operand(type, count, &state);
            const operand b = random_operand(type, count, &state);
            long double got[2] = {1, -1};
            wide want = {1, -1};
            for (size_t i = 0; i < count; i++) {
                want = add_product(want, element_at(type, a.elements, i),
                                   element_at(type, b.elements, i));
            }
            dot_product(type, a.elements, b.elements, count, got);
            ck_assert(is_within(type, (wide){got[0], got[1]}, want, 4 * sqrtl((long double)count)));
            release_unchanged(a);
            release_unchanged(b);
        }
    }
}
END_TEST

static long double wide_sum(long double a, long double b) {
    return a + b;
}

static void check_fold(elementwise_kernel *kernel, long double (*combine)(long double, long double),
                       fold_shape shape, uint64_t *state) {
    const size_t count = shape.matrices * shape.rows * shape.columns;
    const dtype type = dtype_working(FFTK_DOUBLE, false);
    const operand given = random_operand(type, count, state);
    double *values = guarded_allocate(given.bytes);
    double *spare = guarded_allocate(given.bytes);
    memcpy(values, given.elements, given.bytes);
    fold_rows(kernel, shape, values, spare);
    size_t wrong = 0;
    for (size_t i = 0; i < shape.matrices * shape.columns; i++) {
        const size_t top = i / shape.columns * shape.rows * shape.columns + i % shape.columns;
        long double want = scalar_at(type, given.elements, top);
        for (size_t row = 1; row < shape.rows; row++) {
            want = combine(want, scalar_at(type, given.elements, top + row * shape.columns));
        }
        wrong += !is_within(type, (wide){values[i], 0}, (wide){want, 0},
                            2 * sqrtl((long double)shape.rows));
    }
    ck_assert_uint_eq(wrong, 0);
    guarded_free(values, given.bytes);
    guarded_free(spare, given.bytes);
    release_unchanged(given);
}

START_TEST(folds_rows) {
    static const fold_shape shapes[] = {
        {1, 1, 1}, {37, 2, 1}, {9, 7, 3}, {3, 1001, 1}, {2, 19, 50}};
    use_isa(_i);
    uint64_t state = 1;
    const arithmetic_kernels *kernels = arithmetic_kernels_for(FFTK_DOUBLE);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        check_fold(kernels->add, wide_sum, shapes[i], &state);
        check_fold(kernels->least, fminl, shapes[i], &state);
        check_fold(kernels->greatest, fmaxl, shapes[i], &state);
        check_fold(kernels->hypotenuse, hypotl, shapes[i], &state);
    }
}
END_TEST

void add_product_tests(TCase *cases) {
    add_for_each_isa(cases, matmul_keeps_its_inputs_and_stays_inside_its_output);
    add_for_each_isa(cases, matmul_gives_the_same_bits_however_it_is_shared_out);
    add_for_each_isa(cases, does_arithmetic_on_elements);
    add_for_each_isa(cases, takes_dot_products);
    add_for_each_isa(cases, folds_rows);
}
