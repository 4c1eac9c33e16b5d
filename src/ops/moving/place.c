#include "ops/moving/place.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arena.h"
#include "data/views/column_names.h"

bool words_split(const resources *limits, const char *option, const char *text, char separator,
                 word_list *list) {
    for (list->count = 0; text != NULL; list->count++) {
        if (list->count > MAX_RANK) {
            return report_fail(limits->report, "--%s has more than %d entries", option, MAX_RANK);
        }
        text += strspn(text, " ");
        const char *end = strchr(text, separator);
        size_t length = end != NULL ? (size_t)(end - text) : strlen(text);
        while (length > 0 && text[length - 1] == ' ') {
            length--;
        }
        list->words[list->count] = arena_text(limits, "%.*s", (int)length, text);
        if (list->words[list->count] == NULL) {
            return false;
        }
        text = end != NULL ? end + 1 : NULL;
    }
    return true;
}

bool word_for_axis(const stream *input, const char *option, const word_list *list,
                   const axis_set *axes, size_t index, const char **word) {
    *word = list->count == 0 ? "0" : list->words[list->count == 1 ? 0 : index % list->count];
    return list->count <= 1 || list->count == axes->count ||
           report_fail(input->limits->report, "--%s has %zu entries for %zu %s", option,
                       list->count, axes->count, axes_word(axes->count));
}

/* How many of `base` make a `unit`, such as 1000 for kHz and Hz; 0 if they are unrelated. */
static double unit_size(const char *unit, const char *base) {
    typedef struct {
        const char *text;
        double size;
    } multiple;
    static const multiple times[] = {{"min", 60}, {"h", 3600}, {"day", 86400}};
    static const multiple prefixes[] = {{"", 1},     {"p", 1e-12}, {"n", 1e-9}, {"u", 1e-6},
                                        {"µ", 1e-6}, {"μ", 1e-6},  {"m", 1e-3}, {"c", 1e-2},
                                        {"k", 1e3},  {"K", 1e3},   {"M", 1e6},  {"G", 1e9}};
    const bool is_hertz = strcmp(base, "Hz") == 0;
    for (size_t i = 0; strcmp(base, "s") == 0 && i < sizeof times / sizeof *times; i++) {
        if (strcmp(unit, times[i].text) == 0) {
            return times[i].size;
        }
    }
    for (const multiple *each = prefixes; each < prefixes + sizeof prefixes / sizeof *each;
         each++) {
        const size_t length = strlen(each->text);
        if (strncmp(unit, each->text, length) == 0 &&
            ((is_hertz ? strcasecmp : strcmp)(unit + length, base) == 0 ||
             (is_hertz && each->size > 1 && unit[length] == '\0'))) {
            return each->size;
        }
    }
    return 0;
}

/* The same, where `own` may have a prefix too. */
static double unit_ratio(const char *unit, const char *own) {
    for (const char *base = own; *base != '\0'; base++) {
        if (unit_size(unit, base) != 0 && unit_size(own, base) != 0) {
            return unit_size(unit, base) / unit_size(own, base);
        }
    }
    return unit_size(own, "s") != 0 ? unit_size(unit, "s") / unit_size(own, "s") : 0;
}

/* Gives what follows the number, or NULL if the word starts with none. */
static const char *scan_number(const char *word, double *number) {
    char *end = NULL;
    *number = strtod(word, &end);
    return end == word || !isfinite(*number) ? NULL : end + strspn(end, " ");
}

/* 0 if the axis has no coordinates that the unit can measure. */
static double axis_ratio(const axis_label *label, const char *unit) {
    return axis_has_coordinates(label) && label->unit != NULL ? unit_ratio(unit, label->unit) : 0;
}

static bool refuse_unit(const stream *input, size_t axis, const char *option, const char *word,
                        const char *unit) {
    const axis_label *labels = input->labels.axes;
    for (size_t other = 0; other < input->layout.rank; other++) {
        if (axis_ratio(&labels[other], unit) != 0) {
            return stream_fail(
                input, "--%s: '%s' is given for axis %zu, but fits axis %zu; %s", option, word,
                axis, other,
                strcmp(option, "index") == 0
                    ? "write ':' or '...' for the axes that stay whole, as in ...,1s:2s"
                    : "name that with --axes");
        }
    }
    if (axis_has_coordinates(&labels[axis]) && labels[axis].unit != NULL) {
        return stream_fail(input, "--%s: '%s' does not fit axis %zu, which is in %s", option, word,
                           axis, labels[axis].unit);
    }
    return stream_fail(input, "--%s: '%s' is not a plain number, and axis %zu has no unit%s",
                       option, word, axis,
                       unit_size(unit, "s") != 0 ? "; give the sample rate with --rate" : "");
}

