/* The labels of joined inputs. Each is kept if it holds for all the inputs that have one. */
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/moving/join.h"

static const char way_out[] = "to join them anyway, write one as .npy, which drops its labels";

static bool is_same_text(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static bool is_near(double a, double b, double scale) {
    return fabs(a - b) <= 1e-9 * fabs(scale);
}

static double step_of(const axis_label *label) {
    return label->span / label->per;
}

static const char *unit_of(const axis_label *label) {
    return label->unit != NULL ? label->unit : "steps";
}

static bool check_steps(const stream *model, const stream *other, size_t axis) {
    const axis_label *a = &model->labels.axes[axis];
    const axis_label *b = &other->labels.axes[axis];
    if (!is_same_text(a->unit, b->unit)) {
        return stream_fail(other, "its axis %zu is in %s, but that of %s in %s; %s", axis,
                           unit_of(b), model->name, unit_of(a), way_out);
    }
    if (a->center != b->center) {
        return stream_fail(
            other,
            "its centre frequency is %.10g Hz, but that of %s is %.10g Hz; tune one, "
            "or override it with 'cast --center-freq'",
            b->center, model->name, a->center);
    }
    if (a->per == 0 || b->per == 0 || is_near(fabs(step_of(a)), fabs(step_of(b)), step_of(a))) {
        return true;
    }
    return axis_is_time(a)
               ? stream_fail(other,
                             "its rate is %.10g Hz, but that of %s is %.10g Hz; resample one, or "
                             "override both with --rate",
                             axis_rate(b), model->name, axis_rate(a))
               : stream_fail(other, "its axis %zu has a step of %.10g %s, but that of %s %.10g; %s",
                             axis, step_of(b), unit_of(b), model->name, step_of(a), way_out);
}

/* Recordings of one rate may start at different times. Other places must lie alike. */
static bool check_places(const stream *model, const stream *other, size_t axis) {
    const axis_label *a = &model->labels.axes[axis];
    const axis_label *b = &other->labels.axes[axis];
    const size_t length = size_min(model->layout.shape[axis], other->layout.shape[axis]);
    const bool are_even = a->per != 0 && b->per != 0;
    const size_t stride = are_even && length > 1 ? length - 1 : 1;
    for (size_t place = 0; place < length && !(are_even && axis_is_time(a)); place += stride) {
        const double wanted = axis_coordinate(a, length, place);
        const double found = axis_coordinate(b, length, place);
        if (!is_near(wanted, found, fabs(wanted) + (a->per != 0 ? fabs(step_of(a)) : 0))) {
            return stream_fail(other,
                               "place %zu of its axis %zu lies at %.10g %s, but in %s at %.10g; %s",
                               place, axis, found, unit_of(b), model->name, wanted, way_out);
        }
    }
    return true;
}

/* *model becomes the first input with coordinates on the axis, or else with any label there. */
static bool find_model(const stream_row *inputs, size_t axis, bool is_joined,
                       const stream **model) {
    *model = inputs->streams[0];
    for (size_t i = 1; i < inputs->count; i++) {
        const stream *each = inputs->streams[i];
        const axis_label *held = &(*model)->labels.axes[axis];
        const bool has_coordinates = axis_has_coordinates(&each->labels.axes[axis]);
        if (!axis_has_coordinates(held)) {
            *model = has_coordinates || !axis_is_labelled(held) ? each : *model;
        } else if (has_coordinates && !(check_steps(*model, each, axis) &&
                                        (is_joined || check_places(*model, each, axis)))) {
            return false;
        }
    }
    return true;
}

static size_t first_difference(const char *const *a, const char *const *b, size_t count) {
    size_t place = 0;
    while (place < count && strcmp(a[place], b[place]) == 0) {
        place++;
    }
    return place;
}

/* Names that differ are dropped, but columns in another order would be mixed up. */
static bool share_names(const stream *other, size_t axis, axis_label *label) {
    const axis_label *own = &other->labels.axes[axis];
    const size_t length = other->layout.shape[axis];
    if (label->units != NULL && own->units != NULL &&
        first_difference(label->units, own->units, length) < length) {
        label->units = NULL;
    }
    const size_t odd = label->names == NULL || own->names == NULL
                           ? length
                           : first_difference(label->names, own->names, length);
    for (size_t place = 0; odd < length && place < length; place++) {
        if (strcmp(label->names[place], own->names[odd]) == 0) {
            return stream_fail(other,
                               "its '%s' stands at another place than in the inputs before; give "
                               "one order of the names with --channel",
                               own->names[odd]);
        }
    }
    label->names = odd < length ? NULL : label->names;
    return true;
}

static bool share_axis(const stream_row *inputs, size_t axis, axis_label *label) {
    const stream *model = NULL;
    bool well = find_model(inputs, axis, false, &model);
    *label = model->labels.axes[axis];
    for (size_t i = 0; well && i < inputs->count; i++) {
        well = share_names(inputs->streams[i], axis, label);
    }
    return well;
}

/* The name or the unit at a place: that of the axis, or else that of all the values. */
static const char *text_at(const stream *input, size_t axis, size_t place, bool is_unit) {
    const axis_label *label = &input->labels.axes[axis];
    const char *const *texts = is_unit ? label->units : label->names;
    if (texts != NULL) {
        return texts[place];
    }
    if (is_unit) {
        return input->labels.unit != NULL ? input->labels.unit : "";
    }
    return input->layout.shape[axis] == 1 ? input->labels.name : NULL;
}

/* Lists them if some input has such a list, or if the inputs are signals that they tell apart. */
static bool join_texts(const stream_row *inputs, size_t axis, size_t length, bool is_unit,
                       bool are_signals, const char *const **texts) {
    bool is_needed = false;
    *texts = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const stream *each = inputs->streams[i];
        const axis_label *label = &each->labels.axes[axis];
        if (each->layout.shape[axis] == 0) {
            continue;
        }
        const char *text = text_at(each, axis, 0, is_unit);
        if (text == NULL || length == LENGTH_UNKNOWN) {
            return true;
        }
        const tensor_labels *first = &inputs->streams[0]->labels;
        is_needed = is_needed || (is_unit ? label->units : label->names) != NULL ||
                    (are_signals && (is_unit ? !is_same_text(each->labels.unit, first->unit)
                                             : !is_same_text(text, first->name)));
    }
    if (!is_needed) {
        return true;
    }
    const char **all =
        (const char **)arena_allocate(inputs->streams[0]->limits, length, sizeof *all);
    *texts = all;
    for (size_t i = 0; all != NULL && i < inputs->count; i++) {
        for (size_t place = 0; place < inputs->streams[i]->layout.shape[axis]; place++) {
            *all++ = text_at(inputs->streams[i], axis, place, is_unit);
        }
    }
    return *texts != NULL;
}

