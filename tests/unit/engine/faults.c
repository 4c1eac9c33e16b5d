/* Wrong arguments, and allocations and thread starts that fail. The linker sends the library's
 * calls to the wrappers below. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "fft/cache.h"
#include "fft/estimate.h"
#include "unit/engine/trial.h"
#include "unit/unit.h"

static struct {
    bool watching, no_threads;
    long allocations, failing, held, threads;
    size_t aligned_bytes;
} fault;

static bool grants(void) {
    if (!fault.watching) {
        return true;
    }
    const bool granted = ++fault.allocations != fault.failing;
    fault.held += granted;
    return granted;
}

void *real_malloc(size_t bytes) __asm__("__real_malloc");
int real_memalign(void **block, size_t alignment, size_t bytes) __asm__("__real_posix_memalign");
void real_free(void *block) __asm__("__real_free");
int real_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
               void *argument) __asm__("__real_pthread_create");
void *watched_malloc(size_t bytes) __asm__("__wrap_malloc");
int watched_memalign(void **block, size_t alignment, size_t bytes) __asm__("__wrap_posix_memalign");
void watched_free(void *block) __asm__("__wrap_free");
int watched_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument) __asm__("__wrap_pthread_create");

void *watched_malloc(size_t bytes) {
    return grants() ? real_malloc(bytes) : NULL;
}

int watched_memalign(void **block, size_t alignment, size_t bytes) {
    fault.aligned_bytes += fault.watching ? bytes : 0;
    return grants() ? real_memalign(block, alignment, bytes) : ENOMEM;
}

void watched_free(void *block) {
    if (fault.watching && block != NULL) {
        fault.held--;
    }
    real_free(block);
}

int watched_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument) {
    fault.threads++;
    return fault.no_threads ? EAGAIN : real_start(thread, attributes, run, argument);
}

static void watch(long failing) {
    cache_clear();
    fault.allocations = fault.held = 0;
    fault.failing = failing;
    fault.watching = true;
}

enum { KINDS = FFTK_DCT2 + 1 };

/* Between them they need every algorithm. */
static const size_t shapes[][2] = {{1, 19},      {1, 4096}, {1, 7429}, {1, 10007}, {1, 16144},
                                   {1, 2018},    {211, 64}, {40, 6},   {5000, 2},  {300, 1009},
                                   {1, 3 << 16}, {1, 400},  {1, 1009}};

/* Type 1 allows no length of 1, so a strided transform takes its turn. */
static fftk_spec spec_for(int index) {
    static const ptrdiff_t repeating[] = {0, 1};
    const bool is_strided = index % KINDS == FFTK_DCT1;
    return (fftk_spec){is_strided ? FFTK_C2R : (fftk_kind)(index % KINDS), .rank = 2,
                       .shape = shapes[index / KINDS], .in_strides = is_strided ? repeating : NULL};
}

START_TEST(each_allocation_may_fail) {
    fftk_spec spec = spec_for(_i);
    spec.threads = 2;
    float *in = must_allocate(input_reals(&spec), sizeof *in);
    float *out = must_allocate(output_reals(&spec), sizeof *out);
    fftk_status status = FFTK_NO_MEMORY;
    for (long failing = 1; status != FFTK_OK; failing++) {
        watch(failing);
        fftk_plan *plan = NULL;
        status = fftk_plan_create(&spec, &plan);
        const bool consistent = (status == FFTK_OK) == (plan != NULL);
        status = status == FFTK_OK ? fftk_execute(plan, in, out, NULL) : status;
        fftk_plan_destroy(plan);
        cache_clear();
        fault.watching = false;
        ck_assert(consistent && fault.allocations > 0);
        ck_assert_int_eq(status, fault.allocations >= failing ? FFTK_NO_MEMORY : FFTK_OK);
        ck_assert_int_eq(fault.held, 0);
    }
    free(in);
    free(out);
}
END_TEST

