/* The names and units of a table's columns, among the lines above its rows. */
#ifndef FORMATS_TEXT_HEADER_H
#define FORMATS_TEXT_HEADER_H

#include "formats/text/start.h"

/* `names` and `units` are one allocation each for the caller to free, or NULL. */
typedef struct {
    size_t width; /* the entries of each: the rows' width, or more */
    char **names;
    char **units; /* from a line of their own */
    size_t line;  /* of the names, in the head */
    bool is_comment;
    bool is_setting; /* as "Date,2024-01-05" is, which says little of the columns */
} table_header;

/* Refuses a line that may be a damaged first row, unless bad lines are skipped. */
bool header_find(const table_head *head, const table_start *start, const opened_file *from,
                 table_header *found);

/* A field as a clean name, which the caller frees. NULL if there is no memory. */
char *name_of_field(text_span field);

/* The number of a one-field line just above the rows; 0 if there is none. */
size_t header_of_one_field(const table_head *head, const table_start *start);

#endif
