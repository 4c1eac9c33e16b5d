/* Where a table starts among the first lines of a text, and how its rows are divided. */
#ifndef FORMATS_TEXT_START_H
#define FORMATS_TEXT_START_H

#include "data/reading.h"
#include "formats/text/head.h"

typedef struct {
    size_t first; /* in the head; the lines above it are the preamble */
    char separator;
    size_t valued;      /* the cells of a typical row, up to its last number or stamp */
    size_t width;       /* the columns that the first rows use */
    bool splits_stamps; /* spaces divide the first two cells, a date and its time */
} table_start;

bool table_find_start(const table_head *head, const text_style *style, const opened_file *from,
                      table_start *found);

#endif
