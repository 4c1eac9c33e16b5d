/* Text input. The whole table is parsed into a spool first: its type, its rate and whether it is
 * ambiguous all depend on its last line. */
#include <math.h>
#include <stdlib.h>

#include "io/text/doubts.h"
#include "io/text/start.h"
#include "io/text/time.h"
#include "io/text/values.h"

typedef struct {
    source_file *from;
    line_reader lines;
    table_start start;
    time_axis time;
    comma_doubts doubts;
    table_values values;
    size_t rows;
} table;

static bool take_number(table *in, text_span field, size_t column, const text_number *number) {
    const size_t line = in->lines.number;
    if (in->start.decimal_comma) {
        doubts_see_field(&in->doubts, field, number->has_comma, line, column);
    }
    if (column != in->from->time_column) {
        return values_add(&in->values, number);
    }
    time_add(&in->time, number->parts[0], line);
    return (!number->is_complex && isfinite(number->parts[0])) ||
           input_fail(&in->from->input, "line %zu: '%.*s' is not a time", line, SPAN_QUOTED(field));
}

static bool refuse_ragged(const table *in, size_t count) {
    const bool is_whole = count == 1 && in->doubts.may_be_one_column;
    return input_fail(&in->from->input, "line %zu has %zu field%s, but the rows above have %zu%s",
                      in->lines.number, count, count == 1 ? "" : "s", in->start.columns,
                      is_whole ? "; if their commas are decimal ones, give --decimal-comma" : "");
}

static bool read_row(table *in, text_span row) {
    const char separator = in->start.separator;
    const bool decimal_comma = in->start.decimal_comma;
    text_span rest = without_trailing_separators(row, separator);
    text_span field;
    size_t count = 0;
    for (; count < in->start.columns; count++) {
        text_number number;
        if (!next_plain_number(&rest, separator, decimal_comma, &field, &number)) {
            if (!next_field(&rest, separator, &field)) {
                break;
            }
            if (!parse_number(field, decimal_comma, &number)) {
                return refuse_field(&in->from->input, in->lines.number, count + 1, field);
            }
        }
        if (!take_number(in, field, count + 1, &number)) {
            return false;
        }
    }
    for (size_t column = count + 1; next_field(&rest, separator, &field); column++) {
        count = field.start == field.end ? count : column;
    }
    if (count != in->start.columns) {
        return refuse_ragged(in, count);
    }
    doubts_see_row(&in->doubts, row, in->lines.number);
    in->rows++;
    return true;
}

static bool read_rows(table *in) {
    for (text_span line = in->start.first_row; line.start != NULL;) {
        const text_span row = without_comment(line);
        if ((!is_blank_row(row) && !read_row(in, row)) || !lines_next(&in->lines, &line)) {
            return false;
        }
    }
    return true;
}

static bool read_header(table *in) {
    source_file *from = in->from;
    const source_request *request = from->request;
    const table_start *start = &in->start;
    const preamble *above = &start->above;
    if (!preamble_names(above, start->separator, start->columns, &from->input, &from->names)) {
        return false;
    }
    in->doubts.may_be_one_column = request->separator == NULL && start->separator == ',' &&
                                   start->columns == 2 && from->names == NULL;
    in->doubts.may_be_grouped =
        request->separator == NULL && start->separator == SEPARATOR_SPACES && start->columns > 1;
    text_span first;
    if (above->count > 0 && preamble_fields(above, 0, ',', &first) == 1) {
        in->doubts.telling_line = above->lines[above->count - 1].number;
    }
    if (request->decimal_comma) {
        in->doubts.comma = (mark_use){1, true};
    }
    if (request->rows) {
        free((void *)from->names);
        from->names = NULL;
    }
    return time_choose_column(from, above, start->separator, start->columns, &in->time);
}

static bool read_table(table *in) {
    source_file *from = in->from;
    return table_find_start(&in->lines, from->request, &in->start) && read_header(in) &&
           values_open(&in->values, from->input.limits) && read_rows(in) &&
           values_flush(&in->values) && doubts_resolve(&in->doubts, &from->input) &&
           time_finish(from, &in->time);
}

bool text_open(source_file *from) {
    table *in = calloc(1, sizeof *in);
    if (in == NULL) {
        return report_no_memory(from->input.file.report);
    }
    in->from = from;
    in->lines.input = &from->input;
    from->is_table = true;
    from->has_columns = !from->request->rows;
    bool opened = read_table(in);
    if (opened) {
        const dtype type = in->values.type;
        const size_t signals = in->start.columns - (from->time_column > 0);
        const layout tensor = from->request->rows ? (layout){type, ORDER_C, 2, {in->rows, signals}}
                                                  : (layout){type, ORDER_F, 2, {signals, in->rows}};
        opened = reader_push_spool(&from->chain, &from->input, in->values.store, &tensor);
    } else {
        spool_close(in->values.store);
    }
    lines_close(&in->lines);
    preamble_close(&in->start.above);
    free(in);
    return opened;
}
