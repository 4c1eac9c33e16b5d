#include "ops/tensor/diff_cause.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "tensor/integer.h"

/* A cause leaves at most this share of the error that it is to explain. */
static const double most_left = 0.25;

/* A sum of n errors of random sign is within so many times √n of the largest. */
static const double deviations = 3;

static const double rounding_of_sums = 1e-13;

enum { SUMS_AT_ONCE = 1024 };

/* A change to each element of the reference: z becomes factor·z, or factor·conj(z). */
typedef struct {
    double complex factor;
    bool conjugates;
} change;

static const change unchanged = {1, false};

typedef struct {
    comparison found;
    double error_sum;
} misfit;

typedef struct {
    const evidence *kept;
    const diff_standard *standard;
    const comparison *all;
    bool same_shape;
    size_t sums;      /* that are in use */
    double tolerance; /* in the L2 norm */
    misfit before;    /* with nothing changed or moved */

    sketch sketches[2]; /* of the tensor and of its reference */
    double changed[2 * SUMS_AT_ONCE], spare[3 * SUMS_AT_ONCE];
    move moves[MOST_MOVES];
} inquiry;

static double complex sum_at(const sketch *from, size_t place) {
    return from->sums[2 * place] + from->sums[2 * place + 1] * (double complex)I;
}

static misfit measure(inquiry *work, change how) {
    const dtype type = dtype_working(FFTK_DOUBLE, true);
    const comparison_rule rule = {.types = {type, type}, .rtol = verdict_far_rtol(work->tolerance)};
    misfit result = {0};
    for (size_t first = 0; first < work->sums; first += SUMS_AT_ONCE) {
        const size_t count = size_min(work->sums - first, SUMS_AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            const double complex reference = sum_at(&work->sketches[1], first + i);
            const double complex z = how.factor * (how.conjugates ? conj(reference) : reference);
            work->changed[2 * i] = creal(z);
            work->changed[2 * i + 1] = cimag(z);
            result.error_sum += cabs(sum_at(&work->sketches[0], first + i) - z);
        }
        const comparison more =
            compare(&rule, work->sketches[0].sums + 2 * first, work->changed, count, work->spare);
        comparison_merge(&result.found, &more);
    }
    return result;
}

/* Whole numbers are exact, unless a scale has made them round. */
static double rounding_step(dtype type, bool is_scaled) {
    return is_scaled && is_whole_number(type) ? 1 : verdict_least_step(type);
}

/* The absolute error that the test or the types allow in an element. */
static double allowance(const inquiry *work, change how, bool is_scaled) {
    const diff_standard *standard = work->standard;
    const double gain = cabs(how.factor);
    const double peak = gain * work->all->references.greatest;
    const double step =
        fmax(comparison_step(standard->given, fmin(peak, DBL_MAX)),
             gain * comparison_step(standard->reference, work->all->references.greatest));
    const double each_part = standard->test.ulps * step +
                             rounding_step(standard->given, is_scaled) +
                             gain * rounding_step(standard->reference, is_scaled);
    return standard->test.atol + each_part * (work->kept->types[0].is_complex ? sqrt(2) : 1);
}

/* What is left must pass for rounding, as a whole and in each element. It must also be far less
 * than before, and not only at a peak that outweighs all else. */
static bool explains(const inquiry *work, const misfit *left, double allowed) {
    const comparison *found = &left->found;
    const double folds = (double)size_ceil_div(work->kept->elements, SKETCH_SUMS);
    const double in_one_sum = fmin(folds, deviations * sqrt(folds));
    const double usual = verdict_usual_excess(
        work->tolerance, verdict_spread(work->standard, found), &found->references);
    const bool is_rounding =
        found->errors.rms <= work->tolerance * found->references.rms + allowed * sqrt(folds) &&
        found->excess <= usual + allowed * in_one_sum;
    const bool is_better =
        !work->same_shape || (found->errors.rms < most_left * work->before.found.errors.rms &&
                              left->error_sum <= work->before.error_sum);
    return work->sketches[0].non_finite == work->sketches[1].non_finite &&
           isfinite(left->error_sum) && found->errors.rms <= most_left * found->references.rms &&
           is_rounding && is_better;
}

static bool fits(inquiry *work, change how) {
    const misfit left = measure(work, how);
    return explains(work, &left, allowance(work, how, false));
}

/* By least squares. */
static double complex best_factor(const inquiry *work) {
    const double peak = work->before.found.references.greatest;
    double complex product = 0;
    double energy = 0;
    for (size_t i = 0; i < work->sums; i++) {
        const double complex reference = sum_at(&work->sketches[1], i) / peak;
        product += sum_at(&work->sketches[0], i) * conj(reference);
        energy += creal(reference * conj(reference));
    }
    return product / energy / peak;
}

