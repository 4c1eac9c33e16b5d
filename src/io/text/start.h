/* Where a table's numbers start, and how its rows are divided. */
#ifndef IO_TEXT_START_H
#define IO_TEXT_START_H

#include "io/source.h"
#include "io/text/header.h"
#include "io/text/lines.h"

/* Starts zeroed. The caller closes `above`. */
typedef struct {
    preamble above;
    text_span first_row; /* the line reader's current line */
    size_t columns;
    char separator;
    bool decimal_comma; /* a comma in a field is a decimal one */
} table_start;

bool table_find_start(line_reader *lines, const source_request *request, table_start *found);

/* Fails with the reason why the field is no number. Line and column count from 1. */
bool refuse_field(const input_file *input, size_t line, size_t column, text_span field);

#endif
