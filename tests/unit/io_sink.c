#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/checked.h"
#include "io/sink_plan.h"
#include "unit/io.h"

#ifndef FUZZ_SEEDS
#define FUZZ_SEEDS "tests/fuzz/seeds"
#endif
#define GOLDEN FUZZ_SEEDS "/../../golden/recordings/"

enum { BLOCK = 1001 };

typedef enum { APPENDED, BACKWARDS, OF_UNKNOWN_LENGTH } delivery;

static void write_blocks(const char *path, const sink_request *request, const layout *tensor,
                         delivery how) {
    report problems = {0};
    layout delivered = *tensor;
    if (how == OF_UNKNOWN_LENGTH) {
        delivered.shape[layout_stored_axis(tensor, 0)] = LENGTH_UNKNOWN;
    }
    int32_t *elements = numbered_elements(tensor);
    const size_t total = layout_elements(tensor);
    const size_t blocks = size_ceil_div(total, BLOCK);
    sink *output = NULL;
    ck_assert(sink_open(path, request, &delivered,
                        &(resources){.threads = 3, .memory = 1 << 18, .report = &problems},
                        &output));
    ck_assert(sink_is_seekable(output) == (how != OF_UNKNOWN_LENGTH));
    for (size_t block = 0; block < blocks; block++) {
        const size_t first = (how == BACKWARDS ? blocks - 1 - block : block) * BLOCK;
        const size_t count = size_min(BLOCK, total - first);
        ck_assert(how == BACKWARDS ? sink_write_at(output, elements + first, first, count)
                                   : sink_write(output, elements + first, count));
    }
    ck_assert_int_ne(access(path, F_OK), 0);
    ck_assert_msg(sink_commit(output), "%s", problems.cause);
    free(elements);
}

START_TEST(any_delivery_reaches_either_order) {
    for (unsigned way = 0; way < 12; way++) {
        const layout delivered = sample_layout(_i, (storage_order)(way % 2));
        const layout wanted = sample_layout(_i, (storage_order)(way / 2 % 2));
        write_blocks("out", &(sink_request){.format = FORMAT_RAW, .order = wanted.order},
                     &delivered, (delivery)(way / 4));
        int32_t *elements = numbered_elements(&wanted);
        assert_file_holds("out", elements, layout_bytes(&wanted));
        ck_assert_int_eq(unlink("out"), 0);
        free(elements);
    }
}
END_TEST

START_TEST(a_tensor_with_a_part_missing_is_not_committed) {
    report problems = {0};
    const layout tensor = sample_layout(0, ORDER_C);
    sink *output = NULL;
    ck_assert(sink_open("out", &(sink_request){0}, &tensor,
                        &(resources){.threads = 1, .memory = 1 << 20, .report = &problems},
                        &output));
    ck_assert(sink_write(output, (int32_t[]){1}, 1));
    ck_assert(!sink_commit(output));
    ck_assert_int_ne(access("out", F_OK), 0);
}
END_TEST

START_TEST(column_names_stay_text) {
    static const char wanted[] = "\"a,b\",'=1+1,\"say \"\"x\"\"\"\n0,1,2\n";
    const char *const names[] = {"a,b", "=1+1", "say \"x\""};
    const layout tensor = {{SCALAR_INT32, false}, ORDER_F, 2, {3, 1}};
    report problems = {0};
    sink *output = NULL;
    ck_assert(sink_open("out", &(sink_request){.format = FORMAT_CSV, .column_names = names},
                        &tensor, &(resources){.threads = 1, .memory = 1 << 20, .report = &problems},
                        &output));
    ck_assert(sink_write(output, (int32_t[]){0, 1, 2}, 3) && sink_commit(output));
    assert_file_holds("out", wanted, strlen(wanted));
}
END_TEST

static void fail_on_warning(void *context, const char *line) {
    (void)context;
    ck_abort_msg("%s", line);
}

/* The elements are 1/16, 2/16 and so on, in stored order. */
static void write_signal(const source_info *signal, complex_part part, delivery how) {
    static const double ramp[] = {0x1p-4, 0x2p-4, 0x3p-4, 0x4p-4, 0x5p-4, 0x6p-4,
                                  0x7p-4, 0x8p-4, 0x9p-4, 0xAp-4, 0xBp-4, 0xCp-4};
    double elements[sizeof ramp / sizeof ramp[0]];
    layout delivered = signal->layout;
    const size_t count = layout_elements(&delivered);
    convert(delivered.type, elements, (dtype){SCALAR_FLOAT64, delivered.type.is_complex}, ramp,
            count, NULL);
    if (how == OF_UNKNOWN_LENGTH) {
        delivered.shape[layout_stored_axis(&delivered, 0)] = LENGTH_UNKNOWN;
    }
    report problems = {.warn = fail_on_warning};
    const sink_request request = {.format = FORMAT_WAV, .part = part, .signal = signal};
    sink *output = NULL;
    ck_assert_msg(sink_open("out", &request, &delivered,
                            &(resources){.threads = 1, .memory = 1 << 20, .report = &problems},
                            &output) &&
                      sink_write(output, elements, count) && sink_commit(output),
                  "%s", problems.cause);
}

static const source_info two_aerials = {
    .layout = {{SCALAR_FLOAT32, true}, ORDER_F, 2, {2, 3}},
    .rate = 1234.56,
    .center_frequency = 100.3e6,
    .signal_names = (const char *const[]){"north", "Süd"},
    .signal_units = (const char *const[]){"µV", ""},
};

