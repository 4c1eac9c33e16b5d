/* The bits do not depend on the threads, whether they share one transform or one plan. */
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

enum { KINDS = 3, CALLERS = 8 };

START_TEST(any_thread_count_gives_the_same_bits) {
    static const size_t shapes[][3] = {{1, 1, 1 << 19}, {1, 1, 441000}, {1, 1, 177147},
                                       {1, 1, 131101},  {1, 1, 161440}, {1, 1, 215441},
                                       {1, 450, 602},   {41, 90, 66},   {1, 140000, 2},
                                       {1, 1, 147457},  {1, 1, 131074}};
    fftk_spec spec = {(fftk_kind)(_i % KINDS), FFTK_DOUBLE, .rank = 3, .shape = shapes[_i / KINDS]};
    double *in = random_signal(input_reals(&spec), 1);
    void *alone = guarded_run(&spec, in, (placement){0});
    for (spec.threads = 2; spec.threads <= 5; spec.threads += 3) {
        void *shared = guarded_run(&spec, in, (placement){.in_place = spec.threads == 2});
        ck_assert(memcmp(alone, shared, output_reals(&spec) * sizeof(double)) == 0);
        free(shared);
    }
    free(alone);
    free(in);
}
END_TEST

/* The rows do not fill whole vectors, and the last few go another way in place. */
START_TEST(short_rows_have_the_same_bits_in_any_share) {
    static const size_t lengths[] = {3, 10, 13};
    const size_t shape[] = {200003 / lengths[_i / 2] | 1, lengths[_i / 2]};
    const size_t axis = 1;
    fftk_spec spec = {FFTK_C2C,       (fftk_precision)(_i % 2), FFTK_INVERSE, .rank = 2,
                      .shape = shape, .axis_count = 1,          .axes = &axis};
    double *in = random_signal(input_reals(&spec), 1);
    void *alone = guarded_run(&spec, in, (placement){0});
    spec.threads = 3;
    void *shared = guarded_run(&spec, in, (placement){.in_place = true});
    const size_t real_bytes = spec.precision == FFTK_SINGLE ? sizeof(float) : sizeof(double);
    ck_assert(memcmp(alone, shared, output_reals(&spec) * real_bytes) == 0);
    free(shared), free(alone), free(in);
}
END_TEST

/* The table of the last pass is large enough to be shared out, in ranges of uneven length. */
START_TEST(threads_fill_the_same_twiddles) {
    const size_t length = 3600000;
    fftk_spec spec = {FFTK_C2C, FFTK_SINGLE, .rank = 1, .shape = &length};
    double *in = random_signal(input_reals(&spec), 1);
    void *alone = guarded_run(&spec, in, (placement){0});
    spec.threads = 3;
    void *shared = guarded_run(&spec, in, (placement){0});
    ck_assert(memcmp(alone, shared, output_reals(&spec) * sizeof(float)) == 0);
    free(shared);
    free(alone);
    free(in);
}
END_TEST

typedef struct {
    const fftk_plan *plan;
    const double *in;
    double *out;
    fftk_status status;
} call;

static void *execute(void *argument) {
    call *own = argument;
    own->status = fftk_execute(own->plan, own->in, own->out, NULL);
    return NULL;
}

START_TEST(many_threads_run_one_plan) {
    const size_t shape[] = {211, 400};
    const fftk_spec spec = {(fftk_kind)_i, FFTK_DOUBLE, .rank = 2, .shape = shape, .threads = 2};
    double *in = random_signal(input_reals(&spec), 2);
    long double *expected = reference_transform(&spec, in);
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    call calls[CALLERS];
    pthread_t threads[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        calls[i] = (call){plan, in, must_allocate(output_reals(&spec), sizeof(double)), FFTK_OK};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, execute, &calls[i]), 0);
    }
    for (size_t i = 0; i < CALLERS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
        ck_assert_int_eq(calls[i].status, FFTK_OK);
        ck_assert_double_lt(
            error_in_epsilons(calls[i].out, FFTK_DOUBLE, expected, output_reals(&spec)), 2.5);
        free(calls[i].out);
    }
    fftk_plan_destroy(plan);
    free(expected);
    free(in);
}
END_TEST

