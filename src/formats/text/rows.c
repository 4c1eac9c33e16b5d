/* Each line of a table into a row of cells, or else into a message. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/text/codes.h"
#include "formats/text/last_line.h"
#include "formats/text/where.h"

typedef enum { LINE_GOOD, LINE_SHORT, LINE_LONG, LINE_BAD_CELL, LINE_FAILED } line_state;

/* A cell that its column is told of, once the line has proved good. */
typedef struct {
    size_t index;
    cell_kind kind;
    text_span field;
} cell_note;

typedef struct {
    table *in;
    bool decimal_comma;
    bool is_plain;  /* every column holds numbers */
    char sure_mark; /* the one that is decimal wherever it stands, or NUL */
    size_t needed;  /* the cells up to the last column of numbers or stamps */
    comma_doubts doubts;
    mark_uses untyped; /* of the columns past the typed ones */
    size_t last_line;
    size_t skipped, first_skipped;

    /* Of the line at hand. */
    size_t line;
    cell_note *notes;
    size_t note_count;
    size_t cell_count; /* or the index of the bad cell */
    text_span field;
} row_reader;

static bool take_imaginary(table *in, size_t index, double part) {
    if (in->imaginary.store == NULL) {
        if (!cells_open(&in->imaginary, in->slots, in->cells.rows, in->from->limits)) {
            return false;
        }
        memset(cells_next_row(&in->imaginary), 0, in->slots * sizeof(double));
    }
    cells_next_row(&in->imaginary)[index] = part;
    return true;
}

static bool take_stamp(column *own, size_t index, text_span field, double *cells) {
    double values[MOST_READINGS] = {NAN, NAN, NAN};
    const bool is_stamp = stamps_read(own->stamps, field, values);
    cells[index] = values[0];
    for (size_t i = 1; i < own->stamps->readings; i++) {
        cells[own->spare_slot + i - 1] = values[i];
    }
    return is_stamp || (!own->needs_value && is_missing_value(field));
}

static void quote(char text[QUOTED_BYTES], text_span field) {
    (void)snprintf(text, QUOTED_BYTES, "%.*s", SPAN_QUOTED(field));
}

static void note(row_reader *rows, size_t index, cell_kind kind, text_span field) {
    rows->notes[rows->note_count++] = (cell_note){index, kind, field};
}

/* A number with a key or a currency before it, or a unit after it, as the column's first has. */
static bool undress(const row_reader *rows, column *own, text_span *field, text_number *number) {
    if (!own->is_dressed && own->words + own->numbers > 0) {
        return false;
    }
    const text_span inner = number_within(*field);
    const text_span lead = span_trimmed((text_span){field->start, inner.start});
    const text_span unit = span_trimmed((text_span){inner.end, field->end});
    if (!parse_cell(inner, rows->in->start.separator, rows->decimal_comma, number)) {
        return false;
    }
    if (!own->is_dressed && is_dress(lead, unit)) {
        own->is_dressed = true;
        quote(own->lead, lead);
        quote(own->unit, unit);
    }
    if (!own->is_dressed || !spans_are_equal(lead, span_of(own->lead)) ||
        !spans_are_equal(unit, span_of(own->unit))) {
        return false;
    }
    *field = inner;
    return true;
}

static mark_uses *marks_of(row_reader *rows, size_t index) {
    return index < rows->in->typed ? &rows->in->columns[index].marks : &rows->untyped;
}

/* Any cell but a plain number in a column of numbers. */
static line_state take_cell(row_reader *rows, size_t index, text_span field, double *cells) {
    table *in = rows->in;
    column *own = index < in->typed ? &in->columns[index] : NULL;
    const column_kind kind = own != NULL ? own->kind : HOLDS_NUMBERS;
    const bool needs_value = own != NULL && own->needs_value;
    if (kind == HOLDS_STAMPS) {
        return take_stamp(own, index, field, cells) ? LINE_GOOD : LINE_BAD_CELL;
    }
    text_number number;
    if (!parse_cell(field, in->start.separator, rows->decimal_comma, &number) &&
        !(kind == HOLDS_OTHER && undress(rows, own, &field, &number))) {
        const bool is_gap = is_missing_value(field);
        cells[index] = NAN;
        if (own == NULL || needs_value || (!is_gap && kind == HOLDS_NUMBERS)) {
            return LINE_BAD_CELL;
        }
        note(rows, index, is_gap ? CELL_MARK : CELL_WORD, field);
        return LINE_GOOD;
    }
    if (needs_value && (number.is_complex || !isfinite(number.parts[0]))) {
        return LINE_BAD_CELL;
    }
    cells[index] = marks_see(marks_of(rows, index), field, &number, rows->line);
    in->has_nans |= isnan(number.parts[0]) || isnan(number.parts[1]);
    if (kind == HOLDS_OTHER) {
        note(rows, index, CELL_NUMBER, field);
    }
    return !number.is_complex || take_imaginary(in, index, number.parts[1]) ? LINE_GOOD
                                                                            : LINE_FAILED;
}

