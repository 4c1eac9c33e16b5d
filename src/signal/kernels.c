#include "signal/kernels.h"

#include <float.h>

#include "signal/trend_kernel.h"
#include "tensor/lanes.h"

static void add(void *to, const void *terms, size_t count) {
    real *sum = to;
    const real *values = terms;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec_store(sum + i, vec_load(sum + i) + vec_load(values + i));
    }
    for (; i < count; i++) {
        sum[i] += values[i];
    }
}

static void rescale(void *values, size_t count, double least, double gain, double offset) {
    real *all = values;
    const real lowest = (real)least;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vec raised = vec_at_least(vec_load(all + i), vec_splat(lowest));
        vec_store(all + i, raised * (real)gain + (real)offset);
    }
    for (; i < count; i++) {
        all[i] = (all[i] < lowest ? lowest : all[i]) * (real)gain + (real)offset;
    }
}

/* A number that is not normal is first made so. */
KERNEL vec any_log10(vec x) {
    const vec_bits is_tiny = x < (real)(VECTOR_DOUBLE ? DBL_MIN : FLT_MIN);
    const vec found = vec_log10(vec_choose(is_tiny, x * WHOLE_FROM, x));
    const vec lowered = found - (real)(FRACTION_BITS * M_LN2 * M_LOG10E);
    return vec_choose(is_tiny, vec_choose(x == 0, vec_splat(-INFINITY), lowered), found);
}

/* The last values go through a padded buffer, and so get the bits that they would elsewhere. */
KERNEL void replace_all(real *values, size_t count, bool by_logarithms) {
    real padded[LANES] = {0};
    const size_t whole = count - count % LANES;
    memcpy(padded, values + whole, (count - whole) * sizeof(real));
    for (size_t i = 0; i < count; i += LANES) {
        real *at = i < whole ? values + i : padded;
        vec_store(at, by_logarithms ? any_log10(vec_load(at)) : vec_sqrt(vec_load(at)));
    }
    memcpy(values + whole, padded, (count - whole) * sizeof(real));
}

static void roots(void *values, size_t count) {
    replace_all(values, count, false);
}

static void logarithms(void *values, size_t count) {
    replace_all(values, count, true);
}

/* Several vectors at a time, so that their comparisons do not wait for one another. */
enum { PEAK_VECTORS = 4, PEAK_RUN = PEAK_VECTORS * LANES };

static double greatest(const void *power, size_t count, double at_least) {
    const real *all = power;
    vec tops = vec_splat((real)at_least);
    vec each[PEAK_VECTORS] = {tops, tops, tops, tops};
    size_t i = 0;
    for (; i + PEAK_RUN <= count; i += PEAK_RUN) {
        UNROLLED
        for (size_t v = 0; v < PEAK_VECTORS; v++) {
            each[v] = vec_at_least(each[v], vec_load(all + i + v * LANES));
        }
    }
    UNROLLED
    for (size_t v = 0; v < PEAK_VECTORS; v++) {
        tops = vec_at_least(tops, each[v]);
    }
    for (; i + LANES <= count; i += LANES) {
        tops = vec_at_least(tops, vec_load(all + i));
    }
    real top = (real)at_least;
    for (int lane = 0; lane < LANES; lane++) {
        top = LANE(tops, lane) > top ? LANE(tops, lane) : top;
    }
    for (; i < count; i++) {
        top = all[i] > top ? all[i] : top;
    }
    return top;
}

KERNEL vec weigh_band(const real *power, const filter_band *band, const real *all_weights) {
    const real *bins = power + band->first;
    const real *weights = all_weights + band->weights;
    vec sum = vec_splat(0);
    size_t i = 0;
    for (; i + LANES <= band->count; i += LANES) {
        sum += vec_load(bins + i) * vec_load(weights + i);
    }
    for (; i < band->count; i++) {
        sum += (vec){bins[i] * weights[i]};
    }
    return sum;
}

