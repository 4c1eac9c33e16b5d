#include "fft/steps/head.h"

#include "base/checked.h"
#include "fft/costs.h"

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

head_tables head_build(planner *plan, const kernel_table *kernels, size_t radix, size_t columns,
                       bool inverse, double scale) {
    head_tables head = {.columns = columns,
                        .inverse = inverse,
                        .is_far = radix * columns > MIDDLE_CACHE / complex_bytes(kernels)};
    root_table storage;
    root_table *roots = planner_roots(plan, radix * columns, &storage) ? &storage : NULL;
    if (head_has_two_levels(kernels, radix, columns)) {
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
