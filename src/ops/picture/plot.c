#include "ops/picture/plot.h"

#include "data/store.h"
#include "ops/picture/plot_scan.h"

static bool check_options(const stream *info, const plot_request *request, bool draws_lines,
                          report *problems) {
    if (draws_lines && (request->square || request->has_origin)) {
        return report_fail(problems, "%s: --%s applies to a heat map, and this plot has lines",
                           info->name, request->square ? "square" : "origin");
    }
    if (request->has_frequency_scale && !plot_has_frequencies(info)) {
        return report_fail(
            problems, "%s: --freq-scale applies to a table whose first column is named frequency",
            info->name);
    }
    return value_limits_check(&request->limits, &(axis){.scale = request->level_scale}, problems);
}

bool plot_run(stream *input, const plot_request *request, const resources *limits) {
    const dtype type = dtype_working(FFTK_DOUBLE, input->layout.type.is_complex);
    if (part_result_type(request->part, type).is_complex) {
        return report_fail(limits->report,
                           "%s: a plot of %s needs --part real, imag, abs, power, db or phase",
                           input->name, dtype_name(input->layout.type));
    }
    if (!layout_is_known(&input->layout) && !stream_settle(input)) {
        return false;
    }
    if (layout_elements(&input->layout) == 0) {
        return report_fail(limits->report, "%s: the input is empty", input->name);
    }
    const bool draws_lines =
        request->lines || input->layout.rank < 2 || plot_has_frequencies(input);
    if (!check_options(input, request, draws_lines, limits->report)) {
        return false;
    }
    if (draws_lines) {
        return plot_lines(input, request, limits);
    }
    if (format_is_audio(input->origin.format)) {
        report_warn(limits->report, "%s: its channels make a heat map; add --lines for waveforms",
                    input->name);
    }
    return plot_heat_map(input, request, limits);
}
