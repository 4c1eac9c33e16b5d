/* Tensors that are not dense, and real transforms in place. */
#include <stdlib.h>
#include <string.h>

#include "fft/kind.h"
#include "unit/engine/trial.h"
#include "unit/unit.h"

enum { KINDS = 11, MOST_AXES = 4, FILLING = 0xff };

/* The error of the longest convolution here is about 2, and a misplaced value gives millions. */
static const double MOST_EPSILONS = 4;

typedef struct {
    size_t rank, shape[MOST_AXES], parts, count;
    ptrdiff_t strides[MOST_AXES];
    size_t origin, reals; /* of the array that holds it */
} side;

static side side_of(const fftk_spec *spec, fftk_kind halving) {
    side made = {spec->rank, .parts = spec->kind == halving || spec->kind == FFTK_C2C ? 2 : 1,
                 .count = 1};
    const size_t last = spec->axes != NULL ? spec->axes[spec->axis_count - 1] : spec->rank - 1;
    for (size_t axis = 0; axis < spec->rank; axis++) {
        const size_t length = spec->shape[axis];
        made.shape[axis] = spec->kind == halving && axis == last ? length / 2 + 1 : length;
        made.count *= made.shape[axis];
    }
    return made;
}

static void set_strides(side *one, const ptrdiff_t *strides) {
    one->origin = 0;
    one->reals = one->parts;
    for (size_t axis = 0; axis < one->rank; axis++) {
        const size_t reach = (one->shape[axis] - 1) * (size_t)labs(strides[axis]) * one->parts;
        one->strides[axis] = strides[axis];
        one->origin += strides[axis] < 0 ? reach : 0;
        one->reals += reach;
    }
}

/* Where a real of the dense tensor stands in the array. */
static size_t place_of(const side *one, size_t real) {
    ptrdiff_t place = (ptrdiff_t)(one->origin + real % one->parts);
    size_t left = real / one->parts;
    for (size_t axis = one->rank; axis-- > 0; left /= one->shape[axis]) {
        place += (ptrdiff_t)(left % one->shape[axis] * one->parts) * one->strides[axis];
    }
    return (size_t)place;
}

static char *filled(size_t bytes) {
    return memset(must_allocate(bytes, 1), FILLING, bytes);
}

/* The result is right, the input is kept, and nothing between the results is written. Returns the
 * size of the work. */
static size_t check_strided(fftk_spec spec, const side *from, const side *to, bool in_place) {
    const size_t size = spec.precision == FFTK_SINGLE ? sizeof(float) : sizeof(double);
    const size_t bytes = (from->reals + to->reals) * size;
    char *in = filled(bytes);
    char *out = in_place ? in : filled(bytes);
    double *signal = random_signal(input_reals(&spec), from->reals);
    for (size_t i = 0, end = input_reals(&spec); i < end; i++) {
        const float narrow = (float)signal[i];
        memcpy(in + place_of(from, i) * size,
               size == sizeof narrow ? (const void *)&narrow : &signal[i], size);
    }
    char *before = memcpy(must_allocate(bytes, 1), in, bytes);
    long double *expected = reference_transform(&spec, signal);
    spec.in_strides = from->strides;
    spec.out_strides = to->strides;
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    const size_t work_bytes = fftk_work_size(plan);
    char *work = filled(work_bytes);
    ck_assert_int_eq(fftk_execute(plan, in + from->origin * size, out + to->origin * size, work),
                     FFTK_OK);
    fftk_plan_destroy(plan);

    char *got = must_allocate(output_reals(&spec), size);
    for (size_t i = 0, end = output_reals(&spec); i < end; i++) {
        memcpy(got + i * size, out + place_of(to, i) * size, size);
        memset(out + place_of(to, i) * size, FILLING, size);
    }
    const double error = error_in_epsilons(got, spec.precision, expected, output_reals(&spec));
    /* A lone value may be the small difference of large ones. */
    ck_assert_msg(error < (to->count < 4 ? 1000 : MOST_EPSILONS),
                  "kind %d, rank %zu, shape %zu…%zu: error %g", spec.kind, spec.rank, spec.shape[0],
                  spec.shape[spec.rank - 1], error);
    ck_assert(in_place || memcmp(in, before, bytes) == 0);
    for (size_t i = 0, end = in_place ? input_reals(&spec) : 0; i < end; i++) {
        memset(in + place_of(from, i) * size, FILLING, size);
    }
    ck_assert((unsigned char)out[0] == FILLING && memcmp(out, out + 1, bytes - 1) == 0);
    free(in_place ? NULL : out);
    free(in), free(before), free(signal), free(expected), free(work), free(got);
    return work_bytes;
}

/* The axes in any order, some with gaps and some backwards. `innermost` may name a plain row. */
static void scatter(side *one, size_t innermost, uint64_t *seed) {
    size_t order[MOST_AXES] = {0};
    const bool shuffles = random_below(seed, 3) == 0;
    for (size_t axis = 0; axis < one->rank; axis++) {
        const size_t other = shuffles ? random_below(seed, axis + 1) : axis;
        order[axis] = order[other];
        order[other] = axis;
    }
    ptrdiff_t strides[MOST_AXES] = {1, 1, 1, 1};
    size_t stride = innermost < one->rank ? one->shape[innermost] : 1;
    for (size_t i = one->rank; i-- > 0;) {
        if (order[i] != innermost) {
            stride += random_below(seed, 3) == 0 ? 1 + random_below(seed, 3) : 0;
            strides[order[i]] = random_below(seed, 6) == 0 ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
            stride *= one->shape[order[i]];
        }
    }
    set_strides(one, strides);
}