START_TEST(a_signal_is_written_as_version_1_of_the_chunk) {
    char wanted[256];
    FILE *golden = fopen(GOLDEN "version1.wav", "rb");
    ck_assert_ptr_nonnull(golden);
    const size_t size = fread(wanted, 1, sizeof wanted, golden);
    ck_assert_int_eq(fclose(golden), 0);
    write_signal(&two_aerials, PART_WHOLE, _i == 0 ? APPENDED : OF_UNKNOWN_LENGTH);
    assert_file_holds("out", wanted, size);
}
END_TEST

static const source_info signals[] = {
    {.layout = {{SCALAR_FLOAT64, false}, ORDER_C, 1, {12}}, .rate = 1 / 86400.0},
    {.layout = {{SCALAR_FLOAT32, false}, ORDER_C, 2, {1, 12}}, .rate = 40e9},
    {.layout = {{SCALAR_FLOAT64, true}, ORDER_C, 1, {6}}, .rate = 0.7, .center_frequency = -3},
    {.layout = {{SCALAR_FLOAT32, true}, ORDER_F, 2, {1, 6}}, .rate = 48000},
    {.layout = {{SCALAR_FLOAT64, true}, ORDER_C, 2, {3, 2}}, .rate = 2.5},
    {.layout = {{SCALAR_FLOAT32, false}, ORDER_F, 2, {2, 0}}, .rate = 8000},
};

START_TEST(a_signal_comes_back_from_a_wav_as_it_was) {
    const source_info *signal = &signals[_i / 2];
    write_signal(signal, PART_WHOLE, _i % 2 == 0 ? APPENDED : OF_UNKNOWN_LENGTH);
    report problems = {.warn = fail_on_warning};
    source *input = NULL;
    void *loaded = NULL;
    const dtype type = {SCALAR_FLOAT64, signal->layout.type.is_complex};
    ck_assert(source_open("out", &(source_request){0},
                          &(resources){.threads = 1, .memory = 1 << 20, .report = &problems},
                          &input));
    ck_assert(source_reorder(input, signal->layout.order) && source_load(input, type, &loaded));
    const source_info *info = source_describe(input);
    ck_assert(info->rate == signal->rate && info->center_frequency == signal->center_frequency);
    ck_assert(dtype_equal(info->layout.type, signal->layout.type));
    const shape_text found = layout_shape_text(&info->layout);
    const shape_text wanted = layout_shape_text(&signal->layout);
    ck_assert_str_eq(found.text, wanted.text);
    for (size_t i = 0; i < layout_elements(&info->layout) << type.is_complex; i++) {
        ck_assert_double_eq(((double *)loaded)[i], (double)(i + 1) / 16);
    }
    free(loaded);
    source_close(input);
}
END_TEST

START_TEST(decibels_keep_the_names_but_not_the_units_or_the_centre) {
    write_signal(&two_aerials, PART_DB, APPENDED);
    report problems = {.warn = fail_on_warning};
    source *input = NULL;
    ck_assert(source_open("out", &(source_request){0},
                          &(resources){.threads = 1, .memory = 1 << 20, .report = &problems},
                          &input));
    const source_info *info = source_describe(input);
    ck_assert(!info->layout.type.is_complex && info->center_frequency == 0);
    ck_assert_str_eq(info->signal_names[1], "Süd");
    ck_assert_ptr_null(info->signal_units);
    source_close(input);
}
END_TEST

START_TEST(a_wav_fits_up_to_1024_channels_with_a_rate) {
    const sink_request request = {.rate = 0.1, .signal = &(source_info){0}};
    const dtype real = {SCALAR_FLOAT32, false};
    const dtype pair = {SCALAR_FLOAT64, true};
    ck_assert(sink_fits_wav(&request, &(layout){real, ORDER_C, 1, {LENGTH_UNKNOWN}}));
    ck_assert(sink_fits_wav(&request, &(layout){real, ORDER_F, 2, {1024, LENGTH_UNKNOWN}}));
    ck_assert(sink_fits_wav(&request, &(layout){pair, ORDER_C, 2, {512, 9}}));
    ck_assert(!sink_fits_wav(&request, &(layout){pair, ORDER_C, 2, {513, 9}}));
    ck_assert(!sink_fits_wav(&request, &(layout){real, ORDER_C, 2, {LENGTH_UNKNOWN, 9}}));
    ck_assert(!sink_fits_wav(&request, &(layout){real, ORDER_C, 2, {0, 9}}));
    ck_assert(!sink_fits_wav(&request, &(layout){real, ORDER_C, 3, {2, 2, 9}}));
    ck_assert(!sink_fits_wav(&request, &(layout){real, ORDER_C, 0, {0}}));
    ck_assert(!sink_fits_wav(&(sink_request){.signal = request.signal},
                             &(layout){real, ORDER_C, 1, {9}}));
}
END_TEST

void add_sink_tests(TCase *cases) {
    tcase_add_loop_test(cases, a_signal_is_written_as_version_1_of_the_chunk, 0, 2);
    tcase_add_loop_test(cases, a_signal_comes_back_from_a_wav_as_it_was, 0,
                        2 * (sizeof signals / sizeof signals[0]));
    tcase_add_test(cases, decibels_keep_the_names_but_not_the_units_or_the_centre);
    tcase_add_test(cases, a_wav_fits_up_to_1024_channels_with_a_rate);
    tcase_add_loop_test(cases, any_delivery_reaches_either_order, 0, SHAPE_COUNT);
    tcase_add_test(cases, a_tensor_with_a_part_missing_is_not_committed);
    tcase_add_test(cases, column_names_stay_text);
}
