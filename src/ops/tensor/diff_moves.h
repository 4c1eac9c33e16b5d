/* The ways in which a faulty kernel puts the right elements in the wrong places. */
#ifndef OPS_TENSOR_DIFF_MOVES_H
#define OPS_TENSOR_DIFF_MOVES_H

#include "tensor/layout.h"

typedef enum {
    MOVE_NONE,
    MOVE_REVERSE, /* k to −k, modulo the length */
    MOVE_SHIFT,
    MOVE_SHIFT_BACK, /* which differs at odd lengths */
    MOVE_REVERSE_BITS,
    MOVE_TRANSPOSE
} move_kind;

/* Takes each stored place to another. Axes are numbered as they are stored. */
typedef struct {
    move_kind kind;
    uint64_t axes; /* a bit for each axis that is reversed or shifted */
    size_t rank;
    size_t shape[MAX_RANK];   /* before the move */
    size_t to_axis[MAX_RANK]; /* where each axis goes */
} move;

move move_none(size_t elements);
move move_inverse(const move *forward);

/* Where the `count` places from `first` on go. */
void move_places(const move *how, size_t first, size_t count, size_t *places);

/* Whether the shapes are the same but for the order of their axes. */
bool moves_can_transpose(const layout *from, const layout *to);

enum { MOST_MOVES = 8 * MAX_RANK + 32 };

/* Lists the moves that could turn one tensor into the other, the likeliest first. Both have the
 * same storage order. The inverse of each move is among those of the other direction. */
size_t moves_list(const layout *from, const layout *to, move list[MOST_MOVES]);

#endif
