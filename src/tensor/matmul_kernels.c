#include "tensor/matmul_kernels.h"

#include "base/checked.h"
#include "tensor/lanes.h"

/* A tile's sums, one row of its panel and one element of A fill the registers. */
#if defined(__AVX512F__) || defined(__aarch64__)
#define TILE_VECTORS 4
#else
#define TILE_VECTORS 2
#endif

static const size_t panel_width = (size_t)TILE_VECTORS * LANES;

/* The last panel has no more vectors than it needs. */
static size_t padded_width(size_t columns_left) {
    return size_min(panel_width, size_round_up(columns_left, LANES));
}

static void pack_real_row(real *to, const real *from, size_t stride, size_t count) {
    if (stride == 1) {
        memcpy(to, from, count * sizeof(real));
        return;
    }
    for (size_t j = 0; j < count; j++) {
        to[j] = from[j * stride];
    }
}

/* Makes [re, im] and, a row below, [−im, re]. */
static void pack_complex_row(real *to, size_t width, const real *from, const matmul_weights *w,
                             size_t count) {
    const real sign = w->conjugate ? -1 : 1;
    size_t j = 0;
    for (; w->column_stride == 1 && j + LANES <= count; j += LANES) {
        const cvec z = cvec_load(from + 2 * j);
        cvec_store(to + 2 * j, (cvec){z.re, sign * z.im});
        cvec_store(to + width + 2 * j, (cvec){-sign * z.im, z.re});
    }
    for (; j < count; j++) {
        const real *z = from + 2 * j * w->column_stride;
        to[2 * j] = to[width + 2 * j + 1] = z[0];
        to[2 * j + 1] = sign * z[1];
        to[width + 2 * j] = -sign * z[1];
    }
}

static void pack_panel(const matmul_weights *w, void *packed, size_t panel) {
    const size_t parts = w->type.is_complex ? 2 : 1;
    const size_t first = panel * panel_width;
    const size_t used = size_min(panel_width, w->columns * parts - first);
    const size_t width = padded_width(used);
    const real *from = (const real *)w->elements + first * w->column_stride;
    real *to = (real *)packed + first * w->depth * parts;
    if (used < width) {
        memset(to, 0, width * w->depth * parts * sizeof(real));
    }
    for (size_t i = 0; i < w->depth; i++, to += width * parts) {
        const real *row = from + i * w->depth_stride * parts;
        if (w->type.is_complex) {
            pack_complex_row(to, width, row, w, used / 2);
        } else {
            pack_real_row(to, row, w->column_stride, used);
        }
    }
}

typedef struct {
    const real *a[MATMUL_TILE_ROWS]; /* past the last row, that row again */
    const real *panel;
    real *product;
    size_t product_stride;
    size_t rows, columns, depth;
    bool accumulate;
    bool may_spill; /* a row's last vector may be stored whole, over rows that are stored later */
} tile;

KERNEL void store_sum(real *to, vec sum, size_t count, bool accumulate) {
    if (count >= LANES) {
        vec_store(to, accumulate ? vec_load(to) + sum : sum);
        return;
    }
    real lanes[LANES];
    vec_store(lanes, sum);
    for (size_t j = 0; j < count; j++) {
        to[j] = accumulate ? to[j] + lanes[j] : lanes[j];
    }
}

KERNEL void multiply_tile_of(const tile *t, const size_t vectors) {
    vec sums[MATMUL_TILE_ROWS][TILE_VECTORS] = {0};
    const real *panel = t->panel;
    for (size_t k = 0; k < t->depth; k++, panel += vectors * LANES) {
        UNROLLED
        for (size_t r = 0; r < MATMUL_TILE_ROWS; r++) {
            const vec a = vec_splat(t->a[r][k]);
            UNROLLED
            for (size_t v = 0; v < TILE_VECTORS; v++) {
                if (v < vectors) {
                    sums[r][v] += a * vec_load(panel + v * LANES);
                }
            }
        }
    }
    UNROLLED
    for (size_t r = 0; r < MATMUL_TILE_ROWS; r++) {
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            if (r < t->rows && v < vectors) {
                store_sum(t->product + r * t->product_stride + v * LANES, sums[r][v],
                          v + 1 < vectors || t->may_spill ? LANES : t->columns - v * LANES,
                          t->accumulate);
            }
        }
    }
}

