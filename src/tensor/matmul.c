#include "tensor/matmul.h"

#include <math.h>
#include <stdatomic.h>

#include "base/checked.h"
#include "base/team.h"
#include "tensor/dispatch.h"
#include "tensor/matmul_kernels.h"
#include "tensor/overflow.h"

ISA_TABLES(matmul_kernels, matmuls);

/* One step in depth of a task's panels, and its share of the product, stay in the second-level
 * cache. The width is a multiple of every panel's. */
enum { TASK_ROWS = 32 * MATMUL_TILE_ROWS, TASK_WIDTH_BYTES = 1024 };

/* Below this many multiplications or packed bytes, starting a thread costs more than it saves. */
enum { LEAST_SHARED_PRODUCTS = 1 << 22, LEAST_SHARED_BYTES = 1 << 19 };

static const matmul_kernels *kernels_for(const matmul_weights *w) {
    return matmuls[isa_in_use()][dtype_precision(w->type)];
}

static size_t in_reals(const matmul_weights *w, size_t elements) {
    return size_mul(elements, w->type.is_complex ? 2 : 1);
}

size_t matmul_packed_bytes(const matmul_weights *w) {
    const size_t width = size_round_up(in_reals(w, w->columns), kernels_for(w)->lanes);
    return size_mul(size_mul(width, w->depth), dtype_size(w->type));
}

typedef struct {
    const matmul_kernels *kernels;
    const matmul_weights *w;
    void *packed;
} packing;

static void pack_task(void *context, size_t panel, unsigned worker) {
    (void)worker;
    const packing *work = context;
    work->kernels->pack_panel(work->w, work->packed, panel);
}

void matmul_pack(const matmul_weights *w, void *packed, unsigned threads) {
    packing work = {kernels_for(w), w, packed};
    const size_t panels = size_ceil_div(in_reals(w, w->columns), work.kernels->panel_width);
    team_run(matmul_packed_bytes(w) < LEAST_SHARED_BYTES ? 1 : threads, w->depth > 0 ? panels : 0,
             pack_task, &work);
}

typedef struct {
    const matmul_kernels *kernels;
    real_product whole;
    size_t real_size, row_tasks;
    atomic_bool has_overflowed;
} multiplying;

static void multiply_task(void *context, size_t task, unsigned worker) {
    (void)worker;
    multiplying *work = context;
    const size_t row = task % work->row_tasks * TASK_ROWS;
    const size_t width = TASK_WIDTH_BYTES / work->real_size;
    real_product share = work->whole;
    matmul_rows *rows = &share.rows;
    rows->a = (const char *)rows->a + row * rows->a_stride * work->real_size;
    rows->product = (char *)rows->product + row * rows->product_stride * work->real_size;
    rows->rows = size_min(TASK_ROWS, rows->rows - row);
    share.first = task / work->row_tasks * width;
    share.end = size_min(share.end, share.first + width);
    work->kernels->multiply(&share);
    if (overflow_happened()) {
        atomic_store(&work->has_overflowed, true);
    }
}

void matmul(const matmul_weights *w, const void *packed, const matmul_rows *rows,
            unsigned threads) {
    multiplying work = {
        .kernels = kernels_for(w),
        .whole = {*rows, packed, in_reals(w, w->depth), 0, in_reals(w, w->columns)},
        .real_size = dtype_size((dtype){w->type.part, false}),
        .row_tasks = size_ceil_div(rows->rows, TASK_ROWS),
    };
    work.whole.rows.a_stride = in_reals(w, rows->a_stride);
    work.whole.rows.product_stride = in_reals(w, rows->product_stride);
    const size_t column_tasks = size_ceil_div(work.whole.end * work.real_size, TASK_WIDTH_BYTES);
    const size_t products = size_mul(size_mul(rows->rows, work.whole.depth), work.whole.end);
    team_run(products < LEAST_SHARED_PRODUCTS ? 1 : threads, work.row_tasks * column_tasks,
             multiply_task, &work);
    if (atomic_load(&work.has_overflowed)) {
        overflow_note();
    }
}

static long double real_at(dtype type, const void *values, size_t index) {
    return dtype_precision(type) == FFTK_DOUBLE ? ((const double *)values)[index]
                                                : ((const float *)values)[index];
}

/* Slow, but with the range of a long double. False if the operands are not all finite. */
static bool wide_dot_product(dtype type, const void *a, const void *b, size_t reals,
                             long double sum[2]) {
    for (size_t i = 0; i < reals; i++) {
        const long double u = real_at(type, a, i);
        const long double v = real_at(type, b, i);
        if (!isfinite(u) || !isfinite(v)) {
            return false;
        }
        sum[0] += type.is_complex && i % 2 == 1 ? -u * v : u * v;
        sum[1] += type.is_complex ? u * real_at(type, b, i ^ 1) : 0;
    }
    return true;
}

void dot_product(dtype type, const void *a, const void *b, size_t count, long double sum[2]) {
    const size_t reals = type.is_complex ? 2 * count : count;
    long double quick[2] = {0};
    long double wide[2] = {0};
    matmuls[isa_in_use()][dtype_precision(type)]->dot(type.is_complex, a, b, reals, quick);
    const bool has_overflowed =
        !isfinite(quick[0] + quick[1]) && wide_dot_product(type, a, b, reals, wide);
    sum[0] += has_overflowed ? wide[0] : quick[0];
    sum[1] += has_overflowed ? wide[1] : quick[1];
}
