/* Numbers such as −9999, which loggers write for a value that they lack. */
#ifndef FORMATS_TEXT_CODES_H
#define FORMATS_TEXT_CODES_H

#include "formats/text/table.h"

void range_extend(value_range *range, double value);

static inline void range_see(value_range *range, double value) {
    if (value < range->least || value > range->greatest) {
        range_extend(range, value);
    }
}

/* Gives each column the range of all, where they are parts of the same signals. */
void ranges_merge(table *in);

/* Makes NaN of the codes in the columns `picks`, or in the first `count` without that list. */
bool table_take_out_codes(table *in, const size_t *picks, size_t count);

#endif
