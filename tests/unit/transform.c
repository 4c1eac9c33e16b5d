/* Random operations: every route gives what one call in memory gives, and adjoints are adjoint. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ops/transform/route.h"
#include "tensor/convert.h"
#include "unit/unit.h"

enum { TRIALS = 400 };

static const size_t ample_memory = (size_t)1 << 30;

typedef struct {
    dtype type;
    size_t count;
    char *elements;
} array;

static size_t below(uint64_t *seed, size_t end) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % end;
}

static array new_array(dtype type, size_t count) {
    const array made = {type, count, calloc(count, dtype_size(type))};
    ck_assert_ptr_nonnull(made.elements);
    return made;
}

static size_t bytes_of(const array *x) {
    return x->count * dtype_size(x->type);
}

static size_t parts_of(const array *x) {
    return x->count * (x->type.is_complex ? 2 : 1);
}

static double part_at(const array *x, size_t index) {
    return x->type.part == SCALAR_FLOAT32 ? ((const float *)x->elements)[index]
                                          : ((const double *)x->elements)[index];
}

static array noise(uint64_t *seed, dtype type, size_t count) {
    const array x = new_array(type, count);
    const dtype part = {type.part, false};
    for (size_t i = 0; i < parts_of(&x); i++) {
        const double value = (double)below(seed, 2000001) / 1e6 - 1;
        convert(part, x.elements + i * dtype_size(part), dtype_working(FFTK_DOUBLE, false), &value,
                1, NULL);
    }
    return x;
}

static double dot(const array *a, const array *b) {
    long double sum = 0;
    for (size_t i = 0; i < parts_of(a); i++) {
        sum += (long double)part_at(a, i) * part_at(b, i);
    }
    return (double)sum;
}

static double distance(const array *a, const array *b) {
    double sum = 0;
    for (size_t i = 0; i < parts_of(a); i++) {
        sum += pow(part_at(a, i) - part_at(b, i), 2);
    }
    return sqrt(sum);
}

static double epsilon_of(dtype type) {
    return type.part == SCALAR_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

static operation_axis random_axis(uint64_t *seed, size_t size, fftk_kind kind, bool is_halved) {
    const size_t bins = is_halved ? size / 2 + 1 : size;
    const size_t taken = kind == FFTK_C2R ? bins : size;
    const size_t made = kind == FFTK_R2C ? bins : size;
    const size_t length = below(seed, 2) == 0 ? taken : 1 + below(seed, 2 * taken);
    operation_axis axis = {placement_resize(length, taken), placement_resize(made, made), true,
                           size};
    if (kind == FFTK_C2C && below(seed, 2) == 0) {
        axis.before = placement_uncentre(length, taken);
        axis.after = placement_reversed(placement_uncentre(made, made));
    }
    return axis;
}

static operation random_operation(uint64_t *seed) {
    static const size_t longest[] = {0, 1500, 50, 14, 8};
    operation made = {.kind = (fftk_kind)below(seed, 4)};
    if (kind_is_real_to_real(made.kind)) {
        made.kind = (fftk_kind)(FFTK_DCT1 + below(seed, 8));
    }
    made.direction = (fftk_direction)below(seed, 2);
    made.norm = (fftk_norm)below(seed, 3);
    const bool is_complex = !kind_is_real_to_real(made.kind) || below(seed, 3) == 0;
    made.type = dtype_working((fftk_precision)below(seed, 2), is_complex);
    made.rank = 1 + below(seed, 4);
    made.halved = below(seed, made.rank);
    const bool only_shifts = made.kind == FFTK_C2C && below(seed, 3) == 0;
    for (size_t axis = 0; axis < made.rank; axis++) {
        const size_t size = 2 + below(seed, longest[made.rank]);
        made.axes[axis] = operation_idle_axis(size);
        if (axis != made.halved && below(seed, 3) == 0) {
            continue;
        }
        if (only_shifts) {
            made.axes[axis].before = placement_uncentre(size, size);
        } else {
            made.axes[axis] = random_axis(seed, size, made.kind,
                                          kind_is_halved(made.kind) && axis == made.halved);
        }
    }
    return !only_shifts && below(seed, 2) == 0 ? operation_adjoint(&made) : made;
}

static array all_at_once(const operation *task, const array *x) {
    const size_t bytes = operation_peak_bytes(task);
    char *buffers = malloc(2 * (bytes + bytes % 16));
    report problems = {0};
    workspace space = {buffers, buffers + bytes + bytes % 16, .report = &problems};
    ck_assert(buffers != NULL);
    memcpy(space.data, x->elements, bytes_of(x));
    ck_assert_msg(operation_apply(task, 1, &space), "%s", problems.cause);
    const array y = new_array(operation_output_type(task), operation_output_elements(task));
    memcpy(y.elements, space.data, bytes_of(&y));
    free(space.scratch);
    free(buffers);
    return y;
}

typedef struct {
    size_t done, total;
} progress_bar;

static void follow_progress(void *context, size_t done, size_t total) {
    progress_bar *bar = context;
    bar->total = done + 1 >= bar->done && (bar->done == 0 || total == bar->total) ? total : 0;
    bar->done = done;
}

static array by_route(const route *way, const array *x, size_t budget, unsigned threads) {
    progress_bar bar = {0, 0};
    report problems = {.progress = follow_progress, .context = &bar};
    const resources limits = {threads, budget, .report = &problems};
    const resources ample = {1, ample_memory, .report = &problems};
    const operation *item = &way->item;
    const array y =
        new_array(operation_output_type(item), way->items * operation_output_elements(item));
    inlet in = {.type = x->type};
    outlet out = {.type = y.type};
    ck_assert(spool_open(bytes_of(x), &ample, &in.file));
    ck_assert(spool_open(bytes_of(&y), &ample, &out.file));
    ck_assert(spool_write_at(in.file, x->elements, 0, bytes_of(x)));
    const portion ends = {&limits, &in, &out, .progress_share = 1};
    ck_assert_msg(route_run(way, &ends), "%s", problems.cause);
    ck_assert_msg(bar.done == bar.total, "progress went back, or did not reach its end");
    ck_assert(spool_read_at(out.file, y.elements, 0, bytes_of(&y)));
    spool_close(in.file);
    spool_close(out.file);
    return y;
}

static array in_fortran_order(const operation *whole, array y) {
    const array reordered = new_array(y.type, y.count);
    const size_t size = dtype_size(y.type);
    for (size_t from = 0; from < y.count; from++) {
        size_t to = 0;
        for (size_t axis = whole->rank, rest = from; axis-- > 0;) {
            const size_t length = whole->axes[axis].after.to_length;
            to = to * length + rest % length;
            rest /= length;
        }
        memcpy(reordered.elements + to * size, y.elements + from * size, size);
    }
    free(y.elements);
    return reordered;
}

static route check_route(const operation *whole, size_t budget, bool reorder, uint64_t *seed) {
    const array x = noise(seed, operation_input_type(whole), operation_input_elements(whole));
    route way;
    ck_assert(route_choose(whole, 1, budget, reorder, &way));
    const array plain = all_at_once(whole, &x);
    const array want = route_reorders(&way) ? in_fortran_order(whole, plain) : plain;
    const array got = by_route(&way, &x, budget, 1);
    const array threaded = by_route(&way, &x, budget, 3);
    /* A gradient that cuts most of its result keeps the rounding of the whole. */
    const double error = distance(&got, &want) / sqrt(dot(&want, &want)) / epsilon_of(x.type);
    ck_assert_msg(error <= (want.count < 8 ? 40 : 6), "method %d: %g roundings", way.method, error);
    ck_assert(memcmp(got.elements, threaded.elements, bytes_of(&got)) == 0);
    free(x.elements);
    free(want.elements);
    free(got.elements);
    free(threaded.elements);
    return way;
}

