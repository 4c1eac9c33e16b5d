/* Copying a tensor of any size from C to Fortran order, or back. */
#ifndef IO_VIEWS_REVERSE_H
#define IO_VIEWS_REVERSE_H

#include "base/resources.h"
#include "tensor/layout.h"

/* Both move runs of elements, from many threads at once. */
typedef struct {
    bool (*read)(void *context, void *elements, size_t first, size_t count);
    bool (*write)(void *context, const void *elements, size_t first, size_t count);
    void *context;
} reverse_ends;

/* `tensor` describes what is read. Its length is known, and its order matters. */
bool reverse_order(const layout *tensor, const reverse_ends *ends, const resources *limits);

#endif
