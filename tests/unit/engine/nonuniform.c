/* The non-uniform transform, against direct sums in long double. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fft/estimate.h"
#include "fft/nonuniform/plan.h"
#include "unit/engine/trial.h"
#include "unit/unit.h"

typedef long double complex exact;
static const long double TURN = 6.283185307179586476925286766559L;

typedef enum { ANYWHERE, IN_ONE_PLACE, ON_NODES, FAR_AWAY, NEAR_ZERO, SCATTERINGS } scattering;

typedef struct {
    fftk_nufft_spec spec;
    size_t shape[3], modes;
    double *points, *inputs[2]; /* of the forward transform, and of the adjoint */
    exact *wanted[2];
} example;

static const size_t SHAPES[][4] = {{1, 1},     {1, 50},       {1, 2501},    {2, 40, 33},
                                   {2, 1, 18}, {3, 9, 8, 21}, {3, 12, 2, 1}};
enum { SHAPE_COUNT = sizeof SHAPES / sizeof *SHAPES };

static example example_of(const size_t *rank_and_shape, size_t count, scattering how) {
    example made = {
        .spec = {.rank = rank_and_shape[0], .point_count = count, .point_precision = FFTK_DOUBLE},
        .modes = 1};
    made.points = random_signal(made.spec.rank * count, 5);
    for (size_t axis = 0; axis < made.spec.rank; axis++) {
        made.modes *= made.shape[axis] = rank_and_shape[axis + 1];
        for (size_t j = 0; j < count; j++) {
            double *x = &made.points[axis * count + j];
            /* With 240 places, most fall on cells of any grid, or halfway between two. */
            *x = how == IN_ONE_PLACE ? 0.7 + (double)axis
                 : how == ON_NODES
                     ? (double)(TURN * ((long double)(j * (axis + 1) % 481) - 240) / 240)
                 : how == FAR_AWAY  ? ldexp(*x / 3, (int)(j % 90))
                 : how == NEAR_ZERO ? *x * *x * *x
                                    : *x * 7.1;
        }
    }
    made.inputs[0] = random_signal(2 * made.modes, 6);
    made.inputs[1] = random_signal(2 * count, 7);
    return made;
}

static exact value_at(const double *parts, size_t at) {
    return parts[2 * at] + parts[2 * at + 1] * (exact)I;
}

/* exp(−ikx) for each k of an axis. */
static void fill_phases(const example *of, size_t axis, double x, exact *phases) {
    const size_t length = of->shape[axis];
    const long double period = of->spec.point_unit == FFTK_BINS ? (long double)length : 1;
    const long double angle =
        of->spec.point_unit == FFTK_RADIANS ? x : fmodl(x, period) / period * TURN;
    const exact step = cosl(angle) - sinl(angle) * (exact)I;
    phases[length / 2] = 1;
    for (size_t k = length / 2 + 1; k < length; k++) {
        phases[k] = phases[k - 1] * step;
    }
    for (size_t k = length / 2; k-- > 0;) {
        phases[k] = phases[k + 1] * conjl(step);
    }
}

static void sum_directly(example *of) {
    const size_t count = of->spec.point_count;
    of->wanted[0] = calloc(count, sizeof(exact));
    of->wanted[1] = calloc(of->modes, sizeof(exact));
    exact *along = malloc(of->modes * sizeof(exact));
    exact *phases = malloc(of->modes * sizeof(exact));
    for (size_t j = 0; j < count; j++) {
        phases[0] = 1;
        for (size_t axis = 0, filled = 1; axis < of->spec.rank; axis++) {
            fill_phases(of, axis, of->points[axis * count + j], along);
            const size_t length = of->shape[axis];
            for (size_t outer = filled; outer-- > 0;) {
                for (size_t k = length; k-- > 0;) {
                    phases[outer * length + k] = phases[outer] * along[k];
                }
            }
            filled *= length;
        }
        for (size_t k = 0; k < of->modes; k++) {
            of->wanted[0][j] += value_at(of->inputs[0], k) * phases[k];
            of->wanted[1][k] += value_at(of->inputs[1], j) * conjl(phases[k]);
        }
    }
    free(along);
    free(phases);
}

