/* The lines above a table's numbers, and the names of the columns among them. */
#ifndef IO_TEXT_HEADER_H
#define IO_TEXT_HEADER_H

#include "io/files/input.h"
#include "io/text/fields.h"

enum { PREAMBLE_LINES = 128 };

/* Starts zeroed. It holds the last lines only, so that a long file of words takes no memory. */
typedef struct {
    size_t count;
    struct {
        char *text;
        size_t number;
    } lines[PREAMBLE_LINES];
} preamble;

bool preamble_add(preamble *above, text_span line, size_t number, report *problems);
void preamble_close(preamble *above);

/* The fields of the line that is `back` lines before the last. Gives their count. */
size_t preamble_fields(const preamble *above, size_t back, char separator, text_span *first);

/* *names is one allocation for the caller to free, or NULL if no line names the columns. Warns of
 * a line that may be a damaged row of numbers. */
bool preamble_names(const preamble *above, char separator, size_t columns, const input_file *input,
                    char ***names);

#endif