static bool to_own_unit(const stream *input, size_t axis, const char *option, const char *word,
                        const char *unit, double *number) {
    const double ratio = axis_ratio(&input->labels.axes[axis], unit);
    *number *= ratio;
    return ratio == 0
               ? refuse_unit(input, axis, option, word, unit)
               : isfinite(*number) || stream_fail(input, "--%s: '%s' is too large", option, word);
}

/* A number of steps that only rounding keeps from being whole becomes so. */
static double snapped(double steps, double scale) {
    return fabs(steps - round(steps)) <= 1e-9 + 8 * DBL_EPSILON * scale ? round(steps) : steps;
}

bool distance_read(const stream *input, size_t axis, const char *option, const char *word,
                   double *steps, bool *has_unit) {
    const axis_label *label = &input->labels.axes[axis];
    const char *unit = scan_number(word, steps);
    if (unit == NULL) {
        return report_fail(input->limits->report,
                           "--%s: '%s' is not a number, or a distance such as 20ms", option, word);
    }
    *has_unit = *unit != '\0';
    if (!*has_unit) {
        return true;
    }
    if (!to_own_unit(input, axis, option, word, unit, steps)) {
        return false;
    }
    if (label->per == 0) {
        return stream_fail(input, "--%s: axis %zu has no one step, so give '%s' as a count", option,
                           axis, word);
    }
    *steps = *steps * label->per / label->span;
    *steps = snapped(*steps, fabs(*steps));
    return isfinite(*steps) || stream_fail(input, "--%s: '%s' is too large", option, word);
}

static bool are_in_order(const double *values, size_t count, double direction) {
    for (size_t i = 1; i < count; i++) {
        if (!((values[i] - values[i - 1]) * direction >= 0)) {
            return false;
        }
    }
    return true;
}

static bool is_same_value(double a, double b) {
    return fabs(a - b) <= 8 * DBL_EPSILON * fabs(b);
}

/* Between two listed coordinates, the index is in proportion. */
static bool find_listed(const double *values, size_t count, double wanted, bool is_bound,
                        double *index) {
    const double direction = count > 1 && values[count - 1] < values[0] ? -1 : 1;
    const bool is_ordered = are_in_order(values, count, direction);
    size_t next = 0;
    while (next < count && !is_same_value(values[next], wanted) &&
           (!is_ordered || (values[next] - wanted) * direction < 0)) {
        next++;
    }
    *index = (double)next;
    if (next < count && !is_same_value(values[next], wanted)) {
        *index -= next == 0 ? 1 : (values[next] - wanted) / (values[next] - values[next - 1]);
    }
    return is_ordered || !is_bound;
}

static bool place_coordinate(const stream *input, size_t axis, const char *option, double wanted,
                             bool is_bound, axis_place *place) {
    const axis_label *label = &input->labels.axes[axis];
    const size_t length = input->layout.shape[axis];
    place->is_coordinate = true;
    if (label->per == 0) {
        return find_listed(label->values, length, wanted, is_bound, &place->index) ||
               stream_fail(input,
                           "--%s: the coordinates of axis %zu are not in order; give indices",
                           option, axis);
    }
    const double rate = label->per / label->span;
    const size_t below = label->is_wrapped ? length / 2 : 0;
    place->is_from_end =
        axis_is_time(label) && wanted < 0 && label->start >= 0 && rate > 0 && !label->is_wrapped;
    const double steps = (wanted - (place->is_from_end ? 0 : label->start)) * rate;
    place->index =
        (double)below + (axis_is_time(label)
                             ? round(steps)
                             : snapped(steps, (fabs(wanted) + fabs(label->start)) * fabs(rate)));
    return true;
}

bool place_read(const stream *input, size_t axis, const char *option, const char *word,
                bool is_bound, axis_place *place) {
    const axis_label *label = &input->labels.axes[axis];
    double number = 0;
    const char *unit = scan_number(word, &number);
    *place = (axis_place){number, number < 0, false};
    if (unit != NULL && *unit == '\0' && number == floor(number)) {
        return true;
    }
    *place = (axis_place){0};
    if (label->names != NULL) {
        const column_list all = {label->names, NULL, input->layout.shape[axis]};
        size_t index = 0;
        const size_t matches = columns_named(&all, word, &index);
        place->index = (double)index;
        if (matches > 0 || unit == NULL) {
            return matches == 1 ||
                   stream_fail(input, "--%s: axis %zu has %s named '%s'", option, axis,
                               matches == 0 ? "nothing" : "several places", word);
        }
    }
    if (unit == NULL || *unit == '\0') {
        return stream_fail(input,
                           "--%s: '%s' is not an index of axis %zu, or a coordinate with its unit, "
                           "such as 1.5s",
                           option, word, axis);
    }
    return to_own_unit(input, axis, option, word, unit, &number) &&
           place_coordinate(input, axis, option, number, is_bound, place);
}