/* LANES bands at a time, so that one tree of shuffles adds up the lanes of them all. */
static void filter(void *to, const void *power, const filter_band *bands, const void *weights,
                   size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        vec sums[LANES];
        UNROLLED
        for (size_t i = 0; i < LANES; i++) {
            sums[i] =
                first + i < count ? weigh_band(power, &bands[first + i], weights) : vec_splat(0);
        }
        UNROLLED
        for (size_t i = 0; i + 1 < LANES; i++) { /* a queue: take two sums, add their halves */
            const vec a = sums[2 * i % LANES];
            const vec b = sums[(2 * i + 1) % LANES];
            sums[i] = SHUFFLE(a, b, LANE_EVEN) + SHUFFLE(a, b, LANE_ODD);
        }
        const vec totals = sums[(2 * LANES - 2) % LANES];
        if (first + LANES <= count) {
            vec_store((real *)to + first, totals);
        } else {
            memcpy((real *)to + first, &totals, (count - first) * sizeof(real));
        }
    }
}

static void multiply(void *to, const void *a, const void *b, size_t count) {
    real *product = to;
    const real *left = a;
    const real *right = b;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec_store(product + i, vec_load(left + i) * vec_load(right + i));
    }
    for (; i < count; i++) {
        product[i] = left[i] * right[i];
    }
}

/* Several vectors at a time, so that their sums do not wait for one another. */
enum { SLIDING_VECTORS = 4, SLIDING_RUN = SLIDING_VECTORS * LANES };

/* Both loops must round alike, since blocks end anywhere. So nothing is loaded between a product
 * and its sum: a sanitizer's check there would keep the two from being fused. */
static void slide(void *to, const void *samples, const void *taps, size_t tap_count, size_t count) {
    real *sums = to;
    const real *values = samples;
    const real *weights = taps;
    size_t i = 0;
    for (; i + SLIDING_RUN <= count; i += SLIDING_RUN) {
        vec sum[SLIDING_VECTORS] = {0};
        for (size_t k = 0; k < tap_count; k++) {
            UNROLLED
            for (size_t v = 0; v < SLIDING_VECTORS; v++) {
                const vec before = sum[v];
                sum[v] = before + vec_load(values + i + v * LANES + k) * weights[k];
            }
        }
        UNROLLED
        for (size_t v = 0; v < SLIDING_VECTORS; v++) {
            vec_store(sums + i + v * LANES, sum[v]);
        }
    }
    for (; i < count; i++) {
        real sum = 0;
        for (size_t k = 0; k < tap_count; k++) {
            sum += values[i + k] * weights[k];
        }
        sums[i] = sum;
    }
}

/* A NaN on either side stays. */
KERNEL real greater(real a, real b) {
    return a > b || __builtin_isnan(a) ? a : b;
}

/* Powers are not negative, so their bits order as they do, with every NaN above infinity. */
KERNEL vec vec_greater_power(vec a, vec b) {
    return vec_choose(REINTERPRETED(vec_bits, vec_abs(a)) > REINTERPRETED(vec_bits, vec_abs(b)), a,
                      b);
}

/* Shuffles across 16-byte groups of lanes are slow. So the parts are separated within each group,
 * which leaves the bins of the two vectors alternating, and one shuffle then sorts the powers. */
#define GROUP_PAIRS (LANES == 1 ? 1 : 8 / REAL_BYTES)
#define LANE_OF_RE(i)                                                                              \
    ((i) / GROUP_PAIRS % 2 * LANES + (i) / (2 * GROUP_PAIRS) * 2 * GROUP_PAIRS +                   \
     (i) % GROUP_PAIRS * 2)
#define LANE_OF_IM(i) (LANE_OF_RE(i) + 1)
#define LANE_OF_BIN(i)                                                                             \
    (2 * (i) % LANES / (2 * GROUP_PAIRS) * 2 * GROUP_PAIRS + 2 * (i) / LANES * GROUP_PAIRS +       \
     (i) % GROUP_PAIRS)

