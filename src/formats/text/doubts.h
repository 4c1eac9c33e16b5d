/* Tables whose commas or points could mean two things. Only all of a table's fields can tell. */
#ifndef FORMATS_TEXT_DOUBTS_H
#define FORMATS_TEXT_DOUBTS_H

#include <stdint.h>

#include "data/files/input.h"
#include "formats/text/fields.h"

typedef struct {
    size_t line;     /* of its first use; 0 if there is none */
    bool is_decimal; /* some use cannot be a separator of thousands */
} mark_use;

typedef struct {
    /* Two columns of whole numbers, which may be one column of decimal commas. */
    bool may_be_one_column;
    size_t telling_line; /* where the sign of it is; 0 if there is none */

    /* Columns between spaces, which may be one column with its thousands set apart. */
    bool may_be_grouped;
    size_t grouped_line; /* where the sign of it is; 0 if there is none */

    mark_use point, comma;
    /* A bit for each column, modulo 64. No one number format writes both 3 and 1.500. */
    uint64_t whole_columns;
    uint64_t padded_columns;
} comma_doubts;

void doubts_see_row(comma_doubts *doubts, text_span line, size_t number);
void doubts_see_field(comma_doubts *doubts, text_span field, bool has_comma, size_t number,
                      size_t column);

/* Fails for a table that is ambiguous. */
bool doubts_resolve(const comma_doubts *doubts, const input_file *input);

#endif
