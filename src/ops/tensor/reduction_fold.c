/* Neighbouring axes that are all kept, or all removed, count as one. A round sees the tensor as
 * matrices whose rows are to be combined, and folds them a tile at a time. Where a matrix has
 * several tiles from top to bottom, their results are the rows of the next round's. */
#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/blocks.h"
#include "data/run/headroom.h"
#include "data/store.h"
#include "ops/tensor/reduction.h"
#include "tensor/arithmetic.h"
#include "tensor/convert.h"
#include "tensor/fold.h"
#include "tensor/overflow.h"

/* Each round leaves at most one row in so many. */
enum { LEAST_TILE_ROWS = 16, TILE_ELEMENTS = 1 << 16 };

/* The stored shape with such axes joined, and what is left of it after the rounds so far. */
typedef struct {
    layout tensor;
    bool removed[MAX_RANK];
    int exponent; /* the rounds so far have divided their results by 2^exponent */
} joined_shape;

typedef struct {
    block_job job;
    reduction kind;
    stream *from;
    dtype type, folded_type, result_type;
    size_t matrices, rows, columns; /* either of the first two may be unknown */
    size_t tile_rows, tile_columns, tiles_down, tiles_across;
    double divisor;
    atomic_bool *has_overflowed; /* of an early round */
} fold_round;

/* Of the tiles of a block. There are several only if each is a whole matrix. */
typedef struct {
    fold_shape shape;
    _Alignas(CACHE_LINE) double spare[];
} block_scratch;

static bool takes_magnitudes(reduction kind) {
    return kind == REDUCE_PEAK || kind == REDUCE_RMS || kind == REDUCE_RSS;
}

static bool picks_an_element(reduction kind) {
    return kind == REDUCE_MIN || kind == REDUCE_MAX;
}

static dtype working_type(reduction kind, dtype given) {
    const bool is_long = given.part == SCALAR_INT64 || given.part == SCALAR_UINT64;
    return is_long && picks_an_element(kind) ? given : dtype_working(FFTK_DOUBLE, given.is_complex);
}

static elementwise_kernel *combining_kernel(reduction kind, dtype type) {
    if (dtype_kind(type) == KIND_INTEGER) {
        return fold_integer_kernel(type.part == SCALAR_INT64, kind == REDUCE_MAX);
    }
    const arithmetic_kernels *kernels = arithmetic_kernels_for(FFTK_DOUBLE);
    return kind == REDUCE_MAX || kind == REDUCE_PEAK ? kernels->greatest
           : kind == REDUCE_MIN                      ? kernels->least
           : takes_magnitudes(kind)                  ? kernels->hypotenuse
                                                     : kernels->add;
}

static pump_result read_tiles(void *context, job_block *work) {
    const fold_round *r = context;
    const size_t row_of_tiles = work->first / r->tiles_across;
    const size_t column = work->first % r->tiles_across * r->tile_columns;
    const size_t row = row_of_tiles % r->tiles_down * r->tile_rows;
    const size_t first = (row_of_tiles / r->tiles_down * r->rows + row) * r->columns + column;
    fold_shape *shape = &((block_scratch *)(void *)work->scratch)->shape;
    *shape = (fold_shape){work->count, size_min(r->tile_rows, r->rows - row),
                          size_min(r->tile_columns, r->columns - column)};
    work->result_first = row_of_tiles * r->columns + column;
    const size_t total = shape->matrices * shape->rows * shape->columns;
    if (stream_is_seekable(r->from)) {
        const size_t run = r->tiles_across > 1 ? shape->columns : total;
        bool well = true;
        for (size_t i = 0; well && i * run < total; i++) {
            well = stream_read_at(r->from, r->type, work->in + i * run * dtype_size(r->type),
                                  first + i * r->columns, run);
        }
        return block_if(well);
    }
    size_t got = 0;
    if (!stream_read(r->from, r->type, work->in, total, &got)) {
        return PUMP_FAILED;
    }
    if (r->rows == LENGTH_UNKNOWN) {
        shape->rows = got / r->columns;
    } else if (got < total) {
        shape->matrices = got / (shape->rows * shape->columns);
    }
    return got > 0 || total == 0 ? PUMP_BLOCK : PUMP_END;
}

