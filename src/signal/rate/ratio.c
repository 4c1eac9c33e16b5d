#include "signal/rate/ratio.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 wide_size;

static bool is_whole(double rate) {
    return rate == floor(rate) && rate <= 0x1p53;
}

static rate_ratio reduced(size_t out, size_t in) {
    size_t divisor = out;
    for (size_t rest = in; rest != 0;) {
        const size_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (rate_ratio){out / divisor, in / divisor};
}

rate_ratio ratio_product(rate_ratio a, rate_ratio b) {
    const rate_ratio one = reduced(a.out, b.in);
    const rate_ratio other = reduced(b.out, a.in);
    return (rate_ratio){one.out * other.out, one.in * other.in};
}

/* The convergents of a continued fraction. Euclid's remainders are exact in floating point. */
rate_ratio ratio_of_rates(double out_rate, double in_rate) {
    if (is_whole(out_rate) && is_whole(in_rate)) {
        return reduced((size_t)out_rate, (size_t)in_rate);
    }
    const double wanted = out_rate / in_rate;
    rate_ratio older = {0, 1};
    rate_ratio ratio = {1, 0};
    double dividend = out_rate;
    double divisor = in_rate;
    do {
        const double rest = fmod(dividend, divisor);
        const size_t term = (size_t)round((dividend - rest) / divisor);
        const rate_ratio next = {term * ratio.out + older.out, term * ratio.in + older.in};
        older = ratio;
        ratio = next;
        dividend = divisor;
        divisor = rest;
    } while (fabs(ratio_value(ratio) - wanted) > 1e-12 * wanted);
    return ratio;
}

size_t ratio_results(rate_ratio ratio, size_t samples) {
    const wide_size results = ((wide_size)samples * ratio.out + ratio.in - 1) / ratio.in;
    return results < PTRDIFF_MAX ? (size_t)results : PTRDIFF_MAX;
}

double ratio_lag(rate_ratio ratio, size_t sample) {
    const size_t rest = (size_t)((wide_size)sample * ratio.out % ratio.in);
    return rest == 0 ? 0 : (double)(ratio.in - rest) / (double)ratio.out;
}
