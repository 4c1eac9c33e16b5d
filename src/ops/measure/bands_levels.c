/* The squares of Hann windows a quarter apart have a constant sum. The frames run on into zeros at
 * both ends, so that holds for the first and the last sample too. A signal that is shorter than a
 * frame needs no window: it is one frame, and has the same edges as the many would. */
#include "ops/measure/bands_levels.h"

#include <math.h>

#include "base/checked.h"
#include "data/views/view.h"
#include "ops/analysis/power_fold.h"
#include "signal/kernels.h"

/* Of one frame of all signals. Beyond this they are taken one after another. */
enum { MOST_FRAME_BYTES = 32 << 20 };

typedef struct {
    const levels_request *request;
    const signal_kernels *doubles;
    power_fold fold;
    const double *gains; /* of each bin: what turns its power into energy, with the weighting */
    double *levels;
} metering;

/* Of `count` bins from a place, which is negative below the centre of a complex signal. */
static double energy_from(const metering *self, const double *power, ptrdiff_t place,
                          size_t count) {
    const size_t below = place < 0 ? size_min((size_t)-place, count) : 0;
    const size_t first = (size_t)(place < 0 ? place + (ptrdiff_t)self->request->size : place);
    const size_t above = place < 0 ? 0 : first;
    const filter_band sides[] = {{below > 0 ? first : 0, below, below > 0 ? first : 0},
                                 {above, count - below, above}};
    double sums[2];
    self->doubles->filter(sums, power, sides, self->gains, 2);
    return sums[0] + sums[1];
}

/* Bin k reaches from k − ½ to k + ½, and an edge of the band takes its share of that. */
static double band_energy(const metering *self, const double *power, size_t which) {
    const levels_request *request = self->request;
    const double per_hertz = (double)request->size / request->range.rate;
    const double low = (request->low[which] - request->range.center) * per_hertz;
    const double high = (request->high[which] - request->range.center) * per_hertz;
    const ptrdiff_t first = lround(low);
    const ptrdiff_t last = lround(high);
    if (first == last) {
        return energy_from(self, power, first, 1) * (high - low);
    }
    return energy_from(self, power, first, 1) * ((double)first + 0.5 - low) +
           energy_from(self, power, first + 1, (size_t)(last - first - 1)) +
           energy_from(self, power, last, 1) * (high - ((double)last - 0.5));
}

static void sum_bands(const void *context, const run_power *run, double *energies) {
    const metering *self = context;
    const levels_request *request = self->request;
    const double steady = run->offset * self->gains[0] / (request->range.two_sided ? 1 : 2);
    for (size_t i = 0; i < request->count; i++) {
        const bool holds_zero =
            request->low[i] <= request->range.center && request->high[i] > request->range.center;
        energies[i] = band_energy(self, run->power, i) + (holds_zero ? steady : 0);
    }
}

static bool take_levels(void *context, power_total *total) {
    const metering *self = context;
    const scaled_sums *energies = total->sums;
    const double length = (double)signals_length(&self->fold.input->layout);
    for (size_t i = 0; i < energies->count; i++) {
        self->levels[total->signal * energies->count + i] =
            ldexp(sqrt(energies->values[i] / length), energies->exponent / 2);
    }
    return true;
}

/* A real signal's bins at 0 Hz and at half the rate have no mirror image, but only half of each
 * lies in any band. */
static double gain_of(const metering *self) {
    const size_t hops = self->fold.cut.size / self->fold.cut.hop;
    return (self->request->range.two_sided ? 1 : 2) /
           ((double)hops * analyser_describe(self->fold.engine)->window_energy);
}

static bool fill_gains(const void *context, void *table) {
    const metering *self = context;
    const levels_request *request = self->request;
    const double size = (double)request->size;
    const double gain = gain_of(self);
    double *gains = table;
    for (size_t bin = 0; bin < self->fold.bins; bin++) {
        const double place = (double)bin - (2 * bin > request->size ? size : 0);
        const double frequency = request->range.center + place * request->range.rate / size;
        gains[bin] = gain * weighting_power(request->curve, frequency);
    }
    return true;
}

static bool take_gains(metering *self) {
    const levels_request *request = self->request;
    const resources *limits = self->fold.input->limits;
    const memo_order order = {fill_gains,
                              self,
                              {gain_of(self), (double)request->size, (double)self->fold.bins,
                               request->range.center, request->range.rate, request->curve},
                              self->fold.bins * sizeof(double)};
    self->gains = memo_borrow(limits->tables, &order);
    return self->gains != NULL || report_no_memory(limits->report);
}

/* A bent drift leaves steps at the ends of a single frame. The bend is taken out too, if that takes
 * nothing from a band, and next to nothing from a click at an end. */
static unsigned trend_degree(const levels_request *request, size_t length) {
    enum { CLEAR_PERIODS = 12, LEAST_BENT_LENGTH = 8192 };
    const double clear = CLEAR_PERIODS * request->range.rate / (double)length;
    for (size_t i = 0; i < request->count; i++) {
        if (request->low[i] < request->range.center + clear &&
            request->high[i] > request->range.center - clear) {
            return 1;
        }
    }
    return length >= LEAST_BENT_LENGTH ? MOST_TREND_DEGREE : 1;
}

bool levels_measure(stream *input, const levels_request *request, double *levels) {
    const size_t size = request->size;
    const size_t hop = size / LEVELS_HOPS;
    size_t length = 0;
    if (!signals_measure(input, size, &length)) {
        return false;
    }
    const bool is_short = length < size;
    metering self = {.request = request, .doubles = signal_kernels_for(FFTK_DOUBLE)};
    self.levels = levels;
    self.fold = (power_fold){
        .input = input,
        .type = input->layout.type,
        .cut = is_short
                   ? (framing){.size = size, .hop = size, .after = size - length}
                   : (framing){.size = size, .hop = hop, .before = size - hop, .after = size - 1},
        .taper = &(window){.kind = is_short ? WINDOW_RECT : WINDOW_HANN},
        .levels = true,
        .trend_degree = trend_degree(request, length),
        .condense = sum_bands,
        .width = request->count,
        .visit = take_levels,
        .context = &self,
        .held_bytes = (request->range.two_sided ? size : size / 2) * sizeof *self.gains,
    };
    const size_t frame_bytes =
        size_mul(signals_count(&input->layout), size_mul(size, dtype_size(input->layout.type)));
    const bool well = (frame_bytes <= MOST_FRAME_BYTES || stream_reorder(input, ORDER_C)) &&
                      power_fold_plan(&self.fold) && take_gains(&self) &&
                      power_fold_run(&self.fold);
    memo_return(self.gains);
    power_fold_release(&self.fold);
    return well;
}
