#include "formats/text/axes.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/budget.h"

/* Seconds since 1970, from about 1991 to 2100. */
static const double recent_dates[] = {6.6e8, 4.2e9};

static double coordinate_in(const coordinate_list *list, const double *row) {
    return list->offset + row[list->slot] / list->per_unit;
}

static bool lies_on(const coordinate_list *list, const axis_label *axis, bool *fits) {
    const double slack = fabs(axis->span / axis->per) / EVEN_PARTS;
    row_walk walk = walk_of(list->cells, list->direction);
    *fits = slack > 0 && isfinite(slack);
    for (const double *row; *fits && (row = walk_next(&walk)) != NULL;) {
        const double wanted = axis_coordinate(axis, list->cells->rows, walk.taken - 1);
        *fits = fabs(coordinate_in(list, row) - wanted) <= slack;
    }
    return !walk.failed;
}

bool axis_fit(const coordinate_list *list, axis_label *axis) {
    double first = 0;
    double last = 0;
    double least = INFINITY;
    double greatest = -INFINITY;
    row_walk walk = walk_of(list->cells, list->direction);
    for (const double *row; (row = walk_next(&walk)) != NULL;) {
        last = coordinate_in(list, row);
        first = walk.taken == 1 ? last : first;
        least = last < least ? last : least;
        greatest = last > greatest ? last : greatest;
    }
    axis_label even = *axis;
    even.start = first;
    even.is_wrapped = first > least && first < greatest;
    even.span = even.is_wrapped ? greatest - least : last - first;
    even.per = (double)list->cells->rows - 1;
    bool fits = false;
    if (walk.failed || (even.per > 0 && !lies_on(list, &even, &fits))) {
        return false;
    }
    *axis = fits ? even : *axis;
    return true;
}

bool axis_list_values(const coordinate_list *list, const resources *limits, axis_label *axis) {
    const size_t count = list->cells->rows;
    double *values = budget_require(limits, count * sizeof *values, "%zu uneven coordinates", count)
                         ? arena_allocate(limits, count, sizeof *values)
                         : NULL;
    row_walk walk = walk_of(list->cells, list->direction);
    for (const double *row; values != NULL && (row = walk_next(&walk)) != NULL;) {
        values[walk.taken - 1] = coordinate_in(list, row);
    }
    axis->values = values;
    return values != NULL && !walk.failed;
}

static bool is_length(text_span unit) {
    static const char *const lengths[] = {"m",  "km", "cm", "mm", "um", "µm",
                                          "μm", "nm", "in", "ft", "px"};
    for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++) {
        if (span_length(unit) == strlen(lengths[i]) &&
            memcmp(unit.start, lengths[i], span_length(unit)) == 0) {
            return true;
        }
    }
    return false;
}

/* In hertz; 0 if it is no such unit. */
static double hertz_of(text_span unit) {
    static const char prefixes[] = "mkKMGT";
    static const double factors[] = {1e-3, 1e3, 1e3, 1e6, 1e9, 1e12};
    const char *prefix = span_length(unit) == 3 ? strchr(prefixes, *unit.start) : NULL;
    const bool is_hertz = span_is((text_span){unit.start + (prefix != NULL), unit.end}, "hz");
    return !is_hertz ? 0 : prefix != NULL ? factors[prefix - prefixes] : 1;
}

bool axis_of_heading(text_span name, text_span unit, const resources *limits, axis_label *axis,
                     double *per_unit) {
    unit = span_length(unit) > 0 ? unit : unit_in_name(name);
    name = name_before_unit(name);
    const char *mark = span_length(unit) == 0 ? memchr(name.start, '_', span_length(name)) : NULL;
    if (mark != NULL && hertz_of((text_span){mark + 1, name.end}) != 0) { /* "freq_hz" */
        unit = (text_span){mark + 1, name.end};
        name.end = mark;
    }
    const double hertz = hertz_of(unit);
    const bool is_frequency =
        span_is(name, "frequency") || span_is(name, "freq") || (span_is(name, "f") && hertz != 0);
    *axis = (axis_label){0};
    *per_unit = is_frequency && hertz != 0 ? 1 / hertz : 1;
    if (is_frequency && (hertz != 0 || span_length(unit) == 0)) {
        *axis = (axis_label){.name = "frequency", .unit = hertz != 0 ? "Hz" : NULL};
    } else if (is_frequency || (is_length(unit) && span_length(name) > 0)) {
        axis->name = is_frequency ? "frequency"
                                  : arena_text(limits, "%.*s", (int)span_length(name), name.start);
        axis->unit = arena_text(limits, "%.*s", (int)span_length(unit), unit.start);
        return axis->name != NULL && axis->unit != NULL;
    }
    return true;
}

