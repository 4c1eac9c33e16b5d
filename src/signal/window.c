#include "signal/window.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { COSINE_TERMS = 5, LANES = 12 };
enum { BESSEL_TERMS = 512 }; /* enough for KAISER_BETA_LIMIT */

/* w(x) = Σ terms[k]·cos(kx), with x = 0 at the centre and ±π at the ends. */
static const struct {
    const char *name;
    double terms[COSINE_TERMS];
} cosine_sums[WINDOW_KAISER] = {
    [WINDOW_HANN] = {"hann", {0.5, 0.5}},
    [WINDOW_HAMMING] = {"hamming", {0.54, 0.46}},
    [WINDOW_BLACKMAN] = {"blackman", {0.42, 0.5, 0.08}},
    [WINDOW_BLACKMANHARRIS] = {"blackmanharris", {0.35875, 0.48829, 0.14128, 0.01168}},
    [WINDOW_FLATTOP] = {"flattop", {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}},
    [WINDOW_RECT] = {"rect", {1}},
};

bool window_parse(const char *name, window *taper) {
    static const char kaiser[] = "kaiser:";
    for (window_kind kind = WINDOW_HANN; kind < WINDOW_KAISER; kind++) {
        if (strcasecmp(name, cosine_sums[kind].name) == 0) {
            *taper = (window){.kind = kind};
            return true;
        }
    }
    if (strncasecmp(name, kaiser, strlen(kaiser)) != 0) {
        return false;
    }
    const char *digits = name + strlen(kaiser);
    char *end = NULL;
    *taper = (window){.kind = WINDOW_KAISER, .beta = strtod(digits, &end)};
    return end != digits && *end == '\0' && taper->beta >= 0 && taper->beta <= KAISER_BETA_LIMIT;
}

/* I0(β√u) = Σ terms[k]·u^k, where terms[k] = (β²/4)^k / k!². Several weights are summed at once,
 * since each step of a sum waits for the one before. */
static void fill_kaiser(double beta, size_t length, double *weights) {
    double terms[BESSEL_TERMS] = {1};
    double peak = 1;
    size_t count = 1;
    for (; count < BESSEL_TERMS && terms[count - 1] > peak * (DBL_EPSILON / 4); count++) {
        terms[count] = terms[count - 1] * (beta * beta / (double)(4 * count * count));
        peak += terms[count];
    }
    for (size_t first = 0; first <= length / 2; first += LANES) {
        double u[LANES];
        double sums[LANES] = {0};
        for (size_t i = 0; i < LANES; i++) {
            const double place = ((double)length - 2 * (double)(first + i)) / (double)length;
            u[i] = (1 - place) * (1 + place);
        }
        for (size_t k = count; k-- > 0;) {
#pragma GCC unroll 12
            for (size_t i = 0; i < LANES; i++) {
                sums[i] = sums[i] * u[i] + terms[k];
            }
        }
        for (size_t i = 0; i < LANES && first + i <= length / 2; i++) {
            weights[first + i] = 2 * (first + i) == length ? 1 : sums[i] / peak;
        }
    }
}

/* Each cos(kx) comes from the two before it. */
static double cosine_sum(const double *terms, double x) {
    const double first = cos(x);
    double previous = 1;
    double current = first;
    double sum = terms[0];
    for (size_t k = 1; k < COSINE_TERMS; k++) {
        sum += terms[k] * current;
        const double next = 2 * first * current - previous;
        previous = current;
        current = next;
    }
    return sum;
}

static void fill_periodic(const window *taper, size_t length, double *weights) {
    if (taper->kind == WINDOW_KAISER) {
        fill_kaiser(taper->beta, length, weights);
    }
    for (size_t i = 0; i <= length / 2; i++) {
        if (taper->kind != WINDOW_KAISER) {
            const double place = (double)(length - 2 * i) / (double)length; /* 1 at the ends */
            weights[i] = cosine_sum(cosine_sums[taper->kind].terms, M_PI * place);
        }
        if (i > 0) {
            weights[length - i] = weights[i];
        }
    }
}

void window_fill(const window *taper, size_t size, double *weights) {
    const size_t length = taper->length == 0 ? size : taper->length;
    const size_t left = (size - length) / 2;
    memset(weights, 0, left * sizeof *weights);
    memset(weights + left + length, 0, (size - left - length) * sizeof *weights);
    if (taper->kind == WINDOW_GIVEN) {
        memcpy(weights + left, taper->values, length * sizeof *weights);
    } else if (length == 1) {
        weights[left] = 1; /* the formula's only sample would be the window's foot */
    } else {
        fill_periodic(taper, length, weights + left);
    }
}

/* I0(2√u) */
static double bessel(double u) {
    double sum = 1;
    double term = 1;
    for (size_t k = 1; fabs(term) > fabs(sum) * (DBL_EPSILON / 4); k++) {
        term *= u / (double)(k * k);
        sum += term;
    }
    return sum;
}

double window_weight(const window *taper, double place) {
    const double u = taper->beta * taper->beta / 4;
    return taper->kind == WINDOW_KAISER ? bessel(u * (1 - place) * (1 + place)) / bessel(u)
                                        : cosine_sum(cosine_sums[taper->kind].terms, M_PI * place);
}

/* The mean of n weights differs from their integral by c/n², so two short windows tell it. */
void window_sums(const window *taper, size_t size, double *sum, double *energy) {
    enum { POINTS = 8192 };
    long double means[2][2] = {0}; /* of w and w², at the even and at the odd points */
    for (size_t i = 0; i < POINTS; i++) {
        const double weight = window_weight(taper, 1 - 2 * (double)i / POINTS);
        means[0][i % 2] += weight * (2.0L / POINTS);
        means[1][i % 2] += weight * weight * (2.0L / POINTS);
    }
    const long double share = (1 - (long double)POINTS * POINTS / size / size) / 3;
    double *totals[] = {sum, energy};
    for (size_t i = 0; i < 2; i++) {
        const long double all = (means[i][0] + means[i][1]) / 2;
        *totals[i] = (double)(size * (all + (all - means[i][0]) * share));
    }
}
