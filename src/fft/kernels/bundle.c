/* Moving separate signals into the lanes and out again. */
#include "fft/kernels/build.h"
#include "fft/kernels/prefetch.h"
#include "fft/kernels/shuffle.h"
#include "fft/kernels/split.h"

KERNEL size_t place_of(const uint32_t *places, size_t n) {
    return places != NULL ? places[n] : n;
}

/* Spare lanes repeat the last signal, so that they compute nothing slow such as a subnormal. */
KERNEL size_t signal_offset(const bundle *shape, size_t lane) {
    return (lane < shape->signals ? lane : shape->signals - 1) * shape->signal_step;
}

KERNEL bool is_rows(const bundle *shape, const size_t parts) {
    return LANES > 1 && shape->value_step == parts && shape->part_step == 1 &&
           shape->values * parts >= LANES;
}

/* Of complex numbers if the signals are 2 apart, and of reals if 1. */
KERNEL bool is_columns(const bundle *shape, size_t signal_step) {
    return shape->signals == LANES && shape->signal_step == signal_step &&
           (signal_step == 1 || (shape->part_step == 1 && !shape->is_real));
}

KERNEL void load_rows(const real *in, cvec *data, const bundle shape, const uint32_t *places,
                      const size_t parts) {
    const size_t at_once = (LANES + parts - 1) / parts;
    for (size_t next = 0; next < shape.values; next += at_once) {
        const size_t n = next + at_once <= shape.values ? next : shape.values - at_once;
        if (shape.ahead > 0) {
            prefetch_vectors(in + shape.ahead + n * parts * LANES, LANES);
        }
        const real *row = in + n * parts;
        vec rows[LANES + 1] = {0};
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            rows[lane] = vec_load(row);
            row += lane + 1 < shape.signals ? shape.signal_step : 0;
        }
        transpose(rows);
        UNROLLED
        for (size_t i = 0; i < at_once; i++) {
            cvec_put(data + place_of(places, n + i),
                     (cvec){rows[i * parts], rows[parts == 2 ? 2 * i + 1 : LANES]});
        }
    }
}

KERNEL void store_rows(const cvec *data, real *out, const bundle shape, real scale,
                       const size_t parts) {
    const size_t at_once = (LANES + parts - 1) / parts;
    for (size_t next = 0; next < shape.values; next += at_once) {
        const size_t n = next + at_once <= shape.values ? next : shape.values - at_once;
        vec rows[LANES];
        UNROLLED
        for (size_t i = 0; i < LANES; i++) {
            rows[i] = scale * (i % parts == 0 ? data[n + i / parts].re : data[n + i / 2].im);
        }
        transpose(rows);
        if (shape.ahead > 0) {
            prefetch_vectors(out + shape.ahead + n * parts * LANES, LANES);
        }
        real *row = out + n * parts;
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            vec_store(row, rows[lane]);
            row += lane + 1 < shape.signals ? shape.signal_step : 0;
        }
    }
}

enum { FAR_APART = 1024 /* bytes */, RUN = 16 };

/* A run of each signal in turn: signals a power of two apart would evict each other's lines. */
static void load_scattered(const real *in, cvec *data, const bundle shape, const uint32_t *places) {
    for (size_t first = 0; first < shape.values; first += RUN) {
        const size_t end = first + RUN < shape.values ? first + RUN : shape.values;
        for (size_t lane = 0; lane < LANES; lane++) {
            const real *value = in + signal_offset(&shape, lane) + first * shape.value_step;
            for (size_t n = first; n < end; n++, value += shape.value_step) {
                real *lanes = (real *)(data + place_of(places, n));
                lanes[lane] = value[0];
                lanes[LANES + lane] = shape.is_real ? 0 : value[shape.part_step];
            }
        }
    }
}

static void load_strided(const real *in, cvec *data, const bundle shape, const uint32_t *places) {
    for (size_t n = 0; n < shape.values; n++, in += shape.value_step) {
        cvec *element = data + place_of(places, n);
        if (is_columns(&shape, 2)) {
            cvec_put(element, cvec_load(in));
        } else if (is_columns(&shape, 1)) {
            element->re = vec_load(in);
            element->im = shape.is_real ? (vec){0} : vec_load(in + shape.part_step);
        } else {
            real *lanes = (real *)element;
            for (size_t lane = 0; lane < LANES; lane++) {
                const real *value = in + signal_offset(&shape, lane);
                lanes[lane] = value[0];
                lanes[LANES + lane] = shape.is_real ? 0 : value[shape.part_step];
            }
        }
    }
}

static void store_strided(const cvec *data, real *out, const bundle shape, real scale) {
    for (size_t n = 0; n < shape.values; n++, out += shape.value_step) {
        if (is_columns(&shape, 2)) {
            cvec_store(out, cvec_scaled(cvec_get(data + n), scale));
        } else if (is_columns(&shape, 1)) {
            vec_store(out, data[n].re * scale);
            if (!shape.is_real) {
                vec_store(out + shape.part_step, data[n].im * scale);
            }
        } else {
            const real *lanes = (const real *)(data + n);
            for (size_t lane = 0; lane < shape.signals; lane++) {
                real *value = out + lane * shape.signal_step;
                value[0] = lanes[lane] * scale;
                if (!shape.is_real) {
                    value[shape.part_step] = lanes[LANES + lane] * scale;
                }
            }
        }
    }
}

void VECTOR_NAME(load_bundle)(const void *in, void *data, const bundle *shape,
                              const uint32_t *places) {
    const bool are_rows = is_rows(shape, shape->is_real ? 1 : 2);
    if (!are_rows && shape->signal_step * sizeof(real) >= FAR_APART) {
        load_scattered(in, data, *shape, places);
    } else if (!are_rows) {
        load_strided(in, data, *shape, places);
    } else if (shape->is_real) {
        load_rows(in, data, *shape, places, 1);
    } else {
        load_rows(in, data, *shape, places, 2);
    }
}

void VECTOR_NAME(store_bundle)(const void *data, void *out, const bundle *shape, double scale) {
    if (!is_rows(shape, shape->is_real ? 1 : 2)) {
        store_strided(data, out, *shape, (real)scale);
    } else if (shape->is_real) {
        store_rows(data, out, *shape, (real)scale, 1);
    } else {
        store_rows(data, out, *shape, (real)scale, 2);
    }
}
