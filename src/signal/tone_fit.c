/* Gauss and Newton's steps, on one tone and the baseline at a time. */
#include "signal/tone_fit.h"

#include <complex.h>
#include <math.h>

enum { RE, IM, FREQUENCY, BASELINE, MOST_TERMS = BASELINE + 2 * MOST_BASELINE_TERMS };
enum { MOST_STEPS = 12, MOST_SWEEPS = 50 };

/* In cycles over the duration. */
static const double LONGEST_STEP = 0.1;
static const double SETTLED_STEP = 1e-7;

/* The least share of the error that a further sweep over the tones must remove. */
static const double SETTLED_GAIN = 1e-3;

/* Keeps a term that the others can stand in for near 0. */
static const double RIDGE = 1e-12;

typedef struct {
    double terms[MOST_TERMS];
    double gain; /* by which they lower the error */
} solution;

static double complex turn_of(double frequency, double time) {
    const double cycles = frequency * time;
    const double angle = 2 * M_PI * (cycles - rint(cycles));
    return cos(angle) + sin(angle) * I;
}

static double complex times_tone(const fitted_tone *tone, double complex turn) {
    return (tone->re * creal(turn) - tone->im * cimag(turn)) +
           (tone->re * cimag(turn) + tone->im * creal(turn)) * I;
}

static size_t term_count(const uneven_signal *signal) {
    return BASELINE + signal->baseline_terms * (signal->is_complex ? 2 : 1);
}

/* By elimination, which needs no pivots on such a matrix. Only its upper half is filled in. */
static solution solve(double matrix[MOST_TERMS][MOST_TERMS + 1], size_t terms) {
    solution found = {0};
    for (size_t i = 0; i < terms; i++) {
        matrix[i][i] += RIDGE * (matrix[BASELINE][BASELINE] + matrix[i][i]);
    }
    for (size_t i = 0; i < terms; i++) {
        found.gain += matrix[i][terms] * matrix[i][terms] / matrix[i][i];
        for (size_t row = i + 1; row < terms; row++) {
            for (size_t column = row; column <= terms; column++) {
                matrix[row][column] -= matrix[i][row] / matrix[i][i] * matrix[i][column];
            }
        }
    }
    for (size_t i = terms; i-- > 0;) {
        double rest = matrix[i][terms];
        for (size_t column = i + 1; column < terms; column++) {
            rest -= matrix[i][column] * found.terms[column];
        }
        found.terms[i] = rest / matrix[i][i];
    }
    return found;
}

/* The changes to the tone, and the baseline, that best fit the residual. With no tone, the baseline
 * alone. The step in frequency is in radians over the duration, times the amplitude. */
static solution fit_changes(const uneven_signal *signal, const fitted_tone *tone) {
    const size_t terms = term_count(signal);
    const size_t parts = signal->is_complex ? 2 : 1;
    const double size = tone != NULL ? hypot(tone->re, tone->im) : 0;
    double matrix[MOST_TERMS][MOST_TERMS + 1] = {{0}};
    for (size_t i = 0; i < signal->count; i++) {
        const double place = signal->times[i] / signal->duration;
        const double complex turn = tone != NULL ? turn_of(tone->frequency, signal->times[i]) : 0;
        const double complex swing =
            tone != NULL && size > 0 ? times_tone(tone, turn) * (place / size) : 0;
        for (size_t part = 0; part < parts; part++) {
            double row[MOST_TERMS + 1] = {part == 0 ? creal(turn) : cimag(turn),
                                          part == 0 ? -cimag(turn) : creal(turn),
                                          part == 0 ? -cimag(swing) : creal(swing)};
            double power = 1;
            for (size_t term = BASELINE + part; term < terms; term += parts, power *= place) {
                row[term] = power;
            }
            row[terms] = signal->residual[2 * i + part];
            for (size_t term = 0; term < terms; term++) {
                for (size_t other = term; other <= terms; other++) {
                    matrix[term][other] += row[term] * row[other];
                }
            }
        }
    }
    return solve(matrix, terms);
}

