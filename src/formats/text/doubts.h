/* Tables whose commas or points could mean two things. Only all of a table's fields can tell. */
#ifndef FORMATS_TEXT_DOUBTS_H
#define FORMATS_TEXT_DOUBTS_H

#include "data/files/input.h"
#include "formats/text/shape.h"

typedef struct {
    size_t open_line; /* of the first use that could be either, as in 1,500; or 0 */
    bool is_padded;   /* such a use ends in 0 */
    bool is_decimal;  /* some use cannot separate thousands */
    bool is_group;    /* some use must */
    bool separates;   /* the uses that could be either are read as thousands */
} mark_use;

/* How the numbers of a column, or of all, use the point and the comma. */
typedef struct {
    mark_use point, comma;
    bool has_wholes;
} mark_uses;

/* Whether a number without separators of thousands can tell nothing new. */
static inline bool marks_are_settled(const mark_uses *marks, const text_number *number) {
    const mark_use *use = number->has_comma ? &marks->comma : &marks->point;
    return use->is_decimal && !use->separates;
}

/* Gives the value of the field, which `number` has with any lone mark as a decimal one. */
double marks_see(mark_uses *marks, text_span field, const text_number *number, size_t line);
void marks_add(mark_uses *all, const mark_uses *own);

/* After the first rows: whether a mark separates this column's thousands. */
void marks_choose(mark_uses *own, const mark_uses *all, const text_style *style);

/* After the last: fails if a number of the column may have been misread. */
bool marks_check(const mark_uses *own, const mark_uses *all, const text_style *style,
                 char separator, const input_file *input);

typedef struct {
    /* Two columns of whole numbers, which may be one column of decimal commas. */
    bool may_be_one_column;
    size_t telling_line; /* where the sign of it is; 0 if there is none */

    /* Columns between spaces, which may be one column with its thousands set apart. */
    bool may_be_grouped;
    size_t grouped_line; /* where the sign of it is; 0 if there is none */
} comma_doubts;

void doubts_see_row(comma_doubts *doubts, text_span line, size_t number);

/* Fails for a table that is ambiguous. */
bool doubts_resolve(const comma_doubts *doubts, const input_file *input);

#endif
