/* One plan in many threads. The linker sends the library's allocations here to be counted. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "unit/engine/trial.h"
#include "unit/fftw/problem.h"
#include "unit/unit.h"

enum { THREADS = 4, RUNS = 12, REALS = 1 << 16 };

static _Thread_local size_t allocations, allocated_bytes;

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's. */
void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);
int __real_posix_memalign(void **block, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes);

void *__wrap_malloc(size_t bytes) {
    allocations++;
    return __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t bytes) {
    allocations++;
    return __real_calloc(count, bytes);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
    allocations++;
    allocated_bytes += bytes;
    return __real_posix_memalign(block, alignment, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const problem problems[] = {
    {DFT, BASIC, .sign = FFTW_FORWARD, .rank = 1, .n = {64}},
    {DFT, BASIC, .sign = FFTW_BACKWARD, .rank = 1, .n = {10007}},
    {DFT, BASIC, .sign = FFTW_FORWARD, .rank = 2, .n = {128, 256}},
    {C2R, BASIC, .rank = 2, .n = {100, 120}},
    {R2R, BASIC, .rank = 2, .n = {90, 100}, .kinds = {FFTW_DHT, FFTW_REDFT10}},
    {DFT, SPLIT, .rank = 1, .batch_rank = 1, .n = {500, 40}, .strides = {{1, 500}, {40, 1}}},
};

typedef struct {
    const problem *task;
    void *plan;
    double *in, *out, *expected;
    size_t wrong, allocations;
} caller;

static arrays arrays_of(double *in, double *out) {
    return (arrays){in, out, in + REALS / 2, out + REALS / 2};
}

static void *run_often(void *argument) {
    caller *self = argument;
    const arrays at = arrays_of(self->in, self->out);
    for (int run = 0; run < RUNS; run++) {
        memset(self->out, 0, REALS * sizeof(double));
        problem_execute(self->task, self->plan, &at);
        self->wrong +=
            memcmp((char *)self->out, (char *)self->expected, REALS * sizeof(double)) != 0;
    }
    self->allocations = allocations;
    return NULL;
}

START_TEST(threads_share_a_plan_with_one_allocation_for_each_further_caller) {
    const problem *task = &problems[_i / 2];
    fftw_plan_with_nthreads(1 + _i % 2);
    caller callers[THREADS];
    void *plan = NULL;
    for (size_t i = 0; i < THREADS; i++) {
        caller *one = &callers[i];
        *one = (caller){task, .in = random_signal(REALS, i + 1),
                        must_allocate(REALS, sizeof(double)), must_allocate(REALS, sizeof(double))};
        const arrays at = arrays_of(one->in, one->expected);
        one->plan = plan = i == 0 ? problem_plan(task, at) : plan;
        ck_assert(plan != NULL && allocations > 0);
        const size_t before = allocations;
        problem_execute(task, plan, &at);
        ck_assert_uint_eq(allocations, before);
    }
    pthread_t threads[THREADS];
    size_t total = 0;
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_often, &callers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
        ck_assert_uint_eq(callers[i].wrong, 0);
        total += callers[i].allocations;
        free(callers[i].in);
        free(callers[i].out);
        free(callers[i].expected);
    }
    ck_assert_uint_lt(total, THREADS);
    problem_destroy(task, plan);
}
END_TEST

/* Tables and work memory are the aligned allocations. */
START_TEST(equal_plans_add_no_tables_and_no_work_memory) {
    enum { PLANS = 20 };
    const problem *task = &problems[_i];
    double *in = must_allocate(REALS, sizeof(double));
    double *out = must_allocate(REALS, sizeof(double));
    const arrays at = arrays_of(in, out);
    void *plans[PLANS];
    size_t after_first = 0;
    for (size_t i = 0; i < PLANS; i++) {
        plans[i] = problem_plan(task, at);
        problem_execute(task, plans[i], &at);
        after_first = i == 0 ? allocated_bytes : after_first;
    }
    ck_assert_uint_gt(after_first, 0);
    ck_assert_uint_eq(allocated_bytes, after_first);
    for (size_t i = 0; i < PLANS; i++) {
        problem_destroy(task, plans[i]);
    }
    free(in), free(out);
}
END_TEST

/* An impulse at 0 has 1 in every bin. */
static void *plan_and_run(void *wrong) {
    for (int n = 1; n <= 100; n++) {
        fftw_complex data[100] = {{1, 0}};
        fftw_plan plan = fftw_plan_dft_1d(n, data, data, FFTW_FORWARD, FFTW_MEASURE);
        fftw_execute(plan);
        fftw_destroy_plan(plan);
        *(atomic_int *)wrong += data[n - 1][0] < 0.999 || data[n - 1][0] > 1.001;
    }
    return NULL;
}

START_TEST(threads_may_plan_at_once) {
    atomic_int wrong = 0;
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, plan_and_run, (void *)&wrong), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, threads_share_a_plan_with_one_allocation_for_each_further_caller, 0,
                        2 * sizeof problems / sizeof *problems);
    tcase_add_loop_test(cases, equal_plans_add_no_tables_and_no_work_memory, 0,
                        sizeof problems / sizeof *problems);
    tcase_add_test(cases, threads_may_plan_at_once);
}