/* The number with the fewest digits within `doubt` of this one. */
static double plainest(double number, double doubt) {
    for (int digits = 1; digits < DBL_DECIMAL_DIG; digits++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        const double rounded = strtod(text, NULL);
        if (fabs(rounded - number) <= doubt) {
            return rounded;
        }
    }
    return number;
}

/* A single element is a multiple of any other, and zeros are a multiple of anything. */
static bool find_scale(inquiry *work, diff_cause *found) {
    if (work->sums < 2 || work->before.found.references.greatest == 0) {
        return false;
    }
    const change scale = {best_factor(work), false};
    const double gain = cabs(scale.factor);
    if (!isfinite(gain) || gain == 0) {
        return false;
    }
    const misfit left = measure(work, scale);
    if (!explains(work, &left, allowance(work, scale, true))) {
        return false;
    }
    /* The errors average out over the elements that are near the peak in size. */
    const summary *sizes = &left.found.references;
    const double averaged = sqrt((double)work->sums) * sizes->rms / sizes->greatest;
    const double noise = gain * (comparison_l2(&left.found) + rounding_of_sums);
    const double doubt = fmax(noise * fmin(1, deviations / averaged), gain * rounding_of_sums);
    const double parts[] = {creal(scale.factor), cimag(scale.factor)};
    for (size_t i = 0; i < 2; i++) {
        found->factor[i] = fabs(parts[i]) <= noise ? 0 : plainest(parts[i], doubt);
    }
    return true;
}

static const char *find_change(inquiry *work, diff_cause *found) {
    const bool is_complex = work->kept->types[0].is_complex;
    return find_scale(work, found)                                       ? "scale"
           : is_complex && fits(work, (change){1, true})                 ? "conjugate"
           : is_complex && fits(work, (change){(double complex)I, true}) ? "swapped"
                                                                         : NULL;
}

static const layout *layout_of(const evidence *kept, size_t input) {
    return &kept->inputs[input]->layout;
}

static void describe_move(const move *how, const layout *tensor, diff_cause *found) {
    static const char *const names[] = {[MOVE_REVERSE] = "reversed",
                                        [MOVE_SHIFT] = "shifted",
                                        [MOVE_SHIFT_BACK] = "shifted",
                                        [MOVE_REVERSE_BITS] = "bit-reversed",
                                        [MOVE_TRANSPOSE] = "transposed"};
    found->name = names[how->kind];
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if ((how->axes >> layout_stored_axis(tensor, axis) & 1) != 0) {
            found->axes[found->axis_count++] = axis;
        }
    }
}

/* A trial reads a whole input, so a few elements first rule out most moves. */
static bool find_move(inquiry *work, diff_cause *found) {
    const evidence *kept = work->kept;
    const layout *moved = layout_of(kept, kept->moved);
    const size_t count = moves_list(moved, layout_of(kept, kept->fixed), work->moves);
    for (size_t i = 0; found->name == NULL && i < count; i++) {
        const move *how = &work->moves[i];
        bool allows = true;
        if ((work->same_shape &&
             !evidence_allows(kept, how, most_left * work->all->errors.greatest, &allows)) ||
            (allows && !evidence_sketch_moved(kept, how, &work->sketches[kept->moved]))) {
            return false;
        }
        if (allows && fits(work, unchanged)) {
            describe_move(how, moved, found);
        }
    }
    return true;
}

static bool inquire(inquiry *work, diff_cause *found) {
    const evidence *kept = work->kept;
    if (!evidence_sketch_fixed(kept, &work->sketches[kept->fixed])) {
        return false;
    }
    if (work->same_shape) {
        const move none = move_none(kept->elements);
        if (!evidence_sketch_moved(kept, &none, &work->sketches[kept->moved])) {
            return false;
        }
        work->before = measure(work, unchanged);
        found->name = find_change(work, found);
    }
    return find_move(work, found);
}

bool cause_find(const evidence *kept, const diff_standard *standard, const comparison *all,
                diff_cause *found) {
    const layout *given = layout_of(kept, 0);
    const bool same_shape =
        memcmp(given->shape, layout_of(kept, 1)->shape, given->rank * sizeof *given->shape) == 0;
    *found = (diff_cause){0};
    if (kept->is_lost || kept->elements == 0 || (same_shape && all->errors.greatest == 0)) {
        return true;
    }
    inquiry *work = calloc(1, sizeof *work);
    if (work == NULL) {
        return report_no_memory(kept->limits->report);
    }
    work->kept = kept;
    work->standard = standard;
    work->all = all;
    work->same_shape = same_shape;
    work->sums = size_min(kept->elements, SKETCH_SUMS);
    const double by_type = comparison_default_l2(standard->given, standard->reference);
    work->tolerance =
        fmax(fmax(standard->test.l2, standard->test.rtol), fmax(by_type, rounding_of_sums));
    const bool done = inquire(work, found);
    free(work);
    return done;
}
