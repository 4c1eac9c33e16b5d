#include "ops/analysis/kaldi_frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "data/signals.h"
#include "ops/analysis/window_option.h"
#include "signal/kernels.h"

enum { FULL_SCALE = 32768, WINDOW_MS = 25, HOP_MS = 10 };

static size_t samples_in(double rate, double milliseconds) {
    return (size_t)fmin(fmax(rate * milliseconds / 1000, 1), 0x1p48);
}

/* Kaldi's windows are symmetric: the periodic one of a sample less, with its first weight repeated.
 * Povey's is Hann's to the power 0.85. */
static bool fill_weights(const char *name, size_t length, const resources *limits,
                         double *weights) {
    window taper;
    const bool well =
        window_load(name, limits, &taper) && window_fit(&taper, length, length, limits->report);
    if (well && (taper.kind == WINDOW_GIVEN || length == 1)) {
        window_fill(&taper, length, weights);
    } else if (well) {
        taper.length = length - 1;
        window_fill(&taper, length - 1, weights);
        weights[length - 1] = weights[0];
    }
    for (size_t i = 0; well && i < length; i++) {
        weights[i] = FULL_SCALE * (name != NULL ? weights[i] : pow(fmax(weights[i], 0), 0.85));
    }
    window_release(&taper);
    return well;
}

bool kaldi_frames_open(const frame_options *options, stream *input, framing *cut, size_t *size,
                       analyser **engine) {
    const resources *limits = input->limits;
    const double rate = signals_rate(input);
    const size_t length =
        options->win_length != 0 ? options->win_length : samples_in(rate, WINDOW_MS);
    *cut = framing_padded(length, options->hop != 0 ? options->hop : samples_in(rate, HOP_MS),
                          options->pad);
    *size = size_max(options->size, 1);
    while (options->size == 0 && *size < length) {
        *size = size_mul(*size, 2);
    }
    if (length > *size) {
        return report_fail(limits->report, "--win-length %zu is more than --size %zu", length,
                           *size);
    }
    if (!signals_require_frame(input, cut) ||
        !budget_require(limits, size_mul(*size, sizeof(double)), "frames of size %zu", *size)) {
        return false;
    }
    window taper = {.kind = WINDOW_GIVEN, .length = *size, .values = calloc(*size, sizeof(double))};
    const analyser_spec spec = {
        frame_options_type(options, input), *size, *size, &taper, DETREND_NONE, false, false};
    const bool well = (taper.values != NULL || report_no_memory(limits->report)) &&
                      fill_weights(options->window, length, limits, taper.values) &&
                      analyser_create(&spec, limits, engine);
    window_release(&taper);
    return well;
}

/* y[i] = x[i] − 0.97·x[i − 1], where the first sample also stands for the one before it. */
void kaldi_frames_make(dtype type, const framing *cut, size_t size, const void *samples,
                       size_t count, void *to) {
    static const float single_taps[] = {-0.97F, 1};
    static const double double_taps[] = {-0.97, 1};
    const bool is_single = dtype_precision(type) == FFTK_SINGLE;
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(type));
    const size_t bytes = dtype_size(type);
    char *centred = (char *)to + count * size * bytes;
    for (size_t i = 0; i < count; i++) {
        const char *from = (const char *)samples + i * cut->hop * bytes;
        char *frame = (char *)to + i * size * bytes;
        const double mean = kernels->sum(from, cut->size) / (double)cut->size;
        memcpy(centred, from, bytes);
        memcpy(centred + bytes, from, cut->size * bytes);
        kernels->rescale(centred, cut->size + 1, -INFINITY, 1, -mean);
        kernels->slide(frame, centred, is_single ? (const void *)single_taps : double_taps, 2,
                       cut->size);
        memset(frame + cut->size * bytes, 0, (size - cut->size) * bytes);
    }
}
