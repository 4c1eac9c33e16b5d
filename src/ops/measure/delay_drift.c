/* The overlap is cut into cells. Where their means hold most of it, a true match shows in one of
 * three ways: the steps between samples agree, or those between cells do, or the cells agree but
 * for a rough remainder. What is left of unrelated drifts is a drift again, as Engle and Granger's
 * test has it. */
#include "ops/measure/delay_drift.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"

enum { MOST_CELLS = 576 };

static const size_t CELLS_ALONG[LAG_AXES] = {256, 24, 8}; /* by the number of axes */

/* In standard errors. The lag was chosen for how well the samples agree, so they need more. */
static const double CELLS_AGREE = 4.5;
static const double SAMPLES_AGREE = 8;

/* The steps of a drift over n cells have less than this over n of its variance. */
static const double DRIFT_ROUGHNESS = 100;

typedef struct {
    double complex product;
    double squares[2], count;
} pair_sums;

typedef struct {
    size_t parts, shape[LAG_AXES], cells[LAG_AXES], count;
    double complex means[2][MOST_CELLS];
    double sizes[MOST_CELLS];
    moments whole[2];
    pair_sums steps; /* between neighbouring samples */
} grid;

static double power_of(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static void add_pair(pair_sums *sums, double complex a, double complex b) {
    sums->product += a * conj(b);
    sums->squares[0] += power_of(a);
    sums->squares[1] += power_of(b);
    sums->count++;
}

static double errors_of(const pair_sums *sums) {
    const double size = sqrt(sums->squares[0] * sums->squares[1]);
    return size > 0 ? atanh(fmin(cabs(sums->product) / size, 1)) * sqrt(sums->count) : 0;
}

/* Of samples that lie in one cell, side by side. */
static void add_run(grid *self, size_t cell, const double *a, const double *b, size_t count) {
    const size_t parts = self->parts;
    for (size_t part = 0; part < parts; part++) {
        double sums[2] = {0};
        double squares[2] = {0};
        for (size_t i = part; i < count * parts; i += parts) {
            sums[0] += a[i];
            sums[1] += b[i];
            squares[0] += a[i] * a[i];
            squares[1] += b[i] * b[i];
        }
        for (size_t i = 0; i < 2; i++) {
            self->means[i][cell] += part == 0 ? sums[i] : I * sums[i];
            self->whole[i].squares += squares[i];
        }
    }
    self->sizes[cell] += (double)count;
}

static void add_steps(grid *self, const double *a, const double *b, size_t count) {
    pair_sums steps = self->steps;
    for (size_t i = 1; self->parts == 1 && i < count; i++) {
        const double own = a[i] - a[i - 1];
        const double other = b[i] - b[i - 1];
        steps.product += own * other;
        steps.squares[0] += own * own;
        steps.squares[1] += other * other;
        steps.count++;
    }
    for (size_t i = 2; self->parts == 2 && i < 2 * count; i += 2) {
        add_pair(&steps, a[i] - a[i - 2] + I * (a[i + 1] - a[i - 1]),
                 b[i] - b[i - 2] + I * (b[i + 1] - b[i - 1]));
    }
    self->steps = steps;
}

static bool add_block(void *context, const row_block *block) {
    grid *self = context;
    const size_t width = self->shape[LAG_AXES - 1];
    const size_t across = self->cells[LAG_AXES - 1];
    for (size_t done = 0, run = 0; done < block->count; done += run) {
        size_t cell = 0;
        size_t place = block->first + done;
        const size_t column = place % width;
        for (size_t axis = LAG_AXES, stride = 1; axis-- > 0; stride *= self->cells[axis]) {
            cell += place % self->shape[axis] * self->cells[axis] / self->shape[axis] * stride;
            place /= self->shape[axis];
        }
        const size_t end = size_ceil_div((cell % across + 1) * width, across);
        run = size_min(block->count - done, end - column);
        const double *a = (const double *)block->inputs[0] + done * self->parts;
        const double *b = (const double *)block->inputs[1] + done * self->parts;
        const size_t back = column > 0 && done > 0 ? 1 : 0;
        add_run(self, cell, a, b, run);
        add_steps(self, a - back * self->parts, b - back * self->parts, run + back);
    }
    return true;
}

/* Turns an operand's sums into means about 0. True if they hold most of its variance. */
static bool centre_cells(grid *self, size_t operand) {
    double complex *means = self->means[operand];
    moments *whole = &self->whole[operand];
    for (size_t i = 0; i < self->count; i++) {
        whole->sum += means[i];
        whole->count += self->sizes[i];
    }
    double held = 0;
    for (size_t i = 0; i < self->count; i++) {
        means[i] = means[i] / self->sizes[i] - whole->sum / whole->count;
        held += power_of(means[i]) * self->sizes[i];
    }
    return 2 * held > whole->squares - power_of(whole->sum) / whole->count;
}

/* Any two straight lines match, at every lag. */
static void remove_slope(const grid *self, double complex *means, size_t length, size_t stride) {
    const double middle = (double)(length - 1) / 2;
    double complex moment = 0;
    double spread = 0;
    for (size_t i = 0; i < self->count; i++) {
        const double place = (double)(i / stride % length) - middle;
        moment += means[i] * place;
        spread += place * place;
    }
    for (size_t i = 0; spread > 0 && i < self->count; i++) {
        means[i] -= moment / spread * ((double)(i / stride % length) - middle);
    }
}

/* The mean square of what the second operand leaves of the first. */
static double remainder_of(const pair_sums *sums, double complex gain) {
    return (sums->squares[0] - 2 * creal(conj(gain) * sums->product) +
            power_of(gain) * sums->squares[1]) /
           sums->count;
}

static bool cells_agree(grid *self) {
    pair_sums levels = {0};
    pair_sums steps = {0};
    size_t longest = 1;
    for (size_t axis = LAG_AXES, stride = 1; axis-- > 0; stride *= self->cells[axis]) {
        remove_slope(self, self->means[0], self->cells[axis], stride);
        remove_slope(self, self->means[1], self->cells[axis], stride);
        longest = size_max(longest, self->cells[axis]);
    }
    const double complex *a = self->means[0];
    const double complex *b = self->means[1];
    for (size_t i = 0; i < self->count; i++) {
        add_pair(&levels, a[i], b[i]);
        for (size_t axis = LAG_AXES, stride = 1; axis-- > 0; stride *= self->cells[axis]) {
            if (i / stride % self->cells[axis] > 0) {
                add_pair(&steps, a[i] - a[i - stride], b[i] - b[i - stride]);
            }
        }
    }
    if (errors_of(&steps) >= CELLS_AGREE) {
        return true;
    }
    const double complex gain = levels.product / levels.squares[1];
    const double least_roughness = fmin(DRIFT_ROUGHNESS / (double)longest, 1);
    return errors_of(&levels) >= CELLS_AGREE &&
           remainder_of(&steps, gain) >= least_roughness * remainder_of(&levels, gain);
}

bool delay_is_only_drift(const delay_operands *found, const double lags[LAG_AXES], bool *is_drift) {
    grid *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(found->parts[0].samples->limits->report);
    }
    self->parts = found->type.is_complex ? 2 : 1;
    self->count = 1;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        self->shape[axis] = delay_operands_shared(found, axis, lround(lags[axis]));
        self->cells[axis] = size_min(self->shape[axis], CELLS_ALONG[found->axes - 1]);
        self->count *= self->cells[axis];
    }
    const bool well = delay_operands_pass(found, lags, add_block, self);
    *is_drift = well && errors_of(&self->steps) < SAMPLES_AGREE && centre_cells(self, 0) &&
                centre_cells(self, 1) && !cells_agree(self);
    free(self);
    return well;
}