static void example_free(example *of) {
    free(of->points);
    for (size_t side = 0; side < 2; side++) {
        free(of->inputs[side]);
        free(of->wanted[side]);
    }
}

static void *in_precision(const double *values, size_t count, fftk_precision precision) {
    void *copy = malloc(count * (precision == FFTK_SINGLE ? sizeof(float) : sizeof(double)));
    for (size_t i = 0; i < count; i++) {
        if (precision == FFTK_SINGLE) {
            ((float *)copy)[i] = (float)values[i];
        } else {
            ((double *)copy)[i] = values[i];
        }
    }
    return copy;
}

static size_t result_count(const example *of, size_t side) {
    return side == 0 ? of->spec.point_count : of->modes;
}

/* Both results, in double. The work is unaligned and full of NaNs. Returns the window's width. */
static size_t run_both(example *of, double *results[2]) {
    fftk_nufft_spec spec = of->spec;
    void *points = in_precision(of->points, spec.rank * spec.point_count, spec.point_precision);
    spec.shape = of->shape;
    spec.points = points;
    fftk_nufft_plan *plan = NULL;
    ck_assert_int_eq(fftk_nufft_create(&spec, &plan), FFTK_OK);
    const size_t bytes = fftk_nufft_work_size(plan);
    ck_assert_uint_ge(nufft_memory_estimate(&spec) + 256, bytes);
    char *work = malloc(bytes + 8);
    for (size_t side = 0; side < 2; side++) {
        const size_t count = 2 * result_count(of, side);
        void *in = in_precision(of->inputs[side], 2 * result_count(of, 1 - side), spec.precision);
        results[side] = calloc(count, sizeof(double));
        void *out = in_precision(results[side], count, spec.precision);
        memset(work, 0xff, bytes + 8);
        ck_assert_int_eq(
            (side == 0 ? fftk_nufft_forward : fftk_nufft_adjoint)(plan, in, out, work + 8),
            FFTK_OK);
        for (size_t i = 0; i < count; i++) {
            results[side][i] =
                spec.precision == FFTK_SINGLE ? ((float *)out)[i] : ((double *)out)[i];
        }
        free(in);
        free(out);
    }
    const size_t width = plan->map.geometry.window.width;
    fftk_nufft_destroy(plan);
    free(work);
    free(points);
    return width;
}

static size_t check_example(example *of, fftk_precision precision, double tolerance) {
    of->spec.precision = precision;
    of->spec.tolerance = tolerance;
    double *results[2];
    const size_t width = run_both(of, results);
    for (size_t side = 0; side < 2; side++) {
        long double error = 0;
        long double size = 0;
        for (size_t i = 0; i < result_count(of, side); i++) {
            const exact wrong = value_at(results[side], i) - of->wanted[side][i];
            error += creall(wrong * conjl(wrong));
            size += creall(of->wanted[side][i] * conjl(of->wanted[side][i]));
        }
        ck_assert_msg(sqrtl(error / size) <= tolerance,
                      "side %zu, rank %zu, %zu modes, precision %d, width %zu, %s: %Lg is over %g",
                      side, of->spec.rank, of->modes, precision, width, getenv("FFTK_ISA"),
                      sqrtl(error / size), tolerance);
        free(results[side]);
    }
    return width;
}

/* Tolerances that fall by `ratio`. Returns a bit for each width that they led to. */
static unsigned check_everywhere(example *of, double ratio) {
    unsigned widths = 0;
    sum_directly(of);
    for (isa set = ISA_SCALAR; set < ISA_COUNT; set++) {
        if (!isa_is_tried(set)) {
            continue;
        }
        setenv("FFTK_ISA", isa_name(set), 1);
        for (int step = 0; FFTK_NUFFT_LEAST_DOUBLE * pow(ratio, step) < 1; step++) {
            const double factor = pow(ratio, step);
            widths |= 1U << check_example(of, FFTK_DOUBLE, FFTK_NUFFT_LEAST_DOUBLE * factor);
            if (FFTK_NUFFT_LEAST_SINGLE * factor < 1) {
                check_example(of, FFTK_SINGLE, FFTK_NUFFT_LEAST_SINGLE * factor);
            }
        }
    }
    unsetenv("FFTK_ISA");
    example_free(of);
    return widths;
}

