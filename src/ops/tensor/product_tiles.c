/* The rows of A stream past W. A W that is too large to hold is read again, tile by tile, for each
 * block of rows, which are then as many as fit. If A has few rows, it is held, and bands of W's
 * columns stream past it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/headroom.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "ops/tensor/product.h"
#include "signal/scaling.h"
#include "tensor/overflow.h"

/* Fewer rows would not pay for bringing W into the cache, unless W has very few itself. */
enum { LEAST_BLOCK_ROWS = 96, ROWS_FOR_EACH_OF_W = 6, LEAST_TILE_COLUMNS = 16 };

/* However small the budget is, this much may be used for a tile and for a block. */
enum { LEAST_ROOM = 1 << 20 };

/* Of a band. The first is what makes a read or a write worth its system call. */
enum { LEAST_RUN_BYTES = 4 << 10, MOST_COLUMN_BYTES = 16 << 10, LEAST_BANDS = 4 };

typedef struct {
    stream *from;
    matmul_weights whole; /* its strides are those of the stream */
    size_t tile_depth, tile_columns;
    void *elements, *packed; /* of a tile */
    bool is_held;
} weights;

static matmul_weights tile_of(const weights *w, size_t depth, size_t columns) {
    matmul_weights tile = w->whole;
    const bool by_columns = w->whole.column_stride > 1;
    tile.elements = w->elements;
    tile.depth = depth;
    tile.columns = columns;
    tile.depth_stride = by_columns ? 1 : columns;
    tile.column_stride = by_columns ? depth : 1;
    return tile;
}

static size_t unpacked_bytes(const matmul_weights *tile) {
    return size_mul(size_mul(tile->depth, tile->columns), dtype_size(tile->type));
}

static bool load_tile(const weights *w, const matmul_weights *tile, size_t row, size_t column,
                      unsigned threads) {
    const matmul_weights *whole = &w->whole;
    const bool by_columns = whole->column_stride > 1;
    const size_t stride = by_columns ? whole->column_stride : whole->depth_stride;
    const size_t total = tile->depth * tile->columns;
    const size_t line = by_columns ? tile->depth : tile->columns;
    const size_t run = line == stride ? total : line;
    size_t first = row * whole->depth_stride + column * whole->column_stride;
    for (size_t done = 0; done < total; done += run, first += stride) {
        if (!stream_read_at(w->from, tile->type,
                            (char *)w->elements + done * dtype_size(tile->type), first, run)) {
            return false;
        }
    }
    matmul_pack(tile, w->packed, threads);
    return true;
}

static matmul_weights choose_tile(weights *w, size_t room) {
    matmul_weights tile = tile_of(w, w->whole.depth, w->whole.columns);
    while (size_add(unpacked_bytes(&tile), matmul_packed_bytes(&tile)) > room) {
        if (tile.depth > MATMUL_DEPTH_STEP &&
            (tile.depth > tile.columns || tile.columns <= LEAST_TILE_COLUMNS)) {
            tile.depth = size_round_up(tile.depth / 2, MATMUL_DEPTH_STEP);
        } else {
            tile.columns = size_round_up(tile.columns / 2, LEAST_TILE_COLUMNS);
        }
    }
    w->tile_depth = tile.depth;
    w->tile_columns = tile.columns;
    w->is_held = tile.depth == w->whole.depth && tile.columns == w->whole.columns;
    return tile;
}

/* By the columns from `first` up to `end`. */
static bool multiply_by_tiles(const weights *w, const matmul_rows *rows, size_t first, size_t end,
                              unsigned threads) {
    const size_t size = dtype_size(w->whole.type);
    for (size_t row = 0; row < w->whole.depth; row += w->tile_depth) {
        for (size_t column = first; column < end; column += w->tile_columns) {
            const matmul_weights tile = tile_of(w, size_min(w->tile_depth, w->whole.depth - row),
                                                size_min(w->tile_columns, end - column));
            matmul_rows share = *rows;
            share.a = (const char *)rows->a + row * size;
            share.product = (char *)rows->product + (column - first) * size;
            share.accumulate = row > 0;
            if (!load_tile(w, &tile, row, column, threads)) {
                return false;
            }
            matmul(&tile, w->packed, &share, threads);
        }
    }
    return true;
}

