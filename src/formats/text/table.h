/* A table while it is read. First its text becomes typed columns, in this folder. Then the rules in
 * rules/ give each column its role, and find the rate. */
#ifndef FORMATS_TEXT_TABLE_H
#define FORMATS_TEXT_TABLE_H

#include "data/reading.h"
#include "formats/text/cells.h"
#include "formats/text/doubts.h"
#include "formats/text/header.h"
#include "formats/text/labels.h"
#include "formats/text/options.h"
#include "formats/text/stamps.h"

/* Columns past these hold numbers and are signals, so that a long row takes little memory. */
enum { MOST_TYPED_COLUMNS = 16384, MOST_STAMP_COLUMNS = 16, MOST_CONDITIONS = 4 };

/* Even coordinates lie within a step over this of their places. */
enum { EVEN_PARTS = 200 };

enum { NO_COLUMN = -1, QUOTED_BYTES = 41 };

/* The first rows decide. A column of anything else is judged after the last row. */
typedef enum { HOLDS_NUMBERS, HOLDS_STAMPS, HOLDS_OTHER } column_kind;

typedef enum {
    ROLE_SIGNAL,
    ROLE_TIME,
    ROLE_AXIS, /* coordinates that are no time */
    ROLE_COUNTER,
    ROLE_SETTINGS,
    ROLE_WORDS,
    ROLE_EMPTY
} column_role;

/* How the values of a column go. */
typedef struct {
    size_t slot;
    bool is_thorough; /* else it stops at a fall, unless it is a counter that wraps */
    size_t count;     /* of finite values */
    size_t first_missing_row;
    size_t rises, falls, steps_of_one;
    double first, last, least, greatest;
    double least_step, greatest_step;
    bool has_fraction;
} trend;

/* Of the values of a column, but for those that may be codes for a missing one. */
typedef struct {
    double least, greatest;
    uint64_t codes; /* a bit for each that was met */
    size_t limits;  /* the cells with a code that is the limit of an integer */
} value_range;

typedef struct {
    size_t column;
    text_span value;
} row_condition;

typedef struct {
    column_kind kind;
    column_role role;
    column_label label;
    stamp_reader *stamps; /* NULL unless it holds stamps */
    size_t spare_slot;    /* in a row of cells, of the second and third reading of its dates */

    size_t gap_line;       /* of the first cell that is empty or a mark; 0 if there is none */
    size_t numbers, words; /* these are for HOLDS_OTHER */
    size_t filled_rows;    /* up to its last number or word */
    size_t word_line;
    char gap[QUOTED_BYTES], word[QUOTED_BYTES]; /* the cells in those lines */
    mark_uses marks;
    bool is_dressed; /* each number stands between `lead` and `unit`, as in "x=1.5 V" */
    char lead[QUOTED_BYTES], unit[QUOTED_BYTES];
    bool needs_value; /* a line without one is bad */

    bool has_dates;
    bool counts_months;  /* its cells have become those since the origin */
    bool may_be_hours;   /* it is read as minutes and seconds */
    bool counts_samples; /* at the stated rate */
    bool lacks_unit;     /* so its numbers stay as they are */
    bool is_joined;      /* its trend is that of a sum of columns */
    ptrdiff_t joined_to; /* the column that stands for a sum that this one is in */
    trend trend;
    double per_second;         /* of a time; 0 if nothing says */
    double origin;             /* in seconds since 1970, of a time that has dates */
    size_t pattern;            /* the reading of its dates that fits */
    const char *rival_pattern; /* one that fits as well, with other steps; or NULL */
} column;

typedef struct {
    double hertz; /* 0 if the text states none */
    size_t line;
    size_t rival_line;   /* of a statement that disagrees; 0 if there is none */
    bool is_bare_step;   /* a whole number with no unit */
    bool is_ambiguous;   /* its comma or point may separate thousands */
    double hinted_hertz; /* one that may be the rate, or that of something else */
    size_t hint_line;
    double time_per_second; /* of the unit that the preamble gives the time, or 0 */
} stated_rate;

/* Starts zeroed but for `from` and `asked`. */
typedef struct {
    opened_file *from;
    text_options asked;
    text_style style;
    line_reader lines;
    table_head head;
    table_start start;
    table_header header;

    size_t width;
    size_t typed; /* the entries of `columns` */
    column *columns;
    value_range *ranges; /* one for each of those */
    stamp_reader stamps[MOST_STAMP_COLUMNS];
    size_t slots;       /* of a row of cells: one for each column, and then the spare ones */
    size_t joined_slot; /* for the sum of the parts of a date, if the names have any */
    ptrdiff_t chosen;   /* by --time-column */
    bool has_no_time;   /* by --time-column none or --rows, or since it has another axis */

    row_condition conditions[MOST_CONDITIONS];
    size_t condition_count;
    size_t wrapped_cells; /* of one signal along the lines, if its last line is short; else 0 */

    cell_store cells;     /* NaN where there is no value */
    cell_store imaginary; /* closed until a value is complex */
    cell_store skips;     /* each row whose line does not follow the last row's, and that line */
    bool has_nans;        /* that the text spells out */

    stated_rate stated;
    ptrdiff_t time; /* the column that gives the rate */
    bool is_falling;

    const char *late_warning; /* given once it is read, so that a refusal is one line */
    axis_label axis;          /* of the rows */
    bool has_axis;            /* the first column has labelled them, and is no time */

    /* If it has a name, the first row holds the coordinates of the columns. */
    axis_label line_axis;
    double line_per_unit;
} table;

/* Finds the columns and their kinds from the first lines. */
bool table_type_columns(table *in);

/* Reads every row into the cells. */
bool table_read_rows(table *in);

/* The line that a row came from, for a message. */
size_t table_line_of(table *in, size_t row);

/* "column 3", or "column 3 ('state')". */
typedef struct {
    char text[80];
} column_title;
column_title table_title(const table *in, size_t index);

/* The typed column that an option names. */
bool table_find_column(const table *in, const char *option, const char *word, size_t *index);

/* Whether the column has no name, and the command works in hertz, so that its numbers alone must
 * tell if it is a time. */
bool table_judges_by_numbers(const table *in, size_t index);

/* Whether a line above the rows has this number, where no header just above them names columns. */
bool table_states_count(const table *in, size_t count);

/* Whether the column is a time however its numbers go: --time-column names it, or it is the first
 * and named "time". */
bool table_forces_time(const table *in, size_t index);

#define table_fail(in, ...) input_fail(&(in)->from->input, __VA_ARGS__)
#define table_warn(in, format, ...)                                                                \
    report_warn((in)->from->input.file.report, "%s: " format, (in)->from->tensor->name, __VA_ARGS__)

/* For a time or a rate that is in doubt, and so is not used. That fails a command that works in
 * hertz, and only draws a warning from the others. */
#define table_lacks_rate(in, ...)                                                                  \
    ((in)->asked.gaps == GAPS_KEEP ? (table_warn(in, __VA_ARGS__), true)                           \
                                   : table_fail(in, __VA_ARGS__))

#endif
