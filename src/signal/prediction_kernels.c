#include "signal/prediction_kernels.h"

#include <float.h>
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

/* Several vectors at a time, so that their turns do not wait for one another. */
enum { WAVES = 2, WAVE_SAMPLES = WAVES * LANES };

/* amplitude·exp(i·step·t) at those vectors of times, and the turn to the next ones. */
typedef struct {
    cvec values[WAVES];
    root leap;
} phasors;

KERNEL root turned(root value, root by) {
    return (root){value.re * by.re - value.im * by.im, value.re * by.im + value.im * by.re};
}

KERNEL cvec cvec_turned(cvec value, root by) {
    return (cvec){value.re * (real)by.re - value.im * (real)by.im,
                  value.im * (real)by.re + value.re * (real)by.im};
}

KERNEL phasors phasors_from(root amplitude, double step, double first) {
    const root turn = {cos(step), sin(step)};
    const root start = turned(amplitude, (root){cos(step * first), sin(step * first)});
    root leap = {1, 0};
    root lanes[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        lanes[lane] = turned(start, leap);
        leap = turned(leap, turn);
    }
#define LANE_RE(i) (real) lanes[i].re
#define LANE_IM(i) (real) lanes[i].im
    const cvec early = {(vec){EACH_LANE_OR_ONE(LANE_RE)}, (vec){EACH_LANE_OR_ONE(LANE_IM)}};
    return (phasors){{early, cvec_turned(early, leap)}, turned(leap, leap)};
}

static void add_tone(void *samples, size_t count, root amplitude, double step, double first) {
    phasors wave = phasors_from(amplitude, step, first);
    for (size_t i = 0; i < count; i += WAVE_SAMPLES) {
        UNROLLED
        for (size_t v = 0; v < WAVES; v++) {
            real *values = (real *)samples + i + v * LANES;
            vec_store(values, vec_load(values) + wave.values[v].re);
            wave.values[v] = cvec_turned(wave.values[v], wave.leap);
        }
    }
}

static tone_sums correlate(const void *samples, const void *weights, size_t count, double step,
                           double first) {
    phasors wave = phasors_from((root){1, 0}, -step, first);
    vec time = times_from(first);
    cvec plain = {vec_splat(0), vec_splat(0)};
    cvec timed = plain;
    for (size_t i = 0; i < count; i += WAVE_SAMPLES) {
        UNROLLED
        for (size_t v = 0; v < WAVES; v++) {
            const size_t at = i + v * LANES;
            const vec value =
                vec_load((const real *)samples + at) * vec_load((const real *)weights + at);
            plain.re += value * wave.values[v].re;
            plain.im += value * wave.values[v].im;
            timed.re += value * time * wave.values[v].re;
            timed.im += value * time * wave.values[v].im;
            time += STRIDE;
            wave.values[v] = cvec_turned(wave.values[v], wave.leap);
        }
    }
    return (tone_sums){{total(plain.re), total(plain.im)}, {total(timed.re), total(timed.im)}};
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

static void fade(void *samples, size_t count, double left, double length) {
    real *values = samples;
    const real each = (real)(1 / length);
    vec ahead = -times_from(-left);
    for (size_t i = 0; i < count; i += LANES) {
        const vec share = vec_at_least(vec_at_most(ahead * each, vec_splat(1)), vec_splat(0));
        vec_store(values + i, vec_load(values + i) * (share * share * (3 - 2 * share)));
        ahead -= STRIDE;
    }
}

typedef float narrow_vec LANES_OF(float);
#define LANE_BACKWARD(i) (LANES - 1 - (i))

/* The values are in whole vectors. A real signal takes them so, at either end. */
KERNEL void put(char *to, ptrdiff_t step, const real *values, size_t count, real scale,
                bool narrows) {
    const ptrdiff_t size = narrows ? sizeof(float) : sizeof(real);
    const vec most = vec_splat(narrows || !VECTOR_DOUBLE ? FLT_MAX : (real)DBL_MAX);
    for (size_t i = 0; i < count; i += LANES, to += LANES * step * size) {
        const vec held = vec_at_least(vec_at_most(vec_load(values + i) * scale, most), -most);
        const bool is_whole = i + LANES <= count && (step == 1 || step == -1);
        const vec wide = is_whole && step < 0 ? SHUFFLE(held, held, LANE_BACKWARD) : held;
        const narrow_vec narrow = CONVERTED(narrow_vec, wide);
        const char *bytes = narrows ? (const char *)&narrow : (const char *)&wide;
        if (is_whole) {
            memcpy(step < 0 ? to - (LANES - 1) * size : to, bytes, (size_t)(LANES * size));
        }
        for (ptrdiff_t lane = 0; !is_whole && lane < LANES && i + (size_t)lane < count; lane++) {
            memcpy(to + lane * step * size, bytes + lane * size, (size_t)size);
        }
    }
}

static void put_floats(void *to, ptrdiff_t step, const void *values, size_t count, double scale) {
    put(to, step, values, count, (real)scale, true);
}

static void put_reals(void *to, ptrdiff_t step, const void *values, size_t count, double scale) {
    put(to, step, values, count, (real)scale, false);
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
    .fade = fade,
    .put_floats = put_floats,
    .put_reals = put_reals,
    .product = product,
    .cross = cross,
};