static bool multiply_plainly(const weights *w, const matmul_rows *rows, size_t first,
                             unsigned threads) {
    if (!w->is_held) {
        return multiply_by_tiles(w, rows, first, first + rows->product_stride, threads);
    }
    matmul(&w->whole, w->packed, rows, threads);
    return true;
}

/* Brings the magnitudes of a row of A to a sum below 1, so that no W can make it overflow. */
static int row_exponent(const matmul_weights *w, const matmul_rows *rows, size_t row) {
    const char *a = (const char *)rows->a + row * w->depth * dtype_size(w->type);
    const double peak = scaling_peak(w->type, a, w->depth);
    return isnormal(peak) ? ilogb(peak) + 3 + scaling_growth(w->depth) : 0;
}

static void replace_non_finite(dtype type, char *to, const char *from, size_t count) {
    const dtype part = {type.part, false};
    for (size_t at = 0; at < count * dtype_size(type); at += dtype_size(part)) {
        if (!isfinite(dtype_precision(type) == FFTK_DOUBLE ? *(double *)(void *)(to + at)
                                                           : *(float *)(void *)(to + at))) {
            memcpy(to + at, from + at, dtype_size(part));
        }
    }
}

/* Only the results that are not finite are taken from this second product. It fails if they still
 * do not fit. */
static bool multiply_scaled(const weights *w, const matmul_rows *rows, size_t first,
                            unsigned threads) {
    const dtype type = w->whole.type;
    const size_t width = rows->product_stride;
    const size_t a_bytes = w->whole.depth * dtype_size(type);
    const size_t product_bytes = width * dtype_size(type);
    char *a = memory_allocate(size_mul(rows->rows, size_add(a_bytes, product_bytes)));
    if (a == NULL) {
        return report_no_memory(w->from->limits->report);
    }
    for (size_t row = 0; row < rows->rows; row++) {
        scaling_apply(type, a + row * a_bytes, (const char *)rows->a + row * a_bytes,
                      w->whole.depth, -row_exponent(&w->whole, rows, row));
    }
    matmul_rows scaled = *rows;
    scaled.a = a;
    scaled.product = a + rows->rows * a_bytes;
    bool well = multiply_plainly(w, &scaled, first, threads);
    for (size_t row = 0; well && row < rows->rows; row++) {
        char *made = (char *)scaled.product + row * product_bytes;
        well = headroom_restore(type, made, width, row_exponent(&w->whole, rows, row),
                                w->from->limits->report);
        replace_non_finite(type, (char *)rows->product + row * product_bytes, made, width);
    }
    free(a);
    return well;
}

/* By as many columns from `first` on as a row of the product has. */
static bool multiply_rows(const weights *w, const matmul_rows *rows, size_t first,
                          unsigned threads) {
    overflow_forget();
    return multiply_plainly(w, rows, first, threads) &&
           (!overflow_happened() || multiply_scaled(w, rows, first, threads));
}

static bool multiply_block(void *context, const row_block *part) {
    const weights *w = context;
    const matmul_rows rows = {.a = part->inputs[0],
                              .product = part->out,
                              .rows = part->count,
                              .a_stride = w->whole.depth,
                              .product_stride = w->whole.columns};
    return multiply_rows(w, &rows, 0, part->threads);
}

static void release_weights(void *state) {
    weights *w = state;
    free(w->elements);
    free(w->packed);
}

static bool multiply_by_rows(const product *asked, size_t room) {
    static const stream_methods methods = {.release = release_weights};
    stream *a = asked->a;
    weights *w = stream_wrap(a, &methods, sizeof *w);
    if (w == NULL) {
        return false;
    }
    *w = (weights){.from = asked->w, .whole = asked->shape};
    const matmul_weights *whole = &w->whole;
    const matmul_weights largest = choose_tile(w, room);
    w->elements = memory_allocate(unpacked_bytes(&largest));
    w->packed = memory_allocate(matmul_packed_bytes(&largest));
    if (w->elements == NULL || w->packed == NULL) {
        return report_no_memory(a->limits->report);
    }
    const matmul_weights held = tile_of(w, whole->depth, whole->columns);
    const size_t size = dtype_size(whole->type);
    const size_t row_bytes = size_max(size_mul(size_add(whole->depth, whole->columns), size), 1);
    const size_t fitting = room / 2 / row_bytes;
    const size_t least = size_min(LEAST_BLOCK_ROWS, size_mul(whole->depth, ROWS_FOR_EACH_OF_W));
    const size_t cached = size_max(BLOCK_BYTES / row_bytes, least);
    const row_job job = {.inputs = {{a->inner, whole->type, whole->depth}},
                         .rows = asked->rows,
                         .block_rows =
                             size_max(w->is_held ? size_min(cached, fitting) : fitting, 1),
                         .out = {size_mul(whole->columns, size), 0},
                         .subject = "a row of A and of the product",
                         .shares_blocks = true,
                         .is_serial = !w->is_held,
                         .compute = multiply_block,
                         .context = w};
    a->layout = asked->result;
    return (!w->is_held || load_tile(w, &held, 0, 0, a->limits->threads)) &&
           rows_show(a, &job, whole->columns);
}

