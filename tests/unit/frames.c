/* Every sample of every frame is where it belongs, for each way of storing and cutting signals. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data/run/stage.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/arrays/raw.h"
#include "formats/open.h"
#include "unit/streams.h"
#include "unit/unit.h"

typedef struct {
    size_t signals, length;
    storage_order order;
    bool piped, live;
    size_t memory;
    framing cut;
    size_t frames_seen;
} walk_case;

static float sample_value(size_t signal, size_t time) {
    return (float)(1 + time + time * time % 7 + 100003 * signal);
}

/* Reflection, one bounce at a time. */
static float reflected(const walk_case *test, size_t signal, ptrdiff_t time) {
    const ptrdiff_t last = (ptrdiff_t)test->length - 1;
    if (last == 0 || (time >= 0 && time <= last)) {
        return sample_value(signal, last == 0 ? 0 : (size_t)time);
    }
    const ptrdiff_t edge = time < 0 ? 0 : last;
    const float image = reflected(test, signal, 2 * edge - time);
    return test->cut.edges == EDGES_ODD ? 2 * sample_value(signal, (size_t)edge) - image : image;
}

static float padded_value(const walk_case *test, size_t signal, size_t frame, size_t offset) {
    const ptrdiff_t time =
        (ptrdiff_t)(frame * test->cut.hop + offset) - (ptrdiff_t)test->cut.before;
    const bool is_inside = time >= 0 && time < (ptrdiff_t)test->length;
    return is_inside || test->cut.edges != EDGES_ZERO ? reflected(test, signal, time) : 0;
}

static bool check_block(void *context, const frame_block *frames) {
    const walk_case *test = context;
    for (size_t signal = frames->first_signal; signal < frames->first_signal + frames->signals;
         signal++) {
        const float *samples = frame_samples(frames, signal);
        for (size_t i = 0; i < (frames->count - 1) * test->cut.hop + test->cut.size; i++) {
            if (samples[i] != padded_value(test, signal, frames->first, i)) {
                return false;
            }
        }
    }
    return true;
}

static size_t frames_expected(const walk_case *test) {
    const size_t padded = test->cut.before + test->length + test->cut.after;
    return padded < test->cut.size ? 0 : (padded - test->cut.size) / test->cut.hop + 1;
}

