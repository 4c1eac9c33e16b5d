#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "data/store.h"
#include "data/views/view.h"
#include "formats/arrays/raw.h"
#include "formats/open.h"
#include "unit/io.h"
#include "unit/streams.h"

/* A prime, so that reads end in the middle of frames and rows. */
enum { BLOCK = 997 };

static const dtype float64 = {SCALAR_FLOAT64, false};

/* Raw numbered elements, from a file or from a pipe that a thread fills. */
typedef struct {
    layout tensor;
    read_request request;
    raw_options raw;
    filled_set filled;
    option_values values;
    report problems;
    stream *input;
    int32_t *elements;
    int ends[2];
    pthread_t writer;
    char path[32];
} feed;

static void *fill_pipe(void *context) {
    const feed *from = context;
    const ssize_t written = write(from->ends[1], from->elements, layout_bytes(&from->tensor));
    return close(from->ends[1]) == 0 && written > 0 ? context : NULL;
}

static void feed_open(feed *from, bool is_piped) {
    read_request *request = &from->request;
    from->elements = numbered_elements(&from->tensor);
    static bool type_and_shape_are_given[] = {true, true, false, false, false};
    from->raw = (raw_options){.type.type = from->tensor.type,
                              .shape.count = from->tensor.rank,
                              .order = from->tensor.order};
    memcpy(from->raw.shape.values, from->tensor.shape, sizeof from->tensor.shape);
    from->raw.shape.values[layout_stored_axis(&from->tensor, 0)] = LENGTH_UNKNOWN;
    from->filled = (filled_set){&raw_option_set, &from->raw, type_and_shape_are_given};
    from->values = (option_values){1, &from->filled};
    request->values = &from->values;
    if (is_piped) {
        ck_assert(signal(SIGPIPE, SIG_IGN) != SIG_ERR && pipe(from->ends) == 0);
        ck_assert_int_eq(pthread_create(&from->writer, NULL, fill_pipe, from), 0);
        (void)snprintf(from->path, sizeof from->path, "/dev/fd/%d", from->ends[0]);
    } else {
        save_file("in", from->elements, layout_bytes(&from->tensor));
    }
    from->input = file_open(is_piped ? from->path : "in", request,
                            test_limits(3, 1 << 18, &from->problems), NULL);
    ck_assert_msg(from->input != NULL, "%s", from->problems.cause);
}

typedef double expectation(const layout *file, size_t place);

