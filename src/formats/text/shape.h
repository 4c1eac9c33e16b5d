/* What kinds of cell a line has, and which separator shows them. */
#ifndef FORMATS_TEXT_SHAPE_H
#define FORMATS_TEXT_SHAPE_H

#include <stdint.h>

#include "formats/text/fields.h"

/* What the options say of the text. */
typedef struct {
    char separator; /* NUL if none was given */
    bool decimal_comma, decimal_point;
    const char *time_format;
} text_style;

bool allows_decimal_comma(const text_style *style, char separator);

typedef enum { CELL_NUMBER, CELL_STAMP, CELL_WORD, CELL_MARK, CELL_EMPTY, CELL_KINDS } cell_kind;

/* Takes the next cell off `rest`, as next_cell does, and tells its kind. */
bool next_typed_cell(text_span *rest, char separator, const text_style *style, text_span *field,
                     cell_kind *kind);

typedef struct {
    char separator;
    size_t cells;  /* with the empty ones at the end */
    size_t filled; /* up to the last that is not empty */
    size_t valued; /* up to the last number or stamp */
    size_t count[CELL_KINDS];
    uint64_t columns[CELL_KINDS]; /* a bit for each of the first 64 */
} row_shape;

row_shape shape_with(text_span row, char separator, const text_style *style);

/* With the separator that makes the most sense of the row. */
row_shape shape_of(text_span row, const text_style *style);

static inline bool is_all_numbers(const row_shape *shape) {
    return shape->filled > 0 && shape->count[CELL_NUMBER] == shape->filled;
}

/* As a setting does. */
static inline bool starts_with_word(const row_shape *shape) {
    return (shape->columns[CELL_WORD] & 1) != 0;
}

#endif