START_TEST(every_route_gives_the_result_of_one_call) {
    uint64_t seed = 7;
    size_t methods[METHOD_CHAIN + 1] = {0};
    size_t chirped = 0;
    size_t long_columns = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const operation whole = random_operation(&seed);
        const route way = check_route(&whole, (size_t)256 << below(&seed, 7), trial % 2, &seed);
        methods[way.method]++;
        chirped += way.method == METHOD_LONG && way.line.chirped;
        long_columns += way.method == METHOD_SPLIT && way.split.long_columns;
    }
    for (size_t method = 0; method <= METHOD_CHAIN; method++) {
        ck_assert_msg(methods[method] >= 3, "method %zu ran %zu times", method, methods[method]);
    }
    ck_assert(chirped >= 3 && chirped + 3 <= methods[METHOD_LONG] && long_columns >= 3);
}
END_TEST

/* Rows and columns of either parity, in whole and partial stripes; and a prime. */
START_TEST(long_lines_of_every_kind) {
    static const size_t sizes[] = {
        2, 3, (size_t)16 * 16, (size_t)15 * 16, (size_t)16 * 17, (size_t)15 * 17, 257};
    const fftk_kind kind = (fftk_kind)_i;
    uint64_t seed = 9 + (uint64_t)_i;
    for (size_t trial = 0; trial < 2 * sizeof sizes / sizeof *sizes; trial++) {
        const size_t size = sizes[trial / 2];
        operation line = {kind, (fftk_direction)(trial % 2), .rank = 1};
        line.norm = (fftk_norm)below(&seed, 3);
        line.type = dtype_working((fftk_precision)below(&seed, 2), !kind_is_real_to_real(kind));
        line.axes[0] =
            kind_is_halved(kind) ? operation_halved_axis(kind, size) : operation_plain_axis(size);
        const size_t budget = operation_peak_bytes(&line) * 3 / (2 + trial % 2);
        const route way = check_route(&line, budget, false, &seed);
        ck_assert_int_eq(way.method, METHOD_LONG);
        if (kind_is_halved(kind) && size > 3 && !way.line.chirped) {
            ck_assert_uint_lt(way.disk_bytes, operation_peak_bytes(&line) * 5 / 4);
        }
    }
}
END_TEST

