#include "ops/analysis/window_option.h"

#include <math.h>
#include <stdlib.h>

#include "data/store.h"
#include "data/stream.h"
#include "formats/catalog.h"
#include "formats/open.h"

static bool load_weights(stream *input, report *problems, window *taper) {
    if (input->layout.rank != 1 || input->layout.type.is_complex) {
        return report_fail(problems, "%s: --window needs a real 1-D tensor, not %s %s", input->name,
                           dtype_name(input->layout.type), layout_shape_text(&input->layout).text);
    }
    void *values = NULL;
    if (!stream_load(input, dtype_working(FFTK_DOUBLE, false), &values)) {
        return false;
    }
    *taper = (window){.kind = WINDOW_GIVEN, .length = input->layout.shape[0], .values = values};
    for (size_t i = 0; i < taper->length; i++) {
        if (!isfinite(taper->values[i])) {
            return report_fail(problems, "%s: weight %zu of --window is not finite", input->name,
                               i);
        }
    }
    return taper->length > 0 || report_fail(problems, "%s: --window is empty", input->name);
}

bool window_load(const char *name, const resources *limits, window *taper) {
    *taper = (window){.kind = WINDOW_HANN};
    if (name == NULL || window_parse(name, taper)) {
        return true;
    }
    if (format_from_extension(name) == &no_format) {
        return report_fail(limits->report,
                           "--window %s: expected hann, hamming, blackman, blackmanharris, "
                           "flattop, rect, kaiser:BETA with BETA from 0 to %d, or FILE.npy",
                           name, KAISER_BETA_LIMIT);
    }
    stream *input = file_open(name, &(read_request){.role = ROLE_SIDE}, limits, NULL);
    if (input == NULL) {
        return false;
    }
    const bool ok = load_weights(input, limits->report, taper);
    stream_close(input);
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
