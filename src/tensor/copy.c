#include "tensor/copy.h"

#include <string.h>

#include "base/checked.h"
#include "tensor/copy_kernels.h"
#include "tensor/copy_narrow.h"
#include "tensor/dispatch.h"

ISA_TABLES(copy_kernels, copiers);

/* Without vectors, lines are used a little at a time, and those of a wide tile would evict each
 * other when the stride is a power of two. */
enum { VECTOR_TILE_SIDE = 64, PLAIN_TILE_SIDE = 16, SHORT_LINE = 8 };

typedef struct {
    size_t length, to, from; /* the strides are in elements */
} copy_axis;

/* Inlined for each common size, which makes the memcpy one move. */
static inline __attribute__((always_inline)) void
copy_plane_of(char *to, const char *from, copy_axis outer, copy_axis inner, size_t size) {
    for (size_t i = 0; i < outer.length; i++, to += outer.to * size, from += outer.from * size) {
        for (size_t k = 0; k < inner.length; k++) {
            memcpy(to + k * inner.to * size, from + k * inner.from * size, size);
        }
    }
}

static void copy_plane(char *to, const char *from, copy_axis outer, copy_axis inner, size_t size) {
    if (inner.length < SHORT_LINE && outer.length > inner.length) {
        const copy_axis longer = outer;
        outer = inner;
        inner = longer;
    }
#define PLANE_CASE(bytes)                                                                          \
    case bytes:                                                                                    \
        copy_plane_of(to, from, outer, inner, bytes);                                              \
        break;
    switch (size) {
        PLANE_CASE(1)
        PLANE_CASE(2)
        PLANE_CASE(4)
        PLANE_CASE(8)
        PLANE_CASE(16)
    default:
        copy_plane_of(to, from, outer, inner, size);
    }
}

static const copy_kernels *kernels_for(size_t element_size) {
    return element_size == sizeof(float)    ? copiers[isa_in_use()][FFTK_SINGLE]
           : element_size == sizeof(double) ? copiers[isa_in_use()][FFTK_DOUBLE]
           : element_size == 2              ? &short_copiers
           : element_size == 1              ? &byte_copiers
                                            : NULL;
}

static void copy_tile(const copy_kernels *kernels, char *to, const char *from, copy_axis outer,
                      copy_axis inner, size_t size) {
    copied_corner done = {0, 0};
    if (kernels != NULL && inner.to == 1 && outer.from == 1) {
        done = kernels->transpose(to, outer.to, from, inner.from, inner.length, outer.length);
    }
    if (done.rows < inner.length) {
        copy_plane(to + done.rows * inner.to * size, from + done.rows * inner.from * size, outer,
                   (copy_axis){inner.length - done.rows, inner.to, inner.from}, size);
    }
    if (done.rows > 0 && done.columns < outer.length) {
        copy_plane(to + done.columns * outer.to * size, from + done.columns * outer.from * size,
                   (copy_axis){outer.length - done.columns, outer.to, outer.from},
                   (copy_axis){done.rows, inner.to, inner.from}, size);
    }
}

static size_t tile_length(size_t side, size_t other_length) {
    return size_round_up(side * side / size_min(other_length, side), side);
}

static void copy_tiles(const copy_kernels *kernels, char *to, const char *from, copy_axis outer,
                       copy_axis inner, size_t size) {
    const bool is_skinny = size_min(outer.length, inner.length) < SHORT_LINE;
    const size_t side = kernels != NULL || is_skinny ? VECTOR_TILE_SIDE : PLAIN_TILE_SIDE;
    const size_t outer_tile = tile_length(side, inner.length);
    const size_t inner_tile = tile_length(side, outer.length);
    for (size_t i = 0; i < outer.length; i += outer_tile) {
        for (size_t k = 0; k < inner.length; k += inner_tile) {
            copy_tile(kernels, to + (i * outer.to + k * inner.to) * size,
                      from + (i * outer.from + k * inner.from) * size,
                      (copy_axis){size_min(outer_tile, outer.length - i), outer.to, outer.from},
                      (copy_axis){size_min(inner_tile, inner.length - k), inner.to, inner.from},
                      size);
        }
    }
}

void copy_runs(void *to, size_t to_step, const void *from, size_t from_step, size_t count,
               size_t bytes) {
    /* Inlined for the short runs that are common, which a call of memcpy would take longer over. */
#define RUNS_OF(size)                                                                              \
    for (size_t i = 0; i < count; i++) {                                                           \
        memcpy((char *)to + i * to_step, (const char *)from + i * from_step, size);                \
    }
#define RUNS_CASE(size)                                                                            \
    case size:                                                                                     \
        RUNS_OF(size) break;
    switch (bytes) {
        RUNS_CASE(4)
        RUNS_CASE(8)
        RUNS_CASE(16)
        RUNS_CASE(64)
        RUNS_CASE(128)
    default:
        RUNS_OF(bytes)
    }
}

