#include "signal/framing.h"

#include "base/checked.h"

framing framing_padded(size_t size, size_t hop, pad_mode pad) {
    const size_t margin = pad == PAD_NONE ? 0 : size / 2;
    return (framing){size, hop, margin, margin, pad == PAD_REFLECT};
}

size_t framing_count(const framing *cut, size_t length) {
    const size_t padded = size_add(length, size_add(cut->before, cut->after));
    return length == 0 || padded < cut->size ? 0 : 1 + (padded - cut->size) / cut->hop;
}

size_t framing_span(const framing *cut, size_t frames) {
    return size_add(size_mul(frames - 1, cut->hop), cut->size);
}

size_t framing_mirror(ptrdiff_t position, size_t length) {
    if (length == 1) {
        return 0;
    }
    const size_t period = 2 * (length - 1);
    const size_t phase = (size_t)(position < 0 ? -position : position) % period;
    return phase < length ? phase : period - phase;
}
