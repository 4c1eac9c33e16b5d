/* Text input. The whole table is parsed into a spool first: its type, its rate and whether it is
 * ambiguous all depend on its last line. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/arena.h"
#include "base/budget.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/text/axes.h"
#include "formats/text/gaps.h"
#include "formats/text/rules/rules.h"
#include "formats/text/signals.h"
#include "formats/text/spacing.h"
#include "formats/text/text.h"
#include "formats/text/utf16.h"

enum {
    LISTED_SHARE_OF_BUDGET = 4,
    LONGEST_STEP = 10, /* in mean steps; a longer one is a gap */
    MOST_GRID_PER_ROW = 100,
    ROWS_PER_LATE_ROW = 20,
    MOST_HELD = 1 << 30
};

static bool read_style(table *in) {
    const char *typed = in->asked.separator;
    in->style = (text_style){.decimal_comma = in->asked.decimal_comma,
                             .decimal_point = in->asked.decimal_point,
                             .time_format = in->asked.time_format};
    if (in->style.decimal_comma && in->style.decimal_point) {
        return report_fail(in->from->limits->report,
                           "--decimal-comma and --decimal-point cannot both be given");
    }
    if (typed == NULL) {
        return true;
    }
    const char *plain = strcasecmp(typed, "tab") == 0 || strcmp(typed, "\\t") == 0 ? "\t"
                        : strcasecmp(typed, "space") == 0                          ? " "
                                                                                   : typed;
    in->style.separator = plain[0];
    return (strlen(plain) == 1 && !isalnum((unsigned char)*plain) &&
            strchr(".+-#\"'()\r\n", *plain) == NULL) ||
           report_fail(in->from->limits->report,
                       "--separator '%s': it takes tab, space, or one character that is no part "
                       "of a number",
                       typed);
}

static bool read_columns(table *in) {
    return read_style(in) && utf16_decode(&in->from->input) &&
           head_read(&in->head, &in->lines, &in->style) &&
           table_find_start(&in->head, &in->style, in->from, &in->start) &&
           header_find(&in->head, &in->start, in->from, &in->header) && table_type_columns(in) &&
           table_read_rows(in);
}

/* A statement that is in doubt gives no rate. */
static bool use_stated_rate(table *in) {
    const stated_rate *stated = &in->stated;
    const bool is_doubtful =
        stated->is_ambiguous || stated->rival_line != 0 || stated->is_bare_step;
    in->axis = axis_of_time(is_doubtful ? 0 : stated->hertz);
    if (in->from->request->select.rate > 0) {
        return true;
    }
    if (stated->is_ambiguous) {
        return table_lacks_rate(
            in, "the rate that line %zu states may have a separator of thousands; give --rate",
            stated->line);
    }
    if (stated->rival_line != 0) {
        return table_lacks_rate(
            in, "line %zu states a rate of %.6g Hz, but line %zu states another; give --rate",
            stated->line, stated->hertz, stated->rival_line);
    }
    if (stated->is_bare_step) {
        return table_lacks_rate(
            in, "the step that line %zu states has no unit; if it is seconds, give --rate %.9g",
            stated->line, stated->hertz);
    }
    if (stated->hertz == 0 && stated->hint_line != 0 && stated->hinted_hertz > 0 &&
        in->asked.gaps != GAPS_KEEP) {
        table_warn(in, "if line %zu tells the sample rate, give --rate %.9g", stated->hint_line,
                   stated->hinted_hertz);
    }
    return true;
}

static size_t line_of_rising_row(table *in, size_t row) {
    return table_line_of(in, in->is_falling ? in->cells.rows - 1 - row : row);
}

static bool is_out_of_order(const table *in, const spacing *steps) {
    return !steps->may_repeat && steps->late_rows * ROWS_PER_LATE_ROW > in->cells.rows;
}

static bool refuse_order(table *in, const spacing *steps) {
    return table_lacks_rate(
        in,
        "its time stands still or goes back at line %zu, and %zu rows are late, so there is no "
        "rate; sort them, keep one source's with --where, or give --rate",
        line_of_rising_row(in, steps->first_late_row), steps->late_rows);
}

static bool is_sparse(const table *in, const spacing *steps) {
    return !(steps->grid_steps < (double)in->cells.rows * MOST_GRID_PER_ROW);
}

