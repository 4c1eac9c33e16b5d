#include "formats/text/start.h"

#include "base/checked.h"
#include "formats/text/options.h"

enum {
    MOST_RIVALS = 256,
    ROW_WEIGHT = 8, /* against a line that starts with a word, and may be a setting */
    LONG_RUN = 64,
    ROWS_OF_A_TABLE = 3
};

static bool has_number(const row_shape *shape) {
    return shape->count[CELL_NUMBER] > 0;
}

static bool is_alike(const row_shape *a, const row_shape *b) {
    return a->valued == b->valued && a->columns[CELL_NUMBER] == b->columns[CELL_NUMBER] &&
           a->columns[CELL_STAMP] == b->columns[CELL_STAMP] &&
           a->columns[CELL_WORD] == b->columns[CELL_WORD] &&
           (a->separator == b->separator || a->valued == 1);
}

/* The first line of numbers alone, if all below it are like it. Else the head's count. */
static size_t first_of_plain_rows(const table_head *head) {
    size_t first = 0;
    size_t numbered = 0;
    for (; first < head->count && !is_all_numbers(&head->lines[first].shape); first++) {
        numbered += has_number(&head->lines[first].shape);
    }
    for (size_t i = first; i < head->count; i++) {
        const head_line *line = &head->lines[i];
        if (!line->is_comment && !is_alike(&line->shape, &head->lines[first].shape)) {
            return head->count;
        }
    }
    return first + 1 == head->count && numbered >= LONG_RUN ? head->count : first;
}

/* The first line of the commonest shape with a number. Else the head's count. */
static size_t first_of_commonest_rows(const table_head *head) {
    struct {
        size_t first;
        size_t lines;
    } rivals[MOST_RIVALS];
    size_t count = 0;
    for (size_t i = 0; i < head->count; i++) {
        const row_shape *shape = &head->lines[i].shape;
        size_t k = 0;
        while (k < count && !is_alike(shape, &head->lines[rivals[k].first].shape)) {
            k++;
        }
        if (k < count) {
            rivals[k].lines++;
        } else if (has_number(shape) && count < MOST_RIVALS) {
            rivals[count].first = i;
            rivals[count++].lines = 1;
        }
    }
    size_t best = head->count;
    size_t most = 1; /* one line of words with a number in it is no table */
    for (size_t k = 0; k < count; k++) {
        const bool is_setting = starts_with_word(&head->lines[rivals[k].first].shape);
        const size_t weight = rivals[k].lines * (is_setting ? 1 : ROW_WEIGHT);
        if (weight > most) {
            best = rivals[k].first;
            most = weight;
        }
    }
    return best;
}

static bool could_name(const row_shape *shape, const row_shape *model) {
    return shape->count[CELL_WORD] > 0 && shape->filled >= model->valued;
}

/* Rows that start with a word look like the settings above their header. */
static size_t past_settings(const table_head *head, size_t first, const text_style *style) {
    const row_shape *model = &head->lines[first].shape;
    size_t names = 0;
    for (; names < head->count && names < first + LONG_RUN; names++) {
        const row_shape shape = shape_with(head->lines[names].row, model->separator, style);
        if (!has_number(&shape) && could_name(&shape, model) && names + 1 < head->count &&
            is_alike(&head->lines[names + 1].shape, model)) {
            return names + 1;
        }
    }
    return first;
}

/* ",0,1" names the columns of a frame that has no names. */
static bool numbers_the_columns(text_span row, const row_shape *shape, const row_shape *model) {
    return (shape->columns[CELL_EMPTY] & ~model->columns[CELL_EMPTY] & 1) != 0 &&
           strspn(row.start, "0123456789,;\t\" ") >= span_length(row);
}

/* It has values or gaps where the model has values. */
static bool fits(text_span row, const row_shape *shape, const row_shape *model) {
    const uint64_t numbers = model->columns[CELL_NUMBER];
    const uint64_t stamps = model->columns[CELL_STAMP];
    const uint64_t *own = shape->columns;
    return shape->cells >= model->valued &&
           (shape->separator != SEPARATOR_SPACES || shape->cells == model->cells) &&
           (own[CELL_WORD] & (numbers | stamps)) == 0 && (own[CELL_STAMP] & numbers) == 0 &&
           (own[CELL_NUMBER] & stamps) == 0 &&
           ((own[CELL_NUMBER] & numbers) | (own[CELL_STAMP] & stamps)) != 0 &&
           !numbers_the_columns(row, shape, model);
}

