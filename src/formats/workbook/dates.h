/* A workbook's dates are counts of days, which only their style tells from other numbers. */
#ifndef FORMATS_WORKBOOK_DATES_H
#define FORMATS_WORKBOOK_DATES_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { SHOWN_AS_NUMBER, SHOWN_AS_DATE, SHOWN_AS_CLOCK } cell_style;

enum { STAMP_BYTES = 40 };

/* Of a format that a workbook need not define, and of one such as "dd/mm/yyyy". */
cell_style style_of_built_in(size_t id);
cell_style style_of_code(const char *code);

/* As ISO 8601, or as a clock. Gives the length, or 0 for a number that can be neither. */
size_t print_days(char text[STAMP_BYTES], double days, cell_style style, bool counts_from_1904);

#endif
