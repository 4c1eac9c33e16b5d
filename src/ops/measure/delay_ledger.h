/* Running totals of an operand, which spare reading most of it again.
 *
 * A slice is a place of its outermost axis, and a slab is `step` slices. At the end of each slab,
 * the ledger has for each element of a slice the totals of all that come no later on any axis. */
#ifndef OPS_MEASURE_DELAY_LEDGER_H
#define OPS_MEASURE_DELAY_LEDGER_H

#include "data/stream.h"
#include "signal/measure/overlap.h"

/* The sum of the values and that of their squares, at each of some places. */
typedef struct {
    double *sums, *squares;
} totals;

typedef struct {
    size_t rank, shape[LAG_AXES]; /* a tensor of few slices counts as one signal */
    size_t parts, step, slabs, slice;
    totals entries;
    bool is_flattened; /* in that way: then it has no slabs to give */
} ledger;

/* For a tensor in double. Its memory lasts until the job ends. */
bool ledger_create(ledger *self, const stream *tensor);

/* Reads the tensor, and gives the totals and the greatest magnitude of all of it. */
bool ledger_fill(ledger *self, stream *tensor, moments *all, double *peak);

/* Once, after that. The ledger is then that of (values − mean)·gain. */
void ledger_close(ledger *self, double complex mean, double gain);

/* Narrows a range of slices to whole slabs. If it holds none, the range becomes empty at its end.
 */
void ledger_narrow(const ledger *self, size_t *from, size_t *to);
void ledger_widen(const ledger *self, size_t *from, size_t *to);

/* The first has the totals of a box, and the second those of each element of a slice. Both take
 * whole slabs. */
moments ledger_box(const ledger *self, const size_t *from, const size_t *to);
void ledger_slabs(const ledger *self, size_t from, size_t to, totals each);

#endif
