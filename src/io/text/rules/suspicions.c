/* Tables that read without a fault, but may mean something else. These rules lead only to warnings.
 */
#include <math.h>
#include <stdlib.h>

#include "io/text/rules/rules.h"

enum { FEWEST_ROWS = 16, FEWEST_WRAPPED_COLUMNS = 3 };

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

/* Only where gaps are filled, as it takes a pass over the cells. */
bool find_codes_for_gaps(table *in) {
    const source_request *request = in->from->request;
    if (request->gaps == GAPS_KEEP || request->rows || in->cells.rows < FEWEST_ROWS) {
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
    for (const double *row; (row = walk_next(&walk)) != NULL;) {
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
