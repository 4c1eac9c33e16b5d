#include "signal/peak_bursts.h"

#include <math.h>
#include <string.h>

enum {
    SKIRT = 8,       /* a lobe reaches so many times as far as its upper half does… */
    WIDE_SKIRT = 32, /* …or this many, if it is wide: a ring-down falls slowly */
    NARROW = 4,      /* the most bins in the upper half of a steady tone's lobe */
    OFFSET_BINS = 3, /* these hold the offset and the drift that were taken out of the ends */
};

/* Cut off at both ends of a signal of one frame, a steady tone's top is lower by this share. */
static const double CUT_LOSS = 0.09;
static const double AGREEMENT = 0.04;

enum { TAKEN = 1, OF_BURST = 2 }; /* marks of a bin */

typedef struct {
    const burst_search *search;
    ptrdiff_t top;
    ptrdiff_t half[2],
        edge[2]; /* below and above: the last bin over half the power, and the foot */
} lobe;

static size_t bin_of(const burst_search *search, ptrdiff_t place) {
    return peak_bin(&search->even, place);
}

static double power_at(const burst_search *search, ptrdiff_t place, double top) {
    const double share = peak_magnitude(&search->even, bin_of(search, place)) / top;
    return share * share;
}

static double top_of(const lobe *own) {
    return peak_magnitude(&own->search->even, bin_of(own->search, own->top));
}

/* A real signal's lobe at half the rate goes on in its mirror image. */
static bool is_free(const lobe *own, ptrdiff_t place) {
    const burst_search *search = own->search;
    const ptrdiff_t distance = place > own->top ? place - own->top : own->top - place;
    return (search->even.is_complex || place > 0) && 2 * (size_t)distance < search->even.size &&
           (search->marks[bin_of(search, place)] & TAKEN) == 0;
}

/* False for a ripple, which meets higher ground before it has fallen by half. */
static bool trace_side(lobe *own, size_t side) {
    const ptrdiff_t step = side == 0 ? -1 : 1;
    const double top = top_of(own);
    ptrdiff_t place = own->top + step;
    for (; is_free(own, place) && power_at(own->search, place, top) > 0.5; place += step) {
        if (power_at(own->search, place, top) > 1) {
            return false;
        }
    }
    if (!is_free(own, place)) {
        return false;
    }
    own->half[side] = place - step;
    own->edge[side] = place;
    double least = power_at(own->search, place, top);
    const ptrdiff_t reach = place - own->top;
    const ptrdiff_t end = own->top + (reach * step < NARROW ? SKIRT : WIDE_SKIRT) * reach;
    for (; place != end && is_free(own, place); place += step) {
        const double power = power_at(own->search, place, top);
        if (power > 2 * least) {
            break;
        }
        own->edge[side] = power < least ? place : own->edge[side];
        least = fmin(least, power);
    }
    return true;
}

/* The line between the lobe's feet, in the power of its top. */
static double ground_at(const lobe *own, ptrdiff_t place) {
    const double low = power_at(own->search, own->edge[0], top_of(own));
    const double high = power_at(own->search, own->edge[1], top_of(own));
    return low +
           (high - low) * (double)(place - own->edge[0]) / (double)(own->edge[1] - own->edge[0]);
}

static bool is_narrow(const lobe *own) {
    return own->half[1] - own->half[0] < NARROW;
}

/* A lobe that is half as wide as its frequency is the colour of noise, and no ringing. */
static bool rings(const lobe *own) {
    const peak_search *even = &own->search->even;
    const double most = even->is_complex ? (double)even->size / 8 : (double)own->top / 2;
    return is_narrow(own) || (double)(own->half[1] - own->half[0]) < most;
}

