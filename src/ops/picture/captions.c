#include "ops/picture/captions.h"

#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "data/options.h"
#include "data/signals.h"

static bool has_unit(const axis_label *label, const char *unit) {
    return label->unit != NULL && strcmp(label->unit, unit) == 0;
}

/* A name that fftk gave starts a caption with a capital. Any other stays as it is. */
static caption_text name_of(const axis_label *label, const char *plain_name) {
    caption_text name;
    (void)snprintf(name.text, sizeof name.text, "%.120s",
                   label->name != NULL ? label->name : plain_name);
    if (name_is_listed(name.text, "time frequency channel coefficient lag signal") &&
        name.text[0] >= 'a') {
        name.text[0] = (char)(name.text[0] - 'a' + 'A');
    }
    return name;
}

/* Whether the coordinates count something, and so have no fractions. */
static bool is_count(const axis_label *label, size_t length) {
    bool counts =
        label->unit == NULL && !axis_is_frequency(label) && label->start == floor(label->start);
    for (size_t i = 0; counts && label->values != NULL && i < length; i++) {
        counts = label->values[i] == floor(label->values[i]);
    }
    return counts && label->span == label->per;
}

static axis_unit unit_of(const axis_label *label, size_t length) {
    if (!axis_has_coordinates(label) || is_count(label, length)) {
        return UNIT_INDEX;
    }
    return has_unit(label, "Hz")   ? UNIT_HERTZ
           : !has_unit(label, "s") ? UNIT_NONE
           : label->has_dates      ? UNIT_DATES
                                   : UNIT_SECONDS;
}

bool caption_lists_signals(const axis_label *label) {
    return label->names != NULL || label->units != NULL ||
           (label->name != NULL && strcmp(label->name, "channel") == 0);
}

bool caption_axis(const resources *limits, const axis_label *label, size_t length,
                  const char *plain_name, axis *along) {
    *along = (axis){.unit = unit_of(label, length), .epoch = label->epoch};
    const char *unit = along->unit == UNIT_NONE ? label->unit : NULL;
    if (!axis_has_coordinates(label)) {
        const bool is_counted = axis_is_time(label) || axis_is_frequency(label);
        unit = !is_counted                ? NULL
               : axis_is_frequency(label) ? "bins"
               : label->record != NULL    ? "frames"
                                          : "samples";
        along->names = label->names;
        along->name_count = length;
    }
    const caption_text name = name_of(label, along->names != NULL ? "" : plain_name);
    along->name =
        arena_text(limits, "%s", caption_quantity(name.text, MEASURE_AMPLITUDE, unit, false).text);
    return along->name != NULL;
}

caption_text caption_place(const axis_label *label, size_t length, size_t place) {
    caption_text caption;
    if (label->names != NULL) {
        (void)snprintf(caption.text, sizeof caption.text, "%s", label->names[place]);
    } else if (axis_has_coordinates(label)) {
        (void)snprintf(caption.text, sizeof caption.text, "%.10g%s%.80s",
                       axis_coordinate(label, length, place), label->unit != NULL ? " " : "",
                       label->unit != NULL ? label->unit : "");
    } else { /* channels count from 1, as in --channel */
        (void)snprintf(caption.text, sizeof caption.text, "%.120s %zu",
                       name_of(label, "Channel").text,
                       place + (label->name == NULL || caption_lists_signals(label)));
    }
    return caption;
}

bool caption_time(const stream *input, axis *along) {
    const size_t length = signals_length(&input->layout);
    const axis_label *time = signals_rate(input) != 0 ? &input->labels.axes[input->layout.rank - 1]
                                                      : &(const axis_label){.name = "time"};
    const bool well = caption_axis(input->limits, time, length, "Time", along);
    along->from = axis_coordinate(time, SIZE_MAX, 0);
    along->to = axis_coordinate(time, SIZE_MAX, length);
    return well;
}

bool caption_frequency(const resources *limits, const char *unit, axis_scale scale, axis *along) {
    const axis_label label = {.name = "frequency", .unit = unit, .span = 1, .per = 2};
    const bool well = caption_axis(limits, &label, 0, "", along);
    along->scale = scale;
    return well;
}

bool caption_unit_is_compound(const char *unit) {
    return strpbrk(unit, "/ *^0123456789") != NULL || strstr(unit, "²") != NULL ||
           strstr(unit, "·") != NULL;
}

const char *caption_unit(const stream *input, const char *given) {
    const char *unit = given != NULL ? given : signals_common_unit(input);
    return unit != NULL && unit[0] != '\0' ? unit : NULL;
}

caption_text caption_quantity(const char *name, measure kind, const char *unit, bool in_decibels) {
    const char *per = kind == MEASURE_DENSITY ? "/Hz" : "";
    const bool squared = kind != MEASURE_AMPLITUDE;
    caption_text caption;
    if (unit != NULL) {
        const bool compound = squared && caption_unit_is_compound(unit);
        (void)snprintf(caption.text, sizeof caption.text, "%.80s (%s%s%.80s%s%s%s)", name,
                       in_decibels ? "dB re 1 " : "", compound ? "(" : "", unit,
                       compound ? ")" : "", squared ? "²" : "", per);
    } else if (in_decibels || kind == MEASURE_DENSITY) {
        (void)snprintf(caption.text, sizeof caption.text, "%.80s (%s%s)", name,
                       in_decibels ? "dB" : "1", per);
    } else {
        (void)snprintf(caption.text, sizeof caption.text, "%.160s", name);
    }
    return caption;
}

caption_text caption_index(const layout *tensor, size_t axes, size_t index) {
    caption_text name = {""};
    size_t count = 1;
    for (size_t i = 0; i < axes; i++) {
        count *= tensor->shape[i];
    }
    for (size_t i = 0; i < axes; i++) {
        const size_t used = strlen(name.text);
        count /= tensor->shape[i];
        (void)snprintf(name.text + used, sizeof name.text - used, "%s%zu%s", i == 0 ? "[" : ", ",
                       index / count, i + 1 == axes ? "]" : "");
        index %= count;
    }
    return name;
}

const char *const *caption_signals(const stream *input) {
    const layout *tensor = &input->layout;
    if (signals_names(input) != NULL) {
        return signals_names(input);
    }
    const size_t count = signals_count(tensor);
    const char **names = (const char **)arena_allocate(input->limits, count, sizeof *names);
    for (size_t i = 0; names != NULL && i < count; i++) {
        const caption_text name = tensor->rank == 2
                                      ? caption_place(&input->labels.axes[0], count, i)
                                      : caption_index(tensor, tensor->rank - 1, i);
        names[i] = arena_text(input->limits, "%s", name.text);
        if (names[i] == NULL) {
            return NULL;
        }
    }
    return names;
}
