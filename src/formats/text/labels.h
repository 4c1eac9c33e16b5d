/* What a column's name and unit say of it. */
#ifndef FORMATS_TEXT_LABELS_H
#define FORMATS_TEXT_LABELS_H

#include "formats/text/fields.h"

typedef struct {
    bool says_time;
    bool says_date;
    bool is_bare_time; /* "time" or "t", alone or with a unit */
    bool is_axis;      /* "X" */
    bool says_count;
    bool says_elapsed;
    bool says_hours, says_minutes; /* "hh:mm" and "mm:ss" */
    int part;                      /* a calendar_part, or 0 */
    bool has_other_unit;           /* one that is no unit of time */
    bool has_factor;               /* "time_10ms" */
    double per_second;             /* of the unit; 0 if it states none of time */
    double last_word_per_second;   /* the same for a name such as "offset_ms", which may mean m/s */
} column_label;

/* `unit` is from a row of units, and may be empty. */
column_label label_of(text_span name, text_span unit);

/* What stands in brackets at the end of a name; empty if nothing does. */
text_span unit_in_name(text_span name);
text_span name_before_unit(text_span name);

/* How many of the unit make a second; 0 if it is no unit of time. */
double units_per_second(text_span unit);

/* Whether a cell above the data reads as the unit of something. */
bool looks_like_unit(text_span field);

/* Whether these may stand before and after each number of a column, and leave its value as it is.
 */
bool is_dress(text_span lead, text_span unit);

#endif
