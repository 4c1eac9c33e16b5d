/* A block job as a stream: each unit u gives the UNIT_RESULTS numbers from u · UNIT_RESULTS on. */
#include <pthread.h>
#include <stdatomic.h>

#include "data/run/blocks.h"
#include "unit/io.h"
#include "unit/streams.h"

enum { UNITS = 1003, BLOCK_UNITS = 10, UNIT_RESULTS = 7, TOTAL = UNITS * UNIT_RESULTS };
enum { BLOCKS = (UNITS + BLOCK_UNITS - 1) / BLOCK_UNITS, READERS = 4, PIECE = 53 };

static const dtype int64 = {SCALAR_INT64, false};

typedef struct {
    block_job job;
    report problems;
    stream *result;
    size_t failing_unit;
    atomic_size_t computed, next_piece, wrong;
} counting;

static pump_result read_nothing(void *context, job_block *work) {
    (void)context;
    (void)work;
    return PUMP_BLOCK;
}

static bool count_units(void *context, job_block *work) {
    counting *c = context;
    int64_t *numbers = (int64_t *)(void *)work->out;
    work->result = numbers;
    work->result_first = work->first * UNIT_RESULTS;
    work->result_count = work->count * UNIT_RESULTS;
    for (size_t i = 0; i < work->result_count; i++) {
        numbers[i] = (int64_t)(work->result_first + i);
    }
    c->computed++;
    return c->failing_unit - work->first >= work->count || report_fail(&c->problems, "bad unit");
}

static size_t first_number(const void *context, size_t unit) {
    (void)context;
    return unit * UNIT_RESULTS;
}

static void start_counting(counting *c, unsigned threads, bool in_order) {
    const resources *limits = test_limits(threads, 64 << 20, &c->problems);
    c->failing_unit = SIZE_MAX;
    c->job = (block_job){.units = UNITS,
                         .block_units = BLOCK_UNITS,
                         .out.each = UNIT_RESULTS * sizeof(int64_t),
                         .read = read_nothing,
                         .compute = count_units,
                         .ordered_read = in_order,
                         .context = c};
    c->result = test_stream(&(layout){.type = int64, .rank = 1, .shape = {TOTAL}}, 0, limits);
    ck_assert(runner_plan(&c->job, limits) && blocks_show(c->result, &c->job, first_number));
}

static bool piece_is_right(counting *c, size_t first) {
    int64_t numbers[PIECE];
    size_t got = 0;
    bool right = stream_fetch(c->result, int64, numbers, first, PIECE, &got) &&
                 got == (TOTAL - first < PIECE ? TOTAL - first : PIECE);
    for (size_t i = 0; right && i < got; i++) {
        right = numbers[i] == (int64_t)(first + i);
    }
    return right;
}

static void *sweep(void *context) {
    counting *c = context;
    for (size_t first; (first = c->next_piece++ * PIECE) < TOTAL;) {
        c->wrong += !piece_is_right(c, first);
    }
    return NULL;
}

START_TEST(a_sweep_computes_each_block_once) {
    counting c = {0};
    start_counting(&c, 1, _i == 1);
    ck_assert(stream_is_seekable(c.result) == (_i == 0));
    sweep(&c);
    ck_assert_uint_eq(c.wrong, 0);
    ck_assert_uint_eq(c.computed, BLOCKS);
}
END_TEST

/* There are more readers than the job has workers. */
START_TEST(many_threads_read_at_once) {
    counting c = {0};
    start_counting(&c, (unsigned)_i, false);
    pthread_t readers[READERS];
    for (size_t i = 0; i < READERS; i++) {
        ck_assert(pthread_create(&readers[i], NULL, sweep, &c) == 0);
    }
    for (size_t i = 0; i < READERS; i++) {
        ck_assert(pthread_join(readers[i], NULL) == 0);
    }
    ck_assert_uint_eq(c.wrong, 0);
}
END_TEST

START_TEST(a_reader_may_jump_about) {
    counting c = {0};
    start_counting(&c, 2, false);
    for (size_t i = 0; i < 500; i++) {
        ck_assert(piece_is_right(&c, i * 2713 % TOTAL));
    }
}
END_TEST

START_TEST(a_failed_block_fails_only_its_readers) {
    counting c = {0};
    start_counting(&c, 2, false);
    c.failing_unit = 500;
    ck_assert(!piece_is_right(&c, (size_t)500 * UNIT_RESULTS));
    ck_assert_str_eq(c.problems.cause, "bad unit");
    ck_assert(piece_is_right(&c, 0));
}
END_TEST

void add_block_tests(TCase *cases) {
    tcase_add_loop_test(cases, a_sweep_computes_each_block_once, 0, 2);
    tcase_add_loop_test(cases, many_threads_read_at_once, 1, READERS);
    tcase_add_test(cases, a_reader_may_jump_about);
    tcase_add_test(cases, a_failed_block_fails_only_its_readers);
}
