#include "data/signals.h"

#include <string.h>

#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"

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

static const axis_label *last_axis(const stream *input) {
    return &input->labels.axes[size_max(input->layout.rank, 1) - 1];
}

axis_label *signals_axis(stream *input) {
    return &input->labels.axes[size_max(input->layout.rank, 1) - 1];
}

double signals_rate(const stream *input) {
    return axis_rate(last_axis(input));
}

bool signals_require_time_unit(const stream *input, const char *what) {
    const axis_label *time = last_axis(input);
    return !axis_is_time(time) || time->unit != NULL || !axis_has_coordinates(time) ||
           stream_fail(input, "%s needs the unit of its time; give --time-unit or --rate", what);
}

double signals_center(const stream *input) {
    return last_axis(input)->center;
}

double signals_start(const stream *input) {
    return last_axis(input)->start;
}

const char *const *signals_names(const stream *input) {
    if (input->layout.rank == 2) {
        return input->labels.axes[0].names;
    }
    return input->layout.rank < 2 && input->labels.name != NULL ? &input->labels.name : NULL;
}

const char *signals_unit(const stream *input, size_t signal) {
    const char *const *units = input->layout.rank == 2 ? input->labels.axes[0].units : NULL;
    return units != NULL ? units[signal] : input->labels.unit != NULL ? input->labels.unit : "";
}

const char *signals_common_unit(const stream *input) {
    const bool has_each = input->layout.rank == 2 && input->labels.axes[0].units != NULL;
    const size_t count = has_each ? input->layout.shape[0] : 1;
    const char *unit = count > 0 ? signals_unit(input, 0) : "";
    for (size_t i = 1; i < count; i++) {
        unit = strcmp(signals_unit(input, i), unit) == 0 ? unit : "";
    }
    return *unit != '\0' ? unit : NULL;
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

bool signals_measure(stream *input, size_t limit, size_t *length) {
    const stream *info = input;
    report *problems = input->limits->report;
    if (info->layout.rank == 0) {
        return report_fail(problems, "%s: a scalar has no time axis", info->name);
    }
    if (!(signals_length(&info->layout) == LENGTH_UNKNOWN ? stream_look_ahead(input, limit)
                                                          : stream_learn_shape(input))) {
        return false;
    }
    *length = size_min(signals_length(&info->layout), limit);
    return *length > 0 || report_fail(problems, "%s: the input is empty", info->name);
}

bool signals_require_frame(stream *input, const framing *cut) {
    const size_t padding = size_add(cut->before, cut->after);
    const size_t least = cut->size > padding ? cut->size - padding : 1;
    size_t length = 0;
    return signals_measure(input, least, &length) &&
           (length == least || report_fail(input->limits->report,
                                           "%s: %zu samples are too few for a frame of --size %zu",
                                           input->name, length, cut->size));
}

stream *signals_share_one(stream *whole, size_t leading, size_t number) {
    size_t count = 1;
    for (size_t axis = 0; axis < leading; axis++) {
        count *= whole->layout.shape[axis];
    }
    stream *part = stream_share(whole);
    for (size_t axis = 0; part != NULL && axis < leading; axis++) {
        count /= whole->layout.shape[axis];
        const size_t place = number / count % whole->layout.shape[axis];
        part = stream_pick(part, &place, 1) && stream_drop_axis(part, 0) ? part : NULL;
    }
    return part;
}