START_TEST(any_points_meet_the_tolerance) {
    const scattering how = (scattering)(_i % SCATTERINGS);
    example one = example_of(SHAPES[_i / SCATTERINGS], is_brief() ? 70 : 333, how);
    /* A sum that cancels has no relative error to speak of. */
    for (size_t side = 0; side < 2 && (how == IN_ONE_PLACE || one.modes == 1); side++) {
        one.inputs[side][0] = 100;
    }
    check_everywhere(&one, is_brief() ? 3000 : 7);
}
END_TEST

/* The highest mode has the greatest error, and one point averages none of it away. */
START_TEST(the_worst_input_meets_it_at_every_width) {
    static const size_t shapes[][4] = {{1, 40}, {1, 400}, {2, 20, 20}, {3, 10, 10, 20}};
    unsigned widths = 0;
    for (size_t i = 0; i < 4; i++) {
        for (size_t count = 1; count <= 200; count *= 200) {
            example one = example_of(shapes[i], count, ANYWHERE);
            memset(one.inputs[0] + 2, 0, 2 * (one.modes - 1) * sizeof(double));
            widths |= check_everywhere(&one, is_brief() && i > 0 ? 3000 : 2);
        }
    }
    ck_assert_uint_eq(widths | 1U << 2 | 1U << WIDEST_DOUBLE, (2U << WIDEST_DOUBLE) - 4);
}
END_TEST

/* So many points make the planner choose pillars, where the build has them. */
START_TEST(crowded_cubes_meet_it) {
    example one =
        example_of((const size_t[]){3, _i == 0 ? 14 : 3, 5, 6}, is_brief() ? 400 : 2000, ANYWHERE);
    check_everywhere(&one, is_brief() ? 3000 : 6);
}
END_TEST

START_TEST(points_come_in_any_unit_and_precision) {
    for (fftk_point_unit unit = FFTK_RADIANS; unit <= FFTK_BINS; unit++) {
        example one = example_of(SHAPES[3], 150, _i == 0 ? FAR_AWAY : ANYWHERE);
        one.spec.point_unit = unit;
        one.spec.point_precision = _i == 0 ? FFTK_DOUBLE : FFTK_SINGLE;
        for (size_t i = 0; _i == 1 && i < 2 * one.spec.point_count; i++) {
            one.points[i] = (float)one.points[i];
        }
        check_everywhere(&one, 1e4);
    }
}
END_TEST

/* The phase of a high mode needs more digits of a point's place than a double has. */
START_TEST(long_axes_keep_their_digits) {
    example one = example_of((const size_t[]){1, is_brief() ? 30000 : 300000}, 5, ANYWHERE);
    sum_directly(&one);
    check_example(&one, FFTK_DOUBLE, 1e-12);
    check_example(&one, FFTK_SINGLE, 1e-5);
    example_free(&one);
}
END_TEST

/* Equal terms round alike, so a plain sum of them would drift. */
START_TEST(a_crowd_of_equal_values_adds_up) {
    const size_t count = is_brief() ? 140000 : 2000000;
    example one = example_of((const size_t[]){1, 4}, count, IN_ONE_PLACE);
    for (size_t i = 0; i < 2 * count; i++) {
        one.inputs[1][i] = 1;
    }
    sum_directly(&one);
    check_example(&one, FFTK_SINGLE, 1e-5);
    check_example(&one, FFTK_DOUBLE, 1e-12);
    example_free(&one);
}
END_TEST