KERNEL vec vec_power(const real *bins) {
    const vec low = vec_load(bins);
    const vec high = vec_load(bins + LANES);
    const vec re = SHUFFLE(low, high, LANE_OF_RE);
    const vec im = SHUFFLE(low, high, LANE_OF_IM);
    const vec mixed = re * re + im * im;
    return SHUFFLE(mixed, mixed, LANE_OF_BIN);
}

typedef enum { POWER_SET, POWER_ADD, POWER_MAX } power_use;

KERNEL void take_power(real *to, const real *bins, size_t count, power_use use) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vec value = vec_power(bins + 2 * i);
        vec_store(to + i, use == POWER_SET   ? value
                          : use == POWER_ADD ? vec_load(to + i) + value
                                             : vec_greater_power(vec_load(to + i), value));
    }
    for (; i < count; i++) {
        const real value = bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
        to[i] = use == POWER_SET ? value : use == POWER_ADD ? to[i] + value : greater(to[i], value);
    }
}

static void power(void *to, const void *bins, size_t count) {
    take_power(to, bins, count, POWER_SET);
}

static void power_add(void *to, const void *bins, size_t count) {
    take_power(to, bins, count, POWER_ADD);
}

static void power_max(void *to, const void *bins, size_t count) {
    take_power(to, bins, count, POWER_MAX);
}

static double peak(const void *values, size_t count) {
    const real *all = values;
    vec tops[PEAK_VECTORS] = {0};
    size_t i = 0;
    for (; i + PEAK_RUN <= count; i += PEAK_RUN) {
        UNROLLED
        for (size_t v = 0; v < PEAK_VECTORS; v++) {
            tops[v] = vec_greater_power(tops[v], vec_abs(vec_load(all + i + v * LANES)));
        }
    }
    vec lanes = vec_splat(0);
    UNROLLED
    for (size_t v = 0; v < PEAK_VECTORS; v++) {
        lanes = vec_greater_power(lanes, tops[v]);
    }
    for (; i + LANES <= count; i += LANES) {
        lanes = vec_greater_power(lanes, vec_abs(vec_load(all + i)));
    }
    real top = 0;
    for (int lane = 0; lane < LANES; lane++) {
        top = greater(top, LANE(lanes, lane));
    }
    for (; i < count; i++) {
        top = greater(top, REAL_FUNCTION(fabs)(all[i]));
    }
    return top;
}

/* Many sums side by side, which the compiler puts in vectors. */
KERNEL double add_up(const real *values, size_t count, bool squares) {
    enum { RUN = 16 };
    double total = 0;
    size_t i = 0;
    if (count >= RUN) {
        double sums[RUN] = {0};
        for (; i + RUN <= count; i += RUN) {
            UNROLLED
            for (size_t k = 0; k < RUN; k++) {
                const double value = values[i + k];
                sums[k] += squares ? value * value : value;
            }
        }
        for (size_t k = 0; k < RUN; k++) {
            total += sums[k];
        }
    }
    for (; i < count; i++) {
        const double value = values[i];
        total += squares ? value * value : value;
    }
    return total;
}

static double sum_of(const void *values, size_t count) {
    return add_up(values, count, false);
}

static double energy_of(const void *values, size_t count) {
    return add_up(values, count, true);
}

static void scale(void *to, const void *from, size_t count, int exponent) {
    enum { MOST = EXPONENT_BIAS - 1 };
    real *scaled = to;
    const real *values = from;
    do {
        const int step = exponent > MOST ? MOST : exponent < -MOST ? -MOST : exponent;
        const real factor = REAL_FUNCTION(ldexp)(1, step);
        size_t i = 0;
        for (; i + LANES <= count; i += LANES) {
            vec_store(scaled + i, vec_load(values + i) * factor);
        }
        for (; i < count; i++) {
            scaled[i] = values[i] * factor;
        }
        values = scaled;
        exponent -= step;
    } while (exponent != 0);
}

