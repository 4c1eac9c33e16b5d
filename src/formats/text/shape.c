#include "formats/text/shape.h"

#include "formats/text/stamps.h"

bool allows_decimal_comma(const text_style *style, char separator) {
    /* Without a separator in the first row, a later comma may as well be a second column. */
    return style->decimal_comma || (separator != ',' && separator != SEPARATOR_NONE);
}

bool next_typed_cell(text_span *rest, char separator, const text_style *style, text_span *field,
                     cell_kind *kind) {
    const bool decimal_comma = allows_decimal_comma(style, separator);
    text_number number;
    stamp_reader stamps;
    *kind = CELL_NUMBER;
    if (next_plain_number(rest, separator, decimal_comma, field, &number)) {
        return true;
    }
    if (!next_cell(rest, separator, field)) {
        return false;
    }
    *kind = field->start == field->end                              ? CELL_EMPTY
            : parse_cell(*field, separator, decimal_comma, &number) ? CELL_NUMBER
            : is_missing_value(*field)                              ? CELL_MARK
            : stamps_recognise(*field, style->time_format, &stamps) ? CELL_STAMP
                                                                    : CELL_WORD;
    return true;
}

row_shape shape_with(text_span row, char separator, const text_style *style) {
    row_shape shape = {.separator = separator};
    text_span rest = without_trailing_separators(row, separator);
    text_span field;
    for (cell_kind kind; next_typed_cell(&rest, separator, style, &field, &kind);) {
        shape.count[kind]++;
        shape.columns[kind] |= shape.cells < 64 ? UINT64_C(1) << shape.cells : 0;
        shape.cells++;
        shape.filled = kind == CELL_EMPTY ? shape.filled : shape.cells;
        shape.valued = kind == CELL_NUMBER || kind == CELL_STAMP ? shape.cells : shape.valued;
    }
    return shape;
}

static bool may_separate(text_span row, char separator, const text_style *style) {
    if (separator == ',' && style->decimal_comma && !span_has(row, '"')) {
        return false;
    }
    return separator == SEPARATOR_NONE ||
           has_separator(separator == SEPARATOR_SPACES ? span_trimmed(row) : row, separator);
}

static ptrdiff_t merit(const row_shape *shape) {
    return (ptrdiff_t)(shape->count[CELL_NUMBER] + shape->count[CELL_STAMP]) -
           (ptrdiff_t)shape->count[CELL_WORD];
}

/* `later` has the less likely separator. Spaces also stand inside words and dates, so they vie only
 * with commas: "1,5 2,5" has those, but not between its fields. */
static bool is_better(const row_shape *later, const row_shape *earlier) {
    if (later->count[CELL_NUMBER] == 0 || earlier->count[CELL_NUMBER] == 0) {
        return later->count[CELL_NUMBER] > 0;
    }
    if (earlier->count[CELL_WORD] == 0 ||
        (later->separator == SEPARATOR_SPACES && earlier->separator != ',')) {
        return false;
    }
    return merit(later) > merit(earlier);
}

row_shape shape_of(text_span row, const text_style *style) {
    static const char usual[] = {'\t', ';', ',', SEPARATOR_SPACES, SEPARATOR_NONE};
    if (style->separator != '\0') {
        return shape_with(row, style->separator, style);
    }
    row_shape best = {0};
    for (size_t i = 0; i < sizeof usual; i++) {
        if (!may_separate(row, usual[i], style)) {
            continue;
        }
        const row_shape shape = shape_with(row, usual[i], style);
        const bool closes_gap =
            best.count[CELL_NUMBER] > 0 && best.count[CELL_WORD] == 0 && best.count[CELL_EMPTY] > 0;
        if (is_all_numbers(&shape) && !closes_gap) {
            return shape;
        }
        if (best.separator == '\0' || is_better(&shape, &best)) {
            best = shape;
        }
    }
    return best;
}
