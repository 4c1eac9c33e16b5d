#include "formats/text/write/frame.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "formats/text/labels.h"
#include "formats/text/options.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MONTHS = 12, MOST_DECIMALS = 9 };
enum { TIME_DIGITS = 6 }; /* to which a step of time is given */

static const double most_ticks = 4e15; /* that a double counts exactly */

/* The years 1000 to 9999, in seconds since 1970. */
static const double earliest_date = -30610224000.0, latest_date = 253402300799.0;

static double month_seconds(void) {
    return time_unit_seconds(TIME_YEAR) / MONTHS;
}

/* But for rounding: a picosecond, and the last digit of a double. */
static bool is_multiple(double seconds, double unit) {
    return fabs(seconds - rint(seconds / unit) * unit) <= 1e-12 + 1e-15 * fabs(seconds);
}

/* Whether every coordinate, with `origin` added, is a whole number of units. */
static bool are_multiples(const table_side *side, double origin, double unit) {
    const axis_label *axis = &side->label;
    if (axis->per != 0) {
        return is_multiple(origin + axis->start, unit) && is_multiple(axis->span / axis->per, unit);
    }
    size_t place = 0;
    while (place < side->length && is_multiple(origin + axis->values[place], unit)) {
        place++;
    }
    return place == side->length;
}

static void choose_dates(table_side *side) {
    const double epoch = side->label.epoch;
    side->form = are_multiples(side, 0, month_seconds())      ? AS_MONTHS
                 : are_multiples(side, fmod(epoch, DAY), DAY) ? AS_DAYS
                                                              : AS_STAMPS;
    side->ticks = 1;
    while (side->form == AS_STAMPS && side->decimals < MOST_DECIMALS &&
           !are_multiples(side, fmod(epoch, 1), 1 / side->ticks)) {
        side->decimals += 3;
        side->ticks *= 1000;
    }
}

static table_side side_of(const axis_label *axis, size_t length, bool may_have_dates) {
    table_side side = {.label = *axis, .length = length};
    if (axis->has_dates && may_have_dates && axis_has_coordinates(axis)) {
        choose_dates(&side);
    } else if (axis_is_time(axis) && axis->per != 0) {
        /* Far from 0, as in seconds since 1970, the last digits of a double are noise. */
        const double wanted = ceil(log10(axis_rate(axis)));
        const double held = floor(log10(most_ticks / fabs(axis->start)));
        side.ticks = held < wanted ? 0 : pow(10, fmin(wanted + TIME_DIGITS, held));
    }
    return side;
}

table_frame frame_of(const writer *model, bool needs_header) {
    const sink_request *request = model->request;
    const text_options *options = text_options_of(request->values);
    const tensor_labels *labels = model->labels;
    const bool is_list = model->delivered.rank < 2;
    const size_t lengths[] = {is_list ? 1 : model->delivered.shape[0],
                              model->delivered.rank == 0 ? 1 : model->delivered.shape[!is_list]};
    axis_label axes[] = {is_list ? (axis_label){0} : labels->axes[0], labels->axes[!is_list]};
    if (lengths[0] == 1 && axes[0].names == NULL && labels->name != NULL &&
        (model->delivered.rank > 0 || options->header)) {
        axes[0].names = &labels->name;
    }
    const bool is_named = axes[0].names != NULL || axes[1].names != NULL;
    const bool is_rows = model->layout.order == ORDER_C;
    table_frame frame = {
        .is_paired = model->splits_pairs,
        .has_header = needs_header || options->header ||
                      (is_named && !options->no_header && !(request->is_results && is_rows)),
        .shows_units = !request->is_results,
        .labels = labels,
    };
    /* A value for each name makes one row under them. */
    const size_t across = is_rows || (is_list && axes[1].names != NULL && frame.has_header);
    frame.columns = lengths[across] * (frame.is_paired ? 2 : 1);
    frame.across = side_of(&axes[across], lengths[across], false);
    frame.down = side_of(&axes[!across], lengths[!across], true);
    frame.is_turned = axes[across].names == NULL && (is_rows || axes[!across].names != NULL);
    if (request->is_results && model->layout.type.part == SCALAR_FLOAT32) {
        frame.across.form = frame.down.form = AS_SINGLES;
    }
    if (frame.is_turned) {
        frame.has_lead = frame.has_header && (is_named || options->header);
        frame.has_header =
            (frame.has_header || request->is_results) && axis_has_coordinates(&axes[across]);
    } else {
        frame.has_lead = (frame.has_header || request->is_results) &&
                         (axes[!across].names != NULL || axis_has_coordinates(&axes[!across]));
    }
    return frame;
}

static char *joined(text_span name, const char *ending, const char *unit) {
    const bool has_unit = unit != NULL && *unit != '\0';
    char *text = NULL;
    return asprintf(&text, "%.*s%s%s%s%s", (int)span_length(name), name.start, ending,
                    has_unit ? " (" : "", has_unit ? unit : "", has_unit ? ")" : "") < 0
               ? NULL
               : text;
}

/* A name such as "az[g]" stays as it is while its unit holds, and loses one that does not. */
static char *name_with_unit(const char *name, const char *ending, const char *unit) {
    const text_span own = unit_in_name(span_of(name));
    const bool is_same =
        span_length(own) == strlen(unit) && memcmp(own.start, unit, span_length(own)) == 0;
    if (is_same && *ending == '\0') {
        return strdup(name);
    }
    return joined(is_same || looks_like_unit(own) ? name_before_unit(span_of(name)) : span_of(name),
                  ending, unit);
}

