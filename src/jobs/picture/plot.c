#include "jobs/picture/plot.h"

#include "jobs/picture/plot_scan.h"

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
    if (request->lines || info->layout.rank < 2) {
        return plot_lines(input, request, limits);
    }
    if (format_is_audio(info->format)) {
        report_warn(limits->report, "%s: its channels make a heat map; add --lines for waveforms",
                    info->name);
    }
    return plot_heat_map(input, request, limits);
}