/* The first rows may have gaps, or settings beside them. A line of numbers that is not above a
 * header is a row too, though a bad one, so that nothing is lost in silence. */
static size_t take_in_rows_above(const table_head *head, size_t first, const text_style *style) {
    const row_shape *model = &head->lines[first].shape;
    bool is_adjacent = true;
    for (size_t i = first; i-- > 0;) {
        const head_line *line = &head->lines[i];
        if (line->is_comment) {
            continue;
        }
        const row_shape shape = shape_with(line->row, model->separator, style);
        if (is_all_numbers(&line->shape) ||
            (fits(line->row, &shape, model) && (is_adjacent || shape.count[CELL_WORD] == 0))) {
            first = i;
        } else if (could_name(&shape, model)) {
            break;
        } else {
            is_adjacent = false;
        }
    }
    return first;
}

static bool check_rows_above(const table_head *head, size_t first, const opened_file *from) {
    const input_file *input = &from->input;
    size_t count = 0;
    size_t number = 0;
    for (size_t i = first; i-- > 0;) {
        if (is_all_numbers(&head->lines[i].shape)) {
            count++;
            number = head->lines[i].number;
        }
    }
    if (count >= ROWS_OF_A_TABLE && !text_options_for(from->request).skip_bad_lines) {
        return input_fail(input,
                          "a table starts at line %zu, below %zu other rows of numbers from line "
                          "%zu on; keep one of the two, or give --skip-bad-lines for the lower",
                          head->lines[first].number, count, number);
    }
    if (count >= ROWS_OF_A_TABLE) {
        report_warn(input->file.report,
                    "%s: the table starts at line %zu, so %zu other rows of numbers from line %zu "
                    "on are left out",
                    input->file.name, head->lines[first].number, count, number);
    }
    return true;
}

static bool refuse_wordy_text(const table_head *head, const text_style *style,
                              const input_file *input) {
    size_t count = head->count;
    while (count > 0 && head->lines[count - 1].is_comment) {
        count--;
    }
    if (count == 0) {
        return input_fail(input, "it is empty: there is no row of numbers");
    }
    const head_line *last = &head->lines[count - 1];
    text_span rest = last->row;
    text_span field = rest;
    cell_kind kind = CELL_EMPTY;
    while (kind != CELL_WORD &&
           next_typed_cell(&rest, last->shape.separator, style, &field, &kind)) {
    }
    text_number number;
    return input_fail(input, "there is no row of numbers: in line %zu, '%.*s' is not a number; %s",
                      last->number, SPAN_QUOTED(field),
                      parse_number(field, true, &number)
                          ? "if its comma is a decimal one, give --decimal-comma"
                          : "see --separator, or --in-dtype if it is not text");
}

bool table_find_start(const table_head *head, const text_style *style, const opened_file *from,
                      table_start *found) {
    size_t first = first_of_plain_rows(head);
    first = first < head->count ? first : first_of_commonest_rows(head);
    if (first == head->count) {
        return refuse_wordy_text(head, style, &from->input);
    }
    if (starts_with_word(&head->lines[first].shape)) {
        first = past_settings(head, first, style);
    }
    const row_shape *model = &head->lines[first].shape;
    *found = (table_start){
        .first = take_in_rows_above(head, first, style),
        .separator = model->separator,
        .valued = model->valued,
        .width = model->filled,
        .splits_stamps =
            model->separator == SEPARATOR_SPACES && (model->columns[CELL_STAMP] & 3) == 3,
    };
    for (size_t i = found->first; i < head->count; i++) {
        const row_shape *shape = &head->lines[i].shape;
        if (shape->separator == model->separator) {
            found->width = size_max(found->width, size_min(shape->filled, model->cells));
        }
    }
    return check_rows_above(head, found->first, from);
}