/* `expected` gives the element at each place, in C order, of what the source should deliver. */
static void feed_check(feed *from, layout wanted, expectation *expected) {
    const layout *described = &from->input->layout;
    wanted.order = described->order;
    size_t done = 0;
    size_t wrong = 0;
    for (size_t got = BLOCK; got == BLOCK; done += got) {
        double block[BLOCK];
        ck_assert_msg(stream_read(from->input, float64, block, BLOCK, &got), "%s",
                      from->problems.cause);
        for (size_t i = 0; i < got; i++) {
            wrong += block[i] != expected(&from->tensor, place_in_c_order(&wanted, done + i));
        }
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(done, layout_elements(&wanted));
    ck_assert(strcmp(layout_shape_text(described).text, layout_shape_text(&wanted).text) == 0);
    stream_close(from->input);
    ck_assert(from->path[0] == '\0' ||
              (close(from->ends[0]) == 0 && pthread_join(from->writer, NULL) == 0));
    free(from->elements);
}

static double unchanged(const layout *file, size_t place) {
    (void)file;
    return (double)place;
}

START_TEST(either_order_is_delivered_in_the_other) {
    for (unsigned way = 0; way < 4; way++) {
        const storage_order other = way % 2 == 0 ? ORDER_F : ORDER_C;
        feed from = {.tensor = sample_layout(_i, (storage_order)(way % 2))};
        feed_open(&from, way >= 2);
        ck_assert(stream_reorder(from.input, other));
        ck_assert(from.input->layout.order == other);
        feed_check(&from, from.tensor, unchanged);
    }
}
END_TEST

/* The place that an element had before its first two axes changed places. */
static double swapped(const layout *file, size_t place) {
    const size_t run = layout_elements(file) / file->shape[0] / file->shape[1];
    const size_t row = place / run;
    const size_t before =
        (row % file->shape[0] * file->shape[1] + row / file->shape[0]) * run + place % run;
    return (double)before;
}

START_TEST(an_axis_moves_among_the_others) {
    for (unsigned way = 0; way < 4; way++) {
        feed from = {.tensor = sample_layout(_i, (storage_order)(way % 2))};
        layout wanted = from.tensor;
        wanted.shape[0] = from.tensor.shape[1];
        wanted.shape[1] = from.tensor.shape[0];
        feed_open(&from, way >= 2);
        ck_assert(stream_move_axis(from.input, 1, 0));
        feed_check(&from, wanted, swapped);
    }
}
END_TEST

static size_t signal_elements(const layout *file) {
    return layout_elements(file) / file->shape[0];
}

static double last_first_last(const layout *file, size_t place) {
    const size_t length = signal_elements(file);
    const size_t signal = place / length == 1 ? 0 : file->shape[0] - 1;
    return (double)(signal * length + place % length);
}

START_TEST(signals_are_picked_in_any_order) {
    for (unsigned way = 0; way < 4; way++) {
        char list[64];
        feed from = {.tensor = sample_layout(_i, (storage_order)(way % 2)),
                     .request.select.channels = list};
        layout wanted = from.tensor;
        (void)snprintf(list, sizeof list, "%zu,1,%zu", wanted.shape[0], wanted.shape[0]);
        wanted.shape[0] = 3;
        feed_open(&from, way >= 2);
        feed_check(&from, wanted, last_first_last);
    }
}
END_TEST

static double mean(const layout *file, size_t place) {
    return (double)place + (double)(signal_elements(file) * (file->shape[0] - 1)) / 2;
}

START_TEST(mono_is_the_mean_over_the_first_axis) {
    for (unsigned way = 0; way < 4; way++) {
        feed from = {.tensor = sample_layout(_i, (storage_order)(way % 2)),
                     .request.select = {.mono = true, .mixes_in_double = true}};
        layout wanted = from.tensor;
        memcpy(wanted.shape, from.tensor.shape + 1, --wanted.rank * sizeof(size_t));
        feed_open(&from, way >= 2);
        feed_check(&from, wanted, mean);
    }
}
END_TEST

static double without_first_sample(const layout *file, size_t place) {
    const size_t row = place / (file->shape[file->rank - 1] - 1);
    return (double)(place + row + 1);
}

START_TEST(a_range_is_cut_from_the_last_axis_and_ends_with_it) {
    for (unsigned way = 0; way < 4; way++) {
        feed from = {.tensor = sample_layout(_i, (storage_order)(way % 2)),
                     .request.select = {
                         .rate = 10, .start = 0.1, .duration = 1e6, .axis = &(ptrdiff_t){-1}}};
        layout wanted = from.tensor;
        wanted.shape[wanted.rank - 1]--;
        feed_open(&from, way >= 2);
        feed_check(&from, wanted, without_first_sample);
    }
}
END_TEST

/* The pipe stays open, so a read that waited for more would hang. */
START_TEST(a_live_pipe_is_read_as_it_arrives) {
    report problems = {0};
    int ends[2];
    char path[32];
    double values[2];
    size_t got = 0;
    ck_assert(pipe(ends) == 0 && write(ends[1], (int8_t[]){1, 3, 5, 7, 9}, 5) == 5);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    raw_options raw = {.type.type = {SCALAR_INT8, false}, .interleaved = 2};
    bool type_is_given[] = {true, false, false, false, false};
    const option_values options = {1, &(filled_set){&raw_option_set, &raw, type_is_given}};
    const read_request request = {.values = &options, .select.mono = true};
    stream *input = file_open(path, &request, test_limits(1, 1 << 20, &problems), NULL);
    ck_assert_ptr_nonnull(input);
    ck_assert_uint_eq(stream_ready(input), 2);
    ck_assert(stream_read(input, float64, values, 2, &got) && got == 2);
    ck_assert(values[0] == 2 && values[1] == 6);
    ck_assert_uint_eq(stream_ready(input), 0);
    stream_close(input);
}
END_TEST

void add_source_tests(TCase *cases) {
    tcase_add_loop_test(cases, either_order_is_delivered_in_the_other, 0, SHAPE_COUNT);
    tcase_add_loop_test(cases, an_axis_moves_among_the_others, 0, SHAPE_COUNT);
    tcase_add_loop_test(cases, signals_are_picked_in_any_order, 0, SHAPE_COUNT);
    tcase_add_loop_test(cases, mono_is_the_mean_over_the_first_axis, 0, SHAPE_COUNT);
    tcase_add_loop_test(cases, a_range_is_cut_from_the_last_axis_and_ends_with_it, 0, SHAPE_COUNT);
    tcase_add_test(cases, a_live_pipe_is_read_as_it_arrives);
}
