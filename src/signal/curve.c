#include "signal/curve.h"

#include <math.h>

#include "base/checked.h"

/* Newton's divided differences, multiplied out. */
void curve_fit(curve_function *at, const void *context, long double middle, long double width,
               size_t terms, double *to, size_t stride) {
    long double points[MOST_TERMS];
    long double values[MOST_TERMS];
    for (size_t i = 0; i < terms; i++) {
        points[i] = cos(M_PI * ((double)i + 0.5) / (double)terms) / 2;
        values[i] = at(context, middle + points[i] * width);
    }
    for (size_t order = 1; order < terms; order++) {
        for (size_t i = terms; i-- > order;) {
            values[i] = (values[i] - values[i - 1]) / (points[i] - points[i - order]);
        }
    }
    for (size_t point = terms - 1; point-- > 0;) {
        for (size_t i = point; i + 1 < terms; i++) {
            values[i] -= points[point] * values[i + 1];
        }
    }
    for (size_t i = 0; i < terms; i++) {
        to[i * stride] = (double)values[i];
    }
}

void long_curve_fit(long_curve *self, curve_function *at, const void *context, size_t length) {
    self->piece_length = size_ceil_div(length, CURVE_PIECES);
    for (size_t i = 0; i < CURVE_PIECES; i++) {
        curve_fit(at, context, (i + 0.5L) * self->piece_length, self->piece_length, MOST_TERMS,
                  self->terms[i], 1);
    }
}

void long_curve_apply(const long_curve *self, dtype type, void *to, const void *from, size_t first,
                      size_t count) {
    const whole_kernels *kernels = whole_kernels_for(dtype_precision(type));
    const size_t length = self->piece_length;
    for (size_t done = 0; done < count;) {
        const curve_piece piece = {self->terms[(first + done) / length], (first + done) % length,
                                   length};
        const size_t run = size_min(count - done, length - piece.first);
        kernels->taper((char *)to + done * dtype_size(type),
                       (const char *)from + done * dtype_size(type), &piece, run,
                       type.is_complex ? 2 : 1);
        done += run;
    }
}
