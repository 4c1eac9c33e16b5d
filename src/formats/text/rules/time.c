/* Which columns are times, and which of them gives the rate. */
#include <math.h>

#include "formats/text/rules/rules.h"

/* Fewer numbers may fall by chance, which is no reason to turn a table over. */
enum { FEWEST_FALLS = 4, FEWEST_RISES = 15, ROWS_PER_RISE = 10 };

static const double step_agreement = 0.01;

static bool has_time(const table *in) {
    for (size_t i = 0; i < in->typed; i++) {
        if (in->columns[i].role == ROLE_TIME && trend_moves(&in->columns[i].trend) > 0) {
            return true;
        }
    }
    return false;
}

/* Steady numbers whose name or unit says time. A first column named "T (K)" is a temperature if
 * there is another time, and else a time in an unknown unit. */
bool leave_out_times(table *in) {
    for (size_t i = 0; i < in->typed && in->width > 1; i++) {
        column *own = &in->columns[i];
        if (own->role == ROLE_SIGNAL && own->label.says_time && !own->label.has_other_unit &&
            trend_is_steady(&own->trend) &&
            (i == 0 || own->trend.rises > 0 || own->trend.falls >= FEWEST_FALLS)) {
            own->role = ROLE_TIME;
        }
    }
    column *first = &in->columns[0];
    if (table_forces_time(in, 0) && first->role == ROLE_SIGNAL &&
        !(first->label.has_other_unit && has_time(in))) {
        first->role = ROLE_TIME;
    }
    if (in->chosen == NO_COLUMN) {
        return true;
    }
    column *chosen = &in->columns[in->chosen];
    if (chosen->role != ROLE_SIGNAL && chosen->role != ROLE_TIME) {
        return table_fail(in, "--time-column: %s holds no times%s",
                          table_title(in, (size_t)in->chosen).text,
                          chosen->words > 0 ? " in a known form; give --time-format" : "");
    }
    chosen->role = ROLE_TIME;
    return true;
}

/* A first column named "X" or "offset_ms", unless it only counts rows whose rate is stated. */
bool take_axis_for_time(table *in) {
    column *first = &in->columns[0];
    const column_label *label = &first->label;
    const bool is_axis =
        (label->is_axis || label->last_word_per_second > 1) && !label->has_other_unit;
    if (is_axis && first->role == ROLE_SIGNAL && trend_is_steady(&first->trend) && !has_time(in)) {
        const bool counts =
            label->is_axis && in->stated.hertz > 0 && trend_counts_rows(&first->trend);
        first->role = counts ? ROLE_COUNTER : ROLE_TIME;
    }
    return true;
}

/* A sawtooth rises most of the time too, but falls far. */
static bool rises_like_a_time(const table *in, const trend *of) {
    return of->count == in->cells.rows && trend_is_steady(of) && of->rises > of->falls &&
           of->rises >= FEWEST_RISES && of->rises * ROWS_PER_RISE >= of->count &&
           -of->least_step * 20 < of->last - of->first;
}

/* A column with no name that rises by the step that the text states. For a command that works in
 * hertz, also the first that is no counter, if it rises steadily. */
bool take_nameless_time(table *in) {
    bool is_first = true;
    if (in->chosen != NO_COLUMN || has_time(in)) {
        return true;
    }
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        const trend *of = &own->trend;
        if (own->role != ROLE_SIGNAL) {
            continue;
        }
        const bool has_stated_step =
            in->header.names == NULL && trend_rises_evenly(of) && of->has_fraction &&
            fabs((of->last - of->first) * in->stated.hertz / (double)(of->count - 1) - 1) <
                step_agreement;
        if (has_stated_step || (is_first && table_judges_by_numbers(in, i) &&
                                rises_like_a_time(in, of) && (i == 0 || trend_rises_evenly(of)))) {
            own->role = ROLE_TIME;
        }
        is_first = false;
    }
    return true;
}

/* Beside the time or a stated rate, it is a second clock. */
bool leave_out_nameless_ramps(table *in) {
    const bool has_rate = in->stated.hertz > 0 || has_time(in);
    for (size_t i = 0; i < in->typed && has_rate; i++) {
        column *own = &in->columns[i];
        if (own->role == ROLE_SIGNAL && table_judges_by_numbers(in, i) &&
            own->trend.rises >= FEWEST_RISES && trend_rises_evenly(&own->trend)) {
            own->role = ROLE_COUNTER;
        }
    }
    return true;
}