/* Words at the end of a row may have separators in them. */
static line_state check_rest(row_reader *rows, text_span rest) {
    const table *in = rows->in;
    bool is_long = false;
    text_span field;
    for (size_t count = in->width + 1; next_cell(&rest, in->start.separator, &field); count++) {
        if (span_length(field) > 0) {
            rows->cell_count = count;
            is_long = true;
        }
    }
    const cell_note *last = rows->notes + (rows->note_count > 0 ? rows->note_count - 1 : 0);
    const bool ends_in_words =
        rows->note_count > 0 && last->index + 1 == in->width && last->kind == CELL_WORD;
    return is_long && !ends_in_words ? LINE_LONG : LINE_GOOD;
}

static line_state read_cells(row_reader *rows, text_span row, double *cells) {
    const table *in = rows->in;
    const char separator = in->start.separator;
    text_span rest = without_trailing_separators(row, separator);
    rows->note_count = 0;
    for (size_t i = 0; i < in->width; i++) {
        text_span field;
        text_number number;
        if ((i >= in->typed || in->columns[i].kind == HOLDS_NUMBERS) &&
            next_plain_number(&rest, separator, rows->decimal_comma, &field, &number)) {
            cells[i] = rows->decimal_comma && !marks_are_settled(marks_of(rows, i), &number)
                           ? marks_see(marks_of(rows, i), field, &number, rows->line)
                           : number.parts[0];
            continue;
        }
        rows->cell_count = i;
        if (!next_cell(&rest, separator, &field)) {
            if (i < rows->needed) {
                return LINE_SHORT;
            }
            field = span_of("");
        }
        const line_state state = take_cell(rows, i, field, cells);
        if (state != LINE_GOOD) {
            rows->field = field;
            return state;
        }
    }
    return rest.start == NULL ? LINE_GOOD : check_rest(rows, rest);
}

static void pass_on_notes(const row_reader *rows) {
    for (const cell_note *cell = rows->notes; cell < rows->notes + rows->note_count; cell++) {
        column *own = &rows->in->columns[cell->index];
        if (cell->kind != CELL_MARK) {
            own->filled_rows = rows->in->cells.rows + 1;
            own->numbers += cell->kind == CELL_NUMBER;
        }
        if (cell->kind == CELL_WORD && own->words++ == 0) {
            own->word_line = rows->line;
            quote(own->word, cell->field);
        } else if (cell->kind == CELL_MARK && own->gap_line == 0) {
            own->gap_line = rows->line;
            quote(own->gap, cell->field);
        }
    }
}

static inline bool keep_cells(table *in) {
    const double *cells = cells_next_row(&in->cells);
    for (size_t i = 0; i < in->typed; i++) {
        range_see(&in->ranges[i], cells[i]);
    }
    return cells_keep_row(&in->cells);
}

static bool keep_row(row_reader *rows, text_span row) {
    table *in = rows->in;
    pass_on_notes(rows);
    if (rows->doubts.may_be_grouped || rows->doubts.may_be_one_column) {
        doubts_see_row(&rows->doubts, row, rows->line);
    }
    if (rows->line != rows->last_line + 1) {
        double *skip = cells_next_row(&in->skips);
        skip[0] = (double)in->cells.rows;
        skip[1] = (double)rows->line;
        if (!cells_keep_row(&in->skips)) {
            return false;
        }
    }
    rows->last_line = rows->line;
    return keep_cells(in) && (in->imaginary.store == NULL || cells_keep_row(&in->imaginary));
}

/* "(5.0)" or "5.0-". Without such lines, half of the signal would be lost. */
static bool may_be_negative(text_span field) {
    const text_span number = number_within(field);
    return span_length(number) > 0 && number.end + 1 == field.end &&
           (*number.end == ')' ? *field.start == '('
                               : *number.end == '-' && number.start == field.start);
}

