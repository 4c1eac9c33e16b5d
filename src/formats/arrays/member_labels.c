/* The labels of an array, from its attributes and from the arrays beside it. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "base/text.h"
#include "formats/arrays/members.h"
#include "formats/text/labels.h"
#include "formats/text/options.h"

enum { BLOCK = 1 << 15, FEW_SIGNALS = 16, MANY_TIMES = 10, DAY = 86400 };
enum { DAY_NUMBER_OF_1800 = 657438, DAY_NUMBER_OF_2200 = 803535 };

typedef struct {
    const member_list *list;
    const member *chosen;
    opened_file *from;
    stream *tensor;
    member_rate stated;
    bool needs_rate; /* the command does, and no option gives one */
} labeller;

static bool keep_text(const labeller *self, const char *text, const char **kept) {
    if (text == NULL) {
        return true;
    }
    char *clean = text_clean(text, strlen(text));
    *kept = clean == NULL ? NULL : arena_copy(self->from->limits, clean, strlen(clean) + 1);
    free(clean);
    return *kept != NULL || report_no_memory(self->from->limits->report);
}

static const char *unit_of(const member *of) {
    static const char *const keys[] = {"units", "unit", "Units", "Unit", "Yunits"};
    const char *unit = NULL;
    for (size_t i = 0; unit == NULL && i < sizeof keys / sizeof *keys; i++) {
        unit = member_text(of, keys[i]);
    }
    return unit != NULL && *unit != '\0' ? unit : NULL;
}

/* How a vector lies about the line through its ends. */
typedef struct {
    double first, last, step;
    double stray; /* NaN if a value is */
    double least_step, greatest_step;
    bool is_whole;
} course;

static bool measure(const labeller *self, const member *vector, size_t count, course *found) {
    const member_list *list = self->list;
    *found = (course){.least_step = INFINITY, .greatest_step = -INFINITY, .is_whole = true};
    double *block = stream_chunk(self->from->limits, BLOCK * sizeof *block);
    bool well = block != NULL && list->read_numbers(list, vector, &found->first, 0, 1) &&
                list->read_numbers(list, vector, &found->last, count - 1, 1);
    course is = *found;
    is.step = count > 1 ? (is.last - is.first) / (double)(count - 1) : 0;
    double before = is.first - is.step;
    for (size_t done = 0; well && done < count; done += BLOCK) {
        const size_t some = size_min(BLOCK, count - done);
        well = list->read_numbers(list, vector, block, done, some);
        for (size_t i = 0; well && i < some; before = block[i++]) {
            const double stray = fabs(block[i] - is.first - is.step * (double)(done + i));
            const double step = block[i] - before;
            is.stray = stray > is.stray || isnan(stray) ? stray : is.stray;
            is.least_step = step < is.least_step ? step : is.least_step;
            is.greatest_step = step > is.greatest_step ? step : is.greatest_step;
            is.is_whole = is.is_whole && block[i] == floor(block[i]);
        }
    }
    free(block);
    *found = is;
    return well;
}

/* How far the file's type may have moved a value. */
static double rounding_of(const member *vector, const course *is) {
    const double epsilon = vector->layout.type.part == SCALAR_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    return 2 * epsilon * fmax(fabs(is->first), fabs(is->last));
}

/* "1970-01-01 00:00:00.5 -6:00", where all after the day may be missing. */
static bool read_epoch(const char *text, double *epoch) {
    struct tm date = {0};
    char *rest = strptime(text, " %Y-%m-%d", &date);
    if (rest == NULL) {
        return false;
    }
    *epoch = (double)timegm(&date);
    rest += strspn(rest, " T");
    for (int seconds = 3600; seconds > 0 && is_digit(*rest); seconds /= 60) {
        *epoch += seconds * strtod(rest, &rest);
        rest += *rest == ':';
    }
    rest += strspn(rest, " ");
    if (is_sign(*rest)) {
        const double sign = *rest == '-' ? -1 : 1;
        const long digits = strtol(rest + 1, &rest, 10);
        const long hours = digits >= 100 ? digits / 100 : digits;
        const long minutes = *rest == ':'    ? strtol(rest + 1, NULL, 10)
                             : digits >= 100 ? digits % 100
                                             : 0;
        *epoch -= sign * ((double)hours * 3600 + (double)minutes * 60);
    }
    return isfinite(*epoch);
}

