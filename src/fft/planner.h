/* What every algorithm needs while a plan is made: the kernels and the plan's memory.
 *
 * A failure is remembered, so that a builder may simply skip what it cannot fill. A dry run builds
 * the nodes of a plan but only counts its tables. */
#ifndef FFT_PLANNER_H
#define FFT_PLANNER_H

#include "base/private.h"
#include "fft/cosine_kernels.h"
#include "fft/fftk.h"
#include "fft/isa.h"
#include "fft/kernels.h"
#include "fft/ranges.h"
#include "fft/roots.h"

typedef struct memory_chunk memory_chunk;

typedef struct {
    /* From the widest down: a narrow vector can suit a short or awkward length better. */
    const kernel_table *kernels[ISA_COUNT];
    size_t kernel_count;
    size_t largest_direct; /* for the axis in hand: larger prime factors need a convolution */
    unsigned threads;      /* the most that planning or a step may use */
    bool has_workers;      /* whether any has wanted more than one */
    bool dry;
    fftk_status status;
    size_t bytes;
    memory_chunk *chunks;
    char *spare;
    size_t spare_bytes;
} planner;

planner planner_start(fftk_precision precision, bool dry) PRIVATE(planner_start);

/* Frees every node and table. */
void planner_release(planner *plan) PRIVATE(planner_release);

/* Zeroed, or NULL after a failure. */
void *planner_node(planner *plan, size_t bytes) PRIVATE(planner_node);

/* Aligned for vectors and uninitialised; NULL after a failure and in a dry run. */
void *planner_table(planner *plan, size_t count, size_t bytes_each) PRIVATE(planner_table);

/* For planning only, and released with free(); NULL after a failure and in a dry run. */
void *planner_scratch(planner *plan, size_t count, size_t bytes_each) PRIVATE(planner_scratch);

/* False after a failure and in a dry run; otherwise the caller destroys the table. */
bool planner_roots(planner *plan, size_t order, root_table *table) PRIVATE(planner_roots);

typedef const void *part_builder(planner *plan, const void *context);

enum { MOST_PART_WORDS = 8 };

/* A part with long tables, which plans of other batches, strides or threads may have too. Beside
 * the planner's own settings, the key must tell all that the part depends on. NULL after a
 * failure. */
const void *planner_share(planner *plan, part_builder *build, const void *context,
                          const size_t key[MOST_PART_WORDS]) PRIVATE(planner_share);

/* So many threads, for a step or for filling a table. */
workers planner_workers(planner *plan, unsigned count) PRIVATE(planner_workers);

isa kernel_isa(const kernel_table *build) PRIVATE(kernel_isa);

/* The table that goes with these kernels, from those that ISA_TABLES has gathered. */
#define OF_SAME_BUILD(tables, build)                                                               \
    (tables)[kernel_isa(build)][(build)->real_bytes == sizeof(double)]

const cosine_table *cosine_kernels(const kernel_table *build) PRIVATE(cosine_kernels);

static inline size_t complex_bytes(const kernel_table *kernels) {
    return 2 * kernels->real_bytes;
}

static inline size_t element_bytes(const kernel_table *kernels) {
    return complex_bytes(kernels) * kernels->lanes;
}

/* The complex numbers in one vector of reals: the least that a strip or a head can take. */
static inline size_t half_lanes(const kernel_table *kernels) {
    return (kernels->lanes + 1) / 2;
}

static inline bool has_wide_vectors(const kernel_table *kernels) {
    return kernels->lanes * kernels->real_bytes >= 64;
}

/* The elements that a head makes of each column. */
static inline size_t head_groups(const kernel_table *kernels, size_t radix) {
    return (radix + kernels->lanes - 1) / kernels->lanes;
}

/* A larger table of twiddles would push the data out of the cache, and take long to plan. */
static inline bool head_has_two_levels(const kernel_table *kernels, size_t radix, size_t columns) {
    const size_t full_table_bytes = has_wide_vectors(kernels) ? 16 << 10 : 64 << 10;
    return columns * head_groups(kernels, radix) > full_table_bytes / element_bytes(kernels);
}

/* Reading and writing tables in the kernels' precision. */
static inline double get_real(const kernel_table *kernels, const void *table, size_t at) {
    return kernels->real_bytes == sizeof(float) ? ((const float *)table)[at]
                                                : ((const double *)table)[at];
}

static inline root get_complex(const kernel_table *kernels, const void *table, size_t at) {
    return (root){get_real(kernels, table, 2 * at), get_real(kernels, table, 2 * at + 1)};
}

static inline void put_real(const kernel_table *kernels, void *table, size_t at, double value) {
    if (kernels->real_bytes == sizeof(float)) {
        ((float *)table)[at] = (float)value;
    } else {
        ((double *)table)[at] = value;
    }
}

static inline void put_complex(const kernel_table *kernels, void *table, size_t at, root value) {
    put_real(kernels, table, 2 * at, value.re);
    put_real(kernels, table, 2 * at + 1, value.im);
}

static inline void put_lane(const kernel_table *kernels, void *table, size_t element, size_t lane,
                            root value) {
    put_real(kernels, table, 2 * element * kernels->lanes + lane, value.re);
    put_real(kernels, table, (2 * element + 1) * kernels->lanes + lane, value.im);
}

#endif
