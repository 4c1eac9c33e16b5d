/* Only real products have kernels. Interleaved complex rows are real rows of twice the length, and
 * each w in W is packed as the real block [re w, im w; −im w, re w], which costs no extra
 * arithmetic and no shuffle.
 *
 * Packed W is a series of panels, each of a few vectors' width and of the whole depth. */
#ifndef TENSOR_MATMUL_KERNELS_H
#define TENSOR_MATMUL_KERNELS_H

#include "tensor/matmul.h"

enum { MATMUL_TILE_ROWS = 6 };

/* Rows times the columns `first` up to `end`, all counted in reals. `first` starts a panel. */
typedef struct {
    matmul_rows rows;
    const void *packed;
    size_t depth, first, end;
} real_product;

typedef struct {
    size_t lanes, panel_width;
    void (*pack_panel)(const matmul_weights *w, void *packed, size_t panel);
    void (*multiply)(const real_product *product);
    /* The count is of reals. */
    void (*dot)(bool is_complex, const void *a, const void *b, size_t count, long double sum[2]);
} matmul_kernels;

#endif
