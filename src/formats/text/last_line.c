#include "formats/text/last_line.h"

#include <math.h>

enum { FEWEST_ROWS_OF_A_FORM = 8 };

/* From its decimal mark on. */
static size_t tail_length(text_span number) {
    const char *at = number.end;
    while (at > number.start && at[-1] != '.' && at[-1] != ',') {
        at--;
    }
    return at > number.start ? (size_t)(number.end - at) + 1 : 0;
}

/* The last number has fewer decimals than all those above it have. If they are whole, it has fewer
 * digits and lies far below them. */
bool last_number_was_cut(const table *in, text_span row) {
    const size_t last = in->width - 1;
    if (last >= in->typed || in->columns[last].kind != HOLDS_NUMBERS) {
        return false;
    }
    size_t count = 0;
    size_t tail = 0;
    size_t shortest = SIZE_MAX;
    for (size_t i = in->start.first; i < in->head.count && !in->head.lines[i].is_open; i++) {
        const text_span cell = cell_at(in->head.lines[i].row, in->start.separator, last);
        if (span_length(cell) > 0 && is_digit(cell.end[-1])) {
            if (count++ > 0 && tail_length(cell) != tail) {
                return false;
            }
            tail = tail_length(cell);
            shortest = span_length(cell) < shortest ? span_length(cell) : shortest;
        }
    }
    const text_span own = cell_at(row, in->start.separator, last);
    const value_range *range = &in->ranges[last];
    const double value = cells_next_row(&in->cells)[last];
    const double spread = range->greatest - range->least;
    return count >= FEWEST_ROWS_OF_A_FORM && own.end == row.end && isfinite(value) &&
           (tail > 0 ? tail_length(own) < tail
                     : span_length(own) < shortest &&
                           (value < range->least - spread || value > range->greatest + spread));
}

bool last_line_ends_signal(table *in, size_t cells) {
    const size_t count = in->cells.rows * in->width + cells;
    if (in->wrapped_cells != 0 || in->cells.rows < FEWEST_ROWS_OF_A_FORM ||
        !table_states_count(in, count)) {
        return false;
    }
    in->wrapped_cells = count;
    for (size_t i = cells; i < in->width; i++) {
        cells_next_row(&in->cells)[i] = NAN;
    }
    return true;
}
