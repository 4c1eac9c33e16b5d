/* Tables that are not simply one column for each signal, beside one time. */
#include <math.h>
#include <stdlib.h>

#include "data/views/column_names.h"
#include "formats/text/codes.h"
#include "formats/text/rules/rules.h"
#include "formats/text/where.h"
#include "formats/text/words.h"

enum { FEWEST_ROWS = 8, FEWEST_WRAPPED_COLUMNS = 3, JUDGED_COLUMNS = 64, MOST_SOURCES = 16 };

static bool states_number(text_span text, size_t number) {
    for (const char *at = text.start; at < text.end; at++) {
        const size_t digits = count_digits(at);
        if (digits > 0 && (at == text.start || strchr(" \t=:,;", at[-1]) != NULL) &&
            strchr(" \t,;", at[digits]) != NULL && strtoull(at, NULL, 10) == number) {
            return true;
        }
        at += digits - (digits > 0);
    }
    return false;
}

bool table_states_count(const table *in, size_t count) {
    const table_header *header = &in->header;
    const bool has_names = header->names != NULL && !header->is_setting &&
                           (header->line + 1 == in->start.first || header->units != NULL);
    for (size_t i = 0; i < in->start.first && !has_names && in->width >= FEWEST_WRAPPED_COLUMNS;
         i++) {
        if (states_number(head_text(&in->head.lines[i]), count)) {
            return true;
        }
    }
    return false;
}

/* At the stated rate. */
static bool states_duration(const table *in, size_t count) {
    const double seconds = (double)count / in->stated.hertz;
    for (size_t i = 0; i < in->start.first && seconds == floor(seconds) && seconds <= (double)count;
         i++) {
        const text_span text = head_text(&in->head.lines[i]);
        if (word_at_start(WORD_DURATION_KEY, text) != NULL &&
            states_number(text, (size_t)seconds)) {
            return table_states_count(in, (size_t)seconds);
        }
    }
    return false;
}

/* The preamble counts the cells, and not the rows. They are stored in the order of that signal. */
bool unwrap_signal(table *in) {
    const size_t cells = in->cells.rows * in->width;
    size_t count = in->wrapped_cells != 0 ? in->wrapped_cells : cells;
    const bool lasts_so_long = states_duration(in, count);
    /* Zeros may fill the last line. */
    while (in->wrapped_cells == 0 && !lasts_so_long && in->stated.hertz > 0 &&
           in->width <= JUDGED_COLUMNS && cells - count + 1 < in->width &&
           !table_states_count(in, count)) {
        count--;
    }
    bool is_one = in->slots == in->width && in->typed == in->width && in->imaginary.store == NULL &&
                  !in->has_no_time && in->chosen == NO_COLUMN && in->cells.rows >= FEWEST_ROWS &&
                  cells - count < in->width && (double)count != in->stated.hertz &&
                  (in->stated.hertz > 0 || count < cells || in->width > FEWEST_WRAPPED_COLUMNS) &&
                  (lasts_so_long || table_states_count(in, count)) &&
                  !table_states_count(in, in->cells.rows) &&
                  !trend_rises_evenly(&in->columns[0].trend);
    for (size_t i = 0; i < in->typed; i++) {
        is_one = is_one && in->columns[i].role == ROLE_SIGNAL && in->columns[i].gap_line == 0;
    }
    if (!is_one) {
        return in->wrapped_cells == 0 ||
               table_fail(in, "line %zu has fewer fields than the other rows; mend it",
                          table_line_of(in, in->wrapped_cells / in->width));
    }
    ranges_merge(in);
    free((void *)in->header.names);
    in->header.names = NULL;
    in->columns[0].label = (column_label){0};
    in->width = in->typed = in->slots = in->cells.width = 1;
    in->cells.rows = count;
    return true;
}

/* In seconds since 1970. The powers of two on either side are likely samples. */
static bool could_be_start(double value) {
    return value > 0x1p30 && value < 0x1p31 - 1;
}

/* Some wearables head each column with its start and its rate, and name neither. */
bool refuse_bare_start_and_rate(table *in) {
    static const double greatest_sample = 1e7;
    double heads[2] = {0};
    bool is_so = in->header.names == NULL && in->cells.rows >= FEWEST_ROWS;
    row_walk walk = walk_of(&in->cells, WALK_DOWN);
    for (const double *row; is_so && (row = walk_next(&walk)) != NULL;) {
        if (walk.taken <= 2) {
            heads[walk.taken - 1] = row[0];
        }
        is_so = could_be_start(heads[0]) &&
                (walk.taken != 2 || (row[0] > 0 && row[0] == floor(row[0])));
        for (size_t i = 0; is_so && i < in->width; i++) {
            is_so = (walk.taken > 2 || row[i] == row[0]) &&
                    (walk.taken == 1 || !(fabs(row[i]) > greatest_sample));
        }
    }
    return !walk.failed &&
           (!is_so || table_fail(in,
                                 "its first two rows look like a start time and a rate; drop them, "
                                 "as with tail -n +%zu, and give --rate %.9g, or keep them with "
                                 "--time-column none",
                                 table_line_of(in, 2), heads[1]));
}

