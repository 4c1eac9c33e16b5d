#include "jobs/picture/captions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

axis caption_time(const source_info *info, double first, double last, const char *plain_name) {
    if (info->rate == 0) {
        return (axis){plain_name, UNIT_INDEX, AXIS_LINEAR, first, last};
    }
    return (axis){"Time", UNIT_SECONDS, AXIS_LINEAR, info->start_time + first / info->rate,
                  info->start_time + last / info->rate};
}

axis caption_frequency(const source_info *info, axis_scale scale, double from, double to) {
    return info->rate != 0 ? (axis){"Frequency", UNIT_HERTZ, scale, from, to}
                           : (axis){"Frequency (cycles/sample)", UNIT_NONE, scale, from, to};
}

const char *caption_unit(const source_info *info, const char *given) {
    const char *unit = given;
    if (given == NULL && info->signal_units != NULL) {
        size_t signals = 1;
        for (size_t i = 0; i + 1 < info->layout.rank; i++) {
            signals *= info->layout.shape[i];
        }
        unit = signals > 0 ? info->signal_units[0] : NULL;
        for (size_t i = 1; i < signals && unit != NULL; i++) {
            unit = strcmp(info->signal_units[i], unit) == 0 ? unit : NULL;
        }
    }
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
