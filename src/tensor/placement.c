#include "tensor/placement.h"

#include <string.h>

#include "base/checked.h"

placement placement_resize(size_t from_length, size_t to_length) {
    return (placement){from_length, to_length, size_min(from_length, to_length), 0, 0};
}

placement placement_uncentre(size_t from_length, size_t to_length) {
    placement move = placement_resize(from_length, to_length);
    const size_t left = move.count / 2;
    move.from = from_length / 2 - left;
    move.to = left == 0 ? 0 : to_length - left;
    return move;
}

placement placement_reversed(placement forward) {
    return (placement){forward.to_length, forward.from_length, forward.count, forward.to,
                       forward.from};
}

bool placement_is_identity(const placement *move) {
    return move->count == move->from_length && move->count == move->to_length &&
           move->from == move->to;
}

placement_run placement_run_at(const placement *move, size_t to) {
    const size_t left = move->to_length - to;
    const size_t index = to >= move->to ? to - move->to : move->to_length - (move->to - to);
    if (index >= move->count) {
        return (placement_run){.count = size_min(left, move->to_length - index), .is_zero = true};
    }
    const size_t before_wrap = move->from_length - move->from;
    const size_t from = index < before_wrap ? move->from + index : index - before_wrap;
    const size_t count = size_min(move->count - index, move->from_length - from);
    return (placement_run){.count = size_min(left, count), .from = from};
}

static void place_axis(size_t rank, const placement *moves, size_t element_size, char *to,
                       const char *from) {
    size_t to_step = element_size;
    size_t from_step = element_size;
    for (size_t axis = 1; axis < rank; axis++) {
        to_step *= moves[axis].to_length;
        from_step *= moves[axis].from_length;
    }
    for (size_t index = 0; index < moves->to_length;) {
        const placement_run run = placement_run_at(moves, index);
        if (run.is_zero) {
            memset(to + index * to_step, 0, run.count * to_step);
        } else if (rank == 1) {
            memcpy(to + index * to_step, from + run.from * from_step, run.count * to_step);
        } else {
            for (size_t i = 0; i < run.count; i++) {
                place_axis(rank - 1, moves + 1, element_size, to + (index + i) * to_step,
                           from + (run.from + i) * from_step);
            }
        }
        index += run.count;
    }
}

void place(size_t rank, const placement *moves, size_t element_size, void *to, const void *from) {
    /* Inner axes that stay as they are make one large element. */
    while (rank > 1 && placement_is_identity(&moves[rank - 1])) {
        element_size *= moves[--rank].count;
    }
    place_axis(rank, moves, element_size, to, from);
}
