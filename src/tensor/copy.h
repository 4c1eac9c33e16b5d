/* Moving elements of any size between strided arrays. Strides count elements. The buffers need no
 * alignment and must not overlap. */
#ifndef TENSOR_COPY_H
#define TENSOR_COPY_H

#include "tensor/layout.h"

/* to[c · to_stride + r] = from[r · from_stride + c], in tiles that suit the caches. */
void copy_transposed(void *to, size_t to_stride, const void *from, size_t from_stride, size_t rows,
                     size_t columns, size_t element_size);

/* `count` runs of `bytes`, whose starts are so many bytes apart. It costs nothing to set up. */
void copy_runs(void *to, size_t to_step, const void *from, size_t from_step, size_t count,
               size_t bytes);

/* The same for runs of any size that may also be read backward. */
void copy_stepped(void *to, size_t to_step, const void *from, ptrdiff_t from_step, size_t count,
                  size_t bytes);

/* Copies a box of `shape`, whose axes may lie in any order on either side: this permutes, crops
 * and pads. A stride of 0 in `from_strides` repeats. */
void copy_strided(void *to, const size_t *to_strides, const void *from, const size_t *from_strides,
                  size_t rank, const size_t *shape, size_t element_size);

/* to[i · to_stride] = from[i · from_stride] */
static inline void copy_spaced(void *to, size_t to_stride, const void *from, size_t from_stride,
                               size_t count, size_t size) {
    copy_strided(to, &to_stride, from, &from_stride, 1, &count, size);
}

/* Elements `first` to first + count − 1 of such a box, counted in C order, to a plain array. */
void copy_range(void *to, const void *from, const size_t *from_strides, size_t rank,
                const size_t *shape, size_t element_size, size_t first, size_t count);

/* The largest box that starts such a range, which is not empty, and lies inside it. */
typedef struct {
    size_t shape[MAX_RANK];
    size_t plain_strides[MAX_RANK]; /* of the box alone, in C order */
    size_t elements;
    size_t offset, span; /* what it covers of the strided array */
} range_box;
range_box first_box_of_range(const size_t *strides, size_t rank, const size_t *shape, size_t first,
                             size_t count);

#endif