START_TEST(a_long_line_with_a_large_prime_factor_is_oversampled) {
    const fftk_kind kind = (fftk_kind)_i;
    uint64_t seed = 21 + (uint64_t)_i;
    operation line = {kind, (fftk_direction)below(&seed, 2), .rank = 1};
    line.norm = (fftk_norm)below(&seed, 3);
    line.type = dtype_working((fftk_precision)(_i % 2), !kind_is_real_to_real(kind));
    const size_t size = 524309 + below(&seed, 2);
    line.axes[0] =
        kind_is_halved(kind) ? operation_halved_axis(kind, size) : operation_plain_axis(size);
    ck_assert_int_eq(check_route(&line, (size_t)1 << 30, false, &seed).method, METHOD_AWKWARD);
}
END_TEST

START_TEST(large_items_are_held_once) {
    static const size_t shapes[][3] = {{3, 500, 371}, {70001, 32, 1}, {1 << 20, 1, 1}};
    uint64_t seed = 11;
    operation whole = {.type = dtype_working(FFTK_SINGLE, true)};
    for (; whole.rank < 3 && shapes[_i][whole.rank] > 1; whole.rank++) {
        whole.axes[whole.rank] = operation_plain_axis(shapes[_i][whole.rank]);
    }
    const size_t budget = operation_peak_bytes(&whole) * 3 / 2;
    const route way = check_route(&whole, budget, false, &seed);
    ck_assert_int_eq(way.method, whole.rank == 1 ? METHOD_LONG : METHOD_SPLIT);
    ck_assert_uint_eq(way.disk_bytes, 0);
}
END_TEST

