/* The sums of a signal and of its squares over the part that another signal overlaps, for each lag
 * of a box. They normalise a correlation, whose peak would otherwise lean toward more overlap. */
#ifndef SIGNAL_MEASURE_OVERLAP_H
#define SIGNAL_MEASURE_OVERLAP_H

#include "signal/measure/lag_peak.h"

typedef struct {
    double complex sum;
    double squares;
    double count;
} moments;

/* Of a signal's `length` along an axis, only the samples `from` up to `to` count. */
typedef struct {
    size_t length, from, to;
} overlap_extent;

/* Along an axis, the overlap starts at one of a few neighbouring places and ends at one of a few
 * others. Those places cut the axis into cells, and only each cell's sums are kept. */
typedef struct {
    overlap_extent own, other;
    size_t first_start, starts, first_end, ends;
    size_t cells;
} overlap_axis;

typedef struct {
    overlap_axis axes[LAG_AXES];
    ptrdiff_t direction;
    moments *cells; /* the caller frees them */
} overlap;

/* With a `direction` of 1, the other signal starts at this one's sample `lag`, and with −1 at
 * −lag. False if there is no memory. */
bool overlap_start(overlap *sums, const overlap_extent *own, const overlap_extent *other,
                   const lag_box *box, ptrdiff_t direction);

/* Takes the signal's samples from `first` on, in C order, each of 1 or 2 `parts`. */
void overlap_add(overlap *sums, const double *samples, size_t parts, size_t first, size_t count);

/* The same for totals of `depth` samples each, which lie in the cell of the first. */
void overlap_add_totals(overlap *sums, const double *samples, const double *squares, size_t parts,
                        size_t first, size_t count, size_t depth);

/* Once, after all the samples. Those that overlap at no lag of the box may be left out. */
void overlap_finish(overlap *sums);

moments overlap_at(const overlap *sums, const ptrdiff_t lags[LAG_AXES]);

/* Pearson's coefficient, from Σ a·conj(b). It is 0 where either signal is constant. */
double complex overlap_coefficient(double complex product, moments a, moments b);

#endif
