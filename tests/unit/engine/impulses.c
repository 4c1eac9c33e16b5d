/* The transform of an impulse is a row of roots of unity, each the product of a few twiddles. So a
 * single wrong twiddle stands out in it, where noise would spread its error too thinly to see. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

typedef enum { ONE_BY_ONE, AS_ROWS, AS_COLUMNS } arrangement;

typedef struct {
    arrangement laid;
    size_t length;
    double limit; /* of any one bin's error, in epsilons */
} impulse_trial;

/* None needs a convolution, which adds noise of its own. Each limit is about half an epsilon above
 * the worst that GCC and Clang give for any instruction set. */
static const impulse_trial trials[] = {
    {ONE_BY_ONE, 16, 1.0},   {ONE_BY_ONE, 37, 0.6},   {ONE_BY_ONE, 64, 1.5},
    {ONE_BY_ONE, 96, 1.8},   {ONE_BY_ONE, 400, 2.8},  {ONE_BY_ONE, 437, 2.4},
    {ONE_BY_ONE, 1001, 3.0}, {ONE_BY_ONE, 1024, 2.6}, {ONE_BY_ONE, 2560, 3.3},
    {AS_ROWS, 27, 2.3},      {AS_ROWS, 34, 1.5},      {AS_ROWS, 128, 1.9},
    {AS_COLUMNS, 210, 2.5},  {AS_COLUMNS, 256, 1.9}};

/* The error of the worst of the bins, which start at complex number `first` and are `step` apart.
 */
static double worst_bin(const void *bins, fftk_precision precision, size_t first, size_t step,
                        const precise *roots, size_t length, size_t place) {
    double worst = 0;
    for (size_t k = 0, power = 0; k < length; k++, power = (power + place) % length) {
        const size_t at = 2 * (first + k * step);
        const bool wide = precision == FFTK_DOUBLE;
        const double re = wide ? ((const double *)bins)[at] : ((const float *)bins)[at];
        const double im = wide ? ((const double *)bins)[at + 1] : ((const float *)bins)[at + 1];
        const double re_error = (double)(re - roots[power].re);
        const double im_error = (double)(im - roots[power].im);
        const double square = re_error * re_error + im_error * im_error;
        worst = isnan(square) ? INFINITY : square > worst ? square : worst;
    }
    return sqrt(worst) / (precision == FFTK_DOUBLE ? DBL_EPSILON : FLT_EPSILON);
}

static void set_real(void *values, fftk_precision precision, size_t at, float value) {
    if (precision == FFTK_DOUBLE) {
        ((double *)values)[2 * at] = value;
    } else {
        ((float *)values)[2 * at] = value;
    }
}

/* With an impulse at each place in turn. A batch holds them all, as the identity matrix. */
static double worst_error(const impulse_trial *trial, fftk_spec spec, const precise *roots) {
    const size_t length = trial->length;
    const size_t signals = trial->laid == ONE_BY_ONE ? 1 : length;
    const size_t shape[] = {signals, length};
    const size_t axis = trial->laid == AS_COLUMNS ? 0 : 1;
    const size_t value_step = trial->laid == AS_COLUMNS ? length : 1;
    const size_t signal_step = trial->laid == AS_COLUMNS ? 1 : length;
    spec = (fftk_spec){FFTK_C2C, spec.precision, spec.direction, spec.norm, 2, shape,
                       1,        .axes = &axis};
    fftk_plan *plan = NULL;
    ck_assert_int_eq(fftk_plan_create(&spec, &plan), FFTK_OK);
    void *in = must_allocate(2 * signals * length, sizeof(double));
    void *out = must_allocate(2 * signals * length, sizeof(double));
    double worst = 0;
    for (size_t first = 0; first < length; first += signals) {
        for (size_t i = 0; i < signals; i++) {
            set_real(in, spec.precision, i * length + first + i, 1);
        }
        worst = fftk_execute(plan, in, out, NULL) == FFTK_OK ? worst : INFINITY;
        for (size_t i = 0; i < signals; i++) {
            worst = fmax(worst, worst_bin(out, spec.precision, i * signal_step, value_step, roots,
                                          length, first + i));
        }
        set_real(in, spec.precision, first, 0);
    }
    fftk_plan_destroy(plan);
    free(in), free(out);
    return worst;
}

START_TEST(every_bin_of_every_impulse_is_close) {
    const impulse_trial *trial = &trials[_i];
    const bool inverse = _i % 2 == 1;
    precise *roots = must_allocate(trial->length, sizeof *roots);
    roots[1].re = 1;
    reference_dft(roots, trial->length, inverse ? 1 : -1);
    /* Neither direction is scaled. */
    fftk_spec spec = {.direction = inverse ? FFTK_INVERSE : FFTK_FORWARD,
                      .norm = inverse ? FFTK_NORM_FORWARD : FFTK_NORM_BACKWARD};
    for (isa set = ISA_SCALAR; set < ISA_COUNT; set++) {
        for (int wide = 0; isa_is_tried(set) && wide <= 1; wide++) {
            setenv("FFTK_ISA", isa_name(set), 1);
            spec.precision = wide ? FFTK_DOUBLE : FFTK_SINGLE;
            const double error = worst_error(trial, spec, roots);
            ck_assert_msg(error <= trial->limit, "%s, precision %d, length %zu: %.2f epsilons",
                          isa_name(set), wide, trial->length, error);
        }
    }
    free(roots);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, every_bin_of_every_impulse_is_close, 0,
                        (int)(sizeof trials / sizeof *trials));
}
