/* What plans share: their tables, and the one pool of threads. */
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/processors.h"
#include "base/team.h"
#include "fft/cache.h"
#include "fft/isa.h"
#include "unit/engine/trial.h"
#include "unit/unit.h"

static fftk_plan *plan_of(fftk_spec spec) {
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    return plan;
}

START_TEST(only_equal_specifications_share_a_plan) {
    static const size_t shape[] = {6, 8}, other[] = {6, 9}, axes[] = {1, 0};
    static const ptrdiff_t padded[] = {9, 1}, wider[] = {10, 1};
    static const fftk_spec specs[] = {
        {.rank = 2, .shape = shape},
        {.rank = 1, .shape = shape},
        {.rank = 2, .shape = other},
        {.rank = 2, .shape = shape, .kind = FFTK_R2C},
        {.rank = 2, .shape = shape, .precision = FFTK_DOUBLE},
        {.rank = 2, .shape = shape, .direction = FFTK_INVERSE},
        {.rank = 2, .shape = shape, .norm = FFTK_NORM_ORTHO},
        {.rank = 2, .shape = shape, .threads = 2},
        {.rank = 2, .shape = shape, .axes = axes, .axis_count = 1},
        {.rank = 2, .shape = shape, .axes = axes + 1, .axis_count = 1},
        {.rank = 2, .shape = shape, .axes = axes, .axis_count = 2},
        {.rank = 2, .shape = shape, .in_strides = padded},
        {.rank = 2, .shape = shape, .in_strides = wider},
        {.rank = 2, .shape = shape, .out_strides = padded},
        {.rank = 2, .shape = shape, .out_strides = wider}};
    enum { COUNT = sizeof specs / sizeof *specs };
    fftk_plan *plans[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        plans[i] = plan_of(specs[i]);
        for (size_t j = 0; j < i; j++) {
            ck_assert_ptr_ne(plans[i], plans[j]);
        }
    }
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_ptr_eq(plan_of(specs[i]), plans[i]);
        fftk_plan_destroy(plans[i]);
        fftk_plan_destroy(plans[i]);
    }
}
END_TEST

START_TEST(nor_do_other_roundings_or_instruction_sets) {
    const fftk_spec spec = {.rank = 1, .shape = &(size_t){100}};
    ck_assert_int_eq(unsetenv("FFTK_ISA"), 0);
    isa widest = ISA_SCALAR;
    ck_assert(isa_select(&widest));
    fftk_plan *usual = plan_of(spec);
    ck_assert_int_eq(fesetround(FE_UPWARD), 0);
    fftk_plan *upward = plan_of(spec);
    ck_assert_int_eq(fesetround(FE_TONEAREST), 0);
    ck_assert_int_eq(setenv("FFTK_ISA", "scalar", 1), 0);
    fftk_plan *scalar = plan_of(spec);
    ck_assert(upward != usual && (scalar == usual) == (widest == ISA_SCALAR));
    fftk_plan_destroy(usual), fftk_plan_destroy(upward), fftk_plan_destroy(scalar);
}
END_TEST

/* An impulse at 0 has 1 in every bin. */
static bool plans_and_runs(size_t length, unsigned threads) {
    const fftk_spec spec = {FFTK_C2C, FFTK_DOUBLE, .rank = 1, .shape = &length, .threads = threads};
    double *data = calloc(2 * length, sizeof *data);
    fftk_plan *plan = NULL;
    bool is_right = data != NULL && fftk_plan_create(&spec, &plan) == FFTK_OK;
    if (is_right) {
        data[0] = 1;
        is_right = fftk_execute(plan, data, data, NULL) == FFTK_OK;
    }
    for (size_t k = 0; is_right && k < length; k += 97) {
        is_right = data[2 * k] > 0.999999 && data[2 * k] < 1.000001;
    }
    fftk_plan_destroy(plan);
    free(data);
    return is_right;
}

static void plan_one(void *wrong, size_t task, unsigned worker) {
    (void)worker;
    *(atomic_int *)wrong += !plans_and_runs(task % 8 == 0 ? 1 << 16 : 200 + task / 3 % 50, 3);
}

START_TEST(threads_make_run_and_destroy_plans_at_once) {
    atomic_int wrong = 0;
    team_run(4, 400, plan_one, (void *)&wrong);
    ck_assert_int_eq(wrong, 0);
}
END_TEST

enum { BUSY_LENGTH = 1 << 17 };

static void *keep_busy(void *is_over) {
    while (!*(atomic_bool *)is_over) {
        (void)plans_and_runs(BUSY_LENGTH, 2);
        cache_clear();
    }
    return NULL;
}

START_TEST(a_child_plans_and_runs_whatever_the_parent_was_doing) {
    atomic_bool is_over = false;
    pthread_t busy;
    ck_assert(team_start_thread(&busy, keep_busy, (void *)&is_over));
    for (int round = 0; round < 12; round++) {
        const pid_t child = fork();
        if (child == 0) {
            _exit(plans_and_runs(BUSY_LENGTH, CHILD_MAY_START_THREADS ? 2 : 1) ? 0 : 1);
        }
        int status = -1;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
    }
    is_over = true;
    ck_assert_int_eq(pthread_join(busy, NULL), 0);
}
END_TEST

typedef struct {
    atomic_int stage, makes;
} maker;

/* The first call lasts until the test moves the stage on. */
static bool make_slowly(void *item, void *context, size_t *held_bytes) {
    maker *state = context;
    *held_bytes = 0;
    *(int *)item = ++state->makes;
    for (state->stage++; state->stage == 1;) {
        (void)sched_yield();
    }
    return true;
}