START_TEST(so_may_each_of_a_non_uniform_transform) {
    enum { POINTS = 40000 };
    static const size_t shape[] = {16, 10, 12};
    float *zeros = must_allocate((size_t)3 * POINTS, sizeof *zeros);
    float *modes = must_allocate((size_t)2 * 16 * 10 * 12, sizeof *modes);
    const fftk_nufft_spec spec = {
        .rank = (size_t)_i, .shape = shape, .point_count = POINTS, .points = zeros, .threads = 2};
    fftk_status status = FFTK_NO_MEMORY;
    for (long failing = 1; status != FFTK_OK; failing++) {
        watch(failing);
        fftk_nufft_plan *plan = NULL;
        status = fftk_nufft_create(&spec, &plan);
        status = status == FFTK_OK ? fftk_nufft_adjoint(plan, zeros, modes, NULL) : status;
        fftk_nufft_destroy(plan);
        cache_clear();
        fault.watching = false;
        ck_assert_int_eq(status, fault.allocations >= failing ? FFTK_NO_MEMORY : FFTK_OK);
        ck_assert_int_eq(fault.held, 0);
    }
    free(zeros);
    free(modes);
}
END_TEST

START_TEST(a_run_with_work_allocates_nothing) {
    const fftk_spec spec = spec_for(_i);
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    ck_assert_uint_gt(plan_memory_estimate(&spec), fftk_work_size(plan));
    float *in = must_allocate(input_reals(&spec), sizeof *in);
    float *out = must_allocate(output_reals(&spec), sizeof *out);
    void *work = must_allocate(fftk_work_size(plan), 1);
    watch(0);
    const fftk_status status = fftk_execute(plan, in, out, work);
    fault.watching = false;
    ck_assert_int_eq(status, FFTK_OK);
    ck_assert_int_eq(fault.allocations, 0);
    fftk_plan_destroy(plan);
    free(in), free(out), free(work);
}
END_TEST

/* Jobs choose their method by the estimate, so a lack of memory must not change it. */
START_TEST(an_estimate_allocates_nothing) {
    size_t shape[32];
    for (size_t axis = 0; axis < 32; axis++) {
        shape[axis] = axis == 31 ? 211 * 6 * 210 : 2;
    }
    const fftk_spec spec = {(fftk_kind)_i, .rank = 32, .shape = shape, .threads = 64};
    watch(0);
    const size_t bytes = plan_memory_estimate(&spec);
    fault.watching = false;
    ck_assert_uint_lt(bytes, SIZE_MAX);
    ck_assert_int_eq(fault.allocations, 0);
}
END_TEST

START_TEST(threads_that_cannot_start_are_done_without) {
    const size_t length = 1 << 18;
    fault.no_threads = true;
    check_transform((fftk_spec){.rank = 1, .shape = &length, .threads = 4});
    fault.no_threads = false;
}
END_TEST

START_TEST(plans_share_their_threads_until_the_last_ends_and_small_ones_start_none) {
    enum { PLANS = 20, THREADS = 4 };
    static const size_t last_axis = 1;
    const size_t length = _i == 0 ? 16 : 2048;
    float *data = must_allocate(2 * length * (128 + PLANS), sizeof *data);
    fault.threads = 0;
    for (long round = 1; round <= 2; round++) {
        fftk_plan *plans[PLANS];
        for (size_t i = 0; i < PLANS; i++) {
            const size_t shape[] = {128 + i, length};
            const fftk_spec spec = {
                .rank = 2, .shape = shape, .axis_count = 1, .axes = &last_axis, .threads = THREADS};
            ck_assert_int_eq(fftk_plan_create(&spec, &plans[i]), FFTK_OK);
            ck_assert_int_eq(fftk_execute(plans[i], data, data, NULL), FFTK_OK);
        }
        for (size_t i = 0; i < PLANS; i++) {
            fftk_plan_destroy(plans[i]);
        }
        ck_assert_int_eq(fault.threads, round * _i * (THREADS - 1));
    }
    free(data);
}
END_TEST

/* The allocations that a plan takes, which `end` then gives up. */
static long allocations_for(size_t length, void (*end)(fftk_plan *)) {
    const fftk_spec spec = {FFTK_C2C, FFTK_DOUBLE, .rank = 1, .shape = &length};
    const long before = fault.allocations;
    fftk_plan *plan = NULL;
    fault.watching = true;
    const fftk_status status = fftk_plan_create(&spec, &plan);
    end(plan);
    fault.watching = false;
    ck_assert_int_eq(status, FFTK_OK);
    return fault.allocations - before;
}

