/* The edges of the cosine and sine transforms. No edge works in place. */
#include "fft/cosine_kernels.h"
#include "fft/kernels/each_vector.h"
#include "fft/kernels/split.h"

#define LANE_REVERSED(i) (LANES - 1 - (i))

KERNEL vec reversed(vec value) {
    return SHUFFLE(value, value, LANE_REVERSED);
}

/* The values from `last` downwards. */
KERNEL vec load_falling(const real *last) {
    return reversed(vec_load(last - (LANES - 1)));
}

KERNEL void store_falling(real *last, vec value) {
    vec_store(last - (LANES - 1), reversed(value));
}

KERNEL cvec twiddled(const edge *shape, size_t i, cvec value) {
    return cvec_mul(value, (cvec){vec_load((const real *)shape->cosines + i),
                                  vec_load((const real *)shape->sines + i)});
}

KERNEL cvec gained(const double gains[2], cvec value) {
    return (cvec){value.re * (real)gains[0], value.im * (real)gains[1]};
}

static void enter_deal(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    static const real signs[2][17] = {{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
                                      {1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1}};
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const vec sign = vec_load(signs[own.alternates] + i % 2);
        const cvec pair = cvec_load((const real *)in + 2 * i);
        vec_store((real *)out + i, pair.re * sign);
        store_falling((real *)out + own.down - i, pair.im * (sign * (real)own.gains[1]));
    }
}

static void leave_deal(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const vec odd = load_falling((const real *)in + own.down - i) * (real)own.gains[1];
        cvec_store((real *)out + 2 * i, (cvec){vec_load((const real *)in + i), odd});
    }
}

static void enter_fan(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const cvec pair = {vec_load((const real *)in + own.up + i),
                           load_falling((const real *)in + own.down - i)};
        cvec_store((real *)out + own.start + 2 * i, twiddled(&own, i, gained(own.gains, pair)));
    }
}

KERNEL cvec leaving(const edge *shape, const real *core, size_t i) {
    return gained(shape->gains, twiddled(shape, i, cvec_load(core + shape->start + 2 * i)));
}

static void leave_fan(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const cvec pair = leaving(&own, in, i);
        vec_store((real *)out + own.up + i, pair.re);
        store_falling((real *)out + own.down - i, pair.im);
    }
}

/* The vector of numbers that is as far from the end as vector i is from the start. */
KERNEL size_t opposite(const edge *shape, size_t i) {
    return (shape->down + 1) / 2 - LANES - i;
}

static void enter_cross(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    const real sign = (real)own.gains[1];
    FOR_EACH_VECTOR(i, first, end) {
        const size_t j = opposite(&own, i);
        const cvec low = cvec_load((const real *)in + 2 * i);
        const cvec high = cvec_load((const real *)in + 2 * j);
        cvec_store((real *)out + 2 * i,
                   twiddled(&own, i, (cvec){low.re, reversed(high.im) * sign}));
        cvec_store((real *)out + 2 * j,
                   twiddled(&own, j, (cvec){high.re, reversed(low.im) * sign}));
    }
}

static void leave_cross(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const size_t j = opposite(&own, i);
        const cvec low = leaving(&own, in, i);
        const cvec high = leaving(&own, in, j);
        cvec_store((real *)out + 2 * i, (cvec){low.re, reversed(high.im)});
        cvec_store((real *)out + 2 * j, (cvec){high.re, reversed(low.im)});
    }
}

static void enter_mirror(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const vec value = vec_load((const real *)in + own.up + i);
        vec_store((real *)out + own.start + i, value);
        store_falling((real *)out + own.down - i, value * (real)own.gains[1]);
    }
}

static void leave_part(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const vec part = cvec_load((const real *)in + own.start + 2 * i).re;
        vec_store((real *)out + own.up + i, part * (real)own.gains[0]);
    }
}

static void enter_halves(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const edge own = *shape;
    FOR_EACH_VECTOR(i, first, end) {
        const vec rising = vec_load((const real *)in + i);
        const vec falling = load_falling((const real *)in + own.down - i);
        vec_store((real *)out + i, rising + falling);
        vec_store((real *)out + own.start + i, rising - falling);
    }
}

static void leave_halves(const edge *shape, const void *in, void *out, size_t first, size_t end) {
    const real *odd = (const real *)in + shape->start;
    FOR_EACH_VECTOR(i, first, end) {
        cvec_store((real *)out + 2 * i, (cvec){vec_load((const real *)in + i), vec_load(odd + i)});
    }
}

static void enter_lanes(const lane_edge *shape, const void *in, void *out, ptrdiff_t step) {
    const lane_edge own = *shape;
    const real *signal = in;
    vec *core = out;
    for (size_t i = 0; i < own.move_count; i++) {
        const lane_move move = own.moves[i];
        core[move.core] = vec_load(signal + move.signal * step) * ((const real *)own.weights)[i];
    }
    for (size_t i = 0; i < own.turn_count; i++) {
        const lane_turn turn = own.turns[i];
        const cvec pair = {vec_load(signal + turn.rising * step),
                           vec_load(signal + turn.falling * step)};
        cvec_put((cvec *)(core + turn.core),
                 cvec_mul(gained(own.gains, pair), cvec_splat((const real *)own.twiddles + 2 * i)));
    }
}

static void leave_lanes(const lane_edge *shape, const void *in, void *out, ptrdiff_t step) {
    const lane_edge own = *shape;
    const vec *core = in;
    real *signal = out;
    for (size_t i = 0; i < own.move_count; i++) {
        const lane_move move = own.moves[i];
        vec_store(signal + move.signal * step, core[move.core] * ((const real *)own.weights)[i]);
    }
    for (size_t i = 0; i < own.turn_count; i++) {
        const lane_turn turn = own.turns[i];
        const cvec twiddle = cvec_splat((const real *)own.twiddles + 2 * i);
        const cvec pair =
            gained(own.gains, cvec_mul(cvec_get((const cvec *)(core + turn.core)), twiddle));
        vec_store(signal + turn.rising * step, pair.re);
        vec_store(signal + turn.falling * step, pair.im);
    }
}

extern const cosine_table VECTOR_NAME(cosines);
const cosine_table VECTOR_NAME(cosines) = {{[EDGE_DEAL] = enter_deal,
                                            [EDGE_FAN] = enter_fan,
                                            [EDGE_CROSS] = enter_cross,
                                            [EDGE_MIRROR] = enter_mirror,
                                            [EDGE_HALVES] = enter_halves},
                                           {[EDGE_DEAL] = leave_deal,
                                            [EDGE_FAN] = leave_fan,
                                            [EDGE_CROSS] = leave_cross,
                                            [EDGE_PART] = leave_part,
                                            [EDGE_HALVES] = leave_halves},
                                           enter_lanes,
                                           leave_lanes};