/* The units in a second, or 0 if the vector has no unit of time. It may then have dates too. */
static double read_time_unit(const member *vector, axis_label *axis) {
    const char *unit = unit_of(vector);
    if (unit == NULL) {
        return 0;
    }
    const char *since = strstr(unit, " since ");
    const char *calendar = member_text(vector, "calendar");
    const double per_second =
        units_per_second(since != NULL ? (text_span){unit, since} : span_of(unit));
    const bool is_proleptic = calendar != NULL && name_is_listed(calendar, "proleptic_gregorian");
    const double reform =
        -12219292800; /* before 15 October 1582, the standard calendar is Julian */
    double epoch = 0;
    axis->has_dates =
        per_second != 0 && since != NULL && read_epoch(since + strlen(" since "), &epoch) &&
        (is_proleptic ||
         (epoch >= reform && (calendar == NULL || name_is_listed(calendar, "standard gregorian"))));
    axis->epoch = axis->has_dates ? epoch : 0;
    return per_second;
}

static bool list_values(const labeller *self, const member *vector, size_t count, double origin,
                        double per_unit, axis_label *axis) {
    const resources *limits = self->from->limits;
    if (count > budget_bytes(limits) / 4 / sizeof(double)) {
        return budget_require(limits, size_mul(count, 4 * sizeof(double)),
                              "%s: its uneven coordinates", self->tensor->name);
    }
    double *values = arena_allocate(limits, count, sizeof *values);
    if (values == NULL || !self->list->read_numbers(self->list, vector, values, 0, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = (values[i] - origin) / per_unit;
    }
    axis->values = values;
    return true;
}

/* A rate or a step that is whole within the rounding of the ends is taken to be so. */
static void set_step(axis_label *axis, double span, double steps, double rounding) {
    const double step = round(span / steps);
    const double rate = round(steps / span);
    axis->span = span;
    axis->per = steps;
    if (step != 0 && fabs(step * steps - span) <= rounding) {
        axis->span = step;
        axis->per = 1;
    } else if (rate > 0 && fabs(steps / rate - span) <= rounding) {
        axis->span = 1;
        axis->per = rate;
    }
}

/* For times that state no unit. 0 if they tell no more than the stated rate does. */
static double guess_time_unit(const labeller *self, const course *is, axis_label *axis) {
    const member_rate *stated = &self->stated;
    const time_unit asked = text_options_for(self->from->request).time_unit;
    if (asked != TIME_UNSTATED) {
        return 1 / time_unit_seconds(asked);
    }
    if (stated->hertz > 0 && stated->rival == NULL && !stated->is_bare_step) {
        const double thousands = log10(is->step * stated->hertz) / 3;
        if (fabs(thousands - round(thousands)) < 0.002) {
            return pow(1000, round(thousands));
        }
        return is->is_whole && is->step == 1 ? 0 : 1;
    }
    if (is->is_whole) {
        axis->unit = NULL;
        if (self->needs_rate) {
            report_warn(self->from->limits->report,
                        "%s: its time has no unit, so frequencies are in cycles per unit of it; "
                        "see --time-unit",
                        self->tensor->name);
        }
    }
    return 1;
}

static bool label_time(const labeller *self, const member *vector, size_t count, const course *is,
                       double per_second, axis_label *axis) {
    const input_file *input = &self->from->input;
    axis->name = "time";
    axis->unit = "s";
    const bool has_unit = per_second != 0;
    if (!has_unit && self->needs_rate && self->stated.hertz == 0 &&
        is->first > DAY_NUMBER_OF_1800 && is->last < DAY_NUMBER_OF_2200 &&
        text_options_for(self->from->request).time_unit == TIME_UNSTATED) {
        return input_fail(
            input,
            "its times may be MATLAB's numbers of days; give --time-unit day, or --time-unit s");
    }
    per_second = has_unit ? per_second : guess_time_unit(self, is, axis);
    if (per_second == 0) {
        return true;
    }
    if (!has_unit && self->needs_rate && self->stated.hertz > 0 && !self->stated.is_bare_step &&
        fabs(is->step / per_second * self->stated.hertz - 1) > 0.01) {
        return input_fail(input, "its times give %.6g Hz, but %s gives %.6g Hz; give --rate",
                          per_second / is->step, self->stated.name, self->stated.hertz);
    }
    const double origin = axis->has_dates && isfinite(is->first) ? is->first : 0;
    const double rounding = rounding_of(vector, is);
    const double days = DAY * per_second;
    const bool is_calendar = (is->least_step >= 28 * days && is->greatest_step <= 31 * days) ||
                             (is->least_step >= 365 * days && is->greatest_step <= 366 * days);
    const bool is_even = is->stray <= fmin(rounding, fabs(is->step)) + 1e-6 * fabs(is->step) ||
                         is_calendar ||
                         (self->from->request->fills_gaps && is->stray <= 0.25 * fabs(is->step));
    axis->epoch += origin / per_second;
    if (is_even && is->step > 0) {
        axis->start = (is->first - origin) / per_second;
        set_step(axis, (is->last - is->first) / per_second, (double)(count - 1),
                 rounding / per_second);
        return true;
    }
    if (self->needs_rate && count > 1 && self->from->request->select.takes_signals &&
        !text_options_for(self->from->request).may_fit) {
        return input_fail(input, "its times do not rise evenly; give --rate to take the samples as "
                                 "even, or fill the gaps with 'fftk cast FILE --to csv --header | "
                                 "fftk ...'");
    }
    return isnan(is->stray) || list_values(self, vector, count, origin, per_second, axis);
}

static bool label_places(const labeller *self, const member *vector, size_t count, bool may_be_time,
                         bool is_named_time, axis_label *axis) {
    course is;
    if (!measure(self, vector, count, &is)) {
        return false;
    }
    const double per_second = may_be_time ? read_time_unit(vector, axis) : 0;
    if (per_second != 0 || (may_be_time && is_named_time && unit_of(vector) == NULL)) {
        return label_time(self, vector, count, &is, per_second, axis);
    }
    if (!keep_text(self, unit_of(vector), &axis->unit)) {
        return false;
    }
    if (axis_is_time(axis)) {
        axis->name = "time in another unit"; /* since a time's step is taken for seconds */
    }
    const double rounding = rounding_of(vector, &is);
    if (isnormal(is.step) && is.stray <= fmin(rounding, fabs(is.step) / 4)) {
        axis->start = is.first;
        set_step(axis, is.last - is.first, (double)(count - 1), rounding);
        return true;
    }
    return isnan(is.stray) || list_values(self, vector, count, 0, 1, axis);
}

static bool name_places(const labeller *self, const member *texts, size_t count, axis_label *axis) {
    const char **names = NULL;
    size_t used = 0;
    for (const attribute *at = texts->attributes; at != NULL && used < count; at = at->next) {
        if (at->kind == ATTRIBUTE_ITEM) {
            names = names != NULL
                        ? names
                        : (const char **)arena_allocate(self->from->limits, count, sizeof *names);
            if (names == NULL || !keep_text(self, at->text, &names[used++])) {
                return false;
            }
        }
    }
    axis->names = used == count ? names : NULL;
    return true;
}

static const member *find(const member_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->all[i].name, name) == 0) {
            return &list->all[i];
        }
    }
    return NULL;
}

