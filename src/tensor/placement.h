/* Padding, cutting and shifting, as one operation. */
#ifndef TENSOR_PLACEMENT_H
#define TENSOR_PLACEMENT_H

#include <stdbool.h>
#include <stddef.h>

/* Along one axis: for i below `count`, element (from + i) mod from_length goes to
 * (to + i) mod to_length. All other results are zero. */
typedef struct {
    size_t from_length, to_length;
    size_t count, from, to;
} placement;

/* Pads or cuts at the end. */
placement placement_resize(size_t from_length, size_t to_length);

/* Pads or cuts about the centre, and moves the centre to index 0: ifftshift. */
placement placement_uncentre(size_t from_length, size_t to_length);

/* Takes each element back to where it came from, which is also the adjoint. */
placement placement_reversed(placement forward);

bool placement_is_identity(const placement *move);

/* Results that are neighbours in the input too, or that are all zero. */
typedef struct {
    size_t count;
    bool is_zero;
    size_t from;
} placement_run;

/* The run that starts at result `to`. */
placement_run placement_run_at(const placement *move, size_t to);

/* Applies one placement to each axis of a C-order tensor. The buffers must not overlap. */
void place(size_t rank, const placement *moves, size_t element_size, void *to, const void *from);

#endif
