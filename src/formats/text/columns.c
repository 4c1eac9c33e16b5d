/* The kind of each column, from the first rows. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/checked.h"
#include "data/views/column_names.h"
#include "formats/text/table.h"
#include "formats/text/where.h"
#include "formats/text/words.h"

enum { EXACT_DIGITS = 16, SURE_DATE_DIGITS = 12, SURE_DATE_ROWS = 16 };

typedef struct {
    size_t count[CELL_KINDS];
    size_t damaged;     /* words that resemble numbers */
    size_t patterned;   /* numbers that --time-format reads */
    size_t digit_dates; /* numbers such as 20240105 */
    size_t long_wholes;
    text_span first[CELL_KINDS];
} column_votes;

column_title table_title(const table *in, size_t index) {
    column_title title;
    const char *name = in->header.names != NULL ? in->header.names[index] : "";
    (void)snprintf(title.text, sizeof title.text, "column %zu%s%.40s%s", index + 1,
                   *name != '\0' ? " ('" : "", name, *name != '\0' ? "')" : "");
    return title;
}

bool table_forces_time(const table *in, size_t index) {
    if (in->chosen != NO_COLUMN || in->has_no_time) {
        return (ptrdiff_t)index == in->chosen;
    }
    return index == 0 && in->columns[0].label.is_bare_time && !in->header.is_comment;
}

bool table_find_column(const table *in, const char *option, const char *word, size_t *index) {
    const column_list all = {(const char *const *)in->header.names,
                             (const char *const *)in->header.units, in->width};
    return columns_find(&all, option, word, in->from->tensor, index) &&
           (*index < in->typed || table_fail(in, "%s %s: it must be among the first %d columns",
                                             option, word, MOST_TYPED_COLUMNS));
}

bool table_judges_by_numbers(const table *in, size_t index) {
    const read_request *request = in->from->request;
    const table_header *header = &in->header;
    return request->fills_gaps && in->width > 1 && !(request->select.pairs && in->width % 2 == 0) &&
           (header->names == NULL || header->is_setting || *header->names[index] == '\0');
}

static bool find_chosen_time(table *in) {
    const char *typed = in->asked.time_column;
    const bool is_none = typed != NULL && strcasecmp(typed, "none") == 0;
    in->chosen = NO_COLUMN;
    in->has_no_time = is_none || in->asked.rows;
    if (typed == NULL || is_none) {
        return true;
    }
    if (in->asked.rows) {
        return table_fail(in, "--time-column does not apply with --rows");
    }
    size_t index = 0;
    const bool is_found = table_find_column(in, "--time-column", typed, &index);
    in->chosen = (ptrdiff_t)index;
    return is_found;
}

static bool may_be_time(const table *in, size_t index) {
    return !in->has_no_time &&
           (in->columns[index].label.says_time || (ptrdiff_t)index == in->chosen ||
            (index == 0 && table_judges_by_numbers(in, index)));
}

static void vote_on_number(const table *in, size_t index, text_span field, column_votes *votes) {
    const char *pattern = in->style.time_format;
    stamp_reader stamps;
    if (pattern != NULL && (may_be_time(in, index) || (index == 0 && !in->has_no_time))) {
        votes->patterned += stamps_recognise(field, pattern, &stamps);
    }
    if (may_be_time(in, index)) {
        votes->digit_dates += stamps_recognise_digits(field, &stamps);
        votes->long_wholes +=
            span_length(field) > EXACT_DIGITS && count_digits(field.start) == span_length(field);
    }
}

/* Gives the number of rows that voted. */
static size_t collect_votes(table *in, column_votes *votes) {
    const char separator = in->start.separator;
    size_t rows = 0;
    for (size_t i = in->start.first; i < in->head.count; i++) {
        const head_line *line = &in->head.lines[i];
        text_span rest = without_trailing_separators(line->row, separator);
        text_span field;
        cell_kind kind;
        const row_shape shape = line->shape.separator == separator
                                    ? line->shape
                                    : shape_with(line->row, separator, &in->style);
        if (shape.valued == 0 || shape.cells < in->start.valued || !where_keeps(in, line->row)) {
            continue;
        }
        rows++;
        for (size_t k = 0;
             k < in->typed && next_typed_cell(&rest, separator, &in->style, &field, &kind); k++) {
            if (votes[k].count[kind]++ == 0) {
                votes[k].first[kind] = field;
            }
            text_number number;
            if (kind == CELL_NUMBER && parse_cell(field, separator, true, &number)) {
                (void)marks_see(&in->columns[k].marks, field, &number, line->number);
                vote_on_number(in, k, field, &votes[k]);
            }
            votes[k].damaged += kind == CELL_WORD && resembles_number(field);
        }
    }
    return rows;
}

