#include "jobs/picture/plot.h"

#include "jobs/picture/plot_scan.h"

static bool check_options(const source_info *info, const plot_request *request, bool draws_lines,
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

bool plot_run(source *input, const plot_request *request, const resources *limits) {
    const source_info *info = source_describe(input);
    const dtype type = dtype_working(FFTK_DOUBLE, info->layout.type.is_complex);
    if (part_result_type(request->part, type).is_complex) {
        return report_fail(limits->report,
                           "%s: a plot of %s needs --part real, imag, abs, power, db or phase",
                           info->name, dtype_name(info->layout.type));
    }
    if (!layout_is_known(&info->layout) && !source_settle(input)) {
        return false;
    }
    if (layout_elements(&info->layout) == 0) {
        return report_fail(limits->report, "%s: the input is empty", info->name);
    }
    const bool draws_lines = request->lines || info->layout.rank < 2 || plot_has_frequencies(info);
    if (!check_options(info, request, draws_lines, limits->report)) {
        return false;
    }
    if (draws_lines) {
        return plot_lines(input, request, limits);
    }
    if (format_is_audio(info->format)) {
        report_warn(limits->report, "%s: its channels make a heat map; add --lines for waveforms",
                    info->name);
    }
    return plot_heat_map(input, request, limits);
}
