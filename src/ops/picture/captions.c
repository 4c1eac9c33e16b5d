#include "ops/picture/captions.h"
#include "data/signals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

axis caption_time(const stream *info, double first, double last, const char *plain_name) {
    if (signals_rate(info) == 0) {
        return (axis){plain_name, UNIT_INDEX, AXIS_LINEAR, first, last};
    }
    return (axis){"Time", UNIT_SECONDS, AXIS_LINEAR,
                  signals_start(info) + first / signals_rate(info),
                  signals_start(info) + last / signals_rate(info)};
}

axis caption_frequency(const stream *info, axis_scale scale, double from, double to) {
    return signals_rate(info) != 0
               ? (axis){"Frequency", UNIT_HERTZ, scale, from, to}
               : (axis){"Frequency (cycles/sample)", UNIT_NONE, scale, from, to};
}

const char *caption_unit(const stream *info, const char *given) {
    const char *unit = given != NULL ? given : signals_common_unit(info);
    return unit != NULL && unit[0] != '\0' ? unit : NULL;
}

caption_text caption_quantity(const char *name, measure kind, const char *unit, bool in_decibels) {
    const char *per = kind == MEASURE_DENSITY ? "/Hz" : "";
    const bool squared = kind != MEASURE_AMPLITUDE;
    caption_text caption;
    if (unit != NULL) {
        const bool compound = squared && (strpbrk(unit, "/ *^0123456789") != NULL ||
                                          strstr(unit, "²") != NULL || strstr(unit, "·") != NULL);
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

const char **caption_numbers(const layout *tensor, size_t axes, size_t count) {
    const char **names = calloc(count, sizeof *names + sizeof(caption_text));
    for (size_t i = 0; names != NULL && i < count; i++) {
        caption_text *name = (caption_text *)(names + count) + i;
        names[i] = name->text;
        if (axes == 1) {
            (void)snprintf(name->text, sizeof name->text, "Channel %zu", i + 1);
        } else {
            *name = caption_index(tensor, axes, i);
        }
    }
    return names;
}
