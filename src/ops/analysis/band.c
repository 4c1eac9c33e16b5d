#include "ops/analysis/band.h"
#include "data/signals.h"

bool band_find(const stream *info, const double *center, report *problems, band *found) {
    const bool two_sided = info->layout.type.is_complex;
    if (center != NULL && !two_sided) {
        return report_fail(problems, "%s: --center-freq needs complex input, not %s", info->name,
                           dtype_name(info->layout.type));
    }
    if (center != NULL && signals_rate(info) == 0) {
        return report_fail(problems, "%s: --center-freq needs the sample rate; give --rate",
                           info->name);
    }
    const double rate = signals_rate(info) != 0 ? signals_rate(info) : 1;
    const double own = two_sided && signals_rate(info) != 0 ? signals_center(info) : 0;
    const double middle = center != NULL ? *center : own;
    *found = (band){two_sided, rate, middle, two_sided ? middle - rate / 2 : 0, middle + rate / 2};
    return true;
}

void band_warn_of_no_rate(const stream *info, report *problems) {
    if (signals_rate(info) == 0) {
        report_warn(problems,
                    "%s: there is no sample rate, so frequencies are in cycles per sample; give "
                    "--rate",
                    info->name);
    }
}
