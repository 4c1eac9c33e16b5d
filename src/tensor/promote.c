#include "tensor/promote.h"

#include "base/checked.h"

static size_t width_of(scalar_type part) {
    return dtype_size((dtype){part, false});
}

static bool is_pcm(scalar_type part) {
    return part >= SCALAR_PCMU8 && part <= SCALAR_PCM32;
}

/* The bytes of the widest of each kind, or 0. */
typedef struct {
    size_t with_sign, without_sign, floating;
    bool has_half, has_brain_half;
} widest_parts;

static void widen(widest_parts *widest, dtype type) {
    const scalar_type part = dtype_kind(type) == KIND_SCALED
                                 ? dtype_working(dtype_precision(type), false).part
                                 : type.part;
    size_t *held = dtype_kind(type) != KIND_INTEGER ? &widest->floating
                   : part >= SCALAR_UINT8           ? &widest->without_sign
                                                    : &widest->with_sign;
    *held = size_max(*held, part == SCALAR_BOOL ? 0 : width_of(part));
    widest->has_half = widest->has_half || part == SCALAR_FLOAT16;
    widest->has_brain_half = widest->has_brain_half || part == SCALAR_BFLOAT16;
}

static scalar_type common_part(const widest_parts *widest) {
    if (widest->floating == 0) {
        const bool has_sign = widest->with_sign > 0;
        const size_t bytes = size_max(widest->with_sign, (has_sign ? 2 : 1) * widest->without_sign);
        scalar_type part = has_sign ? SCALAR_INT8 : SCALAR_UINT8;
        while (bytes <= sizeof(double) && width_of(part) < bytes) {
            part++;
        }
        return bytes > sizeof(double) ? SCALAR_FLOAT64 : part;
    }
    const size_t bytes =
        size_max(widest->floating, 2 * size_max(widest->with_sign, widest->without_sign));
    if (bytes < sizeof(float) && widest->has_half != widest->has_brain_half) {
        return widest->has_half ? SCALAR_FLOAT16 : SCALAR_BFLOAT16;
    }
    return bytes <= sizeof(float) ? SCALAR_FLOAT32 : SCALAR_FLOAT64;
}

dtype dtype_promote(const dtype *types, size_t count) {
    widest_parts widest = {0};
    dtype result = types[0];
    bool are_alike = true;
    for (size_t i = 0; i < count; i++) {
        const scalar_type part = types[i].part;
        are_alike = are_alike && (part == result.part || (is_pcm(part) && is_pcm(result.part)));
        result.part = part > result.part ? part : result.part;
        result.is_complex = result.is_complex || types[i].is_complex;
        widen(&widest, types[i]);
    }
    for (size_t i = 0; result.part == SCALAR_IQU8 && i < count; i++) { /* it has no zero */
        are_alike = are_alike && types[i].is_complex == result.is_complex;
    }
    result.part = are_alike ? result.part : common_part(&widest);
    return result;
}
