/* Tables that are not text, such as a sheet or a FITS table, go through the rules for tables as CSV
 * that is made while it is read. */
#ifndef FORMATS_TEXT_CELLS_AS_TEXT_H
#define FORMATS_TEXT_CELLS_AS_TEXT_H

#include "data/reading.h"
#include "formats/digits/rounding.h"

/* The first member of each kind of source, which starts zeroed. */
typedef struct cell_source cell_source;
struct cell_source {
    unpacker base;
    /* Adds some more rows, or sets *ended. */
    bool (*more)(cell_source *self, bool *ended);
    void (*close)(cell_source *self); /* frees it, and closes its file */
    bool is_slow;                     /* so `more` runs on a thread of its own */

    /* The rest is private. */
    report *report;
    power_table powers;
    char *text;
    size_t taken, used, capacity;
    bool is_in_row, has_ended, lacks_memory;
};

/* Each adds a cell. A lack of memory is remembered, and fails the read. */
void cell_add_text(cell_source *self, const char *text, size_t bytes);
void cell_add_number(cell_source *self, double value);

void cell_end_row(cell_source *self);

/* Moves from->input to *file, and reads the cells as a table. The input will close the source, also
 * after a failure. */
bool cells_open_as_text(opened_file *from, cell_source *source, input_file *file);

#endif