static void choose_marks(table *in) {
    mark_uses all = {0};
    for (size_t i = 0; i < in->typed; i++) {
        if (in->columns[i].kind == HOLDS_NUMBERS) {
            marks_add(&all, &in->columns[i].marks);
        }
    }
    for (size_t i = 0; i < in->typed; i++) {
        marks_choose(&in->columns[i].marks, &all, &in->style);
    }
}

static bool numbers_are_stamps(const table *in, size_t index, const column_votes *votes,
                               stamp_reader *stamps) {
    const column_label *label = &in->columns[index].label;
    const text_span first = votes->first[CELL_NUMBER];
    const size_t numbers = votes->count[CELL_NUMBER];
    if (2 * votes->patterned > numbers) {
        *stamps = (stamp_reader){.readings = 1, .patterns = {in->style.time_format}};
        return true;
    }
    if (votes->digit_dates == numbers && label->per_second == 0 &&
        in->asked.time_unit == TIME_UNSTATED &&
        (label->says_date || span_length(first) >= SURE_DATE_DIGITS || numbers >= SURE_DATE_ROWS)) {
        return stamps_recognise_digits(first, stamps);
    }
    double values[MOST_READINGS];
    *stamps = (stamp_reader){.form = STAMPS_LONG, .readings = 1};
    return votes->long_wholes == numbers && stamps_read(stamps, first, values);
}

static column_kind kind_of(const table *in, size_t index, const column_votes *votes, size_t rows,
                           stamp_reader *stamps) {
    const size_t numbers = votes->count[CELL_NUMBER];
    const size_t dates = votes->count[CELL_STAMP];
    if (2 * dates > rows || (dates > 0 && numbers + votes->count[CELL_WORD] == 0)) {
        return stamps_recognise(votes->first[CELL_STAMP], in->style.time_format, stamps)
                   ? HOLDS_STAMPS
                   : HOLDS_OTHER;
    }
    /* A chosen time may end long before the table does. */
    if ((ptrdiff_t)index == in->chosen && numbers > 0 && votes->count[CELL_WORD] == 0) {
        return numbers_are_stamps(in, index, votes, stamps) ? HOLDS_STAMPS : HOLDS_NUMBERS;
    }
    /* Words that are nearly numbers make bad lines, and not a column that is left out. */
    if (numbers == 0 || 2 * (numbers + votes->damaged + votes->count[CELL_MARK]) <= rows) {
        return HOLDS_OTHER;
    }
    return numbers_are_stamps(in, index, votes, stamps) ? HOLDS_STAMPS : HOLDS_NUMBERS;
}

/* Values that stand beside words, which the later rows lack. */
static bool is_beside_keys(const column_votes *votes, size_t index, size_t rows) {
    if (index == 0) {
        return false;
    }
    const size_t *keys = votes[index - 1].count;
    const size_t *own = votes[index].count;
    return keys[CELL_WORD] > 0 && keys[CELL_NUMBER] == 0 && keys[CELL_WORD] < rows &&
           own[CELL_NUMBER] + own[CELL_WORD] <= keys[CELL_WORD];
}

static void elect_kinds(table *in, const column_votes *votes, size_t rows) {
    size_t stamped = 0;
    in->slots = in->width;
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        stamp_reader stamps;
        own->kind =
            is_beside_keys(votes, i, rows) ? HOLDS_OTHER : kind_of(in, i, &votes[i], rows, &stamps);
        if (own->kind == HOLDS_STAMPS && stamped == MOST_STAMP_COLUMNS) {
            own->kind = HOLDS_OTHER;
        } else if (own->kind == HOLDS_STAMPS) {
            own->stamps = &in->stamps[stamped++];
            *own->stamps = stamps;
            own->spare_slot = in->slots;
            in->slots += stamps.readings - 1;
        }
        if (in->joined_slot == 0 &&
            (own->label.part == PART_OF_YEAR || own->label.part == PART_OF_HOUR)) {
            in->joined_slot = in->slots++;
        }
    }
}

/* A line without its time is a bad line, and not one with a gap. But of several signals with a
 * time each, one may end early. */
