#include "ops/tensor/diff_moves.h"

#include <string.h>

/* Up to this rank, every order of the axes is tried. */
enum { FEW_AXES = 4 };

move move_none(size_t elements) {
    return (move){.rank = 1, .shape = {elements}};
}

move move_inverse(const move *forward) {
    move back = *forward;
    back.kind = forward->kind == MOVE_SHIFT        ? MOVE_SHIFT_BACK
                : forward->kind == MOVE_SHIFT_BACK ? MOVE_SHIFT
                                                   : forward->kind;
    for (size_t axis = 0; axis < forward->rank; axis++) {
        back.shape[forward->to_axis[axis]] = forward->shape[axis];
        back.to_axis[forward->to_axis[axis]] = axis;
    }
    return back;
}

/* `length` is a power of two, and above 1. */
static size_t reverse_bits(uint64_t index, size_t length) {
    index = (index & 0x5555555555555555U) << 1 | (index >> 1 & 0x5555555555555555U);
    index = (index & 0x3333333333333333U) << 2 | (index >> 2 & 0x3333333333333333U);
    index = (index & 0x0f0f0f0f0f0f0f0fU) << 4 | (index >> 4 & 0x0f0f0f0f0f0f0f0fU);
    return (size_t)(__builtin_bswap64(index) >> (64 - __builtin_ctzll(length)));
}

static inline size_t moved_index(const move *how, size_t axis, size_t index) {
    const size_t length = how->shape[axis];
    switch ((how->axes >> axis & 1) != 0 ? how->kind : MOVE_NONE) {
    case MOVE_REVERSE:
        return index == 0 ? 0 : length - index;
    case MOVE_SHIFT:
        index += length / 2;
        return index < length ? index : index - length;
    case MOVE_SHIFT_BACK:
        index += length - length / 2;
        return index < length ? index : index - length;
    case MOVE_REVERSE_BITS:
        return reverse_bits(index, length);
    default:
        return index;
    }
}

void move_places(const move *how, size_t first, size_t count, size_t *places) {
    const move back = move_inverse(how);
    size_t strides[MAX_RANK] = {0};
    size_t index[MAX_RANK] = {0};
    size_t terms[MAX_RANK] = {0};
    for (size_t axis = how->rank, stride = 1; axis-- > 0; stride *= back.shape[axis]) {
        strides[back.to_axis[axis]] = stride;
    }
    size_t place = 0;
    for (size_t axis = how->rank; axis-- > 0; first /= how->shape[axis]) {
        index[axis] = first % how->shape[axis];
        terms[axis] = moved_index(how, axis, index[axis]) * strides[axis];
        place += terms[axis];
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = place;
        bool carries = true;
        for (size_t axis = how->rank; carries && axis-- > 0;) {
            carries = ++index[axis] == how->shape[axis];
            index[axis] = carries ? 0 : index[axis];
            place -= terms[axis];
            terms[axis] = moved_index(how, axis, index[axis]) * strides[axis];
            place += terms[axis];
        }
    }
}

static size_t axes_of_length(const layout *tensor, size_t length) {
    size_t count = 0;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        count += tensor->shape[axis] == length;
    }
    return count;
}

bool moves_can_transpose(const layout *from, const layout *to) {
    bool can = from->rank == to->rank;
    for (size_t axis = 0; can && axis < from->rank; axis++) {
        can = axes_of_length(from, from->shape[axis]) == axes_of_length(to, from->shape[axis]);
    }
    return can;
}

typedef struct {
    const layout *from;
    layout stored_to;
    move still; /* of the stored shape of `from` */
    bool same_shape;
    move *list;
    size_t count;
} listing;

static bool same_sizes(const size_t *a, const size_t *b, size_t count) {
    return memcmp(a, b, count * sizeof *a) == 0;
}

static void add(listing *all, const move *next) {
    for (size_t i = 0; i < all->count; i++) {
        const move *old = &all->list[i];
        if (old->kind == next->kind && old->axes == next->axes &&
            same_sizes(old->shape, next->shape, old->rank) &&
            same_sizes(old->to_axis, next->to_axis, old->rank)) {
            return;
        }
    }
    all->list[all->count++] = *next;
}

