/* How much stack the library takes from its caller, and how much it gives its own threads. */
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/team.h"
#include "unit/engine/trial.h"
#include "unit/unit.h"

/* What libfftk(3) promises. It does not hold without optimisation, or with a sanitizer. */
enum { PROMISED_BYTES = 32 << 10 };

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier): older GCC lacks it */
#endif
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&    \
    !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
enum { PROMISE_HOLDS = 1 };
#else
enum { PROMISE_HOLDS = 0 };
#endif

enum { KINDS = 4, MOST_AXES = 32, PAINT = 0xa5, PAINTED_BYTES = 256 << 10, PAGE = 64 << 10 };

typedef struct {
    fftk_spec spec;
    void *in, *out;
    fftk_status status;
    uintptr_t top;                 /* of the stack, where the calls start */
    const fftk_nufft_spec *uneven; /* or NULL: it stands for `spec` */
} call;

static fftk_status go_both_ways(const call *own) {
    fftk_nufft_spec spec = *own->uneven;
    spec.precision = own->spec.precision;
    fftk_nufft_plan *plan = NULL;
    fftk_status status = fftk_nufft_create(&spec, &plan);
    status = status == FFTK_OK ? fftk_nufft_forward(plan, own->in, own->out, NULL) : status;
    status = status == FFTK_OK ? fftk_nufft_adjoint(plan, own->out, own->in, NULL) : status;
    fftk_nufft_destroy(plan);
    return status;
}

static void *plan_and_execute(void *argument) {
    call *own = argument;
    own->top = (uintptr_t)__builtin_frame_address(0);
    if (own->uneven != NULL) {
        own->status = go_both_ways(own);
        return NULL;
    }
    fftk_plan *plan = NULL;
    own->status = fftk_plan_create(&own->spec, &plan);
    if (own->status == FFTK_OK) {
        own->status = fftk_execute(plan, own->in, own->out, NULL);
    }
    fftk_plan_destroy(plan);
    return NULL;
}

static void run_on_thread(pthread_attr_t *attributes, call *own) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, attributes, plan_and_execute, own), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(pthread_attr_destroy(attributes), 0);
    ck_assert_int_eq(own->status, FFTK_OK);
}

/* Paints a stack, runs the calls on it, and sees how far the paint is gone. */
static size_t stack_used(call *own) {
    unsigned char *stack = aligned_alloc(PAGE, PAINTED_BYTES);
    ck_assert_ptr_nonnull(stack);
    memset(stack, PAINT, PAINTED_BYTES);
    pthread_attr_t attributes;
    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstack(&attributes, stack, PAINTED_BYTES), 0);
    run_on_thread(&attributes, own);
    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    const size_t used = own->top - (uintptr_t)(stack + untouched);
    free(stack);
    return used;
}

/* The thread library keeps its own data in the stack too. */
static void run_on_small_stack(call *own) {
    const size_t bytes = size_max(PROMISED_BYTES + (8 << 10), (size_t)PTHREAD_STACK_MIN);
    pthread_attr_t attributes;
    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, bytes), 0);
    run_on_thread(&attributes, own);
}

static void check_call(call own) {
    for (isa set = ISA_SCALAR; set < ISA_COUNT; set++) {
        for (int wide = 0; isa_is_tried(set) && wide <= 1; wide++) {
            setenv("FFTK_ISA", isa_name(set), 1);
            own.spec.precision = wide ? FFTK_DOUBLE : FFTK_SINGLE;
            const size_t used = stack_used(&own);
            ck_assert_msg(used <= PROMISED_BYTES, "%s took %zu bytes", isa_name(set), used);
            run_on_small_stack(&own);
        }
    }
    free(own.in), free(own.out);
}

static void check_stack(fftk_spec spec) {
    check_call((call){spec, must_allocate(input_reals(&spec), sizeof(double)),
                      .out = must_allocate(output_reals(&spec), sizeof(double))});
}

