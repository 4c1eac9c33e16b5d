#include "ops/measure/bands.h"
#include "ops/old/deliver.h"
#include "ops/old/measure.h"
#include "ops/old/options.h"
#include "ops/old/requests.h"

enum { DEFAULT_FRACTION = 3, DEFAULT_FMIN = 20, DEFAULT_FMAX = 20000 };

#define PLOT_OPTIONS CHART_OPTIONS, OPTION_LABELS, OPTION_UNIT

static bool measure(const invocation *call, const pair *both) {
    const settings *asked = settings_of(call);
    picture_request plot = picture_options(call);
    plot.title = plot.title != NULL ? plot.title : "Bands";
    const bands_options options = {
        .own = &asked->band,
        .fraction = was_given(call, OPTION_FRACTION) ? asked->fraction : DEFAULT_FRACTION,
        .fmin = was_given(call, OPTION_FMIN) ? asked->fmin : DEFAULT_FMIN,
        .fmax = was_given(call, OPTION_FMAX) ? asked->fmax : DEFAULT_FMAX,
        .center = was_given(call, OPTION_CENTER_FREQ) ? &asked->center_freq : NULL,
        .curve = asked->weighting,
        .size = asked->size,
        .precision = both->precision,
        .db = asked->db,
        .plot = format_is_picture(call->format) ? &plot : NULL,
        .levels = picture_value_limits(call),
        .unit = asked->unit,
    };
    const destination target = output_target(call, both->rate, ORDER_C);
    return bands_run(both->inputs[0], &options, &target);
}

static bool run(invocation *call) {
    for (const int *each = OPTIONS(OPTION_FRACTION, OPTION_FMIN, OPTION_FMAX); *each != OPTION_END;
         each++) {
        if (was_given(call, OPTION_MEASURED_BAND) && was_given(call, *each)) {
            return report_fail(call->limits.report, "--%s and --band cannot both be given",
                               option_table[*each].name);
        }
    }
    return check_chart_options(call, OPTIONS(PLOT_OPTIONS)) && with_watched(call, false, measure);
}

const op bands_op = {
    .name = "bands",
    .summary = "RMS in thirds of an octave, or in any bands",
    .description = "The RMS of each signal in IEC 61260's base-ten thirds of an octave, from\n"
                   "--fmin 20 to --fmax 20k as far as they fit. As a picture it is bars.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .old_options =
        OPTIONS(OPTION_FRACTION, OPTION_MEASURED_BAND, OPTION_WEIGHTING, OPTION_DB, OPTION_SIZE,
                OPTION_FMIN, OPTION_FMAX, OPTION_CENTER_FREQ, MEASURE_OPTIONS, PLOT_OPTIONS),
    .examples = EXAMPLES("fftk bands speech.wav --db --weighting A",
                         "fftk bands music.wav --db --fraction 1 -o octaves.png",
                         "fftk bands scope.csv --band 30,70 --band 900,1100 --json"),
    .old_run = run,
};