/* Along the axes from `first` up to `end`, as the user numbers them. */
static void add_along(listing *all, move_kind kind, size_t first, size_t end) {
    move next = all->still;
    next.kind = kind;
    bool has_odd_length = false;
    for (size_t axis = first; axis < end; axis++) {
        const size_t length = all->from->shape[axis];
        if (kind == MOVE_REVERSE_BITS && (length & (length - 1)) != 0) {
            return;
        }
        /* Two places stay where they are in either reversal. */
        if (length > (kind == MOVE_SHIFT ? 1 : 2)) {
            next.axes |= UINT64_C(1) << layout_stored_axis(all->from, axis);
            has_odd_length |= length % 2 == 1;
        }
    }
    if (next.axes != 0) {
        add(all, &next);
    }
    if (kind == MOVE_SHIFT && has_odd_length) {
        next.kind = MOVE_SHIFT_BACK;
        add(all, &next);
    }
}

/* A raw file takes the shape of its reference, so a transposition `may_hide` under that shape. */
static void add_transposition(listing *all, move next, bool may_hide) {
    next.kind = MOVE_TRANSPOSE;
    const move back = move_inverse(&next);
    if (same_sizes(next.to_axis, all->still.to_axis, next.rank)) {
        return;
    }
    if (same_sizes(back.shape, all->stored_to.shape, next.rank)) {
        add(all, &next);
    } else if (may_hide && all->same_shape) {
        add(all, &next);
        add(all, &back);
    }
}

static void swap_axes(move *how, size_t a, size_t b) {
    const size_t held = how->to_axis[a];
    how->to_axis[a] = how->to_axis[b];
    how->to_axis[b] = held;
}

/* The orders are numbered as the choices of a shuffle. */
static void add_every_order(listing *all) {
    const size_t rank = all->still.rank;
    size_t orders = 1;
    for (size_t axis = 2; axis <= rank; axis++) {
        orders *= axis;
    }
    for (size_t order = 0; order < orders; order++) {
        move next = all->still;
        for (size_t axis = 0, rest = order; axis < rank; rest /= rank - axis, axis++) {
            swap_axes(&next, axis, axis + rest % (rank - axis));
        }
        add_transposition(all, next, false);
    }
}

static void add_transpositions(listing *all) {
    const size_t rank = all->still.rank;
    move last_two = all->still;
    swap_axes(&last_two, layout_stored_axis(all->from, rank - 2),
              layout_stored_axis(all->from, rank - 1));
    add_transposition(all, last_two, true);
    move reversed = all->still;
    for (size_t axis = 0; axis < rank / 2; axis++) {
        swap_axes(&reversed, axis, rank - 1 - axis);
    }
    add_transposition(all, reversed, true);
    if (rank <= FEW_AXES) {
        add_every_order(all);
    }
}

size_t moves_list(const layout *from, const layout *to, move list[MOST_MOVES]) {
    static const move_kind kinds[] = {MOVE_REVERSE, MOVE_SHIFT, MOVE_REVERSE_BITS};
    const size_t rank = from->rank;
    listing all = {.from = from,
                   .stored_to = layout_stored(to),
                   .still.rank = rank,
                   .same_shape = same_sizes(from->shape, to->shape, rank),
                   .list = list};
    for (size_t axis = 0; axis < rank; axis++) {
        all.still.shape[axis] = from->shape[layout_stored_axis(from, axis)];
        all.still.to_axis[axis] = axis;
    }
    for (size_t i = 0; all.same_shape && i < sizeof kinds / sizeof *kinds; i++) {
        for (size_t first = rank; first-- > 0;) {
            add_along(&all, kinds[i], first, rank);
        }
        for (size_t axis = 0; axis < rank; axis++) {
            add_along(&all, kinds[i], axis, axis + 1);
        }
    }
    if (rank >= 2) {
        add_transpositions(&all);
    }
    return all.count;
}
