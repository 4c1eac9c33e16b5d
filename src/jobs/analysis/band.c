#include "jobs/analysis/band.h"

bool band_find(const source_info *info, const double *center, report *problems, band *found) {
    const bool two_sided = info->layout.type.is_complex;
    if (center != NULL && !two_sided) {
        return report_fail(problems, "%s: --center-freq needs complex input, not %s", info->name,
                           dtype_name(info->layout.type));
    }
    if (center != NULL && info->rate == 0) {
        return report_fail(problems, "%s: --center-freq needs the sample rate; give --rate",
                           info->name);
    }
    const double rate = info->rate != 0 ? info->rate : 1;
    const double own = two_sided && info->rate != 0 ? info->center_frequency : 0;
    const double middle = center != NULL ? *center : own;
    *found = (band){two_sided, rate, middle, two_sided ? middle - rate / 2 : 0, middle + rate / 2};
    return true;
}

void band_warn_of_no_rate(const source_info *info, report *problems) {
    if (info->rate == 0) {
        report_warn(problems,
                    "%s: there is no sample rate, so frequencies are in cycles per sample; give "
                    "--rate",
                    info->name);
    }
}