void copy_transposed(void *to, size_t to_stride, const void *from, size_t from_stride, size_t rows,
                     size_t columns, size_t element_size) {
    copy_strided(to, (size_t[]){1, to_stride}, from, (size_t[]){from_stride, 1}, 2,
                 (size_t[]){rows, columns}, element_size);
}

/* The axes of a copy, innermost in the destination first. Past the count are axes of length 1. */
typedef struct {
    size_t count;
    copy_axis axes[MAX_RANK + 2];
} copy_box;

static void insert_axis(copy_box *box, copy_axis axis) {
    size_t place = box->count++;
    for (; place > 0 && box->axes[place - 1].to > axis.to; place--) {
        box->axes[place] = box->axes[place - 1];
    }
    box->axes[place] = axis;
}

static void merge_axes(copy_box *box) {
    size_t kept = 0;
    for (size_t i = 0; i < box->count; i++) {
        const copy_axis next = box->axes[i];
        copy_axis *last = &box->axes[kept > 0 ? kept - 1 : 0];
        if (kept > 0 && next.to == last->to * last->length &&
            next.from == last->from * last->length) {
            last->length *= next.length;
        } else {
            box->axes[kept++] = next;
        }
    }
    box->count = kept;
    box->axes[kept] = box->axes[kept + 1] = (copy_axis){1, 0, 0};
}

/* A run that is contiguous on both sides becomes one element, whose size this returns. */
static size_t fuse_inner_run(copy_box *box, size_t size) {
    const copy_axis inner = box->axes[0];
    bool fuses = inner.to == 1 && inner.from == 1;
    for (size_t i = 1; i < box->count; i++) {
        fuses =
            fuses && box->axes[i].to % inner.length == 0 && box->axes[i].from % inner.length == 0;
    }
    if (!fuses) {
        return size;
    }
    for (size_t i = 0; i <= box->count; i++) {
        const copy_axis next = box->axes[i + 1];
        box->axes[i] = (copy_axis){next.length, next.to / inner.length, next.from / inner.length};
    }
    box->count--;
    return size * inner.length;
}

/* Tiles span the axis that is innermost in the destination and the one that is in the source. */
static void pick_second_axis(copy_box *box) {
    for (size_t i = 2; i < box->count; i++) {
        const copy_axis axis = box->axes[i];
        if (axis.from != 0 && axis.from < box->axes[1].from && axis.from < box->axes[0].from) {
            box->axes[i] = box->axes[1];
            box->axes[1] = axis;
        }
    }
}

static void copy_box_from(const copy_kernels *kernels, const copy_box *box, size_t axes, char *to,
                          const char *from, size_t size) {
    const copy_axis inner = box->axes[0];
    const bool has_runs = inner.to == 1 && inner.from == 1;
    if (axes <= 1 && has_runs) {
        memcpy(to, from, inner.length * size);
    } else if (axes <= 2 && !has_runs) {
        copy_tiles(kernels, to, from, box->axes[1], inner, size);
    } else {
        const copy_axis outer = box->axes[axes - 1];
        for (size_t i = 0; i < outer.length; i++) {
            copy_box_from(kernels, box, axes - 1, to + i * outer.to * size,
                          from + i * outer.from * size, size);
        }
    }
}

void copy_strided(void *to, const size_t *to_strides, const void *from, const size_t *from_strides,
                  size_t rank, const size_t *shape, size_t element_size) {
    copy_box box;
    box.count = 0;
    for (size_t axis = rank; axis-- > 0;) {
        if (shape[axis] == 0) {
            return;
        }
        if (shape[axis] > 1) {
            insert_axis(&box, (copy_axis){shape[axis], to_strides[axis], from_strides[axis]});
        }
    }
    merge_axes(&box);
    const size_t size = fuse_inner_run(&box, element_size);
    pick_second_axis(&box);
    copy_box_from(kernels_for(size), &box, box.count, to, from, size);
}

range_box first_box_of_range(const size_t *strides, size_t rank, const size_t *shape, size_t first,
                             size_t count) {
    range_box box = {.elements = 1, .span = 1};
    bool grows = true;
    for (size_t axis = rank; axis-- > 0; first /= shape[axis]) {
        const size_t index = first % shape[axis];
        const size_t length = grows ? size_min(shape[axis] - index, count / box.elements) : 1;
        grows = grows && length == shape[axis];
        box.shape[axis] = length;
        box.plain_strides[axis] = box.elements;
        box.elements *= length;
        box.offset += index * strides[axis];
        box.span += (length - 1) * strides[axis];
    }
    return box;
}

void copy_range(void *to, const void *from, const size_t *from_strides, size_t rank,
                const size_t *shape, size_t element_size, size_t first, size_t count) {
    for (size_t done = 0; done < count;) {
        const range_box box =
            first_box_of_range(from_strides, rank, shape, first + done, count - done);
        copy_strided((char *)to + done * element_size, box.plain_strides,
                     (const char *)from + box.offset * element_size, from_strides, rank, box.shape,
                     element_size);
        done += box.elements;
    }
}
