#include "jobs/analysis/window_option.h"

#include <math.h>
#include <stdlib.h>

#include "io/source.h"

static bool load_weights(source *input, report *problems, window *taper) {
    const source_info *info = source_describe(input);
    if (info->layout.rank != 1 || info->layout.type.is_complex) {
        return report_fail(problems, "%s: --window needs a real 1-D tensor, not %s %s", info->name,
                           dtype_name(info->layout.type), layout_shape_text(&info->layout).text);
    }
    void *values = NULL;
    if (!source_load(input, dtype_working(FFTK_DOUBLE, false), &values)) {
        return false;
    }
    *taper = (window){.kind = WINDOW_GIVEN, .length = info->layout.shape[0], .values = values};
    for (size_t i = 0; i < taper->length; i++) {
        if (!isfinite(taper->values[i])) {
            return report_fail(problems, "%s: weight %zu of --window is not finite", info->name, i);
        }
    }
    return taper->length > 0 || report_fail(problems, "%s: --window is empty", info->name);
}

bool window_load(const char *name, const resources *limits, window *taper) {
    *taper = (window){.kind = WINDOW_HANN};
    if (name == NULL || window_parse(name, taper)) {
        return true;
    }
    if (format_from_extension(name) == FORMAT_UNSPECIFIED) {
        return report_fail(limits->report,
                           "--window %s: expected hann, hamming, blackman, blackmanharris, "
                           "flattop, rect, kaiser:BETA with BETA from 0 to %d, or FILE.npy",
                           name, KAISER_BETA_LIMIT);
    }
    source *input = NULL;
    if (!source_open(name, &(source_request){0}, limits, &input)) {
        return false;
    }
    const bool ok = load_weights(input, limits->report, taper);
    source_close(input);
    return ok;
}

void window_release(window *taper) {
    free(taper->values);
    taper->values = NULL;
}

bool window_fit(window *taper, size_t length, size_t size, report *problems) {
    if (length > size) {
        return report_fail(problems, "--win-length %zu is more than --size %zu", length, size);
    }
    if (taper->kind == WINDOW_GIVEN && taper->length != length) {
        return report_fail(problems, "--window has %zu weights, but %s is %zu", taper->length,
                           length == size ? "--size" : "--win-length", length);
    }
    taper->length = length;
    return true;
}
