/* Changing a stored tensor of any size from C to Fortran order, or back. Sources and sinks both do
 * it through this. */
#ifndef DATA_VIEWS_REORDER_H
#define DATA_VIEWS_REORDER_H

#include "base/resources.h"
#include "tensor/layout.h"

/* Both move runs of elements, from many threads at once. */
typedef struct {
    bool (*read)(void *context, void *elements, size_t first, size_t count);
    bool (*write)(void *context, const void *elements, size_t first, size_t count);
    void *context;
} reorder_ends;

/* Copies all of it. `tensor` describes what is read: its length is known, and its order matters. */
bool reorder_tensor(const layout *tensor, const reorder_ends *ends, const resources *limits);

/* The same for any new order of the axes of a C-order tensor: axis i of the result is axes[i]. */
bool permute_tensor(const layout *tensor, const size_t *axes, const reorder_ends *ends,
                    const resources *limits);

/* A matrix of a few long rows needs no copy: a stretch of its interleaved form is one run of each
 * row. `rows` describes the matrix as it is stored. This reads the stretch from the rows into
 * `elements` if ends->read is given, and otherwise writes it to them. */
bool reorder_stretch(const layout *rows, const reorder_ends *ends, void *elements, size_t first,
                     size_t count, report *problems);

#endif
