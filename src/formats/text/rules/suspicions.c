/* Tables that read without a fault, but may mean something else. */
#include <math.h>
#include <stdlib.h>

#include "formats/text/rules/rules.h"
#include "formats/text/words.h"

enum { FEWEST_ROWS = 16, FEWEST_WRAPPED_COLUMNS = 3, JUDGED_COLUMNS = 64, JUDGED_CELLS = 500000 };

/* What loggers write for a value that they lack, with either sign. */
static const double codes[] = {99,   99.9,   99.99,   99.999, 999,    999.9,  999.99,
                               9999, 9999.9, 9999.99, 99999,  999999, 9.9e37, 9.91e37};

static bool states_number(text_span text, size_t least, size_t limit) {
    for (const char *at = text.start; at < text.end; at++) {
        const size_t digits = count_digits(at);
        if (digits > 0 && (at == text.start || strchr(" \t=:,;", at[-1]) != NULL) &&
            strchr(" \t,;", at[digits]) != NULL) {
            const unsigned long long number = strtoull(at, NULL, 10);
            if (number >= least && number < limit) {
                return true;
            }
        }
        at += digits;
    }
    return false;
}

/* The preamble counts the cells, and not the rows. A short last line may have been dropped. */
bool warn_of_wrapped_signal(table *in) {
    if (in->time != NO_COLUMN || in->stated.hertz == 0 || in->cells.rows < FEWEST_ROWS ||
        in->width < FEWEST_WRAPPED_COLUMNS ||
        (in->header.names != NULL && !in->header.is_setting)) {
        return true;
    }
    const size_t cells = in->cells.rows * in->width;
    for (size_t i = 0; i < in->start.first && (double)cells != in->stated.hertz; i++) {
        if (states_number(head_text(&in->head.lines[i]), cells, cells + in->width)) {
            table_warn(
                in,
                "line %zu counts the cells, so its %zu columns may be one signal that runs along "
                "the lines; if so, put each value on a line of its own",
                in->head.lines[i].number, in->width);
            break;
        }
    }
    return true;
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

static double mean_step(const trend *of) {
    return (of->last - of->first) / (double)(of->count - 1);
}

/* "Time,a,Time,b", where each signal has a time of its own. */
bool warn_of_other_rate(table *in) {
    if (in->time == NO_COLUMN || in->chosen != NO_COLUMN || in->from->request->select.rate > 0) {
        return true;
    }
    const column *time = &in->columns[in->time];
    for (size_t i = 0; i + 1 < in->typed; i++) {
        const column *own = &in->columns[i];
        const bool is_apart = labs((ptrdiff_t)i - in->time) > 1;
        if (own->role == ROLE_TIME && own[1].role == ROLE_SIGNAL && is_apart &&
            (own->kind == HOLDS_STAMPS) == (time->kind == HOLDS_STAMPS) &&
            own->label.per_second == time->label.per_second && own->trend.rises > 0 &&
            own->trend.rises + 1 == own->trend.count && own->trend.has_fraction &&
            time->trend.has_fraction &&
            fabs(mean_step(&own->trend) / mean_step(&time->trend) - 1) > 0.05) {
            table_warn(in,
                       "column %td gives the rate, but %s is a time with other steps; for the "
                       "signal after that, give --time-column %zu --column %zu",
                       in->time + 1, table_title(in, i).text, i + 1, i + 2);
            break;
        }
    }
    return true;
}

static text_span cell_in_head(const table *in, size_t line, size_t index) {
    text_span rest = in->head.lines[line].row;
    text_span field = span_of("");
    for (size_t i = 0; i <= index && next_cell(&rest, in->start.separator, &field); i++) {
    }
    return field;
}

/* Among the first rows, the first one's cell comes back often, and seldom twice in a row. */
static bool takes_turns(const table *in, size_t index) {
    const text_span first = cell_in_head(in, in->start.first, index);
    size_t returns = 0;
    size_t stays = 0;
    bool was_same = true;
    for (size_t i = in->start.first + 1; i < in->head.count; i++) {
        const text_span cell = cell_in_head(in, i, index);
        const bool is_same = span_length(cell) == span_length(first) &&
                             memcmp(cell.start, first.start, span_length(cell)) == 0;
        returns += is_same && !was_same;
        stays += is_same && was_same;
        was_same = is_same;
    }
    return span_length(first) > 0 && returns >= 4 && 4 * stays < returns;
}

/* Rows that share their times, and a column that tells whose each is. */
bool warn_of_mixed_rows(table *in) {
    if (in->time == NO_COLUMN ||
        3 * trend_moves(&in->columns[in->time].trend) > 2 * in->cells.rows) {
        return true;
    }
    for (size_t i = 0; i < in->typed && i < JUDGED_COLUMNS; i++) {
        const bool may_tell =
            in->columns[i].role == ROLE_WORDS ||
            (in->header.names != NULL && word_is(WORD_SOURCE, span_of(in->header.names[i])));
        if (may_tell && takes_turns(in, i)) {
            table_warn(in,
                       "the rows share their times and take turns in %s, so they may mix several "
                       "signals; keep the rows of one, as grep does",
                       table_title(in, i).text);
            break;
        }
    }
    return true;
}

/* The two least values that differ, of a column and of its negative. */
typedef struct {
    double least[2];
    double next[2];
} extremes;

static void see_extreme(extremes *of, size_t side, double value) {
    if (value < of->least[side]) {
        of->next[side] = of->least[side];
        of->least[side] = value;
    } else if (value < of->next[side] && value > of->least[side]) {
        of->next[side] = value;
    }
}

/* One that lies further from the other values than they do from each other. Else 0. */
static double code_among(const extremes *of) {
    for (size_t side = 0; side < 2; side++) {
        const double spread = -of->least[1 - side] - of->next[side];
        for (size_t i = 0; i < sizeof codes / sizeof codes[0]; i++) {
            if (of->least[side] == -codes[i] && spread > 0 &&
                of->next[side] - of->least[side] > spread) {
                return side == 0 ? -codes[i] : codes[i];
            }
        }
    }
    return 0;
}

/* Only where gaps are filled, and not to the end of a large table, as it takes time. */
bool find_codes_for_gaps(table *in) {
    if (in->asked.gaps == GAPS_KEEP || in->asked.rows || in->cells.rows < FEWEST_ROWS) {
        return true;
    }
    extremes *all = calloc(in->typed, sizeof *all);
    if (all == NULL) {
        return report_no_memory(in->from->limits->report);
    }
    for (size_t i = 0; i < in->typed; i++) {
        all[i] = (extremes){{INFINITY, INFINITY}, {INFINITY, INFINITY}};
    }
    row_walk walk = walk_of(&in->cells, WALK_DOWN);
    for (const double *row;
         walk.taken * in->typed < JUDGED_CELLS && (row = walk_next(&walk)) != NULL;) {
        for (size_t i = 0; i < in->typed; i++) {
            see_extreme(&all[i], 0, row[i]);
            see_extreme(&all[i], 1, -row[i]);
        }
    }
    for (size_t i = 0; i < in->typed; i++) {
        in->columns[i].gap_code = code_among(&all[i]);
    }
    free(all);
    return !walk.failed;
}