bool table_label_time(table *in, double rate, bool is_listed) {
    axis_label *axis = &in->axis;
    *axis = axis_of_time(rate);
    if (in->time == NO_COLUMN) {
        return true;
    }
    const column *time = &in->columns[in->time];
    axis->unit = time->lacks_unit ? NULL : axis->unit;
    double offset = time->has_dates ? 0 : time->origin / time->per_second;
    axis->has_dates = time->has_dates;
    axis->epoch = time->has_dates ? time->origin : 0;
    /* A double has too few digits for nanoseconds since 1970, so they are kept as dates. */
    if (offset >= recent_dates[0] && offset <= recent_dates[1] && time->per_second >= 1 &&
        !time->lacks_unit) {
        const lldiv_t seconds = lldiv(time->stamps->origin, llround(time->per_second));
        axis->has_dates = true;
        axis->epoch = (double)seconds.quot;
        offset = (double)seconds.rem / time->per_second;
    }
    axis->start =
        offset + (in->is_falling ? time->trend.last : time->trend.first) / time->per_second;
    if (!is_listed) {
        return true;
    }
    axis->start = axis->span = axis->per = 0;
    const coordinate_list list = {&in->cells, time->trend.slot,
                                  in->is_falling ? WALK_UP : WALK_DOWN, time->per_second, offset};
    return axis_list_values(&list, in->from->limits, axis);
}

/* "x_re (V)" and "x_im (V)" are the parts of "x (V)", where they are read as a pair. */
static void drop_part(char *name, const char *part) {
    char *end = name + span_length(name_before_unit(span_of(name)));
    const size_t length = strlen(part);
    if ((size_t)(end - name) > length && memcmp(end - length, part, length) == 0) {
        memmove(end - length, end, strlen(end) + 1);
    }
}

/* `units` may be NULL. Those that it does not give are cut out of the names. */
static bool label_places(const table *in, char *const *names, char *const *units,
                         const size_t *picks, size_t count, axis_label *axis) {
    const resources *limits = in->from->limits;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t index = picks != NULL ? picks[i] : i;
        bytes += 2 * (strlen(names[index]) + 1) + (units != NULL ? strlen(units[index]) : 0);
    }
    const char **texts = (const char **)arena_allocate(limits, 2 * count, sizeof *texts);
    char *text = arena_allocate(limits, bytes, 1);
    if (texts == NULL || text == NULL) {
        return false;
    }
    axis->names = texts;
    for (size_t i = 0; i < count; i++) {
        const size_t index = picks != NULL ? picks[i] : i;
        const bool is_given =
            units != NULL && *units[index] != '\0' && strcmp(units[index], "-") != 0;
        const text_span unit =
            is_given ? span_of(units[index]) : unit_in_name(span_of(names[index]));
        char *name = text;
        text = stpcpy(text, names[index]) + 1;
        if (in->from->request->select.pairs) {
            drop_part(name, i % 2 == 0 ? "_re" : "_im");
        }
        texts[i] = name;
        texts[count + i] = memcpy(text, unit.start, span_length(unit));
        text += span_length(unit) + 1;
        axis->units = span_length(unit) > 0 ? texts + count : axis->units;
    }
    return true;
}

bool table_label_columns(table *in, const size_t *picks, size_t count, axis_label *axis) {
    if (!label_places(in, in->header.names, in->header.units, picks, count, axis)) {
        return false;
    }
    /* The units follow the names. One that stands in the cells counts before the header's. */
    const char **units = (const char **)axis->names + count;
    for (size_t i = 0; i < count; i++) {
        const size_t index = picks != NULL ? picks[i] : i;
        if (index < in->typed && in->columns[index].unit[0] != '\0') {
            char *unit = name_of_field(span_of(in->columns[index].unit));
            units[i] = unit != NULL ? arena_text(in->from->limits, "%s", unit) : NULL;
            free(unit);
            if (units[i] == NULL) {
                return report_no_memory(in->from->limits->report);
            }
            axis->units = units;
        }
    }
    return true;
}

bool table_label_lines(table *in, size_t first, axis_label *axis) {
    const table_head *head = &in->head;
    size_t count = 0;
    for (size_t i = in->start.first; i < head->count; i++) {
        count += !head->lines[i].is_comment;
    }
    if (count == 0 || count != in->cells.rows) {
        return true;
    }
    char **words = (char **)calloc(count, sizeof *words);
    bool well = words != NULL;
    for (size_t i = in->start.first, row = 0; well && i < head->count; i++) {
        text_span rest = head->lines[i].row;
        text_span field = span_of("");
        if (!head->lines[i].is_comment) {
            (void)next_cell(&rest, in->start.separator, &field);
            well = (words[row++] = name_of_field(field)) != NULL;
        }
    }
    well = (well || report_no_memory(in->from->limits->report)) &&
           label_places(in, words + first, NULL, NULL, count - first, axis);
    for (size_t row = 0; words != NULL && row < count; row++) {
        free(words[row]);
    }
    free((void *)words);
    return well;
}