static char *name_at(const table_frame *frame, const table_side *side, size_t place,
                     const char *ending) {
    const axis_label *axis = &side->label;
    const char *unit = axis->units != NULL           ? axis->units[place]
                       : frame->labels->unit != NULL ? frame->labels->unit
                                                     : "";
    char numbered[NUMBER_BYTES + REPORT_LINE_BYTES];
    (void)snprintf(numbered, sizeof numbered, side->length == 1 ? "%s" : "%s_%zu",
                   axis->name != NULL ? axis->name : "signal", place + 1);
    const char *name =
        axis->names != NULL && *axis->names[place] != '\0' ? axis->names[place] : numbered;
    /* A line that starts with such a name would be read as a row of numbers. */
    const bool starts_line = side == &frame->down || (place == 0 && !frame->has_lead);
    if (frame->shows_units && starts_line &&
        (resembles_number(span_of(name)) || is_missing_value(span_of(name)))) {
        (void)snprintf(numbered, sizeof numbered, "signal %s", name);
        name = numbered;
    }
    /* A result adds no unit to a name, but must not keep one that is no longer true. */
    return frame->shows_units || looks_like_unit(unit_in_name(span_of(name)))
               ? name_with_unit(name, ending, unit)
               : strdup(name);
}

char *frame_corner(const table_frame *frame) {
    const table_side *side = frame->is_turned ? &frame->across : &frame->down;
    const axis_label *axis = &side->label;
    const bool has_unit = frame->shows_units && axis->names == NULL && side->form < AS_MONTHS;
    return joined(span_of(axis->name != NULL    ? axis->name
                          : axis->names != NULL ? "signal"
                                                : "coordinate"),
                  "", has_unit ? axis->unit : NULL);
}

char *frame_heading(const table_frame *frame, const power_table *powers, size_t column) {
    const axis_label *axis = &frame->across.label;
    const size_t place = frame->is_paired ? column / 2 : column;
    const char *ending = !frame->is_paired ? "" : column % 2 == 0 ? "_re" : "_im";
    if (axis->names != NULL || !axis_has_coordinates(axis)) {
        return name_at(frame, &frame->across, place, ending);
    }
    char number[NUMBER_BYTES + 1];
    *print_coordinate(number, &frame->across, powers, place, NULL) = '\0';
    char *text = NULL;
    if (frame->is_turned) {
        return strdup(number);
    }
    /* A bare number would be taken for a value. */
    return asprintf(&text, "at %s%s%s%s", number, axis->unit != NULL ? " " : "",
                    axis->unit != NULL ? axis->unit : "", ending) < 0
               ? NULL
               : text;
}

char *frame_line_name(const table_frame *frame, size_t line) {
    return name_at(frame, &frame->down, line, "");
}

static char *print_digits(char *text, char mark, long value, size_t count) {
    *text++ = mark;
    for (size_t i = count; i-- > 0; value /= 10) {
        text[i] = (char)('0' + value % 10);
    }
    return text + count;
}

/* The same day of a later month. The last day of a month stays the last. */
static double months_after(double epoch, double months) {
    struct tm date = {0};
    struct tm next = {0};
    (void)gmtime_r(&(time_t){(time_t)epoch}, &date);
    (void)gmtime_r(&(time_t){(time_t)epoch + DAY}, &next);
    struct tm end = date;
    date.tm_mon += (int)months;
    end.tm_mon = date.tm_mon + 1;
    end.tm_mday = 0;
    const double last = (double)timegm(&end);
    return next.tm_mday == 1 ? last : fmin((double)timegm(&date), last);
}

static char *print_date(char *text, const table_side *side, double time, printed_date *last) {
    double epoch = side->label.epoch;
    if (side->form == AS_MONTHS) {
        epoch = months_after(epoch, rint(time / month_seconds()));
        time = 0;
    }
    const double rest = epoch - floor(epoch) + time;
    const double ticks = rint((rest - floor(rest)) * side->ticks);
    const double seconds = floor(epoch) + floor(rest) + (ticks == side->ticks);
    const double day = floor(seconds / DAY);
    if (last->text[0] == '\0' || last->day != day) {
        struct tm date = {0};
        (void)gmtime_r(&(time_t){(time_t)seconds}, &date);
        (void)strftime(last->text, sizeof last->text, "%Y-%m-%d", &date);
        last->day = day;
    }
    text = stpcpy(text, last->text);
    const long clock = (long)(seconds - day * DAY);
    if (side->form != AS_STAMPS && clock == 0) {
        return text;
    }
    text = print_digits(text, 'T', clock / HOUR, 2);
    text = print_digits(text, ':', clock % HOUR / MINUTE, 2);
    text = print_digits(text, ':', clock % MINUTE, 2);
    return side->decimals == 0
               ? text
               : print_digits(text, '.', (long)ticks % (long)side->ticks, side->decimals);
}

static bool is_date(double seconds) {
    return seconds >= earliest_date && seconds <= latest_date;
}

char *print_coordinate(char *text, const table_side *side, const power_table *powers, size_t place,
                       printed_date *last) {
    const double value = axis_coordinate(&side->label, side->length, place);
    if (side->form >= AS_MONTHS && is_date(side->label.epoch) &&
        is_date(side->label.epoch + value)) {
        return print_date(text, side, value, last);
    }
    if (side->form == AS_SINGLES) {
        return print_real(text, powers, (float)value, true);
    }
    const double ticks = value * side->ticks;
    const bool is_rounded = side->ticks != 0 && fabs(ticks) < most_ticks;
    return print_real(text, powers, is_rounded ? rint(ticks) / side->ticks : value, false);
}