START_TEST(a_line_with_one_small_factor_needs_no_chirp) {
    uint64_t seed = 14;
    operation line = {(fftk_kind)_i, .type = dtype_working(FFTK_SINGLE, true), .rank = 1};
    const size_t size = (size_t)14 * 4099;
    line.axes[0] = kind_is_halved(line.kind) ? operation_halved_axis(line.kind, size)
                                             : operation_plain_axis(size);
    const route way = check_route(&line, 256 << 10, false, &seed);
    ck_assert(way.method == METHOD_LONG && !way.line.chirped && way.line.rows == 14);
}
END_TEST

START_TEST(a_picture_becomes_real_in_two_buffers) {
    uint64_t seed = 15;
    operation picture = {FFTK_C2R, FFTK_INVERSE, .type = dtype_working(FFTK_SINGLE, true),
                         .halved = (size_t)_i, .rank = 2};
    picture.axes[_i] = operation_halved_axis(FFTK_C2R, 768);
    picture.axes[1 - _i] = operation_plain_axis(512);
    ck_assert_uint_lt(operation_memory(&picture, 1), operation_peak_bytes(&picture) * 9 / 4);
    ck_assert_int_eq(check_route(&picture, 1 << 20, false, &seed).method, METHOD_SPLIT);
}
END_TEST

/* The halved axis decides whether the inner axes come before the outer ones or after. */
START_TEST(a_volume_is_reordered_whichever_axis_is_halved) {
    static const size_t shape[] = {13, 10, 22};
    uint64_t seed = 12;
    operation whole = {FFTK_R2C, .type = dtype_working(FFTK_SINGLE, true), .halved = (size_t)_i};
    for (; whole.rank < 3; whole.rank++) {
        whole.axes[whole.rank] = operation_plain_axis(shape[whole.rank]);
    }
    const size_t bins = shape[_i] / 2 + 1;
    whole.axes[_i].after = placement_resize(bins, bins);
    const route way = check_route(&whole, 8 << 10, true, &seed);
    ck_assert(route_reorders(&way) && way.split.inner_first == (_i > 0));
}
END_TEST

/* ⟨A x, y⟩ = ⟨x, Aᵀ y⟩, and the adjoint of Aᵀ is A. */
START_TEST(gradients_are_adjoint) {
    uint64_t seed = 13;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const operation forward = random_operation(&seed);
        const operation backward = operation_adjoint(&forward);
        const operation again = operation_adjoint(&backward);
        const array x =
            noise(&seed, operation_input_type(&forward), operation_input_elements(&forward));
        const array fx = all_at_once(&forward, &x);
        const array y = noise(&seed, fx.type, fx.count);
        const array by = all_at_once(&backward, &y);
        const array ax = all_at_once(&again, &x);
        const double size = sqrt(dot(&fx, &fx) * dot(&y, &y)) + sqrt(dot(&x, &x) * dot(&by, &by));
        ck_assert_uint_eq(by.count, x.count);
        ck_assert_double_le(fabs(dot(&fx, &y) - dot(&x, &by)), 4 * epsilon_of(x.type) * size);
        ck_assert(ax.count == fx.count && distance(&ax, &fx) == 0);
        free(x.elements);
        free(fx.elements);
        free(y.elements);
        free(by.elements);
        free(ax.elements);
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, every_route_gives_the_result_of_one_call);
    tcase_add_loop_test(cases, long_lines_of_every_kind, FFTK_C2C, FFTK_DST4 + 1);
    tcase_add_loop_test(cases, a_long_line_with_a_large_prime_factor_is_oversampled, FFTK_C2C,
                        FFTK_DST4 + 1);
    tcase_add_loop_test(cases, large_items_are_held_once, 0, 3);
    tcase_add_loop_test(cases, a_volume_is_reordered_whichever_axis_is_halved, 0, 3);
    tcase_add_loop_test(cases, a_line_with_one_small_factor_needs_no_chirp, FFTK_C2C, FFTK_C2R + 1);
    tcase_add_loop_test(cases, a_picture_becomes_real_in_two_buffers, 0, 2);
    tcase_add_test(cases, gradients_are_adjoint);
}