/* Between them they have the largest kernels, and the deepest plans of one axis. */
static const size_t shapes[][2] = {{1, 256},
                                   {1, 271},
                                   {40, 27},
                                   {1, (size_t)401 * 16},
                                   {1, (size_t)25 * 32},
                                   {1, 10007},
                                   {24578, 2},
                                   {211, 64},
                                   {1, 47053},
                                   {1, 27 << 12},
                                   {1, 2018},
                                   {2018, 3},
                                   {1, 131074}};

START_TEST(a_call_takes_no_more_than_is_promised) {
    static const fftk_kind kinds[KINDS] = {FFTK_C2C, FFTK_R2C, FFTK_C2R, FFTK_DST3};
    static const ptrdiff_t repeating[] = {0, 1};
    check_stack((fftk_spec){kinds[_i % KINDS], .rank = 2, .shape = shapes[_i / KINDS],
                            .threads = 16, .in_strides = _i % KINDS >= 2 ? repeating : NULL});
}
END_TEST

START_TEST(so_does_one_on_many_axes) {
    size_t shape[MOST_AXES];
    ptrdiff_t strides[MOST_AXES];
    for (size_t axis = 0; axis < MOST_AXES; axis++) {
        shape[axis] = axis == MOST_AXES - 1 ? 401 * 16 : axis < 3 ? 2 : 1;
        strides[axis] = axis == 0 ? 0 : axis < 3 ? (ptrdiff_t)(3 - axis) * 401 * 16 : 1;
    }
    /* A cosine transform leaves out no axis, not even one of length 1. */
    check_stack((fftk_spec){FFTK_DCT2, .rank = MOST_AXES, .shape = shape, .threads = 2,
                            .in_strides = _i > 0 ? strides : NULL});
}
END_TEST

START_TEST(so_does_a_non_uniform_one) {
    enum { POINTS = 2000 };
    static const size_t shape[] = {20, 9, 11};
    static const float points[3 * POINTS];
    const fftk_nufft_spec spec = {
        .rank = (size_t)_i, .shape = shape, .point_count = POINTS, .points = points, .threads = 2};
    check_call((call){.in = must_allocate((size_t)2 * POINTS, sizeof(double)),
                      .out = must_allocate((size_t)2 * POINTS, sizeof(double)),
                      .uneven = &spec});
}
END_TEST

#ifdef __GLIBC__
/* Waits for the other worker, so that a new thread is sure to get one of the tasks. */
static void note_stack_size(void *context, size_t task, unsigned worker) {
    (void)task;
    atomic_size_t *found = context;
    pthread_attr_t attributes;
    if (worker > 0) {
        size_t bytes = 1;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            (void)pthread_attr_getstacksize(&attributes, &bytes);
            (void)pthread_attr_destroy(&attributes);
        }
        *found = bytes;
    }
    while (*found == 0) {
        (void)sched_yield();
    }
}

START_TEST(new_threads_do_not_rely_on_the_default_stack) {
    pthread_attr_t as_in_musl;
    ck_assert_int_eq(pthread_attr_init(&as_in_musl), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&as_in_musl, 128 << 10), 0);
    ck_assert_int_eq(pthread_setattr_default_np(&as_in_musl), 0);
    ck_assert_int_eq(pthread_attr_destroy(&as_in_musl), 0);
    atomic_size_t found = 0;
    team_run(2, 2, note_stack_size, &found);
    ck_assert_uint_ge(found, 1 << 20);
}
END_TEST
#endif

void add_tests(TCase *cases) {
    if (PROMISE_HOLDS) {
        tcase_add_loop_test(cases, a_call_takes_no_more_than_is_promised, 0,
                            (int)(KINDS * sizeof shapes / sizeof *shapes));
        tcase_add_loop_test(cases, so_does_one_on_many_axes, 0, 2);
        tcase_add_loop_test(cases, so_does_a_non_uniform_one, 1, 4);
    }
#ifdef __GLIBC__
    tcase_add_test(cases, new_threads_do_not_rely_on_the_default_stack);
#endif
}
