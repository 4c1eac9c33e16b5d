/* Tables whose commas could mean two things. Only all of a table's fields can tell. */
#ifndef IO_TEXT_DOUBTS_H
#define IO_TEXT_DOUBTS_H

#include "io/input.h"
#include "io/text_fields.h"

typedef struct {
    size_t line;     /* of its first use; 0 if there is none */
    bool is_decimal; /* some use cannot be a separator of thousands */
} mark_use;

typedef struct {
    /* Two columns of whole numbers, which may be one column of decimal commas. */
    bool may_be_one_column;
    size_t telling_line; /* where the sign of it is; 0 if there is none */

    mark_use point, comma;
    bool has_whole_number;
} comma_doubts;

void doubts_see_row(comma_doubts *doubts, text_span line, size_t number);
void doubts_see_field(comma_doubts *doubts, text_span field, bool has_comma, size_t number);

/* Fails for a table that is ambiguous. */
bool doubts_resolve(const comma_doubts *doubts, const input_file *input);

#endif
