/* Whether a table's rows are evenly spaced in time, and where they lie on an even grid if not. */
#ifndef FORMATS_TEXT_SPACING_H
#define FORMATS_TEXT_SPACING_H

#include "formats/text/table.h"

typedef enum {
    SPACING_EVEN,   /* though the stamps may be rounded or jittery */
    SPACING_GAPPED, /* even, but rows are missing */
    SPACING_VARIED,
    SPACING_HELD, /* a row for each change of level, which holds until the next */
} spacing_kind;

/* In the unit of the time column, and with the rows in rising order. */
typedef struct {
    spacing_kind kind;
    double steps, span; /* so many of the rows' steps take so long */

    double wander; /* of the stamps about an even grid; 0 if it is slight */

    /* The rest is for rows that are not even. */
    double worst_step; /* the one that is furthest from the mean */
    size_t worst_row;  /* where it ends */
    size_t late_rows;  /* whose time is no later than one before them */
    size_t first_late_row;
    double grid_steps; /* in the span from the first row to the latest */
    double grid_span;
    cell_store places; /* of each row, in steps of the grid; they fall only for a fit */
    bool may_repeat;   /* several samples were truly taken at one time */
} spacing;

/* The caller closes found->places, even after a failure. */
bool spacing_measure(table *in, spacing *found);

#endif
