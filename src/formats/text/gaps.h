/* The stage that fills a table's gaps by linear interpolation. */
#ifndef FORMATS_TEXT_GAPS_H
#define FORMATS_TEXT_GAPS_H

#include "data/files/spool.h"
#include "data/stream.h"

/* The chain is seekable, and has (signals, rows) of float64 or complex128 in Fortran order. It then
 * has `length` samples, at the places 0, 1, 2 and so on.
 *
 * `places` has a double for each row, from 0 and never falling, and is taken over; with NULL, the
 * rows are those places. With `holds`, a value stays until the next row. If `may_have_nans`, each
 * NaN is filled from its signal's neighbours, or at an end with the nearest, and *filled counts
 * them. */
bool gaps_fill(stream *rows, spool *places, size_t length, bool holds, bool may_have_nans,
               size_t *filled);

#endif
