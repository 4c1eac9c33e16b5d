#include "data/axes.h"

const char *axes_word(size_t count) {
    return count == 1 ? "axis" : "axes";
}

bool list_axes(const axis_list *chosen, const stream *input, axis_set *axes) {
    const ptrdiff_t rank = (ptrdiff_t)input->layout.rank;
    for (axes->count = 0; axes->count < chosen->count; axes->count++) {
        const ptrdiff_t given = chosen->values[axes->count];
        if (given < -rank || given >= rank) {
            return stream_fail(input, "--axes %td is out of range for %td %s", given, rank,
                               axes_word(input->layout.rank));
        }
        const size_t axis = (size_t)(given < 0 ? given + rank : given);
        for (size_t earlier = 0; earlier < axes->count; earlier++) {
            if (axes->values[earlier] == axis) {
                return stream_fail(input, "--axes names axis %zu twice, as %td and %td", axis,
                                   chosen->values[earlier], given);
            }
        }
        axes->values[axes->count] = axis;
    }
    return true;
}

axis_set last_axes(size_t count, size_t rank) {
    axis_set axes = {count, {0}};
    for (size_t i = 0; i < count; i++) {
        axes.values[i] = rank - count + i;
    }
    return axes;
}
