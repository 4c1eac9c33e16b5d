#include "jobs/run/signals.h"

#include "base/checked.h"

size_t signals_count(const layout *tensor) {
    size_t count = 1;
    for (size_t axis = 0; axis + 1 < tensor->rank; axis++) {
        count = size_mul(count, tensor->shape[axis]);
    }
    return count;
}

size_t signals_length(const layout *tensor) {
    return tensor->shape[tensor->rank - 1];
}

/* The two orders have the same digits, the other way round. */
size_t signals_renumber(const layout *tensor, storage_order order, size_t signal) {
    if (tensor->rank <= 2) {
        return signal;
    }
    size_t other = 0;
    for (size_t digit = 0; digit + 1 < tensor->rank; digit++) {
        const size_t base = tensor->shape[order == ORDER_F ? digit : tensor->rank - 2 - digit];
        other = other * base + signal % base;
        signal /= base;
    }
    return other;
}

bool signals_measure(source *input, size_t limit, size_t *length) {
    const source_info *info = source_describe(input);
    report *problems = source_limits(input)->report;
    if (info->layout.rank == 0) {
        return report_fail(problems, "%s: a scalar has no time axis", info->name);
    }
    if (!(signals_length(&info->layout) == LENGTH_UNKNOWN ? source_look_ahead(input, limit)
                                                          : source_learn_shape(input))) {
        return false;
    }
    *length = size_min(signals_length(&info->layout), limit);
    return *length > 0 || report_fail(problems, "%s: the input is empty", info->name);
}

bool signals_require_frame(source *input, const framing *cut) {
    const size_t padding = size_add(cut->before, cut->after);
    const size_t least = cut->size > padding ? cut->size - padding : 1;
    size_t length = 0;
    return signals_measure(input, least, &length) &&
           (length == least || report_fail(source_limits(input)->report,
                                           "%s: %zu samples are too few for a frame of --size %zu",
                                           source_describe(input)->name, length, cut->size));
}
