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

/* Values whose squares would overflow or vanish take a second pass. */
static summary summarise_values(const void *values, size_t count) {
    const summary plain = summarise_scaled(values, count, 1);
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
