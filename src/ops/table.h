/* A table of results is a stream of float64, as (columns, rows).
 *
 * labels.axes[0] has the names of the columns. labels.axes[1] is the first column, if it has a
 * name: its coordinates, such as frequencies, or its `names`, such as those of signals. With both,
 * text shows the names, and an array the coordinates. A cell with no result holds EMPTY_CELL.
 *
 * An op whose `writes` is WRITES_TABLE or WRITES_SPECTRUM returns any stream with such labels, in
 * either order. One that can only be poured must write its cells in order. table_of makes one of
 * values that are at hand. */
#ifndef OPS_TABLE_H
#define OPS_TABLE_H

#include "data/stream.h"
#include "formats/text/text.h"

typedef struct {
    size_t columns, rows;     /* the first column too */
    const char *const *names; /* of them all; they last as long as the job */
    const char *const *units; /* or NULL. Of them all, with NULL for none */

    /* Whether the first column says what each row is of, and so is an axis. */
    bool has_key;

    /* Or NULL. The key counts from 1, as --channel does, and k is shown as words[k − 1]. */
    const char *const *words;
} table_spec;

/* The functions give NULL after a failure. */

/* Of a copy of (columns, rows) values. It takes its name and its limits from `input`. */
stream *table_of(const stream *input, const table_spec *spec, const double *values);

/* A name for each signal, or NULL if no axis names them. Several axes are joined, as in "left 2".
 * False for no memory. */
bool table_signal_names(const stream *input, const char *const **names);

/* Names for columns: `fixed_count` of `fixed`, and then one for each signal of `input`. Signals
 * keep their own. Others are named for the quantity, and numbered if there are several. */
const char *const *table_names(const stream *input, const char *const *fixed, size_t fixed_count,
                               const char *quantity);

/* The table as .npy and raw files hold it: its first column is a first row of numbers. */
stream *table_as_array(stream *table);

#endif