START_TEST(so_does_a_cosine_transform) {
    static const size_t shapes[][2] = {{2, 140001}, {2, 150000}, {301, 500}};
    fftk_spec spec = {(fftk_kind)(FFTK_DCT1 + _i), FFTK_DOUBLE, .rank = 2, .shape = shapes[_i % 3]};
    double *in = random_signal(input_reals(&spec), 1);
    void *alone = guarded_run(&spec, in, (placement){0});
    spec.threads = 3;
    void *shared = guarded_run(&spec, in, (placement){.in_place = true});
    ck_assert(memcmp(alone, shared, output_reals(&spec) * sizeof(double)) == 0);
    free(shared), free(alone), free(in);
}
END_TEST

enum { SIDE = 320, REALS = 2 * SIDE * SIDE };

/* A plan whose threads have started, and the same plan for one thread. */
typedef struct {
    fftk_plan *shared, *alone;
    double *in, *out;
} rivals;

static bool agree(const rivals *both) {
    return fftk_execute(both->shared, both->in, both->out, NULL) == FFTK_OK &&
           fftk_execute(both->alone, both->in, both->out + REALS, NULL) == FFTK_OK &&
           memcmp((const char *)both->out, (const char *)(both->out + REALS),
                  REALS * sizeof(double)) == 0;
}

static rivals start_rivals(void) {
    static const size_t shape[] = {SIDE, SIDE};
    fftk_spec spec = {FFTK_C2C, FFTK_DOUBLE, .rank = 2, .shape = shape};
    rivals both = {.in = random_signal(REALS, 1), .out = must_allocate(REALS, 2 * sizeof(double))};
    ck_assert_int_eq(fftk_plan_create(&spec, &both.alone), FFTK_OK);
    spec.threads = 3;
    ck_assert_int_eq(fftk_plan_create(&spec, &both.shared), FFTK_OK);
    ck_assert(agree(&both));
    return both;
}

static void end_rivals(rivals both) {
    fftk_plan_destroy(both.shared);
    fftk_plan_destroy(both.alone);
    free(both.in), free(both.out);
}

START_TEST(a_child_runs_and_destroys_what_it_inherits) {
    const rivals both = start_rivals();
    const pid_t child = fork();
    if (child == 0) {
        const bool agrees = !CHILD_MAY_START_THREADS || agree(&both);
        end_rivals(both);
        _exit(agrees ? 0 : 1);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert(agree(&both));
    end_rivals(both);
}
END_TEST

START_TEST(the_threads_round_as_the_caller_does_now) {
    const rivals both = start_rivals();
    ck_assert_int_eq(fesetround(FE_UPWARD), 0);
    for (int round = 0; round < 8; round++) {
        ck_assert(agree(&both));
    }
    ck_assert_int_eq(fesetround(FE_TONEAREST), 0);
    end_rivals(both);
}
END_TEST

/* However slow the machine is, a pause comes in which the threads use next to no processor time. */
START_TEST(the_threads_fall_asleep_and_wake_again) {
    const rivals both = start_rivals();
    const struct timespec pause = {.tv_nsec = 50000000};
    bool is_idle = false;
    for (int round = 0; round < 40 && !is_idle; round++) {
        const clock_t before = clock();
        ck_assert_int_eq(nanosleep(&pause, NULL), 0);
        is_idle = clock() - before < CLOCKS_PER_SEC / 1000;
    }
    ck_assert(is_idle);
    ck_assert(agree(&both));
    end_rivals(both);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, so_does_a_cosine_transform, 0, 8);
    tcase_add_test(cases, a_child_runs_and_destroys_what_it_inherits);
    tcase_add_test(cases, the_threads_fall_asleep_and_wake_again);
    tcase_add_test(cases, the_threads_round_as_the_caller_does_now);
    tcase_add_loop_test(cases, any_thread_count_gives_the_same_bits, 0, 11 * KINDS);
    tcase_add_loop_test(cases, short_rows_have_the_same_bits_in_any_share, 0, 6);
    tcase_add_test(cases, threads_fill_the_same_twiddles);
    tcase_add_loop_test(cases, many_threads_run_one_plan, 0, KINDS);
}
