#include "ops/picture/spectrogram_axes.h"
#include "data/signals.h"

/* Three decades, or for sound as far as the ear goes. */
static double lowest_on_log_axis(double highest) {
    return highest >= 2e3 && highest <= 1e5 ? 20 : highest / 1000;
}

static bool check_scale(const stream *info, const axis *along, report *problems) {
    if (along->scale == AXIS_MEL && signals_rate(info) == 0) {
        return report_fail(problems, "%s: --freq-scale mel needs a sample rate; give --rate",
                           info->name);
    }
    if (along->scale == AXIS_LOG && along->from <= 0) {
        return report_fail(problems, "--freq-scale log cannot start at %g; give an --fmin above 0",
                           along->from);
    }
    return along->scale != AXIS_MEL || along->from >= 0 ||
           report_fail(problems, "--freq-scale mel cannot start at %g; give --fmin 0 or more",
                       along->from);
}

bool spectrogram_frequencies(const stream *info, const spectrogram_request *request,
                             report *problems, row_grid *grid) {
    if (!band_find(info, request->has_center ? &request->center : NULL, problems, &grid->whole)) {
        return false;
    }
    const double low = grid->whole.low;
    const double high = grid->whole.high;
    const double to = request->has_fmax ? request->fmax : high;
    const bool skips_zero = request->scale == AXIS_LOG && low == 0;
    const double from = request->has_fmin ? request->fmin
                        : skips_zero      ? lowest_on_log_axis(fmin(to, high))
                                          : low;
    if (from >= high || to <= low) {
        return report_fail(problems, "%s: %s %.10g leaves nothing of its band, %.10g to %.10g %s",
                           info->name, to <= low ? "--fmax" : "--fmin", to <= low ? to : from, low,
                           high, signals_rate(info) != 0 ? "Hz" : "cycles per sample; give --rate");
    }
    if (from >= to) {
        return report_fail(problems, "--fmin %.10g is not below --fmax %.10g", from, to);
    }
    grid->frequency = caption_frequency(info, request->scale, from, to);
    return check_scale(info, &grid->frequency, problems);
}

/* Samples that have a unit have no full scale. */
caption_text spectrogram_level_caption(const stream *info, const spectrogram_request *request) {
    const char *unit = caption_unit(info, request->unit);
    return caption_quantity("Level", MEASURE_AMPLITUDE, unit != NULL ? unit : "dBFS", unit != NULL);
}

axis spectrogram_level_axis(const spectrogram_request *request, const caption_text *caption) {
    axis levels = {
        .name = caption->text, .from = request->top - request->range, .to = request->top};
    axis_ensure_span(&levels);
    return levels;
}
