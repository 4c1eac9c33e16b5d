/* The options of text, in and out. */
#ifndef FORMATS_TEXT_OPTIONS_H
#define FORMATS_TEXT_OPTIONS_H

#include "base/time_unit.h"
#include "data/reading.h"

/* What becomes of the rows and cells that a table lacks. A recording that lost samples is read
 * only with GAPS_KEEP. */
typedef enum { GAPS_KEEP, GAPS_FILL, GAPS_FIT } gap_rule;

typedef struct {
    const char *separator, *time_column, *time_format, *missing, *where;
    time_unit time_unit;
    gap_rule gaps;
    bool decimal_comma, decimal_point, skip_bad_lines, rows;
    bool header, no_header;

    /* text_options_for sets these, and makes GAPS_FIT a GAPS_FILL that must fit. */
    bool gaps_are_given, may_fit, must_fit;
} text_options;

extern const option_set text_option_set;

static inline const text_options *text_options_of(const option_values *values) {
    return options_of(values, &text_option_set);
}

/* As they apply to this one of a command's inputs. */
text_options text_options_for(const read_request *request);

#endif
