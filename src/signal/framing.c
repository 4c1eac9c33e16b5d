#include "signal/framing.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/checked.h"

framing framing_padded(size_t size, size_t hop, pad_mode pad) {
    const size_t margin = pad == PAD_NONE ? 0 : size / 2;
    return (framing){size, hop, margin, margin, pad == PAD_REFLECT ? EDGES_EVEN : EDGES_ZERO};
}

size_t framing_count(const framing *cut, size_t length) {
    const size_t padded = size_add(length, size_add(cut->before, cut->after));
    return length == 0 || padded < cut->size ? 0 : 1 + (padded - cut->size) / cut->hop;
}

size_t framing_span(const framing *cut, size_t frames) {
    return size_add(size_mul(frames - 1, cut->hop), cut->size);
}

ptrdiff_t framing_start(const framing *cut, size_t frame) {
    return (ptrdiff_t)size_min(size_mul(frame, cut->hop), PTRDIFF_MAX / 2) - (ptrdiff_t)cut->before;
}

/* The parts of a row's samples, by their place in the signal. */
typedef struct {
    void *row;
    ptrdiff_t start, parts;
    bool is_double;
} padded_row;

static double part_at(const padded_row *all, ptrdiff_t sample, ptrdiff_t part) {
    const ptrdiff_t at = (sample - all->start) * all->parts + part;
    return all->is_double ? ((const double *)all->row)[at] : ((const float *)all->row)[at];
}

/* An image that is beyond the type stops at its limit, since an infinity would spoil a frame. */
static double odd_image(const padded_row *all, double edge, double image) {
    const double most = all->is_double ? DBL_MAX : FLT_MAX;
    const double value = fabs(edge) > 1 ? 2 * (edge - image / 2) : 2 * edge - image;
    return fabs(value) > most && isfinite(edge) && isfinite(image) ? copysign(most, value) : value;
}

/* Each sample mirrors one that is nearer the signal, so a short signal bounces as often as needed
 * if they are made outward, from both ends in turn. */
static void reflect(const padded_row *all, edge_rule edges, ptrdiff_t edge, ptrdiff_t distance,
                    bool is_lone) {
    for (ptrdiff_t part = 0; part < all->parts; part++) {
        const double image = part_at(all, is_lone ? edge : edge - distance, part);
        const double value =
            edges == EDGES_ODD ? odd_image(all, part_at(all, edge, part), image) : image;
        const ptrdiff_t at = (edge + distance - all->start) * all->parts + part;
        if (all->is_double) {
            ((double *)all->row)[at] = value;
        } else {
            ((float *)all->row)[at] = (float)value;
        }
    }
}

void framing_pad(const framing *cut, dtype type, void *row, size_t first, size_t frames,
                 size_t length) {
    const ptrdiff_t size = (ptrdiff_t)dtype_size(type);
    const ptrdiff_t start = framing_start(cut, first);
    const ptrdiff_t end = start + (ptrdiff_t)framing_span(cut, frames);
    const ptrdiff_t last = (ptrdiff_t)size_min(length, PTRDIFF_MAX / 2) - 1;
    if (start < 0) {
        memset(row, 0, (size_t)(((end < 0 ? end : 0) - start) * size));
    }
    if (end > last + 1) {
        const ptrdiff_t from = last + 1 > start ? last + 1 : start;
        memset((char *)row + (from - start) * size, 0, (size_t)((end - from) * size));
    }
    if (cut->edges == EDGES_ZERO || cut->edges == EDGES_PREDICTED ||
        (start >= 0 && end <= last + 1)) {
        return;
    }
    const padded_row all = {row, start, type.is_complex ? 2 : 1,
                            dtype_precision(type) == FFTK_DOUBLE};
    for (ptrdiff_t distance = 1; distance <= (ptrdiff_t)cut->before; distance++) {
        if (-distance >= start - 1) {
            reflect(&all, cut->edges, 0, -distance, last == 0);
        }
        if (last + distance <= end && last - distance >= start - 1) {
            reflect(&all, cut->edges, last, distance, last == 0);
        }
    }
}