/* The strides that put each signal of `one` where that of `other` is. */
static void match(side *one, const side *other, size_t halved) {
    ptrdiff_t strides[MOST_AXES] = {0};
    for (size_t axis = 0; axis < one->rank; axis++) {
        strides[axis] =
            axis == halved ? 1 : other->strides[axis] * (ptrdiff_t)(other->parts / one->parts);
    }
    set_strides(one, strides);
}

static void check_random_layout(const fftk_spec *spec, bool in_place, uint64_t *seed) {
    side from = side_of(spec, FFTK_C2R);
    side to = side_of(spec, FFTK_R2C);
    const size_t halved =
        in_place && kind_is_halved(spec->kind) ? spec->axes[spec->axis_count - 1] : MOST_AXES;
    scatter(&from, halved, seed);
    scatter(&to, halved, seed);
    if (in_place) {
        match(spec->kind == FFTK_R2C ? &from : &to, spec->kind == FFTK_R2C ? &to : &from, halved);
    }
    check_strided(*spec, &from, &to, in_place);
}

START_TEST(random_layouts) {
    static const size_t longest[MOST_AXES + 1] = {0, 400, 48, 18, 6};
    const fftk_kind kind = (fftk_kind)(_i % KINDS);
    uint64_t seed = (uint64_t)_i + 1;
    for (size_t round = 0; round < (kind <= FFTK_C2R ? 240 : 60); round++) {
        const size_t rank = 1 + random_below(&seed, MOST_AXES);
        size_t shape[MOST_AXES] = {0};
        size_t axes[MOST_AXES] = {0};
        for (size_t axis = 0; axis < rank; axis++) {
            shape[axis] = (kind == FFTK_DCT1 ? 2 : 1) + random_below(&seed, longest[rank]);
            const size_t other = random_below(&seed, axis + 1);
            axes[axis] = axes[other];
            axes[other] = axis;
        }
        const fftk_spec spec = {kind,
                                (fftk_precision)(round % 2),
                                (fftk_direction)random_below(&seed, 2),
                                (fftk_norm)random_below(&seed, 3),
                                rank,
                                shape,
                                1 + random_below(&seed, rank),
                                .axes = axes};
        const isa set = (isa)random_below(&seed, ISA_COUNT);
        setenv("FFTK_ISA", isa_is_tried(set) ? isa_name(set) : "", 1);
        check_random_layout(&spec, round % 3 == 0, &seed);
    }
    unsetenv("FFTK_ISA");
}
END_TEST

START_TEST(padded_rows_need_no_second_tensor) {
    static const size_t shapes[][3] = {{1, 400, 384}, {24, 50, 125}};
    const size_t *shape = shapes[_i % 2];
    const fftk_spec spec = {_i / 2 % 2 == 0 ? FFTK_R2C : FFTK_C2R, FFTK_DOUBLE, .rank = 3,
                            .shape = shape, .threads = 2};
    side from = side_of(&spec, FFTK_C2R);
    side to = side_of(&spec, FFTK_R2C);
    side *bins = spec.kind == FFTK_R2C ? &to : &from;
    const ptrdiff_t row = (ptrdiff_t)bins->shape[2];
    set_strides(bins, (const ptrdiff_t[]){row * (ptrdiff_t)shape[1], row, 1});
    match(bins == &to ? &from : &to, bins, 2);
    ck_assert_uint_lt(check_strided(spec, &from, &to, _i / 4 == 0),
                      bins->reals * sizeof(double) / 3);
}
END_TEST

/* Frames that overlap, each of which is also repeated: frame f of a ramp sums to 4·(2f) + 6. */
START_TEST(inputs_may_overlap) {
    enum { REPEATS = 2, FRAMES = 19, LENGTH = 4, HOP = 2 };
    float ramp[FRAMES * HOP + LENGTH];
    for (size_t i = 0; i < sizeof ramp / sizeof *ramp; i++) {
        ramp[i] = (float)i;
    }
    const size_t axis = 2;
    const fftk_spec spec = {
        FFTK_R2C,        .rank = 3,     .shape = (const size_t[]){REPEATS, FRAMES, LENGTH},
        .axis_count = 1, .axes = &axis, .in_strides = (const ptrdiff_t[]){0, HOP, 1}};
    float bins[REPEATS * FRAMES][LENGTH + 2];
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    ck_assert_int_eq(fftk_execute(plan, ramp, bins, NULL), FFTK_OK);
    for (size_t frame = 0; frame < (size_t)REPEATS * FRAMES; frame++) {
        ck_assert_float_eq(bins[frame][0], (float)(frame % FRAMES * 8 + 6));
        ck_assert_float_eq(bins[frame][3], 2);
    }
    ck_assert_int_eq(fftk_execute(plan, bins, bins, NULL), FFTK_INVALID_ARGUMENT);
    fftk_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, random_layouts, 0, KINDS);
    tcase_add_loop_test(cases, padded_rows_need_no_second_tensor, 0, 8);
    tcase_add_test(cases, inputs_may_overlap);
}