static void release_nothing(void *item) {
    (void)item;
}

static void *take_slow_item(void *state) {
    static const cache_kind slow = {sizeof(int), make_slowly, release_nothing};
    return cache_take(&slow, &(size_t){7}, 1, state);
}

START_TEST(while_an_item_is_made_others_wait_but_a_child_makes_its_own) {
    maker state = {0};
    pthread_t threads[2];
    ck_assert(team_start_thread(&threads[0], take_slow_item, &state));
    ck_assert(team_start_thread(&threads[1], take_slow_item, &state));
    while (state.stage == 0) {
        (void)sched_yield();
    }
    const pid_t child = fork();
    if (child == 0) {
        _exit(*(const int *)take_slow_item(&state));
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(WEXITSTATUS(status), 2);
    state.stage++;
    for (size_t i = 0; i < 2; i++) {
        void *item = NULL;
        ck_assert_int_eq(pthread_join(threads[i], &item), 0);
        ck_assert_int_eq(*(const int *)item, 1);
        cache_drop(item);
    }
}
END_TEST

/* Each task waits until all have begun, so each has a thread of its own. */
typedef struct {
    atomic_uint arrived, workers, blocking, processors;
    unsigned expected;
} meeting;

static void meet(void *context, size_t task, unsigned worker) {
    (void)task;
    meeting *all = context;
    sigset_t blocked;
    if (worker > 0 && pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0) {
        all->blocking += sigismember(&blocked, SIGPIPE) == 1;
    }
    /* The caller sets a thread's processors after it has started, and before its own first task. */
    while (worker > 0 && all->arrived == 0) {
        (void)sched_yield();
    }
#ifdef __linux__
    cpu_set_t own;
    if (worker > 0 && sched_getaffinity(0, sizeof own, &own) == 0) {
        all->processors = (unsigned)CPU_COUNT(&own);
    }
#endif
    all->arrived++;
    all->workers |= 1U << worker;
    while (all->arrived < all->expected) {
        (void)sched_yield();
    }
}

static void meet_in_a_team(void *context, size_t task, unsigned worker) {
    (void)task, (void)worker;
    team_run(3, 3, meet, context);
}

START_TEST(teams_within_a_team_all_have_their_threads) {
    meeting all = {.expected = 12};
    team_run(4, 4, meet_in_a_team, &all);
    ck_assert_uint_eq(all.workers, 7);
}
END_TEST

START_TEST(only_threads_that_may_write_take_the_signals_of_the_caller) {
    for (unsigned round = 0; round < 4; round++) {
        meeting all = {.expected = 2};
        (round % 2 == 0 ? team_run : team_compute)(2, 2, meet, &all);
        ck_assert_uint_eq(all.blocking, round % 2);
    }
}
END_TEST

static void note_worker(void *highest, size_t task, unsigned worker) {
    (void)task;
    *(atomic_uint *)highest |= worker;
}

static void compute_within(void *highest, size_t task, unsigned worker) {
    (void)task;
    if (worker == 0) {
        team_compute(4, 1000, note_worker, highest);
    }
    (void)sched_yield();
}

START_TEST(a_caller_computes_alone_while_others_have_all_the_processors) {
    atomic_uint highest = 0;
    team_compute(processors_of_process().count + 8, 2000, compute_within, (void *)&highest);
    ck_assert_uint_eq(highest, 0);
}
END_TEST

#ifdef __linux__
static void *count_from_one_processor(void *all) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    if (sched_setaffinity(0, sizeof one, &one) == 0) {
        team_compute(2, 2, meet, all);
    }
    return NULL;
}

enum { WHOLE_PROCESS, FIRST_THREAD_BY_OPENMP, ANOTHER_THREAD, BINDINGS };

START_TEST(threads_keep_to_the_processors_of_the_process_and_not_of_the_caller) {
    cpu_set_t before;
    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    ck_assert_int_eq(setenv("OMP_PROC_BIND", _i == FIRST_THREAD_BY_OPENMP ? "true" : "FALSE", 1),
                     0);
    meeting all = {.expected = 2};
    if (_i == ANOTHER_THREAD) {
        pthread_t caller;
        ck_assert(team_start_thread(&caller, count_from_one_processor, &all));
        ck_assert_int_eq(pthread_join(caller, NULL), 0);
    } else {
        (void)count_from_one_processor(&all);
    }
    ck_assert_int_eq(all.processors, _i == WHOLE_PROCESS ? 1 : CPU_COUNT(&before));
}
END_TEST
#endif

void add_tests(TCase *cases) {
    tcase_add_test(cases, only_equal_specifications_share_a_plan);
    tcase_add_test(cases, nor_do_other_roundings_or_instruction_sets);
    tcase_add_test(cases, threads_make_run_and_destroy_plans_at_once);
    tcase_add_test(cases, a_child_plans_and_runs_whatever_the_parent_was_doing);
    tcase_add_test(cases, while_an_item_is_made_others_wait_but_a_child_makes_its_own);
    tcase_add_test(cases, teams_within_a_team_all_have_their_threads);
    tcase_add_test(cases, only_threads_that_may_write_take_the_signals_of_the_caller);
    tcase_add_test(cases, a_caller_computes_alone_while_others_have_all_the_processors);
#ifdef __linux__
    tcase_add_loop_test(cases, threads_keep_to_the_processors_of_the_process_and_not_of_the_caller,
                        0, BINDINGS);
#endif
}
