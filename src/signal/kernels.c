#include "signal/kernels.h"

#include "fft/checked.h"
#include "fft/vector.h"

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

static void multiply_add(void *to, const void *a, const void *b, size_t count) {
    real *sum = to;
    const real *left = a;
    const real *right = b;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec_store(sum + i, vec_load(sum + i) + vec_load(left + i) * vec_load(right + i));
    }
    for (; i < count; i++) {
        sum[i] += left[i] * right[i];
    }
}

static void multiply_complex(void *to, const void *a, const void *b, size_t count) {
    real *product = to;
    const real *left = a;
    const real *right = b;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const cvec x = cvec_load(left + 2 * i);
        const cvec y = cvec_load(right + 2 * i);
        cvec_store(product + 2 * i, (cvec){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re});
    }
    for (; i < count; i++) {
        const real re = left[2 * i];
        const real im = left[2 * i + 1];
        product[2 * i] = re * right[2 * i] - im * right[2 * i + 1];
        product[2 * i + 1] = re * right[2 * i + 1] + im * right[2 * i];
    }
}

/* A NaN on either side stays. */
KERNEL real greater(real a, real b) {
    return a > b || __builtin_isnan(a) ? a : b;
}

/* Powers are not negative, so their bits order as they do, with every NaN above infinity. */
KERNEL vec vec_greater_power(vec a, vec b) {
#if LANES == 1
    return greater(a, b);
#else
    typedef __typeof__(a < b) mask;
    const mask magnitude = ~(mask)vec_splat(-(real)0);
    const mask a_wins = ((mask)a & magnitude) > ((mask)b & magnitude);
    return (vec)(((mask)a & a_wins) | ((mask)b & ~a_wins));
#endif
}

typedef enum { POWER_SET, POWER_ADD, POWER_MAX } power_use;

KERNEL void take_power(real *to, const real *bins, size_t count, power_use use) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const cvec bin = cvec_load(bins + 2 * i);
        const vec value = bin.re * bin.re + bin.im * bin.im;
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

/* As LANE_EVEN and the others, for elements of two lanes. */
#define PAIR_EVEN(i) ((i) / 2 * 4 + (i) % 2)
#define PAIR_ODD(i) (PAIR_EVEN(i) + 2)
#define PAIR_ZIP_LOW(i) ((i) / 4 * 2 + (i) % 2 + (i) / 2 % 2 * LANES)
#define PAIR_ZIP_HIGH(i) PAIR_ZIP_LOW((i) + LANES)

/* Stereo has a vector path. Both return the elements done. */
KERNEL size_t split_stereo(real *left, real *right, const real *from, size_t count, size_t parts) {
    size_t i = 0;
    for (; parts <= LANES && i + LANES <= count * parts; i += LANES) {
        const vec low = vec_load(from + 2 * i);
        const vec high = vec_load(from + 2 * i + LANES);
        vec_store(left + i,
                  parts == 1 ? SHUFFLE(low, high, LANE_EVEN) : SHUFFLE(low, high, PAIR_EVEN));
        vec_store(right + i,
                  parts == 1 ? SHUFFLE(low, high, LANE_ODD) : SHUFFLE(low, high, PAIR_ODD));
    }
    return i / parts;
}

KERNEL size_t weave_stereo(real *to, const real *left, const real *right, size_t count,
                           size_t parts) {
    size_t i = 0;
    for (; parts <= LANES && i + LANES <= count * parts; i += LANES) {
        const vec a = vec_load(left + i);
        const vec b = vec_load(right + i);
        vec_store(to + 2 * i,
                  parts == 1 ? SHUFFLE(a, b, LANE_ZIP_LOW) : SHUFFLE(a, b, PAIR_ZIP_LOW));
        vec_store(to + 2 * i + LANES,
                  parts == 1 ? SHUFFLE(a, b, LANE_ZIP_HIGH) : SHUFFLE(a, b, PAIR_ZIP_HIGH));
    }
    return i / parts;
}

/* Transposes (rows, columns) elements, in strips whose cache lines all stay in L1. */
KERNEL void transpose(real *to, size_t to_stride, const real *from, size_t from_stride, size_t rows,
                      size_t columns, size_t parts) {
    enum { STRIP = 64 };
    for (size_t top = 0; top < rows; top += STRIP) {
        const size_t bottom = size_min(top + STRIP, rows);
        for (size_t column = 0; column < columns; column++) {
            for (size_t row = top; row < bottom; row++) {
                memcpy(to + (column * to_stride + row) * parts,
                       from + (row * from_stride + column) * parts, parts * sizeof(real));
            }
        }
    }
}

KERNEL void split_parts(real *rows, size_t stride, const real *from, size_t count, size_t signals,
                        size_t parts) {
    const size_t done =
        signals == 2 ? split_stereo(rows, rows + stride * parts, from, count, parts) : 0;
    transpose(rows + done * parts, stride, from + done * signals * parts, signals, count - done,
              signals, parts);
}

KERNEL void weave_parts(real *to, const real *rows, size_t stride, size_t count, size_t signals,
                        size_t parts) {
    const size_t done =
        signals == 2 ? weave_stereo(to, rows, rows + stride * parts, count, parts) : 0;
    transpose(to + done * signals * parts, signals, rows + done * parts, stride, signals,
              count - done, parts);
}

static void split(void *rows, size_t stride, const void *from, size_t count, size_t signals,
                  size_t parts) {
    if (parts == 1) {
        split_parts(rows, stride, from, count, signals, 1);
    } else {
        split_parts(rows, stride, from, count, signals, 2);
    }
}

static void weave(void *to, const void *rows, size_t stride, size_t count, size_t signals,
                  size_t parts) {
    if (parts == 1) {
        weave_parts(to, rows, stride, count, signals, 1);
    } else {
        weave_parts(to, rows, stride, count, signals, 2);
    }
}

/* In double, since the offset to be removed may dwarf what is left. */
static void detrend(void *to, const void *from, size_t count, size_t parts, bool linear) {
    const double centre = (double)(count - 1) / 2;
    const double spread = (double)count * ((double)count * (double)count - 1) / 12; /* Σt² */
    for (size_t part = 0; part < parts; part++) {
        const real *samples = (const real *)from + part;
        real *rest = (real *)to + part;
        double sum = 0;
        double moment = 0;
        double time = -centre;
        for (size_t i = 0; i < count; i++) {
            sum += samples[i * parts];
            moment += samples[i * parts] * time++;
        }
        const double mean = sum / (double)count;
        const double slope = linear && count > 1 ? moment / spread : 0;
        time = -centre;
        for (size_t i = 0; i < count; i++) {
            rest[i * parts] = (real)(samples[i * parts] - mean - slope * time++);
        }
    }
}

const signal_kernels VECTOR_NAME(signal_table) = {
    .multiply = multiply,
    .multiply_add = multiply_add,
    .multiply_complex = multiply_complex,
    .power = power,
    .power_add = power_add,
    .power_max = power_max,
    .add_compensated = add_compensated,
    .split = split,
    .weave = weave,
    .detrend = detrend,
};