/* Whole numbers with no unit may be in any. */
static bool is_sure_of_unit(const column *own) {
    return own->per_second != 0 || own->trend.has_fraction;
}

static bool is_finer(const table *in, const column *a, const column *b) {
    const bool a_is_whole = a->trend.count == in->cells.rows;
    const bool b_is_whole = b->trend.count == in->cells.rows;
    if (trend_is_steady(&a->trend) != trend_is_steady(&b->trend)) {
        return trend_is_steady(&a->trend);
    }
    if (a_is_whole != b_is_whole) {
        return a_is_whole;
    }
    if (trend_moves(&a->trend) != trend_moves(&b->trend)) {
        return trend_moves(&a->trend) > trend_moves(&b->trend);
    }
    return (is_sure_of_unit(a) && !is_sure_of_unit(b)) ||
           (a->rival_pattern == NULL && b->rival_pattern != NULL);
}

static ptrdiff_t finest_time(const table *in) {
    ptrdiff_t best = NO_COLUMN;
    for (size_t i = 0; i < in->typed; i++) {
        const column *own = &in->columns[i];
        if (own->role == ROLE_TIME && own->joined_to == NO_COLUMN &&
            (best == NO_COLUMN || is_finer(in, own, &in->columns[best]))) {
            best = (ptrdiff_t)i;
        }
    }
    return best;
}

/* Whether the time can give no rate, in which case the rows stay as they are. */
static bool refuse_time(table *in, size_t index, bool *is_refused) {
    const column *time = &in->columns[index];
    const trend *of = &time->trend;
    const bool is_needed = in->from->request->select.rate == 0;
    const bool goes_on =
        trend_is_steady(of) || (table_forces_time(in, index) && of->last > of->first);
    *is_refused = true;
    if (time->rival_pattern != NULL) {
        return !is_needed ||
               table_fail(in, "the dates in %s read in two ways; give --time-format %s or %s",
                          table_title(in, index).text, time->stamps->patterns[time->pattern],
                          time->rival_pattern);
    }
    if (of->first_missing_row != SIZE_MAX) {
        return !is_needed ||
               table_fail(in, "line %zu has no time in %s; %s",
                          table_line_of(in, of->first_missing_row), table_title(in, index).text,
                          time->needs_value ? "give --time-format, or --rate"
                                            : "--skip-bad-lines drops such lines if --time-column "
                                              "names that column");
    }
    *is_refused = !goes_on || of->last == of->first;
    if (!*is_refused || !is_needed || of->count < 2 || in->stated.hertz > 0) {
        return true;
    }
    if (table_forces_time(in, index) && time->kind != HOLDS_STAMPS) {
        return table_fail(in, "its time column does not rise, so it gives no rate; give --rate, or "
                              "--time-column none");
    }
    if (trend_moves(of) > 0) {
        return table_lacks_rate(
            in,
            "the times in %s are not in order, so they give no rate; sort the rows, or "
            "give --rate",
            table_title(in, index).text);
    }
    return true;
}

bool choose_finest_time(table *in) {
    const ptrdiff_t best = in->chosen != NO_COLUMN ? in->chosen : finest_time(in);
    bool is_refused = false;
    if (best == NO_COLUMN) {
        return true;
    }
    if (!refuse_time(in, (size_t)best, &is_refused)) {
        return false;
    }
    const trend *of = &in->columns[best].trend;
    in->time = is_refused ? NO_COLUMN : best;
    in->is_falling = !is_refused && of->last < of->first && of->falls > of->rises;
    return true;
}

/* A list of numbers is a signal, even if its name is "index" or "year". */
bool keep_one_signal(table *in) {
    ptrdiff_t last = NO_COLUMN;
    for (size_t i = 0; i < in->typed; i++) {
        const column *own = &in->columns[i];
        if (own->role == ROLE_SIGNAL || in->width > in->typed) {
            return true;
        }
        if (own->kind != HOLDS_STAMPS && (own->role == ROLE_TIME || own->role == ROLE_COUNTER) &&
            !table_forces_time(in, i) && ((ptrdiff_t)i != in->time || last == NO_COLUMN)) {
            last = (ptrdiff_t)i;
        }
    }
    if (last == NO_COLUMN) {
        return table_fail(in, in->has_no_time ? "it has no column of numbers"
                                              : "its only numbers are the time; to read them as a "
                                                "signal, add --time-column none");
    }
    in->columns[last].role = ROLE_SIGNAL;
    if (last == in->time) {
        in->time = NO_COLUMN;
        in->is_falling = false;
    }
    return true;
}