START_TEST(threads_change_no_bit) {
    static const size_t shapes[][4] = {{1, 20000}, {2, 150, 70}, {3, 30, 17, 20}};
    example one = example_of(shapes[_i / 3], is_brief() ? 40000 : 280000,
                             (const scattering[]){ANYWHERE, NEAR_ZERO, IN_ONE_PLACE}[_i % 3]);
    one.spec.tolerance = is_brief() ? 1e-2 : 1e-5;
    double *alone[2];
    run_both(&one, alone);
    for (one.spec.threads = 2; one.spec.threads <= 5; one.spec.threads += 3) {
        double *shared[2];
        run_both(&one, shared);
        for (size_t side = 0; side < 2; side++) {
            ck_assert(memcmp(alone[side], shared[side],
                             2 * result_count(&one, side) * sizeof(double)) == 0);
            free(shared[side]);
        }
    }
    /* The two directions are adjoint, so no point was lost or taken twice. */
    exact products[2] = {0, 0};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < result_count(&one, side); i++) {
            products[side] += value_at(alone[side], i) * conjl(value_at(one.inputs[1 - side], i));
        }
        free(alone[side]);
    }
    ck_assert(cabsl(products[0] - conjl(products[1])) < 2e-4 * cabsl(products[0]));
    example_free(&one);
}
END_TEST

START_TEST(bad_specs_are_refused) {
    const size_t shape[] = {4, 0};
    const size_t huge[] = {SIZE_MAX / 2};
    const float points[] = {1, NAN, INFINITY};
    const fftk_nufft_spec bad[] = {
        {.rank = 0, .shape = shape},
        {.rank = 4, .shape = shape},
        {.rank = 2, .shape = shape},
        {.rank = 1},
        {.rank = 1, .shape = shape, .point_count = 1},
        {.rank = 1, .shape = shape, .point_count = 2, .points = points},
        {.rank = 1, .shape = shape, .point_count = 1, .points = points + 2},
        {.rank = 1, .shape = shape, .tolerance = 1e-7},
        {.rank = 1, .shape = shape, .tolerance = NAN},
        {.rank = 1, .shape = shape, .tolerance = 1},
        {.rank = 1, .shape = shape, .reserved = {1}},
    };
    fftk_nufft_plan *plan = NULL;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ck_assert_int_eq(fftk_nufft_create(&bad[i], &plan), FFTK_INVALID_ARGUMENT);
        ck_assert_ptr_null(plan);
    }
    ck_assert_int_eq(fftk_nufft_create(&(fftk_nufft_spec){.rank = 1, .shape = huge}, &plan),
                     FFTK_TOO_LARGE);
}
END_TEST

START_TEST(no_points_give_modes_of_zero) {
    const size_t shape[] = {2};
    float modes[] = {1, 2, 3, 4};
    fftk_nufft_plan *plan = NULL;
    ck_assert_int_eq(fftk_nufft_create(&(fftk_nufft_spec){.rank = 1, .shape = shape}, &plan),
                     FFTK_OK);
    ck_assert_int_eq(fftk_nufft_forward(plan, modes, NULL, NULL), FFTK_OK);
    ck_assert_int_eq(fftk_nufft_adjoint(plan, NULL, modes, NULL), FFTK_OK);
    ck_assert(modes[0] == 0 && modes[1] == 0 && modes[2] == 0 && modes[3] == 0);
    fftk_nufft_destroy(plan);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, any_points_meet_the_tolerance, 0, SHAPE_COUNT * SCATTERINGS);
    tcase_add_test(cases, the_worst_input_meets_it_at_every_width);
    tcase_add_loop_test(cases, crowded_cubes_meet_it, 0, 2);
    tcase_add_loop_test(cases, points_come_in_any_unit_and_precision, 0, 2);
    tcase_add_test(cases, long_axes_keep_their_digits);
    tcase_add_test(cases, a_crowd_of_equal_values_adds_up);
    tcase_add_loop_test(cases, threads_change_no_bit, 0, 9);
    tcase_add_test(cases, bad_specs_are_refused);
    tcase_add_test(cases, no_points_give_modes_of_zero);
}
