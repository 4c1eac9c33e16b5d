/* The squares of Hann windows a quarter apart have a constant sum. The frames run on into zeros at
 * both ends, so that holds for the first and the last sample too. */
#include "ops/measure/bands_levels.h"

#include <math.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/views/view.h"
#include "ops/analysis/power_fold.h"

/* Of one frame of all signals. Beyond this they are taken one after another. */
enum { MOST_FRAME_BYTES = 32 << 20 };

typedef struct {
    const levels_request *request;
    power_fold fold;
    double *gains; /* of each bin: what turns its power into energy, with the weighting */
    double *levels;
} metering;

/* Bin k reaches from k − ½ to k + ½, and an edge of the band takes its share of that. */
static double band_energy(const metering *self, const double *power, size_t which) {
    const levels_request *request = self->request;
    const double per_hertz = (double)request->size / request->range.rate;
    const double low = (request->low[which] - request->range.center) * per_hertz;
    const double high = (request->high[which] - request->range.center) * per_hertz;
    const ptrdiff_t first = lround(low);
    const ptrdiff_t last = lround(high);
    double sum = 0;
    for (ptrdiff_t place = first; place <= last; place++) {
        const size_t bin = (size_t)(place < 0 ? place + (ptrdiff_t)request->size : place);
        const double from = place == first ? low : (double)place - 0.5;
        const double to = place == last ? high : (double)place + 0.5;
        sum += power[bin] * self->gains[bin] * (to - from);
    }
    return sum;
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
static bool make_gains(metering *self) {
    const levels_request *request = self->request;
    const analyser_info *info = analyser_describe(self->fold.engine);
    const double size = (double)request->size;
    const double gain = (request->range.two_sided ? 1 : 2) / (LEVELS_HOPS * info->window_energy);
    self->gains = arena_allocate(self->fold.input->limits, info->bins + 1, sizeof *self->gains);
    for (size_t bin = 0; self->gains != NULL && bin < info->bins; bin++) {
        const double place = (double)bin - (2 * bin > request->size ? size : 0);
        const double frequency = request->range.center + place * request->range.rate / size;
        self->gains[bin] = gain * weighting_power(request->curve, frequency);
    }
    return self->gains != NULL;
}

bool levels_measure(stream *input, const levels_request *request, double *levels) {
    const size_t size = request->size;
    const size_t hop = size / LEVELS_HOPS;
    metering self = {.request = request};
    self.levels = levels;
    self.fold = (power_fold){
        .input = input,
        .type = input->layout.type,
        .cut = {.size = size, .hop = hop, .before = size - hop, .after = size - 1},
        .taper = &(window){.kind = WINDOW_HANN},
        .levels = true,
        .condense = sum_bands,
        .width = request->count,
        .visit = take_levels,
        .context = &self,
        .held_bytes = (request->range.two_sided ? size : size / 2) * sizeof *self.gains,
    };
    const size_t frame_bytes =
        size_mul(signals_count(&input->layout), size_mul(size, dtype_size(input->layout.type)));
    const bool well = (frame_bytes <= MOST_FRAME_BYTES || stream_reorder(input, ORDER_C)) &&
                      power_fold_plan(&self.fold) && make_gains(&self) &&
                      power_fold_run(&self.fold);
    power_fold_release(&self.fold);
    return well;
}