static size_t matrices_ready(void *context, size_t first) {
    (void)first;
    const fold_round *r = context;
    return stream_ready(r->from) / size_max(r->rows * r->columns, 1);
}

/* Divides tiles by a power of two if their sums could overflow, and returns its exponent. A NaN
 * hides how large the other values are. */
static int make_room(const fold_round *r, double *values, size_t count) {
    if (picks_an_element(r->kind) || dtype_precision(r->from->layout.type) != FFTK_DOUBLE) {
        return 0;
    }
    const int bits = scaling_growth(r->tile_rows) + 1;
    const double peak = scaling_peak(r->type, values, count);
    const int exponent = isfinite(peak) ? scaling_excess(r->type, peak, bits) : bits;
    scaling_apply(r->type, values, values, count, -exponent);
    return exponent;
}

/* False if a quotient overflows. */
static bool divide_all(double *values, size_t count, double divisor) {
    size_t overflowed = 0;
    for (size_t i = 0; divisor != 1 && i < count; i++) {
        const double quotient = values[i] / divisor;
        overflowed += isinf(quotient) && !isinf(values[i]);
        values[i] = quotient;
    }
    return overflowed == 0;
}

static void fold_values(const fold_round *r, block_scratch *own, double *values) {
    fold_shape shape = own->shape;
    if (takes_magnitudes(r->kind)) {
        part_take(PART_ABS, r->type, values, values, shape.matrices * shape.rows * shape.columns);
    }
    shape.columns *= r->folded_type.is_complex ? 2 : 1;
    if (shape.rows > 0) {
        fold_rows(combining_kernel(r->kind, r->type), shape, values, own->spare);
    } else {
        memset(values, 0, shape.matrices * shape.columns * sizeof *values);
    }
}

/* Folding overwrites the tiles. A file's are read again if they overflow, and a pipe's get a look
 * first. The results stand for 2^*exponent times as much. */
static bool fold_safely(fold_round *r, job_block *work, int *exponent) {
    block_scratch *own = (block_scratch *)(void *)work->scratch;
    double *values = (double *)(void *)work->in;
    if (stream_is_seekable(r->from)) {
        overflow_forget();
        fold_values(r, own, values);
        if (!overflow_happened()) {
            return true;
        }
        if (read_tiles(r, work) != PUMP_BLOCK) {
            return false;
        }
    }
    *exponent = make_room(r, values, work->result_count * own->shape.rows);
    fold_values(r, own, values);
    return true;
}

static bool fold_tiles(void *context, job_block *work) {
    fold_round *r = context;
    const fold_shape *shape = &((block_scratch *)(void *)work->scratch)->shape;
    double *values = (double *)(void *)work->in;
    work->result = work->out;
    work->result_count = shape->matrices * shape->columns;
    int exponent = 0;
    if (!fold_safely(r, work, &exponent)) {
        return false;
    }
    const bool fits = divide_all(values, work->result_count * (r->folded_type.is_complex ? 2 : 1),
                                 ldexp(r->divisor, -exponent));
    convert_losses losses = {0};
    convert(r->result_type, work->out, r->folded_type, values, work->result_count, &losses);
    if (fits && losses.overflowed == 0) {
        return true;
    }
    if (r->has_overflowed == NULL) {
        return headroom_refuse(r->result_type, r->from->limits->report);
    }
    atomic_store(r->has_overflowed, true);
    return true;
}