static bool says_time(const char *name) {
    return name_is_listed(name, "t time times");
}

static bool has_time(const labeller *self) {
    return labels_time_axis(&self->tensor->labels, self->tensor->layout.rank) != NO_AXIS;
}

/* Those that are called time go first, since only one axis can be the time. */
static bool label_dimensions(const labeller *self, bool of_time) {
    const layout *tensor = &self->tensor->layout;
    for (size_t i = 0; i < tensor->rank; i++) {
        const char *path = member_dimension(self->chosen, i);
        const char *name = path != NULL ? member_own_name(self->list, path) : NULL;
        if (name == NULL || says_time(name) != of_time) {
            continue;
        }
        axis_label *axis = &self->tensor->labels.axes[i];
        const bool may_be_time = !has_time(self);
        const member *places = find(self->list, path);
        const size_t count = tensor->shape[i];
        if (!keep_text(self, of_time && may_be_time ? "time" : name, &axis->name)) {
            return false;
        }
        if (places == NULL || places == self->chosen || count == 0 || places->layout.rank != 1 ||
            places->layout.shape[0] != count) {
            continue;
        }
        const bool is_numbers = places->kind == MEMBER_ARRAY && places->refusal == NULL &&
                                !places->layout.type.is_complex;
        if (!(is_numbers ? label_places(self, places, count, may_be_time, of_time, axis)
                         : name_places(self, places, count, axis))) {
            return false;
        }
    }
    return true;
}

/* The axis that --axis names for the signals, or NO_AXIS. */
static size_t axis_asked_for(const labeller *self) {
    const selection *asked = &self->from->request->select;
    const layout *tensor = &self->tensor->layout;
    const size_t rank =
        tensor->rank - (asked->pairs && !tensor->type.is_complex && tensor->rank > 0);
    if (asked->axis == NULL || !asked->takes_signals) {
        return NO_AXIS;
    }
    const size_t axis = (size_t)*asked->axis + (*asked->axis < 0 ? rank : 0);
    return axis < rank ? axis : NO_AXIS;
}

static bool refuse_doubtful_axis(const labeller *self) {
    const layout *tensor = &self->tensor->layout;
    return !self->from->request->select.takes_signals ||
           input_fail(&self->from->input,
                      "it does not say which axis of the shape %s is the time; give --axis, such "
                      "as --axis 0 if the signals are its columns",
                      layout_shape_text(tensor).text);
}

