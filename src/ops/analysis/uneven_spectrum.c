/* Each bin is the one sinusoid that fits best at its frequency. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/sink.h"
#include "ops/analysis/spectrum.h"
#include "signal/smoothing.h"

static const double TOLERANCE = 2e-6;

typedef struct {
    uneven *fit;
    const spectrum_options *options;
    detrend_mode detrend;
    size_t skipped; /* bins below --fmin, which only smoothing needs */
    double *power;  /* (bins), and twice as many for smoothing */
} fitted_spectra;

/* The mean square of each bin's sinusoid, or of the constant. */
static void find_power(const fitted_spectra *job) {
    uneven *fit = job->fit;
    const periodogram_spec *grid = &fit->grid;
    if (fit->search != NULL && job->detrend == DETREND_LINEAR) {
        fit->signal.baseline_terms = 2;
        tone_fit_level(&fit->signal);
    }
    const float *amplitudes =
        fit->search == NULL
            ? NULL
            : periodogram_run(fit->search, fit->signal.residual, PERIODOGRAM_AMPLITUDE);
    const double offset = job->detrend == DETREND_NONE ? hypot(fit->mean[0], fit->mean[1]) : 0;
    for (size_t k = 0; k < grid->bins; k++) {
        const bool is_constant = fabs(grid->first / grid->step + (double)k) < 0.5;
        const double amplitude = amplitudes == NULL ? NAN : is_constant ? offset : amplitudes[k];
        job->power[k] = amplitude * amplitude / (is_constant || grid->is_complex ? 1 : 2);
    }
}

static double scaled(const fitted_spectra *job, double power, size_t bin) {
    const uneven *fit = job->fit;
    const spectrum_scale scale = job->options->scale;
    const bool is_power = scale == SPECTRUM_POWER || scale == SPECTRUM_DENSITY;
    const bool is_doubled = !fit->grid.is_complex && (bin > 0 || fit->grid.first > 0);
    const double gain = scale == SPECTRUM_AMPLITUDE ? 1 + is_doubled
                        : scale == SPECTRUM_POWER   ? 1
                                                    : (double)fit->signal.count * fit->step;
    const double level = sqrt(power * gain) * fit->scale;
    return job->options->db ? decibels(level, 0, 20) : is_power ? level * level : level;
}

static bool pour_fitted(stream *self, sink *output) {
    const fitted_spectra *job = self->state;
    const size_t bins = job->fit->grid.bins;
    bool well = true;
    for (size_t signal = 0; well && signal < job->fit->signals; signal++) {
        if (!uneven_choose(job->fit, signal)) {
            return false;
        }
        find_power(job);
        double *values = job->power;
        if (job->options->smooth != 0) {
            values += bins;
            smooth_by_octaves(values, job->power, bins, job->options->smooth, values + bins);
        }
        for (size_t bin = job->skipped; bin < bins; bin++) {
            values[bin] = scaled(job, values[bin], bin);
        }
        well = sink_write(output, values + job->skipped, bins - job->skipped);
    }
    return well;
}

static void release_fitted(void *state) {
    free(((fitted_spectra *)state)->power);
}

stream *spectrum_fitted(const invocation *call, uneven *fit) {
    static const stream_methods methods = {.pour = pour_fitted, .release = release_fitted};
    const spectrum_options *options = call->options;
    const band *range = &fit->range;
    if (options->scale == SPECTRUM_GAIN || (options->smooth != 0 && range->two_sided)) {
        return call_failure(call, "%s: %s needs even samples; give --gaps fill", fit->input->name,
                            options->smooth != 0 ? "--smooth of a complex signal" : "--scale gain");
    }
    const double low =
        isfinite(range->fmin) && (range->two_sided || range->fmin > 0) ? range->fmin : range->low;
    const double high = isfinite(range->fmax) ? range->fmax : range->high;
    stream *self = stream_create(fit->input->name, &call->limits);
    fitted_spectra *job = self == NULL ? NULL : stream_wrap(self, &methods, sizeof *job);
    if (job == NULL || !uneven_plan(fit, low, high, TOLERANCE)) {
        return NULL;
    }
    const size_t rows = fit->grid.bins;
    self->labels.axes[1] =
        band_label(range, range->center + fit->grid.first, 1, UNEVEN_OVERSAMPLING * fit->duration);
    if (options->smooth != 0 && !uneven_plan(fit, 0, high, TOLERANCE)) {
        return NULL;
    }
    *job = (fitted_spectra){
        fit, options,
        ((const average_options *)options_of(call->values, &average_option_set))->detrend,
        fit->grid.bins - rows,
        malloc(size_mul(fit->grid.bins, (options->smooth != 0 ? 3 : 1) * sizeof(double)))};
    self->layout = (layout){dtype_working(FFTK_DOUBLE, false), ORDER_C, 2, {fit->signals, rows}};
    self->access = ACCESS_POURED;
    return job->power != NULL || report_no_memory(call->limits.report) ? self : NULL;
}
