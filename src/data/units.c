#include "data/units.h"

#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "data/signals.h"

/* Takes a last factor such as /s^2 off a unit's length, and gives its power. */
static int split_unit(const char *unit, const char *base, size_t *length) {
    static const struct {
        const char *before, *after;
        int power;
    } forms[] = {{"/", "", -1},   {"/", "^2", -2}, {"/", "²", -2}, {"/", "2", -2},
                 {"/", "^3", -3}, {"/", "³", -3},  {"*", "", 1},   {"*", "^2", 2}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char factor[REPORT_LINE_BYTES];
        (void)snprintf(factor, sizeof factor, "%s%s%s", forms[i].before, base, forms[i].after);
        if (strlen(factor) < *length && strcmp(unit + *length - strlen(factor), factor) == 0) {
            *length -= strlen(factor);
            return forms[i].power;
        }
    }
    return 0;
}

/* The unit times base^power. It is empty if either is unknown, and NULL after a failure. */
static const char *unit_times(const resources *limits, const char *unit, const char *base,
                              int power) {
    if (unit == NULL || unit[0] == '\0' || base == NULL) {
        return "";
    }
    size_t length = strlen(unit);
    power += split_unit(unit, base, &length);
    const int size = power < 0 ? -power : power;
    const char *sign = power < 0 ? "/" : "*";
    const char *open = strchr(base, '/') != NULL ? "(" : "";
    const char *close = open[0] != '\0' ? ")" : "";
    return size == 0 ? arena_text(limits, "%.*s", (int)length, unit)
           : size == 1
               ? arena_text(limits, "%.*s%s%s%s%s", (int)length, unit, sign, open, base, close)
               : arena_text(limits, "%.*s%s%s%s%s^%d", (int)length, unit, sign, open, base, close,
                            size);
}

/* A name such as "ax (g)" holds its unit, and a table would pass that on. */
static bool change_unit(const resources *limits, const char **name, const char **unit,
                        const char *base, int power) {
    const char *old = *unit;
    *unit = unit_times(limits, old, base, power);
    if (*unit == NULL || *name == NULL || old == NULL || strlen(*name) < strlen(old) + 2) {
        return *unit != NULL;
    }
    const char *held = *name + strlen(*name) - strlen(old) - 1;
    if (strchr("([", held[-1]) != NULL && strncmp(held, old, strlen(old)) == 0) {
        *name =
            arena_text(limits, "%.*s%s%s", (int)(held - *name), *name, *unit, held + strlen(old));
    }
    return *name != NULL;
}

bool units_times_axis(stream *signal, int power) {
    const resources *limits = signal->limits;
    tensor_labels *labels = &signal->labels;
    const char *base = signals_axis(signal)->unit;
    for (size_t axis = 0; axis + 1 < signal->layout.rank; axis++) {
        axis_label *label = &labels->axes[axis];
        const size_t count = signal->layout.shape[axis];
        if (label->names == NULL && label->units == NULL) {
            continue;
        }
        const char **names = (const char **)arena_allocate(limits, count, 2 * sizeof *names);
        if (names == NULL) {
            return false;
        }
        const char **units = names + count;
        for (size_t i = 0; i < count; i++) {
            names[i] = label->names != NULL ? label->names[i] : NULL;
            units[i] = label->units != NULL ? label->units[i] : labels->unit;
            if (!change_unit(limits, &names[i], &units[i], base, power)) {
                return false;
            }
        }
        label->names = label->names != NULL ? names : NULL;
        label->units = label->units != NULL ? units : NULL;
    }
    if (!change_unit(limits, &labels->name, &labels->unit, base, power)) {
        return false;
    }
    labels->unit = labels->unit[0] != '\0' ? labels->unit : NULL;
    return true;
}
