/* An offset or a drift makes a step where a frame's padding begins, and a step is in every bin. So
 * such a frame has its straight line taken out first. */
#ifndef SIGNAL_LEVELLING_H
#define SIGNAL_LEVELLING_H

#include "base/memo.h"
#include "tensor/dtype.h"

typedef struct {
    dtype type; /* a working type */
    size_t size;
    const double *weights; /* the window's */
    double *wide;          /* room for a frame in double */

    /* Whether the line's energy comes back as an offset of the whole frame, padding and all. The
     * frame then keeps its energy, and a line with little of that is left alone. */
    bool keeps_energy;

    /* For `weights` of NULL, which are all 1 and need no room: of a polynomial in the line's place.
     */
    unsigned degree;
} leveller;

/* Both the frame and `line` stand for 2^exponent times as much. */
typedef struct {
    double line; /* the root of the power that has left the frame's bins */
    int exponent;
} levelled;

/* Writes a frame whose samples from `from` up to `to` are those at `own`, and the rest padding. */
levelled level_frame(const leveller *how, const void *own, size_t from, size_t to, void *frame);

/* The same fit for a whole frame under Hann's window, made in its first few bins, which costs far
 * less. It is for memo_return. NULL for no memory. */
typedef struct bin_leveller bin_leveller;
const bin_leveller *bin_leveller_borrow(memo *tables, dtype type, size_t size);

/* Gives the power that has left the bins, and their mirror images. */
double level_bins(const bin_leveller *how, void *bins);

#endif
