#include "ops/analysis/frame_options.h"

#include "base/checked.h"
#include "data/signals.h"
#include "ops/analysis/window_option.h"

bool frame_options_resolve(const frame_options *options, size_t fallback_size,
                           const resources *limits, framing *cut, window *taper) {
    if (!window_load(options->window, limits, taper)) {
        return false;
    }
    size_t size = options->size != 0 ? options->size : fallback_size;
    if (size == 0) {
        size = taper->length != 0 && options->win_length == 0 ? taper->length : STFT_DEFAULT_SIZE;
    }
    const size_t length = options->win_length != 0 ? options->win_length : size;
    const size_t hop = options->hop != 0 ? options->hop : size_max(length / 4, 1);
    *cut = framing_padded(size, hop, options->pad);
    return window_fit(taper, length, size, limits->report);
}

dtype frame_options_type(const frame_options *options, const stream *input) {
    return dtype_working(options->precision, input->layout.type.is_complex);
}

bool frame_options_open(const frame_options *options, stream *input, framing *cut,
                        analyser **engine) {
    const resources *limits = input->limits;
    window taper;
    const bool well = frame_options_resolve(options, 0, limits, cut, &taper) &&
                      signals_require_frame(input, cut) &&
                      analyser_create(&(analyser_spec){frame_options_type(options, input),
                                                       cut->size, cut->hop, &taper, DETREND_NONE},
                                      limits, engine);
    window_release(&taper);
    return well;
}