static bool refuse_line(const row_reader *rows, line_state state) {
    static const char way_out[] = "--skip-bad-lines drops such lines";
    const table *in = rows->in;
    const size_t count = rows->cell_count;
    if (state != LINE_BAD_CELL) {
        const bool is_whole = count == 1 && rows->doubts.may_be_one_column;
        return table_fail(
            in, "line %zu has %zu field%s, but the other rows have %zu; %s%s", rows->line, count,
            count == 1 ? "" : "s", state == LINE_SHORT ? rows->needed : in->width,
            is_whole ? "if their commas are decimal ones, give --decimal-comma, or else " : "",
            way_out);
    }
    const column *own = count < in->typed ? &in->columns[count] : NULL;
    if (span_length(rows->field) == 0) {
        return table_fail(in, "line %zu: column %zu is empty; %s", rows->line, count + 1, way_out);
    }
    const bool is_stamp = own != NULL && own->kind == HOLDS_STAMPS;
    if (!is_stamp && may_be_negative(rows->field)) {
        return table_fail(in,
                          "line %zu: '%.*s' in column %zu is not a number; if it is negative, save "
                          "it with a minus in front",
                          rows->line, SPAN_QUOTED(rows->field), count + 1);
    }
    text_number number;
    const char *hint = is_stamp ? "--time-format gives the form of the stamps, and "
                       : parse_number(rows->field, true, &number) && number.has_comma
                           ? "if its comma is a decimal one, give --decimal-comma, or else "
                           : "";
    return table_fail(in, "line %zu: '%.*s' in column %zu is not a %s; %s%s", rows->line,
                      SPAN_QUOTED(rows->field), count + 1,
                      is_stamp || (own != NULL && own->needs_value) ? "time" : "number", hint,
                      way_out);
}

/* What a cut leaves of a line: too few cells, or a last one that is not whole. */
static bool was_cut(const row_reader *rows, line_state state, text_span row) {
    if (state == LINE_GOOD && last_number_was_cut(rows->in, row)) {
        return true;
    }
    if (state == LINE_GOOD) {
        const cell_note *last = rows->notes + (rows->note_count > 0 ? rows->note_count - 1 : 0);
        const column *own = &rows->in->columns[rows->note_count > 0 ? last->index : 0];
        return rows->note_count > 0 && own->kind == HOLDS_NUMBERS && own->gap_line == 0 &&
               span_length(last->field) <= 1 && last->field.end == row.end;
    }
    return state == LINE_SHORT || (state == LINE_BAD_CELL && rows->field.end == row.end);
}

static bool read_line(row_reader *rows, text_span line, size_t number, bool is_open) {
    table *in = rows->in;
    const text_span row = without_comment(line);
    if (row.end != line.end) {
        input_leave_out(&in->from->input, "the comment in line %zu", number);
    }
    if (is_blank_row(row) || (in->condition_count > 0 && !where_keeps(in, row))) {
        return true;
    }
    if (in->imaginary.store != NULL) {
        memset(cells_next_row(&in->imaginary), 0, in->slots * sizeof(double));
    }
    if (in->joined_slot != 0) {
        cells_next_row(&in->cells)[in->joined_slot] = 0;
    }
    rows->line = number;
    const line_state state = read_cells(rows, row, cells_next_row(&in->cells));
    if (state == LINE_SHORT && rows->is_plain && rows->skipped == 0 &&
        last_line_ends_signal(in, rows->cell_count)) {
        return keep_row(rows, row);
    }
    if (is_open && in->cells.rows > 0 && was_cut(rows, state, row)) {
        input_leave_out(&in->from->input, "its last line");
        table_warn(in, "line %zu, the last, was cut short and is dropped", number);
        return true;
    }
    if (state == LINE_GOOD || state == LINE_FAILED) {
        return state == LINE_GOOD && keep_row(rows, row);
    }
    rows->first_skipped = rows->skipped++ == 0 ? number : rows->first_skipped;
    return in->asked.skip_bad_lines || refuse_line(rows, state);
}

/* Most rows of most tables are plain numbers that settle no doubt, and need none of the above. */
static bool read_plain_rows(row_reader *rows) {
    table *in = rows->in;
    const comma_doubts *doubts = &rows->doubts;
    if (!rows->is_plain || rows->sure_mark == '\0' || doubts->may_be_grouped ||
        doubts->may_be_one_column || in->condition_count > 0 || in->imaginary.store != NULL ||
        rows->last_line != in->lines.number) {
        return true;
    }
    const char *text = lines_ahead(&in->lines);
    while ((text = scan_plain_row(text, in->start.separator, rows->sure_mark, in->width,
                                  cells_next_row(&in->cells))) != NULL) {
        lines_pass(&in->lines, text);
        if (!keep_cells(in)) {
            return false;
        }
    }
    rows->last_line = in->lines.number;
    return true;
}

