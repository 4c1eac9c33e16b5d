#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/sink_plan.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/catalog.h"
#include "formats/open.h"
#include "formats/text/text.h"
#include "unit/io.h"
#include "unit/streams.h"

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
    ck_assert(sink_open(path, request,
                        test_stream(&delivered, 0, test_limits(3, 1 << 18, &problems)), &output));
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
        write_blocks("out", &(sink_request){.format = &raw_format, .order = wanted.order},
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
    ck_assert(sink_open("out", &(sink_request){.format = &npy_format},
                        test_stream(&tensor, 0, test_limits(1, 1 << 20, &problems)), &output));
    ck_assert(sink_write(output, (int32_t[]){1}, 1));
    ck_assert(!sink_commit(output));
    ck_assert_int_ne(access("out", F_OK), 0);
}
END_TEST

START_TEST(an_empty_cell_is_empty_or_null) {
    static const struct {
        const file_format *format;
        const char *text;
    } wanted[] = {
        {&csv_format, "band,t20\n125,\n250,1.5\n"},
        {&aligned_table_format, "band  t20\n 125     \n 250  1.5\n"},
        {&json_table_format, "[{\n\t\t\"band\":\t125,\n\t\t\"t20\":\tnull\n\t}, "
                             "{\n\t\t\"band\":\t250,\n\t\t\"t20\":\t1.5\n\t}]\n"},
    };
    const layout tensor = {{SCALAR_FLOAT64, false}, ORDER_F, 2, {1, 2}};
    report problems = {0};
    stream *table = test_stream(&tensor, 0, test_limits(1, 1 << 20, &problems));
    table->labels.axes[0].names = (const char *const[]){"t20"};
    table->labels.axes[1] = (axis_label){.name = "band", .values = (const double[]){125, 250}};
    for (size_t i = 0; i < sizeof wanted / sizeof wanted[0]; i++) {
        const sink_request request = {.format = wanted[i].format, .is_results = true};
        sink *output = NULL;
        ck_assert(sink_open("out", &request, table, &output));
        ck_assert(sink_write(output, (double[]){EMPTY_CELL, 1.5}, 2) && sink_commit(output));
        assert_file_holds("out", wanted[i].text, strlen(wanted[i].text));
    }
}
END_TEST

START_TEST(column_names_stay_text) {
    static const char wanted[] = "\"a,b\",'=1+1,\"say \"\"x\"\"\"\n0,1,2\n";
    const char *const names[] = {"a,b", "=1+1", "say \"x\""};
    const layout tensor = {{SCALAR_INT32, false}, ORDER_F, 2, {3, 1}};
    report problems = {0};
    sink *output = NULL;
    stream *named = test_stream(&tensor, 0, test_limits(1, 1 << 20, &problems));
    named->labels.axes[0].names = names;
    ck_assert(sink_open("out", &(sink_request){.format = &csv_format}, named, &output));
    ck_assert(sink_write(output, (int32_t[]){0, 1, 2}, 3) && sink_commit(output));
    assert_file_holds("out", wanted, strlen(wanted));
}
END_TEST

static void fail_on_warning(void *context, const char *line) {
    (void)context;
    ck_abort_msg("%s", line);
}

typedef struct {
    layout layout;
    double rate, center_frequency;
    const char *const *signal_names, *const *signal_units;
} test_signal;

/* The elements are 1/16, 2/16 and so on, in stored order. */
static void write_signal(const test_signal *signal, complex_part part, delivery how) {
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
    const sink_request request = {.format = &wav_format, .part = part, .is_signal = true};
    stream *source = test_stream(&delivered, signal->rate, test_limits(1, 1 << 20, &problems));
    signals_axis(source)->center = signal->center_frequency;
    if (delivered.rank == 2) {
        source->labels.axes[0] =
            (axis_label){.names = signal->signal_names, .units = signal->signal_units};
    }
    sink *output = NULL;
    ck_assert_msg(sink_open("out", &request, source, &output) &&
                      sink_write(output, elements, count) && sink_commit(output),
                  "%s", problems.cause);
}

