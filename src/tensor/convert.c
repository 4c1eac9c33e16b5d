#include "tensor/convert.h"

#include <stdint.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "tensor/convert_kernels.h"
#include "tensor/dispatch.h"
#include "tensor/integer.h"

ISA_TABLES(convert_kernels, converters);

enum { CHUNK = 512 }; /* elements that go through the steps together, in the first-level cache */

/* No floating type holds these, so they pass through none. */
static size_t convert_long_integers(dtype to_type, char *to, dtype from_type, const char *from,
                                    size_t count) {
    size_t saturated = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t parts[2] = {0, 0};
        memcpy(parts, from + i * dtype_size(from_type), dtype_size(from_type));
        for (size_t part = 0; part < (to_type.is_complex ? 2 : 1); part++) {
            if (to_type.part != from_type.part && parts[part] > INT64_MAX) {
                parts[part] = to_type.part == SCALAR_INT64 ? INT64_MAX : 0;
                saturated++;
            }
        }
        memcpy(to + i * dtype_size(to_type), parts, dtype_size(to_type));
    }
    return saturated;
}

/* Folds the bits that a double might lose into one, which a narrower float then rounds once. */
static void decode_with_sticky_bit(double *to, scalar_type type, const char *from, size_t count) {
    const uint64_t low_bits = 0x7ff;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, from + i * sizeof bits, sizeof bits);
        exact_integer value = integer_from_bits(type, bits);
        if (value.size >> 53 != 0) {
            value.size = (value.size | ((value.size & low_bits) + low_bits)) & ~low_bits;
        }
        to[i] = integer_value(value);
    }
}

typedef struct {
    dtype to, from;
    scalar_type through;
    const convert_kernels *kernels;
    bool rounds; /* before an encoder that would cut */
} route;

static route find_route(dtype to, dtype from, bool to_nearest) {
    /* A float does not hold an IQ byte exactly, but one division rounds it to the nearest. */
    const bool single = (scalars[to.part].is_narrow && scalars[from.part].is_narrow) ||
                        (to.part == SCALAR_FLOAT32 && from.part == SCALAR_IQU8);
    const fftk_precision precision = single ? FFTK_SINGLE : FFTK_DOUBLE;
    const bool has_fractions = dtype_kind(from) == KIND_FLOAT || dtype_kind(from) == KIND_SCALED;
    return (route){to, from, dtype_working(precision, false).part,
                   converters[isa_in_use()][precision],
                   to_nearest && has_fractions && dtype_kind(to) == KIND_INTEGER};
}

/* Decodes, adds or drops the imaginary parts, rounds, and encodes. A step that changes nothing is
 * left out, and the last one writes straight to `to`. */
static size_t convert_chunk(const route *way, void *to, const void *from, size_t count) {
    _Alignas(CACHE_LINE) double decoded[2 * CHUNK];
    _Alignas(CACHE_LINE) double reshaped[2 * CHUNK];
    const convert_kernels *kernels = way->kernels;
    const bool reshapes = way->to.is_complex != way->from.is_complex;
    const bool encodes = way->to.part != way->through;
    const size_t from_scalars = way->from.is_complex ? 2 * count : count;
    if (is_long_integer(way->from) && dtype_kind(way->to) == KIND_FLOAT && encodes) {
        decode_with_sticky_bit(decoded, way->from.part, from, from_scalars);
        from = decoded;
    } else if (way->from.part != way->through) {
        void *next = reshapes || encodes ? decoded : to;
        kernels->decode[way->from.part](next, from, from_scalars);
        from = next;
    }
    if (reshapes) {
        void *next = encodes ? reshaped : to;
        (way->to.is_complex            ? kernels->add_imaginary
         : way->to.part == SCALAR_BOOL ? kernels->add_magnitudes
                                       : kernels->drop_imaginary)(next, from, count);
        from = next;
    }
    const size_t to_scalars = way->to.is_complex ? 2 * count : count;
    if (way->rounds) {
        kernels->round(reshaped, from, to_scalars);
        from = reshaped;
    }
    return encodes ? kernels->encode[way->to.part](to, from, to_scalars) : 0;
}

static size_t convert_in_chunks(const route *way, char *to, const char *from, size_t count) {
    const size_t to_size = dtype_size(way->to);
    const size_t from_size = dtype_size(way->from);
    size_t lost = 0;
    for (size_t done = 0; done < count; done += CHUNK) {
        lost += convert_chunk(way, to + done * to_size, from + done * from_size,
                              size_min(CHUNK, count - done));
    }
    return lost;
}

static void convert_either_way(dtype to_type, void *to, dtype from_type, const void *from,
                               size_t count, bool to_nearest, convert_losses *losses) {
    if (count == 0) {
        return;
    }
    if (dtype_equal(to_type, from_type)) {
        memcpy(to, from, count * dtype_size(to_type));
        return;
    }
    const route way = find_route(to_type, from_type, to_nearest);
    const size_t lost = is_long_integer(to_type) && is_long_integer(from_type)
                            ? convert_long_integers(to_type, to, from_type, from, count)
                            : convert_in_chunks(&way, to, from, count);
    if (losses != NULL) {
        const scalar_kind kind = dtype_kind(to_type);
        *(kind == KIND_SCALED  ? &losses->clipped
          : kind == KIND_FLOAT ? &losses->overflowed
                               : &losses->saturated) += lost;
    }
}

void convert(dtype to_type, void *to, dtype from_type, const void *from, size_t count,
             convert_losses *losses) {
    convert_either_way(to_type, to, from_type, from, count, false, losses);
}

void convert_nearest(dtype to_type, void *to, dtype from_type, const void *from, size_t count,
                     convert_losses *losses) {
    convert_either_way(to_type, to, from_type, from, count, true, losses);
}

/* Inlined for each size, which makes the inner loop one instruction. */
static inline void reverse_each(unsigned char *bytes, size_t size, size_t count) {
    for (size_t i = 0; i < count; i++, bytes += size) {
        uint64_t word = 0;
        memcpy(&word, bytes, size);
        word = __builtin_bswap64(word);
        memcpy(bytes, (unsigned char *)&word + sizeof word - size, size);
    }
}

void convert_byte_order(dtype type, byte_order order, void *elements, size_t count) {
    const byte_order foreign = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? BYTES_LITTLE : BYTES_BIG;
    const size_t parts = type.is_complex ? 2 * count : count;
    switch (order == foreign ? scalars[type.part].bytes : 1) {
    case 2:
        reverse_each(elements, 2, parts);
        break;
    case 3:
        reverse_each(elements, 3, parts);
        break;
    case 4:
        reverse_each(elements, 4, parts);
        break;
    case 8:
        reverse_each(elements, 8, parts);
        break;
    default:
        break;
    }
}
