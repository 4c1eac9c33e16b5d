/* How the cells of a table are set down: between separators, as JSON, or aligned for a person. */
#ifndef FORMATS_TEXT_WRITE_STYLES_H
#define FORMATS_TEXT_WRITE_STYLES_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *text; /* as CSV has it, but for quotes */
    bool is_word;
    double value; /* of a number */
} table_cell;

/* The text that waits to be written. Errors stay in `text`. */
typedef struct {
    FILE *text;
    char separator;
    size_t width;        /* in cells */
    size_t column, line; /* of the next cell; the header is a line too */
    char **keys;         /* for each column, zeroed at first and freed at the end */
    size_t *widths;      /* likewise */
} table_page;

/* Those that give a bool are false if there is no memory. */
typedef struct table_style {
    char separator; /* or 0. With one, lines of numbers can be printed without `add` */
    bool needs_header;
    bool (*add)(table_page *page, const table_cell *cell);
    /* Or NULL. */
    void (*end)(table_page *page);
    /* Or NULL. Prints what `add` has left, once that is as much as can be waited for. */
    void (*arrange)(const table_page *page, const char *added, size_t bytes, FILE *text);
} table_style;

extern const table_style tab_style, comma_style, json_style, aligned_style;

#endif