START_TEST(only_a_few_small_plans_outlast_their_owners) {
    enum { LARGE = 300007 };
    watch(0);
    ck_assert_int_gt(allocations_for(LARGE, fftk_plan_destroy), 1);
    ck_assert_int_eq(fault.held, 0);
    ck_assert_int_gt(allocations_for(LARGE, plan_set_aside), 1);
    ck_assert_int_eq(allocations_for(LARGE, plan_set_aside), 1);
    for (size_t length = 100; length < 300; length++) {
        ck_assert_int_gt(allocations_for(length, fftk_plan_destroy), 1);
        ck_assert_int_eq(allocations_for(100, fftk_plan_destroy), 1);
    }
    ck_assert_int_gt(allocations_for(101, fftk_plan_destroy), 1);
    ck_assert_int_gt(allocations_for(LARGE, fftk_plan_destroy), 1);
    fault.watching = true;
    cache_clear();
    fault.watching = false;
    ck_assert_int_eq(fault.held, 0);
}
END_TEST

START_TEST(plans_of_one_length_share_its_long_tables_whatever_the_batch) {
    static const size_t last_axis = 1;
    fftk_plan *plans[2];
    fftk_status statuses[2];
    size_t bytes[2];
    watch(0);
    for (size_t i = 0; i < 2; i++) {
        const size_t shape[] = {1 + i, 1 << 20};
        const fftk_spec spec = {.rank = 2, .shape = shape, .axis_count = 1, .axes = &last_axis};
        fault.aligned_bytes = 0;
        statuses[i] = fftk_plan_create(&spec, &plans[i]);
        bytes[i] = fault.aligned_bytes;
    }
    fftk_plan_destroy(plans[0]);
    fftk_plan_destroy(plans[1]);
    cache_clear();
    fault.watching = false;
    ck_assert(statuses[0] == FFTK_OK && statuses[1] == FFTK_OK);
    ck_assert_uint_lt(bytes[1], bytes[0] / 4);
    ck_assert_int_eq(fault.held, 0);
}
END_TEST

static fftk_status status_of(fftk_spec spec) {
    fftk_plan *plan = NULL;
    const fftk_status status = fftk_plan_create(&spec, &plan);
    fftk_plan_destroy(plan);
    return status;
}

START_TEST(wrong_specifications_are_refused) {
    static const size_t shape[33] = {4, 4, 0};
    static const size_t axes[] = {1, 1, 2};
    static const ptrdiff_t no_stride = 0;
    static const fftk_spec wrong[] = {
        {.rank = 0, .shape = shape},
        {.rank = 33, .shape = shape},
        {.rank = 1},
        {.rank = 3, .shape = shape},
        {.rank = 2, .shape = shape, .axes = axes, .axis_count = 0},
        {.rank = 2, .shape = shape, .axes = axes, .axis_count = 2},
        {.rank = 2, .shape = shape, .axes = axes + 2, .axis_count = 1},
        {.rank = 1, .shape = shape, .kind = (fftk_kind)11},
        {.rank = 1, .shape = axes, .kind = FFTK_DCT1},
        {.rank = 1, .shape = shape, .out_strides = &no_stride},
        {.rank = 1, .shape = shape, .precision = (fftk_precision)2},
        {.rank = 1, .shape = shape, .direction = (fftk_direction)2},
        {.rank = 1, .shape = shape, .norm = (fftk_norm)3},
        {.rank = 1, .shape = shape, .reserved = {[5] = 1}}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        ck_assert_msg(status_of(wrong[i]) == FFTK_INVALID_ARGUMENT, "specification %zu", i);
    }
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(NULL, &plan), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_plan_create(&wrong[0], NULL), FFTK_INVALID_ARGUMENT);
}
END_TEST