bool refuse_months_in_columns(table *in) {
    char *const *names = in->header.names;
    for (size_t i = 1; names != NULL && in->asked.gaps != GAPS_KEEP && i < in->typed; i++) {
        if (in->from->request->select.channels == NULL &&
            word_is(WORD_FIRST_MONTH, span_of(names[i - 1])) &&
            word_is(WORD_SECOND_MONTH, span_of(names[i]))) {
            return table_fail(in,
                              "it has a column for each month, from %s on; for one signal, put "
                              "each value on a line of its own, or else pick months with --column",
                              table_title(in, i - 1).text);
        }
    }
    return true;
}

static double mean_step(const column *time) {
    const trend *of = &time->trend;
    return (of->last - of->first) / (double)(of->count - 1) /
           (time->per_second != 0 ? time->per_second : 1);
}

/* It rises in each row, until it ends. */
static bool is_own_time(const column *own) {
    return own->role == ROLE_TIME && !own->is_joined && own->joined_to == NO_COLUMN &&
           own->trend.rises > 0 && own->trend.rises + 1 == own->trend.count &&
           own->trend.first_missing_row >= own->trend.count;
}

static bool have_same_unit(const table *in, size_t i, size_t k) {
    const column *a = &in->columns[i];
    const column *b = &in->columns[k];
    const bool are_namesakes =
        in->header.names != NULL && a->label.is_bare_time && b->label.is_bare_time;
    return (a->kind == HOLDS_STAMPS) == (b->kind == HOLDS_STAMPS) &&
           (a->per_second == 0) == (b->per_second == 0) &&
           (a->per_second != 0 || are_namesakes ||
            (a->trend.has_fraction && b->trend.has_fraction));
}

/* The nearest time before the column; NO_COLUMN if that is none of its own. */
static ptrdiff_t time_before(const table *in, size_t index) {
    while (index > 0 && (index >= in->typed || in->columns[index].role != ROLE_TIME)) {
        index--;
    }
    const bool stands_alone = index == 0 || in->columns[index - 1].role != ROLE_TIME;
    return stands_alone && is_own_time(&in->columns[index]) ? (ptrdiff_t)index : NO_COLUMN;
}

/* *shared becomes the time of the signals `picks`, or of all without that list; or NO_COLUMN. */
static bool find_shared_time(const table *in, const size_t *picks, size_t count,
                             ptrdiff_t *shared) {
    *shared = NO_COLUMN;
    ptrdiff_t own = NO_COLUMN;
    for (size_t i = 0; i < count; i++) {
        const size_t index = picks != NULL ? picks[i] : i;
        if (index < in->typed && in->columns[index].role != ROLE_SIGNAL) {
            own = NO_COLUMN;
            continue;
        }
        own = picks != NULL || own == NO_COLUMN ? time_before(in, index) : own;
        *shared = *shared == NO_COLUMN ? own : *shared;
        if (own == NO_COLUMN || !have_same_unit(in, (size_t)own, (size_t)*shared)) {
            *shared = NO_COLUMN;
            return true;
        }
        const column *a = &in->columns[*shared];
        const column *b = &in->columns[own];
        if (fabs(mean_step(a) / mean_step(b) - 1) > 0.01 || a->trend.count != b->trend.count) {
            return table_fail(in,
                              "%s and column %td are times with different steps or lengths; pick "
                              "the signals of one with --column, or give --time-column",
                              table_title(in, (size_t)*shared).text, own + 1);
        }
    }
    return true;
}

/* "Time,a,Time,b". The rows end where the time of the picked signals does. */
bool take_own_time(table *in) {
    const char *typed = in->from->request->select.channels;
    size_t times = 0;
    for (size_t i = 0; i + 1 < in->typed; i++) {
        times += is_own_time(&in->columns[i]) && in->columns[i + 1].role == ROLE_SIGNAL;
    }
    if (times < 2 || in->chosen != NO_COLUMN) {
        return true;
    }
    const column_list all = {(const char *const *)in->header.names,
                             (const char *const *)in->header.units, in->width};
    size_t *picks = NULL;
    size_t count = in->typed;
    ptrdiff_t shared = NO_COLUMN;
    const bool well =
        (typed == NULL || columns_pick(&all, typed, in->from->tensor, &picks, &count)) &&
        find_shared_time(in, picks, count, &shared);
    free(picks);
    if (!well || typed == NULL || shared == NO_COLUMN) {
        return well;
    }
    in->chosen = shared;
    in->cells.rows = in->columns[shared].trend.count;
    in->columns[shared].trend.first_missing_row = SIZE_MAX;
    const size_t last_line = table_line_of(in, in->cells.rows - 1);
    for (column *own = in->columns; own < in->columns + in->typed; own++) {
        own->gap_line = own->gap_line > last_line ? 0 : own->gap_line;
    }
    return true;
}

