/* What stands round the numbers of a table: its header, and its first column. */
#ifndef FORMATS_TEXT_WRITE_FRAME_H
#define FORMATS_TEXT_WRITE_FRAME_H

#include "data/writer.h"
#include "formats/digits/notation.h"

/* How the coordinates of an axis are printed. */
typedef struct {
    axis_label label;
    size_t length;
    enum { AS_NUMBERS, AS_SINGLES, AS_MONTHS, AS_DAYS, AS_STAMPS } form;
    double ticks;    /* in a second, to which times are rounded; or 0 */
    size_t decimals; /* of a stamp's seconds */
} table_side;

typedef struct {
    table_side across, down; /* the axes of the columns and of the lines */
    size_t columns;          /* of numbers on a line, where a pair is two */
    bool has_header;
    bool has_lead;  /* a first column, of the names or the coordinates of `down` */
    bool is_turned; /* the lines are the signals, so the header is a line of coordinates */
    bool is_paired;
    bool shows_units;
    const tensor_labels *labels;
} table_frame;

table_frame frame_of(const writer *model, bool needs_header);

/* These give a text that the caller frees, or NULL if there is no memory: the heading of the first
 * column, that of a column of numbers, and the first cell of a line that has a name. */
char *frame_corner(const table_frame *frame);
char *frame_heading(const table_frame *frame, const power_table *powers, size_t column);
char *frame_line_name(const table_frame *frame, size_t line);

/* The last date that was printed, which the next one mostly repeats. It starts zeroed. */
typedef struct {
    double day;
    char text[sizeof "2024-01-31"];
} printed_date;

/* Takes up to NUMBER_BYTES, and gives the end. */
char *print_coordinate(char *text, const table_side *side, const power_table *powers, size_t place,
                       printed_date *last);

#endif
