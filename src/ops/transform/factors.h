/* Elementwise work on complex numbers of a working type. Each product is rounded once. */
#ifndef OPS_TRANSFORM_FACTORS_H
#define OPS_TRANSFORM_FACTORS_H

#include "fft/roots.h"
#include "tensor/dtype.h"

/* The powers of w = exp(∓2πi / order), with the upper sign for a forward transform. */
typedef struct {
    const root_table *table;
    fftk_direction direction;
} unit_roots;

/* to[j · to_step] = factor · from[j · from_step], for real numbers. */
void scale_reals(scalar_type part, void *to, ptrdiff_t to_step, const void *from,
                 ptrdiff_t from_step, size_t count, double factor);

/* This one takes a real type too. */
void multiply_by_real(dtype type, void *elements, size_t count, double factor);

/* Element j is multiplied by w^(first + step · j). Each exponent must be below the order. */
void multiply_by_twiddles(dtype type, void *elements, size_t count, const unit_roots *w,
                          size_t first, size_t step);

/* Element j is multiplied by scale · w^((first + j)²). */
void multiply_by_chirp(dtype type, void *elements, size_t count, const unit_roots *w, size_t first,
                       double scale);

/* to[j · to_step] = from[j · from_step], or its conjugate. */
void copy_complex(dtype type, void *to, ptrdiff_t to_step, const void *from, ptrdiff_t from_step,
                  size_t count, bool conjugate);

void fill_with_ones(dtype type, void *elements, size_t count);
void drop_imaginary_part(dtype type, void *element);
void reverse_elements(dtype type, void *elements, size_t count, bool conjugate);

#endif