/* Gives the size of the step in frequency, in cycles over the duration. */
static double step_frequency(const uneven_signal *signal, const solution *changes,
                             fitted_tone *tone) {
    const double size = hypot(tone->re, tone->im);
    const double cycles = size > 0 ? changes->terms[FREQUENCY] / size / (2 * M_PI) : 0;
    tone->frequency += fmax(fmin(cycles, LONGEST_STEP), -LONGEST_STEP) / signal->duration;
    return fabs(cycles);
}

/* Puts one tone back into the residual, and takes out another, and the solution's baseline. */
static void exchange(uneven_signal *signal, const fitted_tone *old, const fitted_tone *fresh,
                     const solution *changes) {
    const size_t parts = signal->is_complex ? 2 : 1;
    for (size_t i = 0; i < signal->count; i++) {
        const double time = signal->times[i];
        const double complex change =
            (old != NULL ? times_tone(old, turn_of(old->frequency, time)) : 0) -
            (fresh != NULL ? times_tone(fresh, turn_of(fresh->frequency, time)) : 0);
        for (size_t part = 0; part < parts; part++) {
            double baseline = 0;
            for (size_t power = signal->baseline_terms; changes != NULL && power-- > 0;) {
                baseline = baseline * (time / signal->duration) +
                           changes->terms[BASELINE + power * parts + part];
            }
            signal->residual[2 * i + part] +=
                (part == 0 ? creal(change) : cimag(change)) - baseline;
        }
    }
}

double tone_fit_error(const uneven_signal *signal) {
    double sum = 0;
    for (size_t i = 0; i < 2 * signal->count; i++) {
        sum += signal->residual[i] * signal->residual[i];
    }
    return sum;
}

void tone_fit_level(uneven_signal *signal) {
    const solution baseline = fit_changes(signal, NULL);
    exchange(signal, NULL, NULL, &baseline);
}

/* The residual still holds the tone, so each fit gives its whole amplitude. */
double tone_fit_try(const uneven_signal *signal, fitted_tone *tone) {
    solution found = {0};
    double moved = INFINITY;
    for (size_t step = 0; step < MOST_STEPS && (step < 2 || moved > SETTLED_STEP); step++) {
        found = fit_changes(signal, tone);
        moved = step_frequency(signal, &found, tone);
        tone->re = found.terms[RE];
        tone->im = found.terms[IM];
    }
    fitted_tone still = {.frequency = tone->frequency};
    found = fit_changes(signal, &still);
    *tone = (fitted_tone){still.frequency, found.terms[RE], found.terms[IM]};
    return found.gain;
}

/* A step that would raise the error is taken back. */
static double adjust(uneven_signal *signal, fitted_tone *tone, double error) {
    const solution changes = fit_changes(signal, tone);
    if (changes.gain <= SETTLED_GAIN * SETTLED_GAIN * error) {
        return error;
    }
    fitted_tone better = *tone;
    (void)step_frequency(signal, &changes, &better);
    better.re += changes.terms[RE];
    better.im += changes.terms[IM];
    exchange(signal, tone, &better, &changes);
    const double left = tone_fit_error(signal);
    if (left <= error) {
        *tone = better;
        return left;
    }
    exchange(signal, &better, tone, NULL);
    tone_fit_level(signal);
    return error;
}

void tone_fit_take(uneven_signal *signal, fitted_tone *tones, size_t count) {
    exchange(signal, NULL, &tones[count - 1], NULL);
    tone_fit_level(signal);
    double error = tone_fit_error(signal);
    double before = INFINITY;
    for (size_t sweep = 0; sweep < MOST_SWEEPS && error < before * (1 - SETTLED_GAIN); sweep++) {
        before = error;
        for (size_t i = 0; i < count; i++) {
            error = adjust(signal, &tones[i], error);
        }
    }
}