/* Only the height of a tile changes the rounding. A pipe must be read in whole rows. */
static void choose_tiles(fold_round *r, const resources *limits) {
    const size_t columns = size_max(r->columns, 1);
    const size_t rows = size_max(r->rows, 1);
    r->tile_rows = size_min(rows, size_max(TILE_ELEMENTS / columns, LEAST_TILE_ROWS));
    const size_t whole_bytes = size_mul(size_mul(r->tile_rows, columns), dtype_size(r->type));
    const bool streams = !stream_is_seekable(r->from) && whole_bytes <= budget_bytes(limits) / 2;
    r->tiles_across = streams ? 1 : size_ceil_div(columns, TILE_ELEMENTS / r->tile_rows);
    r->tile_columns = size_ceil_div(columns, r->tiles_across);
    r->tiles_across = size_ceil_div(columns, r->tile_columns);
    r->tiles_down = rows == LENGTH_UNKNOWN ? LENGTH_UNKNOWN : size_ceil_div(rows, r->tile_rows);
}

static size_t product_of(const size_t *lengths, size_t count) {
    size_t product = 1;
    for (size_t i = 0; i < count; i++) {
        product = size_mul(product, lengths[i]);
    }
    return product;
}

static size_t first_result(const void *context, size_t tile) {
    const fold_round *r = context;
    return tile / r->tiles_across * r->columns + tile % r->tiles_across * r->tile_columns;
}

/* Makes the stream the round's result. */
static bool add_round(stream *input, const fold_round *model, const layout *result) {
    static const stream_methods methods = {0};
    fold_round *r = stream_wrap(input, &methods, sizeof *r);
    if (r == NULL) {
        return false;
    }
    *r = *model;
    r->from = input->inner;
    const bool is_whole = r->tiles_down == 1 && r->tiles_across == 1;
    const size_t tile_bytes = r->tile_rows * r->tile_columns * dtype_size(r->type);
    r->job = (block_job){
        .units = size_mul(size_mul(r->matrices, r->tiles_down), r->tiles_across),
        .block_units = is_whole ? 0 : 1,
        .in.each = tile_bytes,
        .out.each = r->tile_columns * dtype_size(r->result_type),
        .scratch = {size_min(tile_bytes, FOLD_SMALL_MATRIX * sizeof(double)),
                    sizeof(block_scratch)},
        .read = read_tiles,
        .compute = fold_tiles,
        .ordered_read = !stream_is_seekable(r->from),
        .ready = is_whole ? matrices_ready : NULL,
        .context = r,
    };
    input->layout = *result;
    return runner_plan(&r->job, input->limits) && blocks_show(input, &r->job, first_result);
}

static joined_shape join_axes(const layout *tensor, const bool *removed) {
    joined_shape joined = {0};
    size_t *rank = &joined.tensor.rank;
    for (size_t stored = 0; stored < tensor->rank; stored++) {
        const size_t axis = layout_stored_axis(tensor, stored);
        if (tensor->shape[axis] == 1) {
            continue;
        }
        if (*rank == 0 || joined.removed[*rank - 1] != removed[axis]) {
            joined.removed[*rank] = removed[axis];
            joined.tensor.shape[(*rank)++] = 1;
        }
        size_t *length = &joined.tensor.shape[*rank - 1];
        *length = size_mul(*length, tensor->shape[axis]);
    }
    return joined;
}

/* The innermost axis before `end` that is still to be folded; the rank if there is none. */
static size_t next_axis(const joined_shape *left, size_t end) {
    while (end-- > 0) {
        if (left->removed[end] && left->tensor.shape[end] != 1) {
            return end;
        }
    }
    return left->tensor.rank;
}

bool reduction_layout(const stream *input, const reduction_request *asked, layout *result,
                      double *count) {
    const layout *given = &input->layout;
    *result = (layout){.order = given->order};
    *count = 1;
    for (size_t axis = 0; axis < given->rank; axis++) {
        if (asked->removed[axis]) {
            *count *= (double)given->shape[axis];
        } else {
            result->shape[result->rank++] = given->shape[axis];
        }
    }
    return *count > 0 || asked->kind == REDUCE_SUM || asked->kind == REDUCE_RSS ||
           stream_fail(input, "its shape %s has no elements along the axes to reduce",
                       layout_shape_text(given).text);
}

