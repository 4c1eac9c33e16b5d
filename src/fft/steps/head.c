#include "fft/steps/head.h"

#include <math.h>

#include "base/checked.h"
#include "fft/lanes/radices.h"

/* A larger table would push the data out of the cache, and take long to plan. */
enum { FULL_TABLE_BYTES = 16 << 10, PAGE_BYTES = 4096 };

size_t strip_column(const kernel_table *kernels, size_t width, size_t group, size_t lane) {
    const size_t lanes = kernels->lanes;
    const size_t column = kernels->lane_column[lane];
    if (width < lanes) {
        return column < lanes / 2 ? column : column + width - lanes;
    }
    return column + size_min(group * lanes, width - lanes);
}

typedef struct {
    size_t count, column_step;
    double offset, scale;
} twiddle_level;

static const void *build_level(planner *plan, const kernel_table *kernels, size_t radix,
                               bool inverse, const root_table *roots, twiddle_level level) {
    const size_t groups = head_groups(kernels, radix);
    void *table = planner_table(plan, level.count * groups, element_bytes(kernels));
    if (table == NULL || roots == NULL) {
        return NULL;
    }
    for (size_t group = 0; group < groups; group++) {
        for (size_t lane = 0; lane < kernels->lanes; lane++) {
            const size_t power = strip_column(kernels, radix, group, lane) * level.column_step;
            for (size_t i = 0; i < level.count; i++) {
                const root value = roots_offset(roots, i * power, level.offset);
                put_lane(kernels, table, i * groups + group, lane,
                         root_scaled(root_directed(value, inverse), level.scale));
            }
        }
    }
    return table;
}

static bool has_two_levels(const kernel_table *kernels, size_t radix, size_t columns) {
    return columns * head_groups(kernels, radix) > FULL_TABLE_BYTES / element_bytes(kernels);
}

head_tables head_build(planner *plan, const kernel_table *kernels, size_t radix, size_t columns,
                       bool inverse, double scale) {
    head_tables head = {.columns = columns,
                        .inverse = inverse,
                        .is_far = radix * columns > MIDDLE_CACHE / complex_bytes(kernels)};
    root_table storage;
    root_table *roots = planner_roots(plan, radix * columns, &storage) ? &storage : NULL;
    if (has_two_levels(kernels, radix, columns)) {
        while (columns >> head.shift >> head.shift > 3) {
            head.shift++;
        }
        const size_t step = (size_t)1 << head.shift;
        head.fine = build_level(
            plan, kernels, radix, inverse, roots,
            (twiddle_level){size_min(step + half_lanes(kernels) - 1, columns), 1, 1, 1});
        head.coarse = build_level(plan, kernels, radix, inverse, roots,
                                  (twiddle_level){size_ceil_div(columns, step), step, 0, scale});
    } else {
        head.fine = build_level(plan, kernels, radix, inverse, roots,
                                (twiddle_level){columns, 1, 0, scale});
    }
    if (roots != NULL) {
        roots_destroy(roots);
    }
    return head;
}

double head_cost(const kernel_table *kernels, size_t radix, size_t columns) {
    const size_t half = half_lanes(kernels);
    const size_t groups = head_groups(kernels, radix);
    const double store =
        2 + 0.5 * log2((double)kernels->lanes) + (has_two_levels(kernels, radix, columns) ? 2 : 0);
    const double vector = paired_butterfly_cost(radix) + store * (double)(half * groups);
    /* Each row is a stream, and the more there are the worse they are prefetched. Whole pages
     * apart, more than eight evict each other. */
    const bool collide = radix > 8 && columns * complex_bytes(kernels) % PAGE_BYTES == 0;
    const double streams = collide ? 2.5 : radix > 16 ? 1.5 : 1;
    const double memory =
        sweep_cost(kernels, size_mul(columns * groups, 2 * element_bytes(kernels)));
    return vector_cost(kernels, vector) * (double)size_ceil_div(columns, half) +
           streams * (double)(groups + 1) * memory * (double)(columns * groups);
}