static peak weigh(const lobe *own, peak seen) {
    const burst_search *search = own->search;
    const double top = top_of(own);
    double energy = 0;
    double upper = 0;
    double moment = 0;
    for (ptrdiff_t place = own->edge[0]; place <= own->edge[1]; place++) {
        const double power = power_at(search, place, top);
        energy += fmax(power - ground_at(own, place), 0);
        if (place >= own->half[0] && place <= own->half[1]) {
            upper += power - 0.5;
            moment += (power - 0.5) * (double)place;
        }
    }
    /* Where a real signal's lobe holds its own mirror image, each bin was counted twice. */
    const bool is_mirrored = 2 * own->half[1] >= (ptrdiff_t)search->even.size;
    const double sides = search->even.is_complex                        ? 1
                         : 2 * own->top == (ptrdiff_t)search->even.size ? 1
                         : is_mirrored                                  ? M_SQRT2
                                                                        : 2;
    return (peak){is_narrow(own) ? seen.bin : moment / upper,
                  sides * top * sqrt(energy / search->noise_bins)};
}

/* Whether the plain frames have the same tone, as strong as it would be if it were steady. Their
 * figures are then the better ones, the more so beside a strong tone. */
static bool is_steady(const lobe *own, peak seen, peak whole) {
    const burst_search *search = own->search;
    const double ground = ground_at(own, own->top);
    for (ptrdiff_t place = own->top - 1; is_narrow(own) && place <= own->top + 1; place++) {
        peak plain;
        if (peak_at(&search->plain, bin_of(search, place), &plain)) {
            const double ratio = plain.amplitude / seen.amplitude;
            const double slack = AGREEMENT + ground;
            return fabs(plain.amplitude / whole.amplitude - 1) < slack ||
                   (ratio > 1 - slack && ratio < 1 + slack + CUT_LOSS * search->frame_share);
        }
    }
    return false;
}

static void mark(const lobe *own, ptrdiff_t from, ptrdiff_t to, unsigned char what) {
    for (ptrdiff_t place = from; place <= to; place++) {
        own->search->marks[bin_of(own->search, place)] |= what;
    }
}

static size_t find_unsteady(const burst_search *search, peak *peaks) {
    const size_t found = peaks_find(&search->even, search->room);
    peaks_sort(search->room, found);
    size_t count = 0;
    for (const peak *seen = search->room; seen < search->room + found; seen++) {
        lobe own = {.search = search, .top = lround(seen->bin)};
        const ptrdiff_t other = own.top + (seen->bin > (double)own.top ? 1 : -1);
        own.top = power_at(search, other, top_of(&own)) > 1 ? other : own.top;
        if (fabs(seen->bin) < OFFSET_BINS || !is_free(&own, own.top) || !trace_side(&own, 0) ||
            !trace_side(&own, 1)) {
            continue;
        }
        if (!rings(&own)) {
            mark(&own, own.top - 1, own.top + 1, OF_BURST);
            peaks[count++] = *seen;
            continue;
        }
        const peak whole = weigh(&own, *seen);
        const bool is_burst = !is_steady(&own, *seen, whole);
        mark(&own, own.edge[0] + 1, own.edge[1] - 1, is_burst ? TAKEN | OF_BURST : TAKEN);
        peaks[count] = whole;
        count += is_burst;
    }
    return count;
}

size_t bursts_find(const burst_search *search, peak *peaks) {
    memset(search->marks, 0, peak_bins(&search->even));
    size_t count = find_unsteady(search, peaks);
    const size_t found = peaks_find(&search->plain, search->room);
    for (const peak *tone = search->room; tone < search->room + found; tone++) {
        const size_t bin = bin_of(search, lround(tone->bin));
        /* What lay in the middle of the plain frames is too strong in them. */
        const double most = (1 + AGREEMENT + 2 * CUT_LOSS) * peak_magnitude(&search->even, bin) /
                            peak_magnitude(&search->plain, bin);
        if ((search->marks[bin] & OF_BURST) == 0) {
            peaks[count++] =
                (peak){tone->bin, fabs(tone->bin) < OFFSET_BINS ? tone->amplitude
                                                                : tone->amplitude * fmin(most, 1)};
        }
    }
    return count;
}
