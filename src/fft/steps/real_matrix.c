/* Cosine and sine transforms, and real ones of odd length, so short that a product with their
 * matrix is the quickest way. */
#include "fft/real_matrix.h"

#include <math.h>

#include "fft/steps/step.h"

ISA_TABLES(real_matrix_table, real_matrices);

typedef struct {
    step base;
    matrix_kernel *kernel;
    short_matrix matrix;
    size_t inner;
    bool takes_rows;
} real_matrix_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const real_matrix_step *self = (const real_matrix_step *)base;
    if (self->takes_rows) {
        self->kernel(&self->matrix, in, out, count * self->inner);
        return;
    }
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        self->kernel(&self->matrix, (const char *)in + offset, (char *)out + offset, self->inner);
    }
}

/* Sample n adds to result k twice the cosine or sine of 2π·(2n + a)·(2k + b) / (4·period). A sample
 * on an axis of symmetry adds it once; to be orthonormal, samples and results there share that. */
static double cosine_entry(const problem *task, const root_table *roots, size_t n, size_t k) {
    static const size_t offsets[][2] = {
        [FFTK_DCT1] = {0, 0}, {1, 0}, {0, 1}, {1, 1}, [FFTK_DST1] = {2, 2}, {1, 2}, {2, 1}, {1, 1}};
    const size_t *offset = offsets[task->kind];
    const size_t period = kind_period(task->kind, task->length);
    const size_t sample = 2 * n + offset[0];
    const size_t result = 2 * k + offset[1];
    const long double of_sample = sample % period == 0 ? 0.5L : 1;
    const long double of_result = result % period == 0 ? 0.5L : 1;
    const long double weight = task->is_orthonormal ? sqrtl(of_sample * of_result) : of_sample;
    const root turn = roots_get(roots, sample * result % (4 * period));
    return (double)(2 * weight * task->scale * (kind_is_sine(task->kind) ? -turn.im : turn.re));
}

/* On the way to samples, the imaginary part of bin 0 is skipped, and the other bins count twice. */
static double fourier_entry(const problem *task, const root_table *roots, size_t n, size_t k) {
    const bool is_to_real = task->kind == FFTK_C2R;
    const size_t part = is_to_real ? n + (n > 0) : k;
    const size_t power = part / 2 * (is_to_real ? k : n) % task->length;
    const root turn = root_directed(roots_get(roots, 4 * power), task->inverse != is_to_real);
    return (is_to_real && n > 0 ? 2 : 1) * task->scale * (part % 2 == 0 ? turn.re : turn.im);
}

static size_t results_of(const problem *task) {
    return task->length + (task->kind == FFTK_R2C);
}

static void fill(const problem *task, const kernel_table *kernels, const root_table *roots,
                 void *table) {
    for (size_t n = 0; n < task->length; n++) {
        for (size_t k = 0; k < MATRIX_PITCH; k++) {
            put_real(kernels, table, n * MATRIX_PITCH + k,
                     k >= results_of(task)        ? 0
                     : kind_is_halved(task->kind) ? fourier_entry(task, roots, n, k)
                                                  : cosine_entry(task, roots, n, k));
        }
    }
}

static bool suits_rows(const problem *task, const kernel_table *kernels) {
    return is_in_rows(problem_input(task)) && is_in_rows(problem_output(task)) &&
           OF_SAME_BUILD(real_matrices, kernels)->rows[task->length] != NULL;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    real_matrix_step *self = planner_node(plan, sizeof *self);
    void *table = planner_table(plan, task->length * MATRIX_PITCH, kernels->real_bytes);
    if (self == NULL) {
        return NULL;
    }
    root_table roots;
    if (planner_roots(plan, 4 * kind_period(task->kind, task->length), &roots)) {
        fill(task, kernels, &roots, table);
        roots_destroy(&roots);
    }
    const real_matrix_table *products = OF_SAME_BUILD(real_matrices, kernels);
    const bool takes_rows = suits_rows(task, kernels);
    const spacing in = problem_input(task).apart;
    const spacing out = problem_output(task).apart;
    *self =
        (real_matrix_step){step_for(task, kernels, run, 0),
                           takes_rows ? products->rows[task->length] : products->columns,
                           {table, task->length, results_of(task), task->kind == FFTK_C2R,
                            takes_rows ? in.signal : in.value, takes_rows ? out.signal : out.value},
                           task->inner,
                           takes_rows};
    return &self->base;
}

void real_matrix_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                       recipe *best) {
    (void)plan;
    const bool suits_columns = kind_is_real_to_real(task->kind) &&
                               is_in_columns(problem_input(task)) &&
                               is_in_columns(problem_output(task)) && task->inner >= kernels->lanes;
    if (task->kind != FFTK_C2C && !is_paired(task) && task->length > 1 &&
        task->length <= MATRIX_PITCH && (suits_rows(task, kernels) || suits_columns)) {
        recipe_offer(best, (recipe){real_matrix_cost(kernels, task, results_of(task),
                                                     suits_rows(task, kernels)),
                                    build, kernels, 0});
    }
}
