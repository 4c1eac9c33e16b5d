#include "signal/prediction_kernels.h"

#include <math.h>

#include "tensor/lanes.h"

enum { WHOLE_STRIDE = LANES };
static const real STRIDE = WHOLE_STRIDE; /* from one vector of times to the next */

KERNEL double total(vec terms) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum += LANE(terms, lane);
    }
    return sum;
}

KERNEL vec times_from(double first) {
    real times[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        times[lane] = (real)(first + lane);
    }
    return vec_load(times);
}

/* amplitude·exp(i·step·t) at one vector of times, and the turn to the next. */
typedef struct {
    vec re, im;
    real cosine, sine;
} phasors;

KERNEL root turned(root value, root by) {
    return (root){value.re * by.re - value.im * by.im, value.re * by.im + value.im * by.re};
}

KERNEL phasors phasors_from(root amplitude, double step, double first) {
    const root turn = {cos(step), sin(step)};
    const root start = turned(amplitude, (root){cos(step * first), sin(step * first)});
    root leap = {1, 0};
    real re[LANES];
    real im[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const root value = turned(start, leap);
        re[lane] = (real)value.re;
        im[lane] = (real)value.im;
        leap = turned(leap, turn);
    }
    return (phasors){vec_load(re), vec_load(im), (real)leap.re, (real)leap.im};
}

KERNEL void advance(phasors *wave) {
    const vec re = wave->re * wave->cosine - wave->im * wave->sine;
    wave->im = wave->im * wave->cosine + wave->re * wave->sine;
    wave->re = re;
}

static void add_tone(void *samples, size_t count, root amplitude, double step, double first) {
    real *values = samples;
    phasors wave = phasors_from(amplitude, step, first);
    for (size_t i = 0; i < count; i += LANES) {
        vec_store(values + i, vec_load(values + i) + wave.re);
        advance(&wave);
    }
}

static tone_sums correlate(const void *samples, const void *weights, size_t count, double step,
                           double first) {
    phasors wave = phasors_from((root){1, 0}, -step, first);
    vec time = times_from(first);
    vec re = vec_splat(0);
    vec im = re;
    vec timed_re = re;
    vec timed_im = re;
    for (size_t i = 0; i < count; i += LANES) {
        const vec value = vec_load((const real *)samples + i) * vec_load((const real *)weights + i);
        re += value * wave.re;
        im += value * wave.im;
        timed_re += value * time * wave.re;
        timed_im += value * time * wave.im;
        time += STRIDE;
        advance(&wave);
    }
    return (tone_sums){{total(re), total(im)}, {total(timed_re), total(timed_im)}};
}

static double add_line(void *samples, const void *weights, size_t count, double level, double slope,
                       double first) {
    real *values = samples;
    vec time = times_from(first);
    vec energy = vec_splat(0);
    for (size_t i = 0; i < count; i += LANES) {
        const vec value = vec_load(values + i) + (time * (real)slope + (real)level);
        vec_store(values + i, value);
        if (weights != NULL) {
            energy += value * value * vec_load((const real *)weights + i);
        }
        time += STRIDE;
    }
    return total(energy);
}

static double product(const void *a, const void *b, size_t count) {
    const real *left = a;
    const real *right = b;
    vec sums = vec_splat(0);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        sums += vec_load(left + i) * vec_load(right + i);
    }
    double sum = total(sums);
    for (; i < count; i++) {
        sum += left[i] * right[i];
    }
    return sum;
}

static void cross(void *a, void *b, size_t count, double gain) {
    real *left = a;
    real *right = b;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vec old = vec_load(left + i);
        vec_store(left + i, old + vec_load(right + i) * (real)gain);
        vec_store(right + i, vec_load(right + i) + old * (real)gain);
    }
    for (; i < count; i++) {
        const real old = left[i];
        left[i] += right[i] * (real)gain;
        right[i] += old * (real)gain;
    }
}

const prediction_kernels VECTOR_NAME(prediction_table) = {
    .add_tone = add_tone,
    .correlate = correlate,
    .add_line = add_line,
    .product = product,
    .cross = cross,
};