static bool label_by_vector(const labeller *self) {
    const member_list *list = self->list;
    const layout *tensor = &self->tensor->layout;
    const member *times = NULL;
    for (const member *each = list->all; each < list->all + list->count; each++) {
        if (member_is_time_of(list, each, self->chosen) &&
            (times == NULL || member_own_name(list, each->name) - each->name >
                                  member_own_name(list, times->name) - times->name)) {
            times = each;
        }
    }
    if (times == NULL) {
        return true;
    }
    const size_t count = layout_elements(&times->layout);
    const size_t asked = axis_asked_for(self);
    const char *dimension = member_dimension(times, 0);
    size_t axis = NO_AXIS;
    size_t matches = 0;
    for (size_t i = 0; i < tensor->rank; i++) {
        const char *own = member_dimension(self->chosen, i);
        if (tensor->shape[i] == count && (asked == NO_AXIS || asked == i) &&
            (own == NULL || dimension == NULL || strcmp(own, dimension) == 0)) {
            axis = i;
            matches++;
        }
    }
    if (matches != 1) {
        return matches == 0 || refuse_doubtful_axis(self);
    }
    axis_label *time = &self->tensor->labels.axes[axis];
    *time = (axis_label){0};
    return label_places(self, times, count, true, true, time);
}

/* MATLAB's signals are often columns, and NumPy's rows. So the time is the longest axis if that is
 * the last, or if the others are far shorter. */
static size_t axis_for_rate(const labeller *self) {
    const layout *tensor = &self->tensor->layout;
    const size_t named = labels_time_axis(&self->tensor->labels, tensor->rank);
    if (named != NO_AXIS || axis_asked_for(self) != NO_AXIS) {
        return named != NO_AXIS ? named : axis_asked_for(self);
    }
    size_t longest = 0;
    for (size_t i = 0; i < tensor->rank; i++) {
        longest = tensor->shape[i] >= tensor->shape[longest] ? i : longest;
    }
    for (size_t i = longest + 1; i < tensor->rank; i++) {
        const size_t length = tensor->shape[i];
        if (length > 1 &&
            (length >= FEW_SIGNALS || length * MANY_TIMES >= tensor->shape[longest])) {
            return NO_AXIS;
        }
    }
    return longest;
}

static bool label_by_rate(const labeller *self) {
    const member_rate *stated = &self->stated;
    const input_file *input = &self->from->input;
    if (stated->rival != NULL) {
        return !self->needs_rate ||
               input_fail(input, "%s and %s state different rates; give --rate", stated->name,
                          stated->rival);
    }
    if (stated->is_bare_step) {
        return !self->needs_rate ||
               input_fail(input, "its step %s has no unit; give --time-unit or --rate",
                          stated->name);
    }
    const size_t axis = axis_for_rate(self);
    if (axis == NO_AXIS) {
        return refuse_doubtful_axis(self);
    }
    axis_label *time = &self->tensor->labels.axes[axis];
    const attribute *start = member_attribute(self->chosen, "Xstart");
    if (time->unit == NULL || axis_is_time(time)) {
        *time = axis_of_time(stated->hertz);
        time->start = start != NULL && isfinite(start->number) ? start->number : 0;
    }
    return true;
}

static bool has_timed_axis(const labeller *self) {
    const tensor_labels *labels = &self->tensor->labels;
    const size_t axis = labels_time_axis(labels, self->tensor->layout.rank);
    return axis != NO_AXIS && axis_has_coordinates(&labels->axes[axis]);
}

bool member_label(const member_list *list, const member *chosen) {
    const read_request *request = list->from->request;
    labeller self = {list, chosen, list->from, list->from->tensor,
                     .needs_rate = request->fills_gaps && request->select.rate == 0};
    /* Among named dimensions a name tells what was measured. Elsewhere it is often just x. */
    const char *name =
        member_dimension(chosen, 0) != NULL ? member_own_name(list, chosen->name) : NULL;
    if (!keep_text(&self, name, &self.tensor->labels.name) ||
        !keep_text(&self, unit_of(chosen), &self.tensor->labels.unit)) {
        return false;
    }
    return layout_elements(&self.tensor->layout) <= 1 ||
           (member_find_rate(list, chosen, &self.stated) && label_dimensions(&self, true) &&
            label_dimensions(&self, false) && (has_timed_axis(&self) || label_by_vector(&self)) &&
            (has_timed_axis(&self) || self.stated.hertz == 0 || label_by_rate(&self)));
}