static __attribute__((noinline)) void multiply_tile(const tile *t) {
    const size_t vectors = size_ceil_div(t->columns, LANES);
    UNROLLED
    for (size_t each = 1; each <= TILE_VECTORS; each++) {
        if (vectors == each) {
            multiply_tile_of(t, each);
        }
    }
}

/* A few rows of A stay in the first-level cache while the panels pass from the second. */
static void multiply_slab(const real_product *p, size_t depth_first, size_t depth) {
    const matmul_rows *rows = &p->rows;
    tile t = {.product_stride = rows->product_stride,
              .depth = depth,
              .accumulate = rows->accumulate || depth_first > 0};
    const bool is_narrow = !t.accumulate && p->end == rows->product_stride && p->end <= panel_width;
    for (size_t row = 0; row < rows->rows; row += MATMUL_TILE_ROWS) {
        t.rows = size_min(MATMUL_TILE_ROWS, rows->rows - row);
        t.may_spill = is_narrow && (rows->rows - row - t.rows) * p->end >= LANES;
        for (size_t r = 0; r < MATMUL_TILE_ROWS; r++) {
            t.a[r] = (const real *)rows->a + (row + size_min(r, t.rows - 1)) * rows->a_stride +
                     depth_first;
        }
        for (size_t column = p->first; column < p->end; column += panel_width) {
            t.columns = size_min(panel_width, p->end - column);
            t.panel =
                (const real *)p->packed + column * p->depth + depth_first * padded_width(t.columns);
            t.product = (real *)rows->product + row * rows->product_stride + column;
            multiply_tile(&t);
        }
    }
}

static void multiply(const real_product *p) {
    size_t done = 0;
    do { /* once even at depth 0, for the zeros */
        multiply_slab(p, done, size_min(MATMUL_DEPTH_STEP, p->depth - done));
        done += MATMUL_DEPTH_STEP;
    } while (done < p->depth);
}

/* A run is summed by itself before it joins the rest, which keeps the rounding low. */
enum { DOT_STEP = 2 * LANES, DOT_RUN = 64 * DOT_STEP };

/* Of real numbers, the two parts are just two sums. */
KERNEL void add_products(bool is_complex, const real *a, const real *b, cvec *sum) {
    if (is_complex) {
        const cvec u = cvec_load(a);
        const cvec v = cvec_load(b);
        sum->re += u.re * v.re - u.im * v.im;
        sum->im += u.re * v.im + u.im * v.re;
    } else {
        sum->re += vec_load(a) * vec_load(b);
        sum->im += vec_load(a + LANES) * vec_load(b + LANES);
    }
}

static void dot(bool is_complex, const void *a, const void *b, size_t count, long double sum[2]) {
    const real *u = a;
    const real *v = b;
    const size_t whole = count - count % DOT_STEP;
    real last[2][DOT_STEP] = {{0}};
    memcpy(last[0], u + whole, (count - whole) * sizeof(real));
    memcpy(last[1], v + whole, (count - whole) * sizeof(real));
    cvec all = {0};
    add_products(is_complex, last[0], last[1], &all);
    for (size_t first = 0; first < whole; first += DOT_RUN) {
        const size_t end = size_min(first + DOT_RUN, whole);
        cvec run = {0};
        for (size_t i = first; i < end; i += DOT_STEP) {
            add_products(is_complex, u + i, v + i, &run);
        }
        all = (cvec){all.re + run.re, all.im + run.im};
    }
    double re = 0;
    double im = 0;
    for (int i = 0; i < LANES; i++) {
        re += LANE(all.re, i);
        im += LANE(all.im, i);
    }
    sum[0] += re;
    sum[is_complex ? 1 : 0] += im;
}

const matmul_kernels VECTOR_NAME(matmuls) = {LANES, (size_t)TILE_VECTORS *LANES, pack_panel,
                                             multiply, dot};