static bool read_lines(row_reader *rows) {
    table *in = rows->in;
    for (size_t i = in->start.first; i < in->head.count; i++) {
        const head_line *held = &in->head.lines[i];
        if (!read_line(rows, span_of(held->text), held->number, held->is_open)) {
            return false;
        }
    }
    for (text_span line; read_plain_rows(rows) && lines_next(&in->lines, &line);) {
        if (line.start == NULL) {
            return true;
        }
        if (!read_line(rows, line, in->lines.number, in->lines.is_open)) {
            return false;
        }
    }
    return false;
}

static comma_doubts first_doubts(const table *in) {
    const bool is_guessed = in->style.separator == '\0' && in->start.valued == in->width;
    return (comma_doubts){
        .may_be_one_column = is_guessed && in->start.separator == ',' && in->width == 2 &&
                             in->header.names == NULL &&
                             !span_has(in->head.lines[in->head.count - 1].row, '.'),
        .telling_line = header_of_one_field(&in->head, &in->start),
        .may_be_grouped = is_guessed && in->start.separator == SEPARATOR_SPACES && in->width > 1,
    };
}

static mark_uses marks_of_all(const row_reader *rows) {
    mark_uses all = rows->untyped;
    for (size_t i = 0; i < rows->in->typed; i++) {
        const column *own = &rows->in->columns[i];
        if (own->words <= own->numbers) {
            marks_add(&all, &own->marks);
        }
    }
    return all;
}

static char find_sure_mark(const row_reader *rows) {
    const table *in = rows->in;
    const mark_uses all = marks_of_all(rows);
    if (!rows->decimal_comma || (all.point.is_decimal && !all.point.separates)) {
        return '.';
    }
    for (size_t i = 0; i < in->typed; i++) {
        if (!in->columns[i].marks.comma.is_decimal) {
            return '\0';
        }
    }
    return in->start.separator != ',' && in->typed == in->width ? ',' : '\0';
}

static bool check_marks(row_reader *rows) {
    const table *in = rows->in;
    const mark_uses all = marks_of_all(rows);
    bool well = true;
    for (size_t i = 0; well && i <= in->typed; i++) {
        well =
            (i < in->typed && in->columns[i].words > in->columns[i].numbers) ||
            marks_check(marks_of(rows, i), &all, &in->style, in->start.separator, &in->from->input);
    }
    return well;
}

bool table_read_rows(table *in) {
    const resources *limits = in->from->limits;
    row_reader rows = {.in = in,
                       .decimal_comma = allows_decimal_comma(&in->style, in->start.separator),
                       .needed = in->width,
                       .doubts = first_doubts(in),
                       .notes = calloc(in->typed, sizeof *rows.notes)};
    while (rows.needed > 0 && rows.needed <= in->typed &&
           in->columns[rows.needed - 1].kind == HOLDS_OTHER) {
        rows.needed--;
    }
    rows.sure_mark = find_sure_mark(&rows);
    rows.is_plain = in->slots == in->width;
    for (size_t i = 0; i < in->typed; i++) {
        rows.is_plain = rows.is_plain && in->columns[i].kind == HOLDS_NUMBERS;
    }
    const bool is_read = (rows.notes != NULL || report_no_memory(limits->report)) &&
                         cells_open(&in->cells, in->slots, 0, limits) &&
                         cells_open(&in->skips, 2, 0, limits) && read_lines(&rows) &&
                         cells_flush(&in->cells) && cells_flush(&in->imaginary) &&
                         cells_flush(&in->skips) &&
                         doubts_resolve(&rows.doubts, &in->from->input) && check_marks(&rows);
    free(rows.notes);
    if (is_read && rows.skipped > 0) {
        table_warn(in, "%zu bad line%s dropped, %s line %zu", rows.skipped,
                   rows.skipped == 1 ? " was" : "s were",
                   rows.skipped == 1 ? "which is" : "the first being", rows.first_skipped);
    }
    return is_read &&
           (in->cells.rows > 0 || table_fail(in, in->condition_count > 0 && rows.skipped == 0
                                                     ? "no row matches --where"
                                                     : "it is empty: every line is bad"));
}

size_t table_line_of(table *in, size_t row) {
    size_t line = row + 1;
    row_walk walk = walk_of(&in->skips, WALK_DOWN);
    for (const double *skip; (skip = walk_next(&walk)) != NULL && (size_t)skip[0] <= row;) {
        line = (size_t)skip[1] + (row - (size_t)skip[0]);
    }
    return line;
}
