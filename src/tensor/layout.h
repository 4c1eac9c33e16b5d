/* The type, shape and storage order of a tensor.
 *
 * Fortran order is C order with the axes reversed, and so is interleaved audio. Code that moves
 * data therefore works on the stored shape, where axis 0 is the outermost. */
#ifndef TENSOR_LAYOUT_H
#define TENSOR_LAYOUT_H

#include <stdint.h>

#include "tensor/dtype.h"

enum { MAX_RANK = 32 };

/* The length of the outermost stored axis of a stream that has not ended. */
#define LENGTH_UNKNOWN SIZE_MAX

typedef enum { ORDER_C, ORDER_F } storage_order;

typedef struct {
    dtype type;
    storage_order order;
    size_t rank;
    size_t shape[MAX_RANK]; /* as the user numbers the axes */
} layout;

/* Where an axis stands in the stored shape, and the other way round. */
size_t layout_stored_axis(const layout *tensor, size_t axis);

/* The same bytes as a C-order tensor. */
layout layout_stored(const layout *tensor);

bool layout_is_known(const layout *tensor);

/* SIZE_MAX if unknown or too large to count. */
size_t layout_elements(const layout *tensor);
size_t layout_bytes(const layout *tensor);

/* The elements in one step of the outermost stored axis. */
size_t layout_slice_elements(const layout *tensor);

/* Gives an unknown length the value that `elements` make. */
void layout_settle(layout *tensor, size_t elements);

void layout_drop_axis(layout *tensor, size_t axis);

/* False when both orders give the same bytes. */
bool layout_order_matters(const layout *tensor);

/* "(2, 1024)" or "(184,)", for messages and headers. */
typedef struct {
    char text[MAX_RANK * 22 + 4];
} shape_text;
shape_text layout_shape_text(const layout *tensor);

#endif
