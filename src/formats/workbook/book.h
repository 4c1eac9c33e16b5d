/* What the sheets of a workbook share: their list, their strings and their styles. */
#ifndef FORMATS_WORKBOOK_BOOK_H
#define FORMATS_WORKBOOK_BOOK_H

#include "formats/workbook/dates.h"
#include "formats/workbook/xml.h"

enum { MOST_SHEETS = 4096 };

typedef struct {
    char *bytes;
    size_t size, capacity;
} byte_list;

/* Starts zeroed. The texts of the sheets are in the arena. */
typedef struct {
    xml_reader *xml;
    const input_file *file;
    bool counts_from_1904;

    size_t sheet_count;
    const char *names[MOST_SHEETS];
    const char *parts[MOST_SHEETS]; /* NULL for one with no cells, such as a chart */
    bool is_hidden[MOST_SHEETS];

    byte_list strings, string_starts, styles;
} workbook;

/* Close it even after a failure. */
bool workbook_open(workbook *book, zip_reader *archive);
void workbook_close(workbook *book);

/* NULL if there is no such string. */
const char *workbook_string(const workbook *book, size_t index);

cell_style workbook_style(const workbook *book, size_t index);

#endif
