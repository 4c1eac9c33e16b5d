#include "ops/analysis/band.h"

#include <math.h>
#include <string.h>

#include "data/signals.h"

typedef struct {
    double fmin, fmax, center;
} band_options;

static const option_row rows[] = {
    {VALUE("fmin", "HZ", VALUE_FREQUENCY, band_options, fmin, "the lowest frequency")},
    {VALUE("fmax", "HZ", VALUE_FREQUENCY, band_options, fmax, "the highest frequency")},
    {VALUE("center-freq", "HZ", VALUE_FREQUENCY, band_options, center,
           "the frequency that complex input was tuned to")},
};
const option_set band_option_set =
    OPTION_SET(rows, band_options, .fmin = -INFINITY, .fmax = INFINITY);

bool call_band(const invocation *call, const stream *input, band *found) {
    const band_options *options = options_of(call->values, &band_option_set);
    const bool has_center = given(call, &options->center);
    const bool two_sided = input->layout.type.is_complex;
    const bool has_rate = signals_rate(input) != 0;
    if (has_center && !two_sided) {
        return stream_fail(input, "--center-freq needs complex input, not %s",
                           dtype_name(input->layout.type));
    }
    if (has_center && !has_rate) {
        return stream_fail(input, "--center-freq needs the sample rate; give --rate");
    }
    axis_label bins = {.unit = "cycles/sample"};
    if (has_rate &&
        !axis_of_frequency(input->limits, &input->labels.axes[input->layout.rank - 1], 1, &bins)) {
        return false;
    }
    const double rate = has_rate ? signals_rate(input) : 1;
    const double center = has_center ? options->center : two_sided ? bins.start : 0;
    *found = (band){.two_sided = two_sided,
                    .has_rate = has_rate,
                    .is_in_hertz = bins.unit != NULL && strcmp(bins.unit, "Hz") == 0,
                    .unit = bins.unit,
                    .rate = rate,
                    .center = center,
                    .low = two_sided ? center - rate / 2 : 0,
                    .high = center + rate / 2,
                    .fmin = options->fmin,
                    .fmax = options->fmax};
    return true;
}

const char *band_unit_words(const band *range) {
    return !range->has_rate      ? "cycles per sample; give --rate"
           : range->unit != NULL ? range->unit
                                 : "cycles per unit";
}

bool band_require_hertz(const band *range, const stream *input, const char *what) {
    if (!range->has_rate) {
        return stream_fail(input, "%s needs the sample rate; give --rate", what);
    }
    return range->is_in_hertz ||
           stream_fail(input, "%s needs frequencies in Hz, not in %s; give %s", what,
                       band_unit_words(range),
                       range->unit == NULL ? "--time-unit or --rate" : "--rate");
}

axis_label band_label(const band *range, double start, double span, double per) {
    return (axis_label){
        .name = "frequency", .unit = range->unit, .start = start, .span = span, .per = per};
}

static bool warn_of_no_rate(stream *self) {
    report_warn(self->limits->report,
                "%s: there is no sample rate, so frequencies are in cycles per sample; give --rate",
                self->name);
    return true;
}

bool band_warn_of_no_rate(const band *range, stream *input) {
    static const stream_methods methods = {.finish = warn_of_no_rate};
    return range->has_rate || stream_wrap(input, &methods, 0) != NULL;
}