START_TEST(wrong_buffers_are_refused) {
    const size_t length = 4;
    const fftk_spec spec = {FFTK_R2C, .rank = 1, .shape = &length};
    float data[6] = {0};
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    ck_assert_int_eq(fftk_execute(plan, data, data, NULL), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_execute(plan, NULL, data, NULL), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_execute(plan, data, NULL, NULL), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_execute(NULL, data, data, NULL), FFTK_INVALID_ARGUMENT);
    fftk_plan_destroy(plan);
}
END_TEST

START_TEST(an_empty_batch_does_nothing) {
    const size_t shape[] = {0, 8};
    const size_t axis = 1;
    const fftk_spec spec = {.rank = 2, .shape = shape, .axis_count = 1, .axes = &axis};
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    ck_assert_int_eq(fftk_execute(plan, NULL, NULL, NULL), FFTK_OK);
    fftk_plan_destroy(plan);
}
END_TEST

START_TEST(sizes_that_overflow_are_too_large) {
    const size_t shape[] = {SIZE_MAX / 2, SIZE_MAX / 2, SIZE_MAX / 1024 - 32};
    ck_assert_int_eq(status_of((fftk_spec){.rank = 1, .shape = shape}), FFTK_TOO_LARGE);
    ck_assert_int_eq(status_of((fftk_spec){.rank = 2, .shape = shape}), FFTK_TOO_LARGE);
    ck_assert_uint_gt(plan_memory_estimate(&(fftk_spec){.rank = 1, .shape = shape + 2}), shape[2]);
    const fftk_spec sparse = {
        .rank = 1, .shape = (const size_t[]){3}, .in_strides = (const ptrdiff_t[]){PTRDIFF_MIN}};
    ck_assert_int_eq(status_of(sparse), FFTK_TOO_LARGE);
    ck_assert_str_ne(fftk_strerror(FFTK_TOO_LARGE), fftk_strerror(FFTK_NO_MEMORY));
}
END_TEST

START_TEST(a_mirror_checks_its_arguments) {
    float bins[2][4][2] = {{{1, 0}, {2, 3}, {4, 0}, {5, 0}}, {{6, 7}, {8, 0}}};
    const float whole[2][4][2] = {{{1, 0}, {2, 3}, {4, 0}, {2, -3}},
                                  {{5, 0}, {6, 7}, {8, 0}, {6, -7}}};
    ck_assert_int_eq(fftk_mirror(FFTK_SINGLE, 2, 0, bins), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_mirror(FFTK_SINGLE, 2, 4, NULL), FFTK_INVALID_ARGUMENT);
    ck_assert_int_eq(fftk_mirror(FFTK_SINGLE, SIZE_MAX / 4, 4, bins), FFTK_TOO_LARGE);
    ck_assert_int_eq(fftk_mirror(FFTK_SINGLE, 0, 4, NULL), FFTK_OK);
    ck_assert_int_eq(fftk_mirror(FFTK_SINGLE, 2, 4, bins), FFTK_OK);
    ck_assert_mem_eq(bins, whole, sizeof whole);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, so_may_each_of_a_non_uniform_transform, 1, 4);
    const int count = (int)(KINDS * sizeof shapes / sizeof *shapes);
    tcase_add_loop_test(cases, each_allocation_may_fail, 0, count);
    tcase_add_loop_test(cases, a_run_with_work_allocates_nothing, 0, count);
    tcase_add_loop_test(cases, an_estimate_allocates_nothing, 0, KINDS);
    tcase_add_test(cases, threads_that_cannot_start_are_done_without);
    tcase_add_loop_test(
        cases, plans_share_their_threads_until_the_last_ends_and_small_ones_start_none, 0, 2);
    tcase_add_test(cases, plans_of_one_length_share_its_long_tables_whatever_the_batch);
    tcase_add_test(cases, only_a_few_small_plans_outlast_their_owners);
    tcase_add_test(cases, wrong_specifications_are_refused);
    tcase_add_test(cases, wrong_buffers_are_refused);
    tcase_add_test(cases, a_mirror_checks_its_arguments);
    tcase_add_test(cases, an_empty_batch_does_nothing);
    tcase_add_test(cases, sizes_that_overflow_are_too_large);
}
