#include "signal/measure/sine_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The terms, in the order in which they may claim the signal. A cosine and a sine for each harmonic
 * follow. The slope is that of the whole model with the frequency. */
enum { OFFSET, COSINE, SINE, SLOPE, DRIFT, MOST_TERMS = 2 * FIT_MOST_HARMONICS + 3 };
enum { SCAN_STEPS = 4, MOST_ROUNDS = 16 };

/* A step is the last if it is so small a share of the periods, or of their scatter by the noise. */
static const double SETTLED = 1e-12, SETTLED_IN_NOISE = 0.01;

typedef struct {
    size_t count, harmonics, terms;
    double periods;
    double weights[MOST_TERMS], changes[MOST_TERMS];
    double products[MOST_TERMS][MOST_TERMS]; /* the lower triangle */
    size_t used;                             /* terms that the others do not already explain */
} model;

void sine_fit_slow(const double *samples, size_t count, double *periods, double *power) {
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        mean += (samples[i] - samples[0]) / (double)count;
    }
    *periods = *power = 0;
    for (int step = SCAN_STEPS; step <= SCAN_STEPS * FIT_SLOW_PERIODS; step++) {
        const double twice_cosine = 2 * cos(2 * M_PI * step / SCAN_STEPS / (double)count);
        double last = 0; /* Goertzel's recurrence */
        double before = 0;
        for (size_t i = 0; i < count; i++) {
            const double next = (samples[i] - samples[0] - mean - before) + twice_cosine * last;
            before = last;
            last = next;
        }
        const double found = 2 * (last * last + before * before - twice_cosine * last * before) /
                             ((double)count * (double)count);
        *periods = found > *power ? (double)step / SCAN_STEPS : *periods;
        *power = fmax(*power, found);
    }
}

static size_t cosine_of(size_t order) {
    return order == 1 ? COSINE : 2 * order + 1;
}

static double amplitude_of(const model *fit, size_t order) {
    return hypot(fit->weights[cosine_of(order)], fit->weights[cosine_of(order) + 1]);
}

/* Sets each term at a sample, and returns the model's value. The slope is for a change of one
 * period. */
static double evaluate(const model *fit, size_t sample, double *terms) {
    const double time = 2 * M_PI * ((double)sample / (double)fit->count - 0.5);
    const double first[] = {cos(fit->periods * time), sin(fit->periods * time)};
    double cosine = 1;
    double sine = 0;
    double slope = 0;
    double value = fit->weights[OFFSET] + fit->weights[DRIFT] * time;
    for (size_t order = 1; order <= fit->harmonics; order++) {
        const double *weights = &fit->weights[cosine_of(order)];
        const double turned = cosine * first[0] - sine * first[1];
        sine = sine * first[0] + cosine * first[1];
        cosine = turned;
        terms[cosine_of(order)] = cosine;
        terms[cosine_of(order) + 1] = sine;
        value += weights[0] * cosine + weights[1] * sine;
        slope += (double)order * (weights[1] * cosine - weights[0] * sine);
    }
    terms[OFFSET] = 1;
    terms[DRIFT] = time;
    terms[SLOPE] = slope * time;
    return value;
}

/* Returns the RMS of what the model leaves. */
static double gather_equations(model *fit, const double *samples) {
    double energy = 0;
    double terms[MOST_TERMS] = {0};
    memset(fit->products, 0, sizeof fit->products);
    memset(fit->changes, 0, sizeof fit->changes);
    for (size_t i = 0; i < fit->count; i++) {
        const double error = samples[i] - evaluate(fit, i, terms);
        energy += error * error;
        for (size_t row = 0; row < fit->terms; row++) {
            const double term = terms[row];
            fit->changes[row] += term * error;
            for (size_t column = 0; column <= row; column++) {
                fit->products[row][column] += term * terms[column];
            }
        }
    }
    return sqrt(energy / (double)fit->count);
}

/* Cholesky's method. A term that those before it nearly explain is left out: it would only trade
 * noise with them. Its place on the diagonal becomes infinite, which makes its change 0. */
static void solve_equations(model *fit) {
    double(*lower)[MOST_TERMS] = fit->products;
    fit->used = 0;
    for (size_t row = 0; row < fit->terms; row++) {
        const double size = row == SLOPE ? lower[row][row] : (double)fit->count / 2;
        for (size_t column = 0; column <= row; column++) {
            for (size_t k = 0; k < column; k++) {
                lower[row][column] -= lower[row][k] * lower[column][k];
            }
            if (column < row) {
                lower[row][column] /= lower[column][column];
                fit->changes[row] -= lower[row][column] * fit->changes[column];
            }
        }
        const bool is_new = lower[row][row] > (row <= SLOPE ? 1e-4 : 0.1) * size;
        lower[row][row] = is_new ? sqrt(lower[row][row]) : INFINITY;
        fit->changes[row] /= lower[row][row];
        fit->used += is_new;
    }
    for (size_t row = fit->terms; row-- > 0;) {
        for (size_t later = row + 1; later < fit->terms; later++) {
            fit->changes[row] -= lower[later][row] * fit->changes[later];
        }
        fit->changes[row] /= lower[row][row];
    }
}

/* Gauss and Newton's method. The first round has no slope yet, and only finds the weights. */
static void converge(model *fit, const double *samples, size_t harmonics) {
    fit->harmonics = harmonics;
    fit->terms = 2 * harmonics + 3;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double left = gather_equations(fit, samples);
        solve_equations(fit);
        for (size_t term = 0; term < fit->terms; term++) {
            fit->weights[term] += fit->changes[term];
        }
        const double step = fit->changes[SLOPE];
        fit->periods = fmax(fit->periods + fmin(fmax(step, -0.25), 0.25), 0.5);
        const double scatter = left / fit->products[SLOPE][SLOPE];
        if (round > 0 && fabs(step) < fmax(SETTLED * fit->periods, SETTLED_IN_NOISE * scatter)) {
            break;
        }
    }
}

bool sine_fit_run(double *samples, size_t count, size_t harmonics, sine_fit *fit) {
    model *best = calloc(1, sizeof *best);
    if (best == NULL) {
        return false;
    }
    best->count = count;
    best->periods = fit->periods;
    converge(best, samples, 1);
    converge(best, samples, harmonics);
    double terms[MOST_TERMS];
    double energy = 0;
    for (size_t i = 0; i < count; i++) {
        samples[i] -= evaluate(best, i, terms);
        energy += samples[i] * samples[i];
    }
    fit->periods = best->periods;
    fit->noise = energy / fmax((double)count - (double)best->used, 1);
    for (size_t order = 1; order <= harmonics; order++) {
        /* At half the rate, the samples meet a wave only at its crests. */
        const double folded = fabs(remainder((double)order * best->periods, (double)count));
        const double share = (double)count / 2 - folded < 0.2 ? 1 : 0.5;
        fit->powers[order] = share * amplitude_of(best, order) * amplitude_of(best, order);
    }
    free(best);
    return true;
}