static bool list_coordinates(const stream_row *inputs, size_t axis, size_t length,
                             axis_label *label) {
    double *values = arena_allocate(inputs->streams[0]->limits, length, sizeof *values);
    label->values = values;
    for (size_t i = 0; values != NULL && i < inputs->count; i++) {
        const stream *each = inputs->streams[i];
        const axis_label *own = &each->labels.axes[axis];
        const double later = own->has_dates && label->has_dates ? own->epoch - label->epoch : 0;
        for (size_t place = 0; place < each->layout.shape[axis]; place++) {
            *values++ = axis_coordinate(own, each->layout.shape[axis], place) + later;
        }
    }
    return label->values != NULL;
}

/* Whether an input that comes after `before` places goes on where an even axis has got to. A time
 * runs on at its rate, wherever the input started. */
static bool runs_on(const axis_label *label, const axis_label *own, size_t before) {
    if (own->is_wrapped || own->values != NULL) {
        return false;
    }
    const double step = step_of(label);
    const double next = label->start + (double)before * step;
    return axis_is_time(label) || (own->per != 0 && step_of(own) * step > 0 &&
                                   is_near(own->start, next, fabs(next) + fabs(step)));
}

/* Coordinates that do not run on are listed, if all the inputs have some. */
static bool join_axis(const stream_row *inputs, size_t axis, axis_label *label) {
    const stream *model = NULL;
    if (!find_model(inputs, axis, true, &model)) {
        return false;
    }
    *label = model->labels.axes[axis];
    label->start = model == inputs->streams[0] ? label->start : 0;
    size_t length = 0;
    bool all_have_some = true;
    bool stays_even = label->per != 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const axis_label *own = &inputs->streams[i]->labels.axes[axis];
        stays_even = stays_even && (inputs->count == 1 || runs_on(label, own, length));
        all_have_some = all_have_some && axis_has_coordinates(own);
        length = size_add(length, inputs->streams[i]->layout.shape[axis]);
    }
    const bool are_signals = !axis_has_coordinates(label) && model->layout.rank > 1;
    if (!stays_even) {
        label->start = label->span = label->per = 0;
        label->is_wrapped = false;
        label->values = NULL;
    }
    return (stays_even || !all_have_some || length == LENGTH_UNKNOWN ||
            list_coordinates(inputs, axis, length, label)) &&
           join_texts(inputs, axis, length, false, are_signals, &label->names) &&
           join_texts(inputs, axis, length, true, are_signals, &label->units);
}

static const char *common_text(const stream_row *inputs, bool is_unit) {
    const char *common = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const tensor_labels *own = &inputs->streams[i]->labels;
        const char *text = is_unit ? own->unit : own->name;
        if (text != NULL && common != NULL && strcmp(text, common) != 0) {
            return NULL;
        }
        common = text != NULL ? text : common;
    }
    return common;
}

bool join_labels(const stream_row *inputs, size_t axis, tensor_labels *labels) {
    *labels =
        (tensor_labels){.name = common_text(inputs, false), .unit = common_text(inputs, true)};
    bool well = true;
    for (size_t each = 0; well && each < inputs->streams[0]->layout.rank; each++) {
        well = (each == axis ? join_axis : share_axis)(inputs, each, &labels->axes[each]);
    }
    labels->name = labels->axes[axis].names != NULL ? NULL : labels->name;
    labels->unit = labels->axes[axis].units != NULL ? NULL : labels->unit;
    return well;
}
