/* Every sample of every frame is where it belongs, for each way of storing and cutting signals. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jobs/analysis/frame_walker.h"
#include "unit/unit.h"

typedef struct {
    size_t signals, length;
    storage_order order;
    bool piped, live;
    framing cut;
    size_t frames_seen;
} walk_case;

static float sample_value(size_t signal, size_t time) {
    return (float)(1 + time + 100000 * signal);
}

/* Reflection, one bounce at a time. */
static float padded_value(const walk_case *test, size_t signal, ptrdiff_t time) {
    const ptrdiff_t last = (ptrdiff_t)test->length - 1;
    while (test->cut.reflect && (time < 0 || time > last)) {
        time = last == 0 ? 0 : time < 0 ? -time : 2 * last - time;
    }
    return time < 0 || time > last ? 0 : sample_value(signal, (size_t)time);
}

static bool check_block(void *context, const frame_block *block) {
    const walk_case *test = context;
    const framing *cut = &test->cut;
    const ptrdiff_t start = (ptrdiff_t)(block->first * cut->hop) - (ptrdiff_t)cut->before;
    for (size_t signal = 0; signal < test->signals; signal++) {
        const float *samples = frame_block_samples(block, ORDER_C, signal);
        for (size_t i = 0; i < (block->count - 1) * cut->hop + cut->size; i++) {
            if (samples[i] != padded_value(test, signal, start + (ptrdiff_t)i)) {
                return false;
            }
        }
    }
    return true;
}

static bool count_block(void *context, const frame_block *block) {
    walk_case *test = context;
    test->frames_seen += block->count;
    return test->frames_seen == block->first + block->count;
}

static bool write_samples(const walk_case *test, FILE *file) {
    for (size_t i = 0; i < test->signals * test->length; i++) {
        const float value = test->order == ORDER_F
                                ? sample_value(i % test->signals, i / test->signals)
                                : sample_value(i / test->length, i % test->length);
        if (fwrite(&value, sizeof value, 1, file) != 1) {
            return false;
        }
    }
    return fflush(file) == 0;
}

/* Returns the process that writes a pipe, or 0. */
static pid_t feed_standard_input(const walk_case *test) {
    if (!test->piped) {
        FILE *file = tmpfile();
        ck_assert(file != NULL && write_samples(test, file) && fseek(file, 0, SEEK_SET) == 0);
        ck_assert(dup2(fileno(file), STDIN_FILENO) == STDIN_FILENO && fclose(file) == 0);
        return 0;
    }
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    const pid_t writer = fork();
    if (writer == 0) {
        FILE *file = fdopen(ends[1], "w");
        _exit(close(ends[0]) == 0 && file != NULL && write_samples(test, file) ? 0 : 1);
    }
    ck_assert(writer > 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    ck_assert(close(ends[0]) == 0 && close(ends[1]) == 0);
    return writer;
}

static void run_case(walk_case test) {
    const pid_t writer = feed_standard_input(&test);
    report problems = {0};
    const resources limits = {3, 1 << 30, &problems};
    const dtype type = {SCALAR_FLOAT32, false};
    const source_request request = {.has_type = true,
                                    .type = type,
                                    .has_shape = true,
                                    .rank = 2,
                                    .shape = {test.signals, LENGTH_UNKNOWN},
                                    .order = test.order};
    source *input = NULL;
    signal_reader reader = {0};
    frame_walk walk = {.reader = &reader, .cut = test.cut, .live = test.live};
    const bool well = source_open(NULL, &request, &limits, &input) &&
                      signal_reader_open(&reader, input, type, &limits) && walk_plan(&walk) &&
                      walk_run(&walk, &(frame_stages){check_block, count_block, true, &test});
    const size_t padded = test.cut.before + test.length + test.cut.after;
    const size_t frames = padded < test.cut.size ? 0 : (padded - test.cut.size) / test.cut.hop + 1;
    ck_assert_msg(well == (frames > 0) && test.frames_seen == frames,
                  "length %zu, size %zu, hop %zu: %zu of %zu frames; %s", test.length,
                  test.cut.size, test.cut.hop, test.frames_seen, frames, problems.cause);
    signal_reader_release(&reader);
    source_close(input);
    int status = 0;
    ck_assert(writer == 0 || (waitpid(writer, &status, 0) == writer && status == 0));
}

/* The lengths end just before, on and just after the edge of a block of 256 frames. */
START_TEST(frames_hold_their_samples) {
    static const size_t cuts[][3] = {
        {8, 2, 1},   {8, 2, 3},     {8, 2, 4},         {8, 2, 5},    {8, 2, 511},
        {8, 2, 512}, {8, 2, 513},   {8, 2, 518},       {7, 3, 2000}, {4, 9, 2304},
        {1, 1, 600}, {600, 1, 700}, {6, 40000, 90000}, {2, 1, 256},
    };
    for (size_t i = 0; i < sizeof cuts / sizeof cuts[0]; i++) {
        run_case((walk_case){
            .cut = framing_padded(cuts[i][0], cuts[i][1], (pad_mode)(_i % 3)),
            .length = cuts[i][2],
            .piped = _i / 3 % 3 > 0,
            .live = _i / 3 % 3 > 1,
            .signals = _i / 9 == 0 ? 1 : 3,
            .order = _i / 9 == 2 ? ORDER_C : ORDER_F,
        });
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, frames_hold_their_samples, 0, 27);
}