/* A rate that was given stands even if the times make no grid. */
static bool check_grid(table *in, spacing *steps) {
    const size_t rows = in->cells.rows;
    if (steps->kind == SPACING_HELD) {
        return steps->grid_steps < MOST_HELD ||
               table_fail(in,
                          "it lists changes of level, and a grid for the shortest would have %.3g "
                          "samples; give --rate for a coarser one",
                          steps->grid_steps);
    }
    const bool is_long = is_sparse(in, steps) && !in->asked.may_fit;
    if (!is_long && !is_out_of_order(in, steps)) {
        return true;
    }
    if (in->from->request->select.rate > 0) {
        steps->grid_steps = 0;
        return true;
    }
    return is_long
               ? table_fail(in,
                            "an even grid would have %.3g samples for %zu rows, with the "
                            "longest step at line %zu; mend that, or give --gaps keep",
                            steps->grid_steps + 1, rows, line_of_rising_row(in, steps->worst_row))
               : refuse_order(in, steps);
}

/* From 105959 to 110000, or from 100059 to 100100. */
static bool steps_like_clock_digits(const column *time, const spacing *steps) {
    const double step = steps->grid_steps > 0 ? steps->grid_span / steps->grid_steps : 1;
    return time->kind == HOLDS_NUMBERS && !time->is_joined && time->label.per_second == 0 &&
           time->trend.greatest < 240000 && steps->worst_step < 5000 &&
           fabs(fmod(steps->worst_step, 4000) - 40 - step / 2) <= step;
}

static bool note_kept_rows(table *in, const spacing *steps) {
    const column *time = &in->columns[in->time];
    in->late_warning = arena_text(
        in->from->limits,
        "the time steps are uneven: %.6g%s at line %zu, and usually %.6g; the rows stay as they "
        "are, and --gaps fill puts them on an even grid",
        steps->worst_step / time->per_second, time->lacks_unit ? "" : " s",
        line_of_rising_row(in, steps->worst_row), steps->span / steps->steps / time->per_second);
    return in->late_warning != NULL;
}

static void warn_of_filling(table *in, const spacing *steps) {
    const size_t line = line_of_rising_row(in, steps->worst_row);
    if (steps->kind == SPACING_HELD) {
        table_warn(in,
                   "it lists changes of level, so each value is held until the next, in %.0f even "
                   "samples; see --gaps",
                   steps->grid_steps + 1);
    } else if (steps->kind == SPACING_GAPPED) {
        const double missing = steps->grid_steps - steps->steps;
        table_warn(in,
                   "%.0f missing row%s filled by interpolation, with the worst gap at line %zu; "
                   "see --gaps",
                   missing, missing == 1 ? " is" : "s are", line);
    } else {
        table_warn(in,
                   "the time steps are uneven, most at line %zu, so %zu rows are interpolated "
                   "onto %.0f even ones%s; see --gaps",
                   line, in->cells.rows - steps->late_rows, steps->grid_steps + 1,
                   steps->late_rows > 0 ? ", without those whose time does not advance" : "");
    }
}

/* Uneven rows that stay as they are keep their own times, but for a command that needs one step. */
static bool label_time(table *in, const spacing *steps, double rate) {
    const read_request *request = in->from->request;
    const trend *of = &in->columns[in->time].trend;
    const bool is_listed =
        steps->kind != SPACING_EVEN && steps->grid_steps == 0 && !request->fills_gaps &&
        !request->select.takes_signals && request->select.rate == 0 &&
        in->cells.rows * sizeof(double) <= budget_bytes(in->from->limits) / LISTED_SHARE_OF_BUDGET;
    const bool is_on_grid =
        (steps->kind == SPACING_GAPPED && steps->grid_steps > 0) ||
        of->greatest_step - of->least_step <= steps->span / steps->steps / EVEN_PARTS;
    if (!table_label_time(in, rate, is_listed)) {
        return false;
    }
    if (!is_on_grid && in->axis.values == NULL) {
        input_leave_out(&in->from->input, "the uneven times of its rows");
    }
    return true;
}

static bool has_gap(const spacing *steps) {
    return steps->kind == SPACING_GAPPED ||
           (steps->kind == SPACING_VARIED &&
            steps->worst_step > LONGEST_STEP * steps->span / steps->steps);
}

