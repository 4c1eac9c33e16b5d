/* A block is one stretch of k, for a group of A's rows. Its dot products are added to the group's
 * totals in order, and the group's last block writes them. */
#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "data/run/blocks.h"
#include "data/run/headroom.h"
#include "ops/tensor/product.h"
#include "tensor/convert.h"
#include "tensor/copy.h"

enum { LEAST_DEPTH = 1 << 15, MOST_COLUMNS = 16 };
enum { LEAST_STRETCH_BYTES = 16 << 10, GROUP_BYTES = 2 * BLOCK_BYTES };
enum { MOST_GROUP_ROWS = GROUP_BYTES / LEAST_STRETCH_BYTES };

typedef struct {
    long double sums[MOST_GROUP_ROWS * MOST_COLUMNS][2];
} group_sums;

typedef struct {
    block_job job;
    stream *a, *w;
    matmul_weights shape;
    size_t size; /* of an element */
    size_t rows, group_rows;
    size_t stretch, stretches;
    group_sums totals;
} deep_product;

typedef struct {
    size_t row, rows, k, depth;
} extent;

static extent extent_of(const deep_product *p, const job_block *work) {
    const size_t row = work->first / p->stretches * p->group_rows;
    const size_t k = work->first % p->stretches * p->stretch;
    return (extent){row, size_min(p->group_rows, p->rows - row), k,
                    size_min(p->stretch, p->shape.depth - k)};
}

static bool read_lines(const deep_product *p, stream *from, char *to, size_t first_line,
                       size_t lines, extent part) {
    bool well = true;
    for (size_t i = 0; well && i < lines; i++) {
        well = stream_read_at(from, p->shape.type, to + i * part.depth * p->size,
                              (first_line + i) * p->shape.depth + part.k, part.depth);
    }
    return well;
}

static pump_result read_rows(void *context, job_block *work) {
    const deep_product *p = context;
    const extent part = extent_of(p, work);
    if (stream_is_seekable(p->a)) {
        return block_if(read_lines(p, p->a, work->in, part.row, part.rows, part));
    }
    size_t got = 0;
    return !stream_read(p->a, p->shape.type, work->in, part.depth, &got) ? PUMP_FAILED
           : got > 0                                                     ? PUMP_BLOCK
                                                                         : PUMP_END;
}

/* Leaves W's columns one after another at the start of `room`, which is twice as large. */
static bool read_columns(const deep_product *p, extent part, char *room) {
    const matmul_weights *w = &p->shape;
    const size_t count = part.depth * w->columns;
    if (w->depth_stride == 1) {
        return read_lines(p, p->w, room, 0, w->columns, part);
    }
    char *as_stored = room + count * p->size;
    if (!stream_read_at(p->w, w->type, as_stored, part.k * w->columns, count)) {
        return false;
    }
    copy_transposed(room, part.depth, as_stored, w->columns, part.depth, w->columns, p->size);
    return true;
}

static bool multiply_stretch(void *context, job_block *work) {
    const deep_product *p = context;
    const matmul_weights *w = &p->shape;
    const extent part = extent_of(p, work);
    if (!read_columns(p, part, work->scratch)) {
        return false;
    }
    if (w->conjugate) {
        part_take(PART_CONJ, w->type, work->scratch, work->scratch, part.depth * w->columns);
    }
    const size_t line = part.depth * p->size;
    group_sums *own = (group_sums *)(void *)work->out;
    memset(own, 0, part.rows * w->columns * sizeof *own->sums);
    for (size_t i = 0; i < part.rows * w->columns; i++) {
        dot_product(w->type, work->in + i / w->columns * line,
                    work->scratch + i % w->columns * line, part.depth, own->sums[i]);
    }
    return true;
}

static bool add_to_totals(void *context, job_block *work) {
    deep_product *p = context;
    const matmul_weights *w = &p->shape;
    const extent part = extent_of(p, work);
    const group_sums *own = (group_sums *)(void *)work->out;
    const size_t count = part.rows * w->columns;
    double *rounded = (double *)(void *)work->scratch;
    const bool is_last = part.k + part.depth == w->depth;
    convert_losses losses = {0};
    for (size_t i = 0; i < 2 * count; i++) {
        long double *total = &p->totals.sums[i / 2][i % 2];
        *total = (part.k > 0 ? *total : 0) + own->sums[i / 2][i % 2];
        rounded[i] = (double)*total;
        losses.overflowed += is_last && isinf(rounded[i]) && !isinf(*total);
    }
    work->result = work->in;
    work->result_first = part.row * w->columns;
    work->result_count = is_last ? count : 0;
    convert(w->type, work->in, dtype_working(FFTK_DOUBLE, true), rounded, work->result_count,
            &losses);
    return losses.overflowed == 0 || headroom_refuse(w->type, p->a->limits->report);
}

/* A group's results come from its last block. */
static size_t first_result(const void *context, size_t block) {
    const deep_product *p = context;
    return block / p->stretches * p->group_rows * p->shape.columns;
}

bool product_is_deep(const matmul_weights *shape) {
    return shape->depth >= LEAST_DEPTH && shape->columns > 0 && shape->columns <= MOST_COLUMNS;
}

bool multiply_deep(const product *asked) {
    static const stream_methods methods = {0};
    deep_product *p = stream_wrap(asked->a, &methods, sizeof *p);
    if (p == NULL) {
        return false;
    }
    p->a = asked->a->inner;
    p->w = asked->w;
    p->shape = asked->shape;
    const bool is_seekable = stream_is_seekable(p->a);
    const size_t line = size_round_up(BLOCK_BYTES / 2 / p->shape.columns, LEAST_STRETCH_BYTES);
    p->size = dtype_size(p->shape.type);
    p->rows = asked->rows;
    p->group_rows = is_seekable ? size_max(GROUP_BYTES / line, 1) : 1;
    p->stretch = line / p->size;
    p->stretches = size_ceil_div(p->shape.depth, p->stretch);
    p->job = (block_job){
        .units = size_mul(size_ceil_div(p->rows, p->group_rows), p->stretches),
        .block_units = 1,
        .in.fixed = size_min(p->rows, p->group_rows) * line,
        .out.fixed = sizeof(group_sums),
        .scratch.fixed = 2 * p->shape.columns * line,
        .read = read_rows,
        .compute = multiply_stretch,
        .write = add_to_totals,
        .ordered_read = !is_seekable,
        .ordered_write = true,
        .context = p,
    };
    asked->a->layout = asked->result;
    return runner_plan(&p->job, p->a->limits) && blocks_show(asked->a, &p->job, first_result);
}
