#include "tensor/broadcast.h"
#include "unit/tensor.h"

START_TEST(parses_names_aliases_and_byte_orders) {
    static const struct {
        const char *typed, *name;
        size_t size;
        byte_order order;
        fftk_precision precision;
    } cases[] = {
        {"bool", "bool", 1, BYTES_NATIVE, FFTK_DOUBLE},
        {"int16_be", "int16", 2, BYTES_BIG, FFTK_DOUBLE},
        {"BFloat16", "bfloat16", 2, BYTES_NATIVE, FFTK_SINGLE},
        {"complex32", "complex32", 4, BYTES_NATIVE, FFTK_SINGLE},
        {"pcm24_LE", "pcm24", 3, BYTES_LITTLE, FFTK_SINGLE},
        {"pcm32", "pcm32", 4, BYTES_NATIVE, FFTK_DOUBLE},
        {"cu8", "cu8", 2, BYTES_NATIVE, FFTK_SINGLE},
        {"cs16_le", "ci16", 4, BYTES_LITTLE, FFTK_SINGLE},
        {"cfile", "complex64", 8, BYTES_NATIVE, FFTK_SINGLE},
        {"cf64_be", "complex128", 16, BYTES_BIG, FFTK_DOUBLE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        dtype type;
        byte_order order = BYTES_NATIVE;
        ck_assert(dtype_parse(cases[i].typed, &type, &order));
        ck_assert_str_eq(dtype_name(type), cases[i].name);
        ck_assert_uint_eq(dtype_size(type), cases[i].size);
        ck_assert(order == cases[i].order && dtype_precision(type) == cases[i].precision);
    }
}
END_TEST

START_TEST(refuses_other_names) {
    static const char *const names[] = {"", "int", "int160", "int16_", "_be", "int8 pairs"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        dtype type;
        byte_order order = BYTES_NATIVE;
        ck_assert(!dtype_parse(names[i], &type, &order));
    }
}
END_TEST

START_TEST(counts_and_shows_shapes) {
    layout frames = {{SCALAR_FLOAT32, true}, ORDER_F, 3, {2, 5, LENGTH_UNKNOWN}};
    ck_assert(layout_bytes(&frames) == SIZE_MAX && layout_slice_elements(&frames) == 10);
    ck_assert_str_eq(layout_shape_text(&frames).text, "(2, 5, ?)");
    frames.shape[2] = 7;
    ck_assert(layout_bytes(&frames) == 560 && layout_order_matters(&frames));
    const layout stored = layout_stored(&frames);
    ck_assert_str_eq(layout_shape_text(&stored).text, "(7, 5, 2)");
    const layout huge = {.rank = 2, .shape = {SIZE_MAX / 2, 3}};
    const layout empty = {.rank = 3, .shape = {SIZE_MAX / 2, 3, 0}};
    ck_assert(layout_elements(&huge) == SIZE_MAX && layout_elements(&empty) == 0);
    ck_assert(!layout_order_matters(&(layout){.rank = 3, .shape = {1, 9, 1}}));
    ck_assert_str_eq(layout_shape_text(&(layout){.rank = 1, .shape = {184}}).text, "(184,)");
    ck_assert_str_eq(layout_shape_text(&(layout){.rank = 0}).text, "()");
}
END_TEST

START_TEST(broadcasts_as_numpy_does) {
    const layout a = {.rank = 4, .shape = {8, 1, 6, 1}};
    const layout b = {.order = ORDER_F, .rank = 3, .shape = {7, 1, 5}};
    layout both;
    ck_assert(broadcast_layouts(&a, &b, &both));
    ck_assert_str_eq(layout_shape_text(&both).text, "(8, 7, 6, 5)");
    size_t strides[4];
    broadcast_strides(&b, 4, strides);
    ck_assert(strides[0] == 0 && strides[1] == 1 && strides[2] == 0 && strides[3] == 7);
    ck_assert(broadcast_layouts(&a, &(layout){.rank = 1, .shape = {0}}, &both));
    ck_assert_str_eq(layout_shape_text(&both).text, "(8, 1, 6, 0)");
    ck_assert(!broadcast_layouts(&b, &(layout){.rank = 1, .shape = {7}}, &both));
}
END_TEST

void add_layout_tests(TCase *cases) {
    tcase_add_test(cases, parses_names_aliases_and_byte_orders);
    tcase_add_test(cases, refuses_other_names);
    tcase_add_test(cases, counts_and_shows_shapes);
    tcase_add_test(cases, broadcasts_as_numpy_does);
}