/* Leaves steps->grid_steps at 0 if the rows stay as they are. */
static bool find_rate(table *in, spacing *steps) {
    if (in->time == NO_COLUMN) {
        return in->has_axis || in->line_axis.name != NULL || use_stated_rate(in);
    }
    if (!spacing_measure(in, steps)) {
        return false;
    }
    const read_request *request = in->from->request;
    if (steps->kind != SPACING_EVEN && steps->kind != SPACING_HELD &&
        in->asked.time_unit == TIME_UNSTATED &&
        steps_like_clock_digits(&in->columns[in->time], steps)) {
        steps->grid_steps = 0;
        input_leave_out(&in->from->input, "%s", table_title(in, (size_t)in->time).text);
        return request->select.rate > 0 ||
               table_lacks_rate(in,
                                "if %s holds clocks without colons, give --time-format "
                                "%%H%%M%%S, or else --time-unit",
                                table_title(in, (size_t)in->time).text);
    }
    if (in->asked.gaps == GAPS_KEEP && steps->kind == SPACING_VARIED &&
        is_out_of_order(in, steps)) {
        steps->grid_steps = 0;
        input_leave_out(&in->from->input, "%s", table_title(in, (size_t)in->time).text);
        return request->select.rate > 0 || refuse_order(in, steps);
    }
    if (in->asked.gaps == GAPS_KEEP) {
        if (steps->kind != SPACING_EVEN && request->select.takes_signals &&
            request->select.rate == 0 && !in->asked.gaps_are_given) {
            return table_fail(
                in,
                "the time steps are uneven, most at line %zu; give --gaps fill to put the rows on "
                "an even grid, or --gaps keep to take them as they are",
                line_of_rising_row(in, steps->worst_row));
        }
        if (has_gap(steps)) { /* the mean step would be no step of theirs */
            steps->span = steps->steps * steps->grid_span / steps->grid_steps;
        }
        steps->grid_steps = 0;
    } else if (steps->kind != SPACING_EVEN && !check_grid(in, steps)) {
        return false;
    }
    const double per_second = in->columns[in->time].per_second;
    const double rate = steps->grid_steps > 0 ? steps->grid_steps * per_second / steps->grid_span
                                              : steps->steps * per_second / steps->span;
    if (!(rate > 0 && isfinite(rate))) {
        return table_fail(in, "its time column gives no finite rate; give --time-column none");
    }
    /* Stamps that stray by half a step cannot tell the rate better than a statement that they bear
     * out. */
    const double stated = in->stated.hertz;
    const bool is_borne_out =
        steps->kind == SPACING_EVEN && stated > 0 && steps->wander * rate > per_second / 2 &&
        fabs(steps->steps * per_second / stated - steps->span) <= steps->wander;
    if (steps->kind != SPACING_EVEN && steps->grid_steps == 0 && !note_kept_rows(in, steps)) {
        return false;
    }
    const bool is_given = request->select.rate > 0 &&
                          (steps->kind == SPACING_HELD || in->columns[in->time].lacks_unit);
    return label_time(in, steps, is_given ? request->select.rate : is_borne_out ? stated : rate);
}

static bool fill_gaps(table *in, spacing *steps, bool may_have_nans) {
    opened_file *from = in->from;
    const bool has_grid = steps->grid_steps > 0;
    if (in->asked.gaps == GAPS_KEEP || !(has_grid || may_have_nans)) {
        return true;
    }
    if (!stream_reorder(from->tensor, ORDER_F) || !stream_settle(from->tensor)) {
        return false;
    }
    const size_t rows = from->tensor->layout.shape[1];
    const double length = has_grid ? steps->grid_steps + 1 : (double)rows;
    spool *places = has_grid ? steps->places.store : NULL;
    bool fits = has_grid && in->asked.may_fit && steps->kind != SPACING_HELD &&
                (steps->late_rows > 0 || is_sparse(in, steps));
    if (!fits && steps->kind != SPACING_HELD &&
        !gaps_choose(from, places, length, steps->kind != SPACING_VARIED, &fits)) {
        return false;
    }
    if (fits) {
        return gaps_list_times(places, rows, from->limits, &from->tensor->labels.axes[1]);
    }
    if (has_grid) {
        warn_of_filling(in, steps);
    }
    size_t filled = 0;
    if (!gaps_fill(from->tensor, has_grid ? cells_take(&steps->places) : NULL, (size_t)length,
                   steps->kind == SPACING_HELD, may_have_nans, &filled)) {
        return false;
    }
    if (filled > 0) {
        table_warn(in, "%zu missing value%s filled by interpolation; see --gaps", filled,
                   filled == 1 ? " is" : "s are");
    }
    return true;
}

static void close_table(table *in) {
    lines_close(&in->lines);
    head_close(&in->head);
    free((void *)in->header.names);
    free((void *)in->header.units);
    free(in->columns);
    free(in->ranges);
    cells_close(&in->cells);
    cells_close(&in->imaginary);
    cells_close(&in->skips);
    free(in);
}

bool text_open(opened_file *from) {
    table *in = calloc(1, sizeof *in);
    if (in == NULL) {
        return report_no_memory(from->input.file.report);
    }
    in->from = from;
    in->asked = text_options_for(from->request);
    in->lines.input = &from->input;
    from->form.is_table = true;
    from->form.has_columns = !in->asked.rows;
    spacing steps = {0};
    bool may_have_nans = false;
    const bool opened = read_columns(in) && rules_apply(in) && find_rate(in, &steps) &&
                        table_give_signals(in, &may_have_nans) &&
                        fill_gaps(in, &steps, may_have_nans);
    cells_close(&steps.places);
    close_table(in);
    return opened;
}