/* Blocks come in the order of the signals, and then of time. */
static bool count_block(void *context, const frame_block *frames) {
    walk_case *test = context;
    const size_t before =
        frames->first_signal * frames_expected(test) + frames->first * frames->signals;
    const bool is_next = test->frames_seen == before;
    test->frames_seen += frames->count * frames->signals;
    return is_next;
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
    const pid_t feeder = fork();
    if (feeder == 0) {
        FILE *file = fdopen(ends[1], "w");
        _exit(close(ends[0]) == 0 && file != NULL && write_samples(test, file) ? 0 : 1);
    }
    ck_assert(feeder > 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    ck_assert(close(ends[0]) == 0 && close(ends[1]) == 0);
    return feeder;
}

static bool fold(walk_case *test, stream *input) {
    frame_job job = {.input = input,
                     .type = {SCALAR_FLOAT32, false},
                     .cut = test->cut,
                     .is_live = test->live,
                     .compute = check_block,
                     .gather = count_block,
                     .context = test};
    const bool well = frames_plan(&job) && frames_run(&job);
    frames_release(&job);
    return well;
}

/* Each frame gives two steps or two rows: its first sample and its last. */
static void take_ends(const void *context, const frame_run *run) {
    const framing *cut = context;
    const float *samples = run->samples;
    for (size_t i = 0; i < run->count; i++) {
        ((float *)run->out)[2 * i] = samples[i * cut->hop];
        ((float *)run->out)[2 * i + 1] = samples[i * cut->hop + cut->size - 1];
    }
}

static void take_all(const void *context, const frame_run *run) {
    (void)context;
    memcpy(run->out, run->samples, run->steps * sizeof(float));
}

static size_t same_length(const void *context, size_t samples) {
    (void)context;
    return samples;
}

static bool holds_the_ends(walk_case *test, stream *result, bool has_rows) {
    const dtype type = {SCALAR_FLOAT32, false};
    const size_t frames = frames_expected(test);
    float *values = NULL;
    bool well = stream_reorder(result, ORDER_C) && stream_load(result, type, (void **)&values) &&
                layout_elements(&result->layout) == test->signals * frames * 2;
    for (size_t i = 0; well && i < test->signals * frames * 2; i++) {
        const size_t frame = has_rows ? i % frames : i / 2 % frames;
        const size_t end = has_rows ? i / frames % 2 : i % 2;
        well = values[i] == padded_value(test, i / (2 * frames), frame, end * (test->cut.size - 1));
    }
    free(values);
    test->frames_seen = test->signals * frames;
    return well;
}

/* The stage reads another, and is itself read or drained. */
static bool chain(walk_case *test, stream *input, bool has_rows, bool drains) {
    const dtype type = {SCALAR_FLOAT32, false};
    const stage_spec copy = {type,         {.size = 100, .hop = 100}, type,
                             .steps = 100, .length = same_length,     .compute = take_all};
    const stage_spec ends = {type,
                             test->cut,
                             type,
                             .steps = has_rows ? 1 : 2,
                             .rows = has_rows ? 2 : 0,
                             .compute = take_ends,
                             .context = &test->cut};
    return stage_add(input, &copy) && stage_add(input, &ends) &&
           (!drains || stream_settle(input)) && holds_the_ends(test, input, has_rows);
}

/* `way` is 0 for a fold, and 1 to 4 for the kinds of chain. */
static void run_case(walk_case test, int way) {
    const pid_t feeder = feed_standard_input(&test);
    report problems = {0};
    const bool tells_length = test.order == ORDER_C;
    raw_options raw = {.type.type = {SCALAR_FLOAT32, false},
                       .shape = {2, {test.signals, tells_length ? test.length : LENGTH_UNKNOWN}},
                       .order = test.order};
    bool type_and_shape_are_given[] = {true, true, false, false, false};
    const option_values values = {1,
                                  &(filled_set){&raw_option_set, &raw, type_and_shape_are_given}};
    const read_request request = {.values = &values};
    stream *input = file_open(NULL, &request, test_limits(3, test.memory, &problems), NULL);
    const bool well = input != NULL && signals_require_frame(input, &test.cut) &&
                      (way == 0 ? fold(&test, input) : chain(&test, input, way % 2 == 0, way > 2));
    const size_t frames = test.signals * frames_expected(&test);
    ck_assert_msg(well == (frames > 0) && test.frames_seen == frames,
                  "length %zu, size %zu, hop %zu, way %d: %zu of %zu frames; %s", test.length,
                  test.cut.size, test.cut.hop, way, test.frames_seen, frames, problems.cause);
    ck_assert(input == NULL || well || stream_skip(input, SIZE_MAX));
    stream_close(input);
    int status = 0;
    ck_assert(feeder == 0 || (waitpid(feeder, &status, 0) == feeder && status == 0));
}

static framing cut_with(size_t size, size_t hop, int padding) {
    framing cut = framing_padded(size, hop, padding == 3 ? PAD_REFLECT : (pad_mode)padding);
    cut.edges = padding == 3 ? EDGES_ODD : cut.edges;
    return cut;
}

/* The lengths end just before, on and just after the edge of a block of 256 frames. */
START_TEST(frames_hold_their_samples) {
    static const size_t cuts[][3] = {
        {8, 2, 1},   {8, 2, 3},     {8, 2, 4},         {8, 2, 5},    {8, 2, 511},
        {8, 2, 512}, {8, 2, 513},   {8, 2, 518},       {7, 3, 2000}, {4, 9, 2304},
        {1, 1, 600}, {600, 1, 700}, {6, 40000, 90000}, {2, 1, 256},
    };
    for (size_t i = 0; i < sizeof cuts / sizeof cuts[0]; i++) {
        const walk_case test = {
            .cut = cut_with(cuts[i][0], cuts[i][1], _i % 4),
            .length = cuts[i][2],
            .piped = _i / 4 % 3 > 0,
            .live = _i / 4 % 3 > 1,
            .memory = 1 << 30,
            .signals = (size_t[]){1, 3, 3, 19}[_i / 12],
            .order = _i / 12 >= 2 ? ORDER_C : ORDER_F,
        };
        for (int way = 0; way < (test.live ? 1 : 5); way++) {
            run_case(test, way);
        }
    }
}
END_TEST

START_TEST(signals_that_do_not_fit_side_by_side_go_one_by_one) {
    run_case((walk_case){.cut = cut_with(40000, 9000, 0),
                         .length = 50000,
                         .piped = _i % 2 == 1,
                         .signals = 40,
                         .order = ORDER_F},
             _i / 2);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, frames_hold_their_samples, 0, 48);
    tcase_add_loop_test(cases, signals_that_do_not_fit_side_by_side_go_one_by_one, 0, 10);
}
