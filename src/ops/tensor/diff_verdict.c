#include "ops/tensor/diff_verdict.h"

#include <float.h>
#include <math.h>

/* An element is far off if its error is so many times the tolerance, beside both its own size and
 * the tensor's RMS. */
static const double far_off = 10;

/* Rounding in a transform can spread these shares of the tolerance from a peak to other bins. It
 * spreads most in a kernel whose arithmetic has 16 bits, which leaves many elements noisy. */
static const double spread_when_wide = 0.05, spread_when_half = 0.1, spread_when_noisy = 0.3;
enum { NOISY_ONE_IN = 8 };

/* Both parts of a complex element may be a step off. */
static const double steps_of_rounding = 1.5;

/* So many elements show how noisy a kernel is. */
enum { LEAST_WITNESSES = 256 };

double verdict_far_rtol(double tolerance) {
    return far_off * tolerance;
}

double verdict_usual_excess(double tolerance, double spread, const summary *references) {
    return far_off * tolerance * references->rms + spread * tolerance * references->greatest;
}

double verdict_least_step(dtype type) {
    const scalar_kind kind = dtype_kind(type);
    return kind == KIND_SCALED || kind == KIND_FLOAT ? comparison_step(type, 0) : 0;
}

static bool involves(const diff_standard *standard, scalar_type part) {
    return standard->given.part == part || standard->reference.part == part;
}

double verdict_spread(const diff_standard *standard, const comparison *all) {
    if (!involves(standard, SCALAR_FLOAT16) && !involves(standard, SCALAR_BFLOAT16)) {
        return spread_when_wide;
    }
    return all->zeros.noisy > all->zeros.others / NOISY_ONE_IN ? spread_when_noisy
                                                               : spread_when_half;
}

double verdict_l2_tolerance(const diff_standard *standard) {
    return standard->test.judge == JUDGE_BY_L2
               ? standard->test.l2
               : comparison_default_l2(standard->given, standard->reference);
}

comparison_rule verdict_rule(const diff_standard *standard) {
    const diff_test *test = &standard->test;
    comparison_rule rule = {.each = test->judge == JUDGE_EACH_ELEMENT,
                            .rtol = test->rtol,
                            .atol = test->atol,
                            .by_parts = test->judge == JUDGE_BY_STEPS};
    if (test->judge == JUDGE_BY_TYPE) {
        rule.rtol = verdict_far_rtol(verdict_l2_tolerance(standard));
        const scalar_type half =
            involves(standard, SCALAR_BFLOAT16) ? SCALAR_BFLOAT16 : SCALAR_FLOAT16;
        rule.rounding = involves(standard, half) ? comparison_step((dtype){half, false}, 1) : 0;
    }
    comparison_types(standard->given, standard->reference, rule.types);
    return rule;
}

/* Beside a high peak, a 16-bit type allows errors as large as most elements. A few zeros still
 * stand out, if the other elements show that the kernel is far more exact than that. */
static bool has_lost_element(const diff_standard *standard, const comparison *all) {
    const dtype single = dtype_working(FFTK_SINGLE, false);
    const double flushed_to_zero = involves(standard, SCALAR_FLOAT16) ? 0x1p-14 : FLT_MIN;
    const double least = verdict_usual_excess(comparison_default_l2(single, single),
                                              spread_when_wide, &all->references);
    const zero_elements *zeros = &all->zeros;
    return zeros->others >= LEAST_WITNESSES && zeros->others >= zeros->count &&
           zeros->greatest > far_off * zeros->noise + least + flushed_to_zero;
}

bool verdict_far_off(const diff_standard *standard, const comparison *all, size_t *place) {
    if (standard->test.judge != JUDGE_BY_TYPE || all->references.greatest == 0) {
        return false;
    }
    const double step =
        fmax(verdict_least_step(standard->given), verdict_least_step(standard->reference));
    if (all->excess > verdict_usual_excess(verdict_l2_tolerance(standard),
                                           verdict_spread(standard, all), &all->references) +
                          steps_of_rounding * step) {
        *place = all->excess_at;
        return true;
    }
    *place = all->zeros.greatest_at;
    return has_lost_element(standard, all) && all->zeros.greatest > steps_of_rounding * step;
}

double verdict_step(const diff_standard *standard, const comparison *all) {
    return fmax(comparison_step(standard->given, all->references.greatest),
                comparison_step(standard->reference, all->references.greatest));
}

double verdict_steps(const diff_standard *standard, const comparison *all) {
    const double steps = fmin(all->parts.error / verdict_step(standard, all), DBL_MAX);
    /* The step of cu8 is no power of two, so whole counts come out a rounding off. */
    if (involves(standard, SCALAR_IQU8) && fabs(steps - round(steps)) < 1e-9) {
        return round(steps);
    }
    return all->parts.error > 0 ? fmax(steps, DBL_TRUE_MIN) : 0;
}

bool verdict_is_match(const diff_standard *standard, const comparison *all) {
    size_t place = 0;
    if (all->unmatched > 0) {
        return false;
    }
    switch (standard->test.judge) {
    case JUDGE_EACH_ELEMENT:
        return all->outside == 0;
    case JUDGE_BY_STEPS:
        return verdict_steps(standard, all) <= standard->test.ulps;
    default:
        return comparison_l2(all) <= verdict_l2_tolerance(standard) &&
               !verdict_far_off(standard, all, &place);
    }
}

static bool atol_can_fail(const diff_standard *standard, double peak, const char *name,
                          report *problems) {
    const diff_test *test = &standard->test;
    if (peak <= test->atol + test->rtol * peak) {
        return report_fail(problems,
                           "%s: --atol %g%s would pass all zeros, as no magnitude is above %g; "
                           "lower it, or use --ulps to count steps of the type",
                           name, test->atol, test->rtol > 0 ? " with that --rtol" : "", peak);
    }
    /* The corners of integer IQ lie beyond 1, and would be all that could fail. */
    return dtype_kind(standard->reference) != KIND_SCALED || test->atol < 1 ||
           report_fail(problems,
                       "%s: --atol %g is the full scale of %s or more; use --ulps for counts", name,
                       test->atol, dtype_name(standard->reference));
}

bool verdict_can_fail(const diff_standard *standard, const comparison *all, const char *name,
                      report *problems) {
    const diff_test *test = &standard->test;
    if (all->references.greatest == 0) {
        return true;
    }
    if (test->atol > 0) {
        return atol_can_fail(standard, all->references.greatest, name, problems);
    }
    if (!verdict_is_match(standard, all)) {
        return true;
    }
    if (test->judge == JUDGE_BY_STEPS) {
        const double steps = all->parts.reference / verdict_step(standard, all);
        return steps > test->ulps ||
               report_fail(
                   problems,
                   "%s: --ulps %g would pass all zeros, as no value is over %g steps from 0", name,
                   test->ulps, steps);
    }
    return (test->l2 < 1 && test->rtol < 1) ||
           report_fail(problems,
                       "%s of 1 or more would pass all zeros; lower it, or use --ulps to count "
                       "steps of the type",
                       test->judge == JUDGE_BY_L2 ? "--l2" : "--rtol");
}