static const test_signal two_aerials = {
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

static const test_signal signals[] = {
    {.layout = {{SCALAR_FLOAT64, false}, ORDER_C, 1, {12}}, .rate = 1 / 86400.0},
    {.layout = {{SCALAR_FLOAT32, false}, ORDER_C, 2, {1, 12}}, .rate = 40e9},
    {.layout = {{SCALAR_FLOAT64, true}, ORDER_C, 1, {6}}, .rate = 0.7, .center_frequency = -3},
    {.layout = {{SCALAR_FLOAT32, true}, ORDER_F, 2, {1, 6}}, .rate = 48000},
    {.layout = {{SCALAR_FLOAT64, true}, ORDER_C, 2, {3, 2}}, .rate = 2.5},
    {.layout = {{SCALAR_FLOAT32, false}, ORDER_F, 2, {2, 0}}, .rate = 8000},
};

START_TEST(a_signal_comes_back_from_a_wav_as_it_was) {
    const test_signal *signal = &signals[_i / 2];
    write_signal(signal, PART_WHOLE, _i % 2 == 0 ? APPENDED : OF_UNKNOWN_LENGTH);
    report problems = {.warn = fail_on_warning};
    stream *input = NULL;
    void *loaded = NULL;
    const dtype type = {SCALAR_FLOAT64, signal->layout.type.is_complex};
    input = file_open("out", &(read_request){0}, test_limits(1, 1 << 20, &problems), NULL);
    ck_assert_ptr_nonnull(input);
    ck_assert(stream_reorder(input, signal->layout.order) && stream_load(input, type, &loaded));
    const stream *info = input;
    ck_assert(signals_rate(info) == signal->rate &&
              signals_center(info) == signal->center_frequency);
    ck_assert(dtype_equal(info->layout.type, signal->layout.type));
    const shape_text found = layout_shape_text(&info->layout);
    const shape_text wanted = layout_shape_text(&signal->layout);
    ck_assert_str_eq(found.text, wanted.text);
    for (size_t i = 0; i < layout_elements(&info->layout) << type.is_complex; i++) {
        ck_assert_double_eq(((double *)loaded)[i], (double)(i + 1) / 16);
    }
    free(loaded);
    stream_close(input);
}
END_TEST

START_TEST(decibels_keep_the_names_but_not_the_units_or_the_centre) {
    write_signal(&two_aerials, PART_DB, APPENDED);
    report problems = {.warn = fail_on_warning};
    stream *input = NULL;
    input = file_open("out", &(read_request){0}, test_limits(1, 1 << 20, &problems), NULL);
    ck_assert_ptr_nonnull(input);
    const stream *info = input;
    ck_assert(!info->layout.type.is_complex && signals_center(info) == 0);
    ck_assert_str_eq(signals_names(info)[1], "Süd");
    ck_assert_ptr_null(info->labels.axes[0].units);
    stream_close(input);
}
END_TEST

static bool fits_wav(double rate, const layout *tensor) {
    report problems = {0};
    return sink_fits_signal(&(sink_request){.format = &wav_format, .is_signal = true},
                            test_stream(tensor, rate, test_limits(1, 1 << 20, &problems)));
}

START_TEST(a_wav_fits_up_to_1024_channels_with_a_rate) {
    const dtype real = {SCALAR_FLOAT32, false};
    const dtype pair = {SCALAR_FLOAT64, true};
    ck_assert(fits_wav(0.1, &(layout){real, ORDER_C, 1, {LENGTH_UNKNOWN}}));
    ck_assert(fits_wav(0.1, &(layout){real, ORDER_F, 2, {1024, LENGTH_UNKNOWN}}));
    ck_assert(fits_wav(0.1, &(layout){pair, ORDER_C, 2, {512, 9}}));
    ck_assert(!fits_wav(0.1, &(layout){pair, ORDER_C, 2, {513, 9}}));
    ck_assert(!fits_wav(0.1, &(layout){real, ORDER_C, 2, {LENGTH_UNKNOWN, 9}}));
    ck_assert(!fits_wav(0.1, &(layout){real, ORDER_C, 2, {0, 9}}));
    ck_assert(!fits_wav(0.1, &(layout){real, ORDER_C, 3, {2, 2, 9}}));
    ck_assert(!fits_wav(0.1, &(layout){real, ORDER_C, 0, {0}}));
    ck_assert(!fits_wav(0, &(layout){real, ORDER_C, 1, {9}}));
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
    tcase_add_test(cases, an_empty_cell_is_empty_or_null);
}
