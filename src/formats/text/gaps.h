/* Filling a table's gaps by linear interpolation, where that is right. */
#ifndef FORMATS_TEXT_GAPS_H
#define FORMATS_TEXT_GAPS_H

#include "data/files/spool.h"
#include "data/reading.h"

/* The chain is seekable, and has (signals, rows) of float64 or complex128 in Fortran order. It then
 * has `length` samples, at the places 0, 1, 2 and so on.
 *
 * `places` has a double for each row, from 0 and never falling, and is taken over; with NULL, the
 * rows are those places. With `holds`, a value stays until the next row. If `may_have_nans`, each
 * NaN is filled from its signal's neighbours, or at an end with the nearest, and *filled counts
 * them. */
bool gaps_fill(stream *rows, spool *places, size_t length, bool holds, bool may_have_nans,
               size_t *filled);

/* Chooses between filling such rows and leaving them to a fit, or refuses to make up so much. On a
 * grid, each place is a whole number. */
bool gaps_choose(const opened_file *from, spool *places, double length, bool is_on_grid,
                 bool *fits);

/* Gives an even axis of `count` rows the coordinates of these places, which marks it for a fit. */
bool gaps_list_times(spool *places, size_t count, const resources *limits, axis_label *axis);

#endif