typedef struct {
    weights w; /* a worker has the buffers, and a band is one tile wide */
    size_t rows;
    void *a;
    sink *output;
} banded_product;

/* Returns whether the product is one for bands. */
static bool choose_bands(banded_product *p, size_t room) {
    weights *w = &p->w;
    const size_t size = dtype_size(w->whole.type);
    const bool by_columns = w->whole.column_stride > 1;
    if (p->rows == 0 || p->rows > LEAST_BLOCK_ROWS || w->whole.depth == 0 ||
        size_mul(p->rows * size, w->whole.depth) > room / 2) {
        return false;
    }
    w->tile_depth =
        size_min(w->whole.depth, by_columns ? MOST_COLUMN_BYTES / size : MATMUL_DEPTH_STEP);
    const size_t cached = BLOCK_BYTES / ((w->tile_depth + p->rows) * size);
    w->tile_columns = size_round_up(size_max(cached, by_columns ? 1 : LEAST_RUN_BYTES / size),
                                    LEAST_TILE_COLUMNS);
    return w->whole.columns >= LEAST_BANDS * w->tile_columns;
}

/* A band reads its tiles as it goes. */
static pump_result start_band(void *context, job_block *work) {
    (void)context;
    (void)work;
    return PUMP_BLOCK;
}

static bool multiply_band(void *context, job_block *work) {
    const banded_product *p = context;
    weights own = p->w;
    own.elements = work->in;
    own.packed = work->scratch;
    const matmul_rows rows = {.a = p->a,
                              .product = work->out,
                              .rows = p->rows,
                              .a_stride = own.whole.depth,
                              .product_stride = work->count};
    return multiply_rows(&own, &rows, work->first, 1);
}

static bool write_band(void *context, job_block *work) {
    const banded_product *p = context;
    const size_t row_bytes = work->count * dtype_size(p->w.whole.type);
    bool well = true;
    for (size_t row = 0; well && row < p->rows; row++) {
        well = sink_write_at(p->output, work->out + row * row_bytes,
                             row * p->w.whole.columns + work->first, work->count);
    }
    return well;
}

static bool pour_bands(stream *self, sink *output) {
    banded_product *p = self->state;
    const matmul_weights tile = tile_of(&p->w, p->w.tile_depth, p->w.tile_columns);
    block_job job = {.units = p->w.whole.columns,
                     .block_units = tile.columns,
                     .in.fixed = unpacked_bytes(&tile),
                     .out.each = p->rows * dtype_size(tile.type),
                     .scratch.fixed = matmul_packed_bytes(&tile),
                     .held_bytes = p->rows * p->w.whole.depth * dtype_size(tile.type),
                     .read = start_band,
                     .compute = multiply_band,
                     .write = write_band,
                     .ordered_write = p->rows == 1,
                     .context = p};
    p->output = output;
    const bool well =
        stream_load(self->inner, tile.type, &p->a) && runner_plan(&job, self->limits) &&
        (p->rows == 1 || sink_make_seekable(output)) && runner_run(&job, self->limits);
    free(p->a);
    return well;
}

bool multiply_in_tiles(const product *asked) {
    static const stream_methods methods = {.pour = pour_bands};
    const size_t room = size_max(asked->a->limits->memory / 2, LEAST_ROOM);
    banded_product bands = {.w = {.from = asked->w, .whole = asked->shape}, .rows = asked->rows};
    if (!choose_bands(&bands, room)) {
        return multiply_by_rows(asked, room);
    }
    banded_product *kept = stream_wrap(asked->a, &methods, sizeof *kept);
    if (kept != NULL) {
        *kept = bands;
        asked->a->layout = asked->result;
        asked->a->access = ACCESS_POURED;
    }
    return kept != NULL;
}
