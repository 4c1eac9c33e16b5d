/* A part of a matrix that is kept as stripes of a few columns. */
#ifndef BASE_SLAB_H
#define BASE_SLAB_H

#include <stddef.h>

/* A rectangle whose sides lie on the borders of stripes. */
typedef struct {
    size_t row, rows, column, columns, element_size;
} slab;

#endif
