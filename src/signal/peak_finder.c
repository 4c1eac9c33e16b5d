#include "signal/peak_finder.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "signal/kernels.h"
#include "signal/weights.h"

enum {
    BIN = 2 * LOBE_STEPS,          /* the steps, from one bin to the next */
    LEVELS = BIN + LOBE_STEPS + 2, /* one to spare, so that they fill whole vectors */
    MODEL_LENGTH = 2048 /* a longer window of one formula has the same lobe, measured in bins */
};

/* 0 for a symmetric peak, and 1 when the greater neighbour is as high as the top. */
static double lean_of(double lesser, double top, double greater) {
    return (greater - lesser) / (top - lesser);
}

/* By Horner's rule, at all the steps side by side. */
static void respond(const double *weights, size_t length, double levels[LEVELS]) {
    double cosines[LEVELS];
    double sines[LEVELS];
    double re[LEVELS] = {0};
    double im[LEVELS] = {0};
    for (size_t step = 0; step < LEVELS; step++) {
        const double angle = 2 * M_PI * ((double)step / BIN) / (double)length;
        cosines[step] = cos(angle);
        sines[step] = sin(angle);
    }
    for (size_t i = 0; i < length; i++) {
        for (size_t step = 0; step < LEVELS; step++) {
            const double turned = re[step] * cosines[step] - im[step] * sines[step];
            im[step] = re[step] * sines[step] + im[step] * cosines[step];
            re[step] = turned + weights[i];
        }
    }
    for (size_t step = 0; step < LEVELS; step++) {
        levels[step] = hypot(re[step], im[step]);
    }
}

static bool fill_lobe(const void *context, void *table) {
    const window *model = context;
    main_lobe *lobe = table;
    double *weights = calloc(model->length, sizeof *weights);
    if (weights == NULL) {
        return false;
    }
    window_fill(model, model->length, weights);
    double levels[LEVELS];
    respond(weights, model->length, levels);
    free(weights);
    for (size_t step = 0; step <= LOBE_STEPS; step++) {
        lobe->lean[step] = lean_of(levels[BIN + step], levels[step], levels[BIN - step]);
        lobe->gain[step] = levels[step] / levels[0];
    }
    return true;
}

bool main_lobe_measure(main_lobe *lobe, memo *tables, const window *taper, size_t size) {
    window model = *taper;
    if (model.kind != WINDOW_GIVEN) {
        model.length = size_min(size, MODEL_LENGTH);
    }
    const memo_order order = {
        fill_lobe, &model, {model.kind, (double)model.length, model.beta}, sizeof *lobe};
    const main_lobe *kept = memo_borrow(window_memo(tables, taper), &order);
    if (kept != NULL) {
        *lobe = *kept;
    }
    memo_return(kept);
    return kept != NULL;
}

/* The bin is counted from that of `top`. */
static peak interpolate(const main_lobe *lobe, double below, double top, double above) {
    const double lean = lean_of(fmin(below, above), top, fmax(below, above));
    size_t step = 0;
    for (size_t stride = LOBE_STEPS / 2; stride > 0; stride /= 2) {
        step += lobe->lean[step + stride] < lean ? stride : 0;
    }
    const double along = (lean - lobe->lean[step]) / (lobe->lean[step + 1] - lobe->lean[step]);
    const double share = fmin(fmax(along, 0), 1);
    const double offset = ((double)step + share) / BIN;
    const double gain = lobe->gain[step] + share * (lobe->gain[step + 1] - lobe->gain[step]);
    return (peak){above > below ? offset : -offset, top / gain};
}

static int stronger_first(const void *left, const void *right) {
    const peak *a = left;
    const peak *b = right;
    if (a->amplitude != b->amplitude) {
        return a->amplitude > b->amplitude ? -1 : 1;
    }
    return (a->bin > b->bin) - (a->bin < b->bin);
}

void peaks_sort(peak *peaks, size_t count) {
    qsort(peaks, count, sizeof *peaks, stronger_first);
}

static void sink_peak(peak *heap, size_t count, size_t place) {
    const peak moved = heap[place];
    for (size_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && stronger_first(&heap[child + 1], &heap[child]) < 0;
        if (stronger_first(&moved, &heap[child]) < 0) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

void peaks_heap(peak *peaks, size_t count) {
    for (size_t place = count / 2; place-- > 0;) {
        sink_peak(peaks, count, place);
    }
}

peak peaks_take_strongest(peak *heap, size_t count) {
    const peak strongest = heap[0];
    heap[0] = heap[count - 1];
    sink_peak(heap, count - 1, 0);
    return strongest;
}

bool peak_at(const peak_search *search, size_t bin, peak *tone) {
    const double size = (double)search->size;
    const double below = peak_magnitude(search, peak_bin(search, (ptrdiff_t)bin - 1));
    const double top = peak_magnitude(search, bin);
    const double above = peak_magnitude(search, peak_bin(search, (ptrdiff_t)bin + 1));
    if (!(top > below && top >= above)) {
        return false;
    }
    *tone = interpolate(search->lobe, below, top, above);
    tone->bin += (double)bin;
    if (search->is_complex && 2 * tone->bin >= size) {
        tone->bin -= size;
    } else if (!search->is_complex && 2 * tone->bin < size) {
        tone->amplitude *= 2;
    }
    return true;
}

size_t peaks_find(const peak_search *search, peak *peaks) {
    return peaks_find_strongest(search, &(peak_quota){.all_below = SIZE_MAX}, peaks);
}

/* Under this power, a bin cannot be the top of a peak of that amplitude. */
static double least_top(const peak_search *search, double amplitude) {
    double gain = 1;
    for (size_t step = 0; step <= LOBE_STEPS; step++) {
        gain = fmin(gain, search->lobe->gain[step]);
    }
    const double top = ldexp(amplitude, -search->exponent) * search->window_sum * gain /
                       (search->is_complex ? 1 : 2);
    return isfinite(top * top) ? 0.999 * top * top : 0;
}

size_t peaks_find_strongest(const peak_search *search, const peak_quota *quota, peak *peaks) {
    enum { RUN = 64 };
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const size_t bins = peak_bins(search);
    size_t low = 0;
    size_t bin = search->is_complex ? 0 : 1;
    for (; bin < size_min(quota->all_below, bins); bin++) {
        low += peak_at(search, bin, &peaks[low]);
    }
    peak *others = peaks + low;
    size_t count = 0;
    for (double least = 0; bin < bins;) {
        const size_t end = size_min(bin + RUN, bins);
        bin = kernels->greatest(search->power + bin, end - bin, 0) < least ? end : bin;
        for (; bin < end; bin++) {
            count += search->power[bin] >= least && peak_at(search, bin, &others[count]) &&
                     quota->counts(quota->context, others[count].bin);
        }
        if (count / 2 > quota->count) {
            peaks_sort(others, count);
            count = quota->count;
            least = least_top(search, others[count - 1].amplitude);
        }
    }
    return low + count;
}
