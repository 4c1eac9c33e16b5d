/* A first column, or a first line, that is an axis other than a column of times. */
#include <math.h>

#include "formats/text/axes.h"
#include "formats/text/rules/rules.h"

static bool is_named(const table *in, size_t index, const char *name) {
    return index < in->header.width && strcmp(in->header.names[index], name) == 0;
}

/* fftk's own lists of tones, from that column on. They need not be in order. */
static bool lists_tones_from(const table *in, size_t first) {
    return (is_named(in, first, "frequency") && is_named(in, first + 1, "amplitude") &&
            is_named(in, first + 2, "db")) ||
           (is_named(in, first, "signal") && is_named(in, first + 1, "frequency"));
}

static bool lists_tones(const table *in) {
    return lists_tones_from(in, 0);
}

/* The tables of --every. Rows with one time are of one stretch, and not of a clock that ticks
 * slowly. */
static bool lists_stretches(const table *in) {
    return (is_named(in, 0, "time") || is_named(in, 0, "time (s)")) &&
           in->columns[0].kind == HOLDS_NUMBERS && in->columns[0].role == ROLE_SIGNAL &&
           (lists_tones_from(in, 1) ||
            (is_named(in, 1, "frequency") && is_named(in, 2, "low") && is_named(in, 3, "high")));
}

static bool has_signals_and_no_time(const table *in) {
    bool has_signal = in->width > in->typed;
    for (size_t i = 1; i < in->typed; i++) {
        const column *own = &in->columns[i];
        if (own->role == ROLE_TIME || (own->label.says_time && trend_is_steady(&own->trend))) {
            return false;
        }
        has_signal = has_signal || own->role == ROLE_SIGNAL;
    }
    return has_signal && in->stated.hertz == 0;
}

static void take_first_column(table *in, const axis_label *axis) {
    in->axis = *axis;
    in->columns[0].role = in->columns[0].role == ROLE_SIGNAL ? ROLE_AXIS : in->columns[0].role;
    in->has_axis = in->has_no_time = true;
}

/* With no unit, a frequency of up to a half may be in cycles per sample. */
static void assume_hertz(axis_label *axis, const trend *of) {
    if (axis_is_frequency(axis) && axis->unit == NULL && fmax(of->greatest, -of->least) > 0.5) {
        axis->unit = "Hz";
    }
}

static bool take_repeated_times(table *in) {
    trend of;
    axis_label axis = {.name = "time", .unit = "s"};
    if (!trend_measure(in, 0, &of)) {
        return false;
    }
    if (of.count != in->cells.rows || of.count < 2 || of.least_step != 0) {
        return true;
    }
    if (!axis_list_values(&(coordinate_list){&in->cells, 0, WALK_DOWN, 1, 0}, in->from->limits,
                          &axis)) {
        return false;
    }
    take_first_column(in, &axis);
    return true;
}

/* Frequencies that go one way or are in FFT order, and lengths in even steps. */
bool take_first_column_for_axis(table *in) {
    const resources *limits = in->from->limits;
    const table_header *header = &in->header;
    column *first = &in->columns[0];
    if (header->names == NULL || in->chosen != NO_COLUMN) {
        return true;
    }
    if (lists_stretches(in)) {
        return take_repeated_times(in);
    }
    if (!lists_tones(in) && !has_signals_and_no_time(in)) {
        return true;
    }
    axis_label axis = {.name = "signal"};
    if (first->role == ROLE_WORDS && is_named(in, 0, "signal")) {
        const bool well = table_label_lines(in, 0, &axis);
        if (axis.names != NULL) {
            take_first_column(in, &axis);
        }
        return well;
    }
    coordinate_list list = {&in->cells, 0, WALK_DOWN, 1, 0};
    if (!(lists_tones(in) && is_named(in, 0, "signal")) &&
        !axis_of_heading(span_of(header->names[0]),
                         span_of(header->units != NULL ? header->units[0] : ""), limits, &axis,
                         &list.per_unit)) {
        return false;
    }
    if (axis.name == NULL || first->role != ROLE_SIGNAL) {
        return true;
    }
    trend of;
    if (!trend_measure(in, 0, &of) || (!lists_tones(in) && !axis_fit(&list, &axis))) {
        return false;
    }
    const bool goes_one_way = (of.rises == 0) != (of.falls == 0) || of.count == 1;
    const bool is_listed =
        axis.per == 0 &&
        (lists_tones(in) ||
         (axis_is_frequency(&axis) && (goes_one_way || in->from->request->takes_any_order)));
    if (of.count != in->cells.rows || (axis.per == 0 && !is_listed)) {
        return true;
    }
    assume_hertz(&axis, &of);
    if (is_listed && !axis_list_values(&list, limits, &axis)) {
        return false;
    }
    take_first_column(in, &axis);
    return true;
}

/* "time (s),0,0.1" above "left,7,3". Only a heading with a unit is sure to name no signal. */
static bool find_first_line_axis(table *in) {
    text_span rest = in->head.lines[in->start.first].row;
    text_span heading = span_of("");
    (void)next_cell(&rest, in->start.separator, &heading);
    const text_span unit = unit_in_name(heading);
    if (span_length(unit) == 0 || in->cells.rows < 2 || in->asked.time_column != NULL) {
        return true;
    }
    if (span_is(name_before_unit(heading), "time") && units_per_second(unit) != 0) {
        in->line_axis = (axis_label){.name = "time", .unit = "s"};
        in->line_per_unit = units_per_second(unit);
        return true;
    }
    const bool well =
        axis_of_heading(heading, unit, in->from->limits, &in->line_axis, &in->line_per_unit);
    if (!axis_is_frequency(&in->line_axis)) {
        in->line_axis = (axis_label){0};
    }
    return well;
}

/* Signals that run along the lines, after their names. */
bool take_words_for_names(table *in) {
    if (in->columns[0].role != ROLE_WORDS || in->header.names != NULL) {
        return true;
    }
    if (!find_first_line_axis(in)) {
        return false;
    }
    const bool has_line_axis = in->line_axis.name != NULL;
    if (!has_line_axis && !in->asked.rows) {
        return true;
    }
    in->has_no_time = true;
    const bool well = table_label_lines(in, has_line_axis, &in->axis);
    in->has_axis = in->axis.names != NULL;
    return well;
}
