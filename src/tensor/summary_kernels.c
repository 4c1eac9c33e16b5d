#include "tensor/summary_kernels.h"

#include "tensor/magnitude.h"

typedef struct {
    vec least, greatest, squares;
    vec_bits finite;
} lane_summary;

KERNEL void add_lanes(lane_summary *lanes, vec x, real scale) {
    const vec_bits finite = vec_is_finite(x);
    const vec scaled = vec_choose(finite, x * scale, vec_splat(0));
    lanes->least = vec_choose(finite & (x < lanes->least), x, lanes->least);
    lanes->greatest = vec_choose(finite & (x > lanes->greatest), x, lanes->greatest);
    lanes->squares += scaled * scaled;
    lanes->finite += finite & 1;
}

static summary summarise_scaled(const real *values, size_t count, real scale) {
    lane_summary lanes = {.least = vec_splat(INFINITY), .greatest = vec_splat(-INFINITY)};
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        add_lanes(&lanes, vec_load(values + done), scale);
    }
#define LANE_LEFT(i) (done + (i) < count ? values[done + (i)] : NAN)
    add_lanes(&lanes, (vec){EACH_LANE_OR_ONE(LANE_LEFT)}, scale);
    const size_t finite = vec_bits_total(lanes.finite);
    if (finite == 0) {
        return (summary){.non_finite = count};
    }
    summary all = {finite, count - finite, INFINITY, -INFINITY, 0};
    double squares = 0;
    for (int i = 0; i < LANES; i++) {
        all.least = fmin(all.least, LANE(lanes.least, i));
        all.greatest = fmax(all.greatest, LANE(lanes.greatest, i));
        squares += LANE(lanes.squares, i);
    }
    all.rms = sqrt(squares / (double)finite) / scale;
    return all;
}

/* Several vectors at a time, so that they do not wait for one another. The last may overlap those
 * before it, and then counts only its new squares. */
enum { PLAIN_VECTORS = 3, PLAIN_RUN = PLAIN_VECTORS * LANES };

KERNEL void add_plain(lane_summary *lanes, vec x, vec counted) {
    lanes->least = vec_at_most(lanes->least, x);
    lanes->greatest = vec_at_least(lanes->greatest, x);
    lanes->squares += counted * counted;
}

/* For a vector of values or more. Its RMS is finite only if they all are. */
static summary summarise_plain(const real *values, size_t count) {
    lane_summary lanes[PLAIN_VECTORS];
    UNROLLED
    for (size_t v = 0; v < PLAIN_VECTORS; v++) {
        lanes[v] = (lane_summary){.least = vec_load(values), .greatest = vec_load(values)};
    }
    size_t done = 0;
    for (; done + PLAIN_RUN <= count; done += PLAIN_RUN) {
        UNROLLED
        for (size_t v = 0; v < PLAIN_VECTORS; v++) {
            const vec x = vec_load(values + done + v * LANES);
            add_plain(&lanes[v], x, x);
        }
    }
    for (; done + LANES <= count; done += LANES) {
        add_plain(lanes, vec_load(values + done), vec_load(values + done));
    }
#define LANE_UNCOUNTED(i) (done + (i) < count ? values[done + (i)] : 0)
    add_plain(lanes, vec_load(values + count - LANES), (vec){EACH_LANE_OR_ONE(LANE_UNCOUNTED)});
    UNROLLED
    for (size_t v = 1; v < PLAIN_VECTORS; v++) {
        lanes->least = vec_at_most(lanes->least, lanes[v].least);
        lanes->greatest = vec_at_least(lanes->greatest, lanes[v].greatest);
        lanes->squares += lanes[v].squares;
    }
    const lane_summary joined = lanes[0];
    summary all = {count, 0, values[0], values[0], 0};
    double squares = 0;
    for (int i = 0; i < LANES; i++) {
        all.least = LANE(joined.least, i) < all.least ? LANE(joined.least, i) : all.least;
        all.greatest =
            LANE(joined.greatest, i) > all.greatest ? LANE(joined.greatest, i) : all.greatest;
        squares += LANE(joined.squares, i);
    }
    all.rms = sqrt(squares / (double)count);
    return all;
}

/* Values that are not finite, or whose squares would overflow or vanish, take further passes. */
static summary summarise_values(const void *values, size_t count) {
    summary plain = count >= LANES ? summarise_plain(values, count) : (summary){.rms = NAN};
    if (!isfinite(plain.rms)) {
        plain = summarise_scaled(values, count, 1);
    }
    const double largest = fmax(-plain.least, plain.greatest);
    if (largest > SQUARES_SAFELY) {
        return summarise_scaled(values, count, 1 / SQUARING_SCALE);
    }
    if (largest > 0 && largest < 1 / SQUARES_SAFELY) {
        return summarise_scaled(values, count, SQUARING_SCALE);
    }
    return plain;
}

const summary_kernels VECTOR_NAME(summarisers) = {summarise_values};