static void require_the_time(table *in) {
    for (size_t i = 2; i + 1 < in->typed && in->chosen == NO_COLUMN; i++) {
        const column *own = &in->columns[i];
        if (own->label.is_bare_time && !own[-1].label.says_time && !own[1].label.says_time) {
            return;
        }
    }
    const ptrdiff_t first =
        in->columns[0].kind == HOLDS_STAMPS || table_forces_time(in, 0) ? 0 : NO_COLUMN;
    const ptrdiff_t time = in->chosen != NO_COLUMN ? in->chosen : first;
    if (time != NO_COLUMN && !in->has_no_time) {
        in->columns[time].needs_value = in->columns[time].kind != HOLDS_OTHER;
    }
}

/* Nameless columns of the year, the month and so on: as many as it takes to set the rows in order.
 */
static void name_parts_of_dates(table *in) {
    static const struct {
        calendar_part part;
        double least, greatest;
    } parts[] = {{PART_OF_YEAR, 1700, 2100}, {PART_OF_MONTH, 1, 12},  {PART_OF_DAY, 1, 31},
                 {PART_OF_HOUR, 0, 24},      {PART_OF_MINUTE, 0, 59}, {PART_OF_SECOND, 0, 60}};
    enum { PARTS = sizeof parts / sizeof parts[0] };
    double last[PARTS] = {0};
    size_t valid = size_min(PARTS, in->typed - 1);
    size_t needed = 0;
    size_t rows = 0;
    for (size_t i = in->start.first; i < in->head.count && needed <= valid; i++) {
        const head_line *line = &in->head.lines[i];
        bool is_later = false;
        for (size_t k = 0; k < valid && !line->is_comment; k++) {
            text_number number;
            const bool is_number =
                parse_number(cell_at(line->row, in->start.separator, k), true, &number);
            const double value = number.parts[0];
            if (!is_number || value < parts[k].least || value > parts[k].greatest ||
                (k + 1 < PARTS && value != floor(value)) || (!is_later && value < last[k])) {
                valid = k;
            } else if (!is_later && value > last[k]) {
                is_later = true;
                needed = size_max(needed, k + 1);
            }
            last[k] = value;
        }
        needed = is_later || line->is_comment ? needed : SIZE_MAX;
        rows += is_later;
    }
    for (size_t k = 0; k < needed && needed > 1 && needed <= valid && rows >= SURE_DATE_ROWS; k++) {
        in->columns[k].label = (column_label){.part = (int)parts[k].part};
    }
}

/* "T" or "T_2". */
static bool is_capital_t(const char *name) {
    return name[0] == 'T' && name[1 + strspn(name + 1, "_ 0123456789")] == '\0';
}

bool table_type_columns(table *in) {
    const table_header *header = &in->header;
    in->width = header->width;
    in->typed = size_min(in->width, MOST_TYPED_COLUMNS);
    in->columns = calloc(in->typed, sizeof *in->columns);
    in->ranges = calloc(in->typed, sizeof *in->ranges);
    column_votes *votes = calloc(in->typed, sizeof *votes);
    const bool is_ready = ((in->columns != NULL && in->ranges != NULL && votes != NULL) ||
                           report_no_memory(in->from->limits->report)) &&
                          find_chosen_time(in) && where_read(in);
    for (size_t i = 0; is_ready && i < in->typed; i++) {
        in->ranges[i] = (value_range){.least = INFINITY, .greatest = -INFINITY};
    }
    for (size_t i = 0; is_ready && header->names != NULL && i < in->typed; i++) {
        in->columns[i].label = label_of(span_of(header->names[i]),
                                        span_of(header->units != NULL ? header->units[i] : ""));
        const bool is_temperature =
            i > 0 && is_capital_t(header->names[i]) && in->columns[i].label.per_second == 0;
        if (is_temperature ||
            (header->is_setting && !(i == 0 && in->columns[0].label.is_bare_time))) {
            in->columns[i].label = (column_label){0};
        }
    }
    if (is_ready && header->names != NULL && header->width > 1 && *header->names[0] == '\0') {
        in->columns[0].label.says_count = true; /* the index of a data frame has no name */
    }
    if (is_ready && !in->has_no_time && in->chosen == NO_COLUMN && table_judges_by_numbers(in, 0)) {
        name_parts_of_dates(in);
    }
    if (is_ready) {
        elect_kinds(in, votes, collect_votes(in, votes));
        choose_marks(in);
        require_the_time(in);
    }
    free(votes);
    return is_ready;
}