static bool add_last_round(fold_round *r, const stream *given, const reduction_request *asked,
                           int exponent) {
    layout result;
    double count = 0;
    if (!reduction_layout(given, asked, &result, &count)) {
        return false;
    }
    r->result_type = result.type = dtype_kind(r->type) == KIND_INTEGER
                                       ? r->type
                                       : dtype_working(asked->precision, r->folded_type.is_complex);
    r->divisor = ldexp(r->kind == REDUCE_MEAN  ? count
                       : r->kind == REDUCE_RMS ? sqrt(count)
                                               : 1,
                       -exponent);
    return add_round(r->from, r, &result);
}

/* The results of a round are divided by 2^exponent, which keeps those for a mean about as large as
 * the values. For a sum that is done only if they overflow, since faint ones would lose digits.
 * Gives them as a stream of their own, so that the round can be run again. */
static stream *run_early_round(fold_round r, int exponent, joined_shape *left) {
    atomic_bool has_overflowed = false;
    r.has_overflowed = &has_overflowed;
    r.divisor = ldexp(1, exponent);
    stream *next = stream_share(r.from);
    if (next == NULL || !add_round(next, &r, &left->tensor) || !stream_settle(next)) {
        return NULL;
    }
    if (!atomic_load(&has_overflowed)) {
        left->tensor = next->layout;
        left->exponent += exponent;
        return next;
    }
    stream_close(next);
    if (!stream_is_seekable(r.from)) {
        stream_record(r.from, "a part of the sum is too large for float64; give a file in place of "
                              "the pipe");
        return NULL;
    }
    return run_early_round(r, scaling_growth(r.tile_rows) + 1, left);
}

static fold_round plan_round(reduction kind, stream *from, const joined_shape *left, size_t axis) {
    const size_t rank = left->tensor.rank;
    const size_t *shape = left->tensor.shape;
    const dtype type = working_type(kind, from->layout.type);
    fold_round r = {
        .kind = kind,
        .from = from,
        .type = type,
        .folded_type = {type.part, type.is_complex && !takes_magnitudes(kind)},
        .matrices = product_of(shape, axis),
        .rows = axis < rank ? shape[axis] : 1,
        .columns = axis < rank ? product_of(shape + axis + 1, rank - axis - 1) : 1,
    };
    r.result_type = r.folded_type;
    choose_tiles(&r, from->limits);
    return r;
}

bool reduce_by_folding(stream *input, const reduction_request *asked) {
    joined_shape left = join_axes(&input->layout, asked->removed);
    stream given = *input; /* only to describe it */
    for (bool is_first = true;; is_first = false) {
        const size_t axis = next_axis(&left, left.tensor.rank);
        fold_round r = plan_round(asked->kind, input, &left, axis);
        if (r.tiles_across > 1 && input->access != ACCESS_ANYWHERE) {
            return stream_settle(input) && reduce_by_folding(input, asked);
        }
        if (r.tiles_down == 1 && next_axis(&left, axis) == left.tensor.rank) {
            return add_last_round(&r, &given, asked, left.exponent);
        }
        left.tensor.type = r.folded_type;
        left.tensor.shape[axis] = r.tiles_down;
        const int growth = scaling_growth(r.tile_rows);
        const int exponent = r.kind == REDUCE_MEAN  ? growth
                             : r.kind == REDUCE_RMS ? growth / 2 + 2
                                                    : 0;
        stream *next = run_early_round(r, exponent, &left);
        given.layout = is_first ? input->layout : given.layout; /* a pipe's is now known */
        if (next == NULL || !stream_become(input, next)) {
            return false;
        }
    }
}
