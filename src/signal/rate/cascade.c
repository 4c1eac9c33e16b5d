#include "signal/rate/cascade.h"

#include <math.h>

#include "base/checked.h"
#include "signal/frame_fft.h"

enum {
    SHARP_LEG_RATIO = 12,  /* at most */
    GENTLE_LEG_RATIO = 32, /* at most */
    LONGEST_FRAME = 1 << 15,
    CACHED_FRAME = 2048,
    COPIED_FRAME = 1024,
};

/* Of the lower Nyquist frequency. The slope starts so gently that 0.9 is only 0.0003 dB down. */
static const double SLOPE_START = 0.895;
static const double PASS_BAND = 0.9;

/* They leave errors 128 and 170 dB down, and reach 80 and 108 samples at the lower rate. */
static const double SHARP_BETA[] = {[FFTK_SINGLE] = 13.19, [FFTK_DOUBLE] = 17.8};
static const double GENTLE_EXTRA_BETA = 2; /* so that the errors of many legs add up to little */

/* What the hops of all legs may add to the filter's length, for the sake of a live pipe. */
static const double PATIENCE_SECONDS = 0.09;

static bool is_smooth(size_t size) {
    static const size_t primes[] = {2, 3, 5, 7, 11, 13};
    for (size_t i = 0; i < sizeof primes / sizeof *primes; i++) {
        while (size % primes[i] == 0) {
            size /= primes[i];
        }
    }
    return size == 1;
}

/* Roughly. Vectors are filled best by lengths with many factors of two. */
static double transform_cost(size_t size) {
    const double length = (double)size;
    const double uncached = fmax(0, log2(length / CACHED_FRAME));
    const double unfilled = size % 2 != 0 ? 2 : size % 8 != 0 ? 1.25 : 1;
    return length * (log2(length) + uncached) * unfilled + 500;
}

/* Tries frames of whole periods of the ratio, or of any samples if the leg interpolates. A result
 * waits for all of its frame, less the first reach. */
static bool choose_frames(rate_leg *leg, leg_method method, double patience) {
    const double reach = slope_reach(&leg->filter);
    const size_t period = method == LEG_EXACT ? leg->ratio.in : 1;
    const size_t overlap = size_round_up(2 * (size_t)ceil(reach), period);
    const size_t longest = (size_t)fmin(3 * reach + patience, LONGEST_FRAME);
    double least_cost = INFINITY;
    for (size_t periods = 2;; periods = frame_fft_good_size(periods + 1)) {
        const size_t size = size_mul(periods, period);
        const size_t inverse_size =
            method == LEG_EXACT
                ? size_mul(periods, leg->ratio.out)
                : frame_fft_good_size((size_t)ceil(4 * leg->filter.end * (double)size));
        if (size > longest || inverse_size > LONGEST_FRAME) {
            return least_cost < INFINITY;
        }
        if (size <= overlap) {
            continue;
        }
        const size_t hop = size - overlap;
        const double cost = (transform_cost(size) + transform_cost(inverse_size)) / (double)hop;
        if (cost < least_cost) {
            least_cost = cost;
            leg->method = method;
            leg->cut = (framing){.size = size, .hop = hop, .before = (size_t)ceil(reach)};
            leg->inverse_size = inverse_size;
        }
    }
}

/* `start` is a share of the leg's own lower Nyquist frequency. */
static rate_leg filtered_leg(rate_ratio ratio, double start, double beta) {
    const double nyquist = fmin(ratio_value(ratio), 1) / 2;
    return (rate_leg){.ratio = ratio, .filter = {start * nyquist, nyquist, beta}};
}

/* The legs of a fall in rate, in order. The sharp one is left a ratio of at least two. */
static cascade divide_fall(rate_ratio ratio, double beta) {
    cascade plan = {0};
    while (1 / ratio_value(ratio) > SHARP_LEG_RATIO) {
        size_t factor = GENTLE_LEG_RATIO;
        while (2 * ratio.out * factor > ratio.in) {
            factor /= 2;
        }
        ratio = ratio_product(ratio, (rate_ratio){factor, 1});
        plan.legs[plan.count++] = filtered_leg(
            (rate_ratio){1, factor}, PASS_BAND * ratio_value(ratio), beta + GENTLE_EXTRA_BETA);
    }
    plan.legs[plan.count++] = filtered_leg(ratio, SLOPE_START, beta);
    return plan;
}

static rate_ratio inverted(rate_ratio ratio) {
    return (rate_ratio){ratio.in, ratio.out};
}

static cascade divide_rise(rate_ratio ratio, double beta) {
    const cascade fall = divide_fall(inverted(ratio), beta);
    cascade rise = {.count = fall.count};
    for (size_t i = 0; i < fall.count; i++) {
        const rate_leg *leg = &fall.legs[fall.count - 1 - i];
        rise.legs[i] = filtered_leg(inverted(leg->ratio), leg->filter.start / leg->filter.end,
                                    leg->filter.beta);
    }
    return rise;
}

cascade cascade_plan(rate_ratio ratio, double in_rate, fftk_precision precision, edge_rule ends) {
    if (ratio.out == ratio.in) {
        const size_t hop = (size_t)fmin(ceil(PATIENCE_SECONDS * in_rate), COPIED_FRAME);
        return (cascade){1,
                         {{.method = LEG_COPY, .ratio = ratio, .cut = {.size = hop, .hop = hop}}}};
    }
    cascade plan = (ratio.out < ratio.in ? divide_fall : divide_rise)(ratio, SHARP_BETA[precision]);
    double patience = PATIENCE_SECONDS * in_rate / (double)plan.count; /* in a leg's samples */
    for (size_t i = 0; i < plan.count; i++) {
        rate_leg *leg = &plan.legs[i];
        if (!is_smooth(leg->ratio.in) || !is_smooth(leg->ratio.out) ||
            !choose_frames(leg, LEG_EXACT, patience)) {
            (void)choose_frames(leg, LEG_INTERPOLATED, patience); /* some frame always suits */
        }
        leg->cut.edges = ends;
        patience *= ratio_value(leg->ratio);
    }
    return plan;
}
