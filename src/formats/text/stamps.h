/* Dates and times of day, as seconds. */
#ifndef FORMATS_TEXT_STAMPS_H
#define FORMATS_TEXT_STAMPS_H

#include <stdint.h>

#include "formats/text/fields.h"

/* 01/02/03 has the day, the month or the year first. */
enum { MOST_READINGS = 3, LONGEST_STAMP = 80 };

typedef enum {
    STAMPS_DATED, /* a date, which a time of day may follow */
    STAMPS_CLOCK, /* a time of day, or a time that has passed */
    STAMPS_LONG,  /* whole numbers with more digits than a double has, and so not seconds */
} stamp_form;

/* Reads the cells of one column. */
typedef struct {
    stamp_form form;
    size_t readings;
    const char *patterns[MOST_READINGS]; /* for strptime */

    bool has_origin;
    int64_t origin; /* the first stamp, which is taken from all so that they keep their digits */

    /* What some stamp has had. */
    bool has_clock;
    bool has_hours; /* so it is sure that 12:30 is no time in minutes and seconds */
    bool has_fraction;
    bool has_zone;

    /* The last date, which the next stamp mostly repeats. */
    size_t date_length;
    char date[LONGEST_STAMP];
    bool is_date[MOST_READINGS];
    int64_t date_seconds[MOST_READINGS];
} stamp_reader;

/* Finds a reader for a column with this cell. `pattern` is tried first, unless it is NULL. */
bool stamps_recognise(text_span field, const char *pattern, stamp_reader *found);

/* A reader for dates that are digits alone, such as 20240105, if the cell is one. */
bool stamps_recognise_digits(text_span field, stamp_reader *found);

/* Whether the stamps that were read had these. */
bool stamps_have_dates(const stamp_reader *from);
bool stamps_have_clock(const stamp_reader *from);
bool stamps_have_hours(const stamp_reader *from);

/* Gives a value for each reading, less the origin: NaN where it makes no date. False if none does.
 */
bool stamps_read(stamp_reader *from, text_span field, double values[MOST_READINGS]);

#endif
