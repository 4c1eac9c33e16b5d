/* Every word that the reading of a table looks for. */
#ifndef FORMATS_TEXT_WORDS_H
#define FORMATS_TEXT_WORDS_H

#include "formats/text/fields.h"

typedef enum {
    WORD_MISSING,   /* stands in a cell for a value that is not there */
    WORD_FAILURE,   /* the same, and starts as a comment does */
    WORD_TIME,      /* anywhere in a name */
    WORD_DATE,      /* likewise, and its numbers may be dates */
    WORD_ELAPSED,   /* likewise, and its clock is no time of day */
    WORD_BARE_TIME, /* the start of a name that always makes the first column the time */
    WORD_AXIS,      /* a name that makes a steady first column the time */
    WORD_COUNTER,   /* a name or unit of a column that counts the rows */
    WORD_SOURCE,    /* names a column that tells whose each row is */
    WORD_FIRST_MONTH,
    WORD_SECOND_MONTH,
    WORD_TIME_UNIT,   /* its value is how many make a second */
    WORD_TIME_SYMBOL, /* likewise, but as a name it would mean something else */
    WORD_DAY_COUNT,   /* anywhere in a name, it makes a time in days */
    WORD_TIME_NOTE,   /* stands where the time's unit would, and is none */
    WORD_HOURS_CLOCK, /* the unit of a clock such as 12:30 */
    WORD_MINUTES_CLOCK,
    WORD_CALENDAR, /* a name of a column with one part of a date; its value is a calendar_part */
    WORD_HALF_DAY, /* its value is the hour at which that half begins */
    WORD_UNIT,     /* of anything but time, without a prefix */
    WORD_PREFIX,
    WORD_CURRENCY,
    WORD_UNITS_KEY, /* leads a line of settings that gives each column's unit */
    WORD_RATE_KEY,  /* leads a setting */
    WORD_STEP_KEY,
    WORD_LOOSE_KEY, /* counts only before a value with a unit; its value is a key_weight */
    WORD_LIMIT,     /* before a key, which then only hints */
    WORD_DURATION_KEY,
    WORD_TIME_UNIT_KEY,
    WORD_PER_SAMPLE, /* after the unit of a step that needs no key */
    WORD_UNIT_LEAD,  /* between a key and its unit */
    WORD_RATE_UNIT,
    WORD_SAMPLING_UNIT, /* of a rate that needs no key */
} word_kind;

typedef enum {
    PART_OF_YEAR = 1,
    PART_OF_QUARTER,
    PART_OF_MONTH,
    PART_OF_DAY,
    PART_OF_ORDINAL_DAY,
    PART_OF_HOUR,
    PART_OF_MINUTE,
    PART_OF_SECOND,
    PART_OF_CLOCK, /* the last three in one: 09:30, or 930 without its colon */
} calendar_part;

typedef enum { KEY_STATES = 1, KEY_HINTS } key_weight;

/* The value of the word that `text` is, in any letter case: 1 unless its kind says more, and 0 if
 * it is none. */
double word_value(word_kind kind, text_span text);

static inline bool word_is(word_kind kind, text_span text) {
    return word_value(kind, text) != 0;
}

/* The end of the longest word that `text` starts with and that no letter follows, or NULL. */
const char *word_at_start(word_kind kind, text_span text);

#endif