static size_t count_signals(const table *in) {
    size_t count = 0;
    for (size_t i = 0; i < in->typed; i++) {
        count += in->columns[i].role == ROLE_SIGNAL;
    }
    return count;
}

/* Among the first rows, the first one's cell comes back often, and seldom twice in a row. Gives
 * that cell, or an empty one. */
static text_span first_in_turn(const table *in, size_t index) {
    text_span first = span_of("");
    size_t returns = 0;
    size_t stays = 0;
    bool was_same = true;
    for (size_t i = in->start.first; i < in->head.count; i++) {
        const text_span row = in->head.lines[i].row;
        const text_span cell = cell_at(row, in->start.separator, index);
        if (span_length(first) == 0 && where_keeps(in, row)) {
            first = cell;
        } else if (where_keeps(in, row)) {
            const bool is_same = spans_are_equal(cell, first);
            returns += is_same && !was_same;
            stays += is_same && was_same;
            was_same = is_same;
        }
    }
    return returns >= 3 && 2 * stays < 3 * returns ? first : span_of("");
}

/* Whole numbers under a name such as "sensor" may be its readings too, but those vary more. */
static bool may_tell_source(const table *in, size_t index, bool shares_times, size_t signals) {
    const column *own = &in->columns[index];
    const bool is_named =
        in->header.names != NULL && word_is(WORD_SOURCE, span_of(in->header.names[index]));
    if (own->role == ROLE_WORDS) {
        return shares_times || is_named || table_judges_by_numbers(in, index);
    }
    const value_range *range = &in->ranges[index];
    return is_named && !own->trend.has_fraction &&
           (own->role == ROLE_SIGNAL ? signals > 1 : shares_times && own->role == ROLE_COUNTER) &&
           (shares_times || range->greatest - range->least < MOST_SOURCES);
}

bool refuse_mixed_rows(table *in) {
    const bool has_time = in->time != NO_COLUMN;
    const bool shares_times =
        has_time && 3 * trend_moves(&in->columns[in->time].trend) <= 2 * in->cells.rows;
    const size_t signals = count_signals(in);
    for (size_t i = 0;
         i < in->typed && i < JUDGED_COLUMNS && (has_time || in->from->request->fills_gaps); i++) {
        const text_span first =
            may_tell_source(in, i, shares_times, signals) ? first_in_turn(in, i) : span_of("");
        if (span_length(first) > 0) {
            return table_fail(in,
                              "the rows take turns in %s, so they mix several signals; keep those "
                              "of one, as with --where '%zu=%.*s', or give --time-column none",
                              table_title(in, i).text, i + 1, SPAN_QUOTED(first));
        }
    }
    return true;
}

static bool is_named_as_the_time(const table *in, size_t index) {
    const column_label *label = &in->columns[index].label;
    return !in->has_no_time && label->says_time && !label->has_other_unit &&
           (index == 0 || (in->header.names != NULL &&
                           word_is(WORD_DAY_COUNT, span_of(in->header.names[index]))));
}

/* A column that only rises, or a time out of order, would outweigh the tones of the others. */
bool refuse_possible_time(table *in) {
    const read_request *request = in->from->request;
    if (!request->fills_gaps || in->time != NO_COLUMN || request->select.channels != NULL ||
        request->select.pairs || in->cells.rows < (size_t)2 * FEWEST_ROWS) {
        return true;
    }
    ptrdiff_t suspect = NO_COLUMN;
    for (size_t i = 0; i < in->typed; i++) {
        const column *own = &in->columns[i];
        const trend *of = &own->trend;
        const bool is_coarse =
            i == 0 && table_judges_by_numbers(in, i) && of->falls == 0 &&
            (of->rises > 1 || (!of->has_fraction && of->least >= 1900 && of->greatest <= 2100));
        const bool lacks_rate = request->select.rate == 0 && in->stated.hertz == 0;
        const bool rises = lacks_rate && trend_rises_evenly(of);
        if (own->role == ROLE_SIGNAL && lacks_rate && is_named_as_the_time(in, i) &&
            of->rises > 0 && of->falls > 0 && count_signals(in) > 1) {
            return table_fail(in,
                              "%s is not in order; sort the rows if it is the time, or else pick "
                              "the signals with --column",
                              table_title(in, i).text);
        }
        if (own->role == ROLE_SIGNAL && suspect == NO_COLUMN && (is_coarse || rises)) {
            suspect = (ptrdiff_t)i;
        }
    }
    return count_signals(in) < 2 || suspect == NO_COLUMN ||
           table_fail(in,
                      "%s never falls; give --time-column %td if it is the time, or pick the "
                      "signals with --column",
                      table_title(in, (size_t)suspect).text, suspect + 1);
}