static void add_compensated(void *sum, void *excess, const void *terms, size_t count) {
    real *sums = sum;
    real *errors = excess;
    const real *values = terms;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vec before = vec_load(sums + i);
        const vec term = vec_load(values + i) - vec_load(errors + i);
        vec_store(sums + i, before + term);
        vec_store(errors + i, (before + term) - before - term);
    }
    for (; i < count; i++) {
        const real before = sums[i];
        const real term = values[i] - errors[i];
        sums[i] = before + term;
        errors[i] = sums[i] - before - term;
    }
}

KERNEL vec add_pairs(vec a, vec b) {
    return SHUFFLE(a, b, LANE_EVEN) + SHUFFLE(a, b, LANE_ODD);
}

/* Two factors make up a power that the type cannot hold. */
KERNEL deviations deviate_by(const real *values, size_t count, size_t parts, real half, real rest) {
    const size_t odd = parts - 1;
    const real first[2] = {values[0] * half * rest, values[odd] * half * rest};
    real bases[LANES];
    real times[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        bases[lane] = first[lane & odd];
        times[lane] = (real)(int)(lane >> odd);
    }
    const vec base = vec_load(bases);
    vec time = vec_load(times);
    vec sum[2] = {0};
    vec moment[2] = {0};
    vec energy[2] = {0};
    size_t i = 0;
    for (; LANES >= parts && i + 2 * (size_t)LANES <= count * parts; i += 2 * (size_t)LANES) {
        UNROLLED
        for (size_t v = 0; v < 2; v++) {
            const vec difference = vec_load(values + i + v * LANES) * half * rest - base;
            sum[v] += difference;
            moment[v] += difference * (v == 0 ? time : time + (real)(LANES >> odd));
            energy[v] += difference * difference;
        }
        time += (real)((2 * LANES) >> odd);
    }
    sum[0] += sum[1];
    moment[0] += moment[1];
    energy[0] += energy[1];
    real sums[2] = {0};
    real moments[2] = {0};
    real squares = 0;
    if (parts == 1 && LANES >= 4) { /* one tree of shuffles adds up the lanes of all three */
        vec all = add_pairs(add_pairs(sum[0], moment[0]), add_pairs(energy[0], energy[0]));
        UNROLLED
        for (size_t left = LANES; left > 4; left /= 2) {
            all = add_pairs(all, all);
        }
        sums[0] = LANE(all, 0);
        moments[0] = LANE(all, 1 % LANES);
        squares = LANE(all, 2 % LANES);
    } else {
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane & odd] += LANE(sum[0], lane);
            moments[lane & odd] += LANE(moment[0], lane);
            squares += LANE(energy[0], lane);
        }
    }
    for (; i < count * parts; i++) {
        const real difference = values[i] * half * rest - first[i & odd];
        sums[i & odd] += difference;
        moments[i & odd] += difference * (real)(i >> odd);
        squares += difference * difference;
    }
    return (deviations){
        {first[0], odd ? first[1] : 0}, {sums[0], sums[1]}, {moments[0], moments[1]}, squares};
}

static deviations deviate(const void *samples, size_t count, size_t parts, int exponent) {
    if (exponent != 0) {
        return deviate_by(samples, count, parts, (real)__builtin_ldexp(1, exponent / 2),
                          (real)__builtin_ldexp(1, exponent - exponent / 2));
    }
    return parts == 1 ? deviate_by(samples, count, 1, 1, 1) : deviate_by(samples, count, 2, 1, 1);
}

const signal_kernels VECTOR_NAME(signal_table) = {
    .lanes = LANES,
    .add = add,
    .rescale = rescale,
    .roots = roots,
    .logarithms = logarithms,
    .greatest = greatest,
    .peak = peak,
    .sum = sum_of,
    .energy = energy_of,
    .deviate = deviate,
    .scale = scale,
    .filter = filter,
    .multiply = multiply,
    .slide = slide,
    .power = power,
    .power_add = power_add,
    .power_max = power_max,
    .add_compensated = add_compensated,
    .detrend = detrend,
};
