#include "signal/mel_bank.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "signal/weights.h"

/* Frequencies in hertz. */
typedef struct {
    double low, centre, high;
} triangle;

static double corner(const mel_spec *spec, size_t index) {
    const double low = mel_from_hertz(spec->scale, spec->fmin);
    const double high = mel_from_hertz(spec->scale, spec->fmax);
    return mel_to_hertz(spec->scale, low + (high - low) * (double)index / (double)(spec->mels + 1));
}

static triangle filter_shape(const mel_spec *spec, size_t mel) {
    return (triangle){corner(spec, mel), corner(spec, mel + 1), corner(spec, mel + 2)};
}

double mel_bank_peak(const mel_spec *spec, size_t mel) {
    return corner(spec, mel + 1);
}

/* The bins under the triangle, widened to whole vectors where the frame has that many. */
static filter_band band_under(triangle shape, double bin_hertz, size_t bins, size_t lanes) {
    const size_t first = (size_t)fmin(floor(shape.low / bin_hertz), (double)bins);
    const size_t end = (size_t)fmin(floor(shape.high / bin_hertz) + 1, (double)bins);
    const size_t count = size_min(size_round_up(size_max(end, first) - first, lanes), bins);
    return (filter_band){.first = size_min(first, bins - count), .count = count};
}

static double place_of(const mel_spec *spec, double hertz) {
    return spec->is_straight_in_mels ? mel_from_hertz(spec->scale, hertz) : hertz;
}

/* False if all weights are zero. */
static bool fill_band(const mel_spec *spec, size_t mel, double bin_hertz, const filter_band *band,
                      double *weights) {
    const triangle shape = filter_shape(spec, mel);
    const double height = spec->norm == MEL_EQUAL_AREA ? 2 / (shape.high - shape.low) : 1;
    const double low = place_of(spec, shape.low);
    const double centre = place_of(spec, shape.centre);
    const double high = place_of(spec, shape.high);
    bool any = false;
    for (size_t i = 0; i < band->count; i++) {
        const double place = place_of(spec, (double)(band->first + i) * bin_hertz);
        const double weight =
            fmin((place - low) / (centre - low), (high - place) / (high - centre));
        weights[i] = weight > 0 ? weight * height : 0;
        any = any || weight > 0;
    }
    return any;
}

bool mel_bank_create(mel_bank *bank, const mel_spec *spec, size_t size, double rate,
                     fftk_precision precision, report *problems) {
    const double bin_hertz = rate / (double)size;
    *bank = (mel_bank){.kernels = signal_kernels_for(precision),
                       .mels = spec->mels,
                       .bands = calloc(spec->mels, sizeof(filter_band))};
    if (bank->bands == NULL) {
        return report_no_memory(problems);
    }
    size_t total = 0;
    for (size_t mel = 0; mel < spec->mels; mel++) {
        filter_band *band = &bank->bands[mel];
        *band = band_under(filter_shape(spec, mel), bin_hertz, size / 2 + 1, bank->kernels->lanes);
        band->weights = total;
        total = size_add(total, band->count);
    }
    double *exact = calloc(size_max(total, 1), sizeof *exact);
    if (exact == NULL) {
        return report_no_memory(problems);
    }
    for (size_t mel = 0; mel < spec->mels; mel++) {
        const filter_band *band = &bank->bands[mel];
        if (!fill_band(spec, mel, bin_hertz, band, exact + band->weights)) {
            bank->empty++;
        }
    }
    bank->weights = weights_for(dtype_working(precision, false), exact, total);
    free(exact);
    return bank->weights != NULL || report_no_memory(problems);
}

void mel_bank_release(mel_bank *bank) {
    free(bank->bands);
    free(bank->weights);
}

void mel_bank_apply(const mel_bank *bank, void *mels, const void *power) {
    bank->kernels->filter(mels, power, bank->bands, bank->weights, bank->mels);
}
