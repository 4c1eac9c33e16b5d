#include "picture/tick_labels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 3600, CLOCK_FROM = 3 * MINUTE, UNIT_BYTES = 32 };

static const char *const prefixes[] = {"n", "µ", "m", "", "k", "M", "G"};
enum { LEAST_PREFIX = -9, GREATEST_PREFIX = 9 };

static double magnitude(const axis *along) {
    return fmax(fabs(along->from), fabs(along->to));
}

static const char *symbol(const axis *along) {
    static const char *const symbols[] = {
        [UNIT_NONE] = "",     [UNIT_INDEX] = "",    [UNIT_HERTZ] = "Hz",
        [UNIT_SECONDS] = "s", [UNIT_DEGREES] = "°", [UNIT_DATES] = "s"};
    return symbols[along->unit];
}

/* The multiple of 3 at or below the value's power of ten. */
static int thousands(double value) {
    return 3 * (int)floor(log10(fmax(value, 1e-306)) / 3 + 1e-9);
}

/* The power of ten that the caption takes out of the labels. */
static int common_exponent(const axis *along) {
    const double most = magnitude(along);
    if (along->unit == UNIT_HERTZ && most >= 1e-2) {
        return most < 2000 ? 0 : thousands(most / 2);
    }
    if (along->unit == UNIT_SECONDS && most < 1e6) {
        return most >= 0.5 ? 0 : thousands(most);
    }
    return most >= 1e-2 && most < 1e6 ? 0 : thousands(most);
}

/* Such as "10⁻⁶", after `lead`. */
static void write_power(const char *lead, int exponent, char *text, size_t capacity) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const unsigned power = (unsigned)(exponent < 0 ? -exponent : exponent);
    (void)snprintf(text, capacity, "%.12s10%s%s%s%s", lead, exponent < 0 ? "⁻" : "",
                   power >= 100 ? raised[power / 100 % 10] : "",
                   power >= 10 ? raised[power / 10 % 10] : "", raised[power % 10]);
}

/* Where the unit starts in a name such as "Power ((m/s)²)", or 0 if it ends in none. */
static size_t unit_start(const char *name) {
    size_t depth = 0;
    for (size_t i = strlen(name); i-- > 0 && (depth > 0 || name[i] == ')');) {
        depth += name[i] == ')';
        depth -= name[i] == '(';
        if (depth == 0) {
            return i + 1;
        }
    }
    return 0;
}

static void write_caption(const axis *along, const char *prefix, const char *unit, char *caption) {
    const char *name = along->name != NULL ? along->name : "";
    const size_t own_unit = unit_start(name);
    if (prefix[0] == '\0' && unit[0] == '\0') {
        (void)snprintf(caption, CAPTION_BYTES, "%s", name);
    } else if (unit[0] == '\0' && own_unit > 0) {
        (void)snprintf(caption, CAPTION_BYTES, "%.*s%s %s", (int)own_unit, name, prefix,
                       name + own_unit);
    } else {
        (void)snprintf(caption, CAPTION_BYTES, "%s (%s%s)", name, prefix, unit);
    }
}

bool labels_use_clock(const axis *along, double step) {
    return along->unit == UNIT_SECONDS && step >= 1 && fmin(along->from, along->to) > -step &&
           magnitude(along) >= CLOCK_FROM && magnitude(along) < 1000.0 * HOUR;
}

static bool shows_hours(const axis *along) {
    return magnitude(along) > HOUR + MINUTE;
}

void label_even_caption(const axis *along, double step, char caption[CAPTION_BYTES]) {
    const int exponent = common_exponent(along);
    const char *unit = symbol(along);
    if (labels_use_clock(along, step)) {
        const char *with_hours = step >= MINUTE ? "h:min" : "h:min:s";
        write_caption(along, "", shows_hours(along) ? with_hours : "min:s", caption);
    } else if (exponent == 0) {
        write_caption(along, "", unit, caption);
    } else if (unit[0] != '\0' && exponent >= LEAST_PREFIX && exponent <= GREATEST_PREFIX) {
        write_caption(along, prefixes[(exponent - LEAST_PREFIX) / 3], unit, caption);
    } else {
        char factor[UNIT_BYTES];
        write_power("×", exponent, factor, sizeof factor);
        write_caption(along, factor, unit, caption);
    }
}

static void label_clock(const axis *along, double step, long seconds, char *label) {
    if (!shows_hours(along)) {
        (void)snprintf(label, TICK_LABEL_BYTES, "%ld:%02ld", seconds / MINUTE, seconds % MINUTE);
    } else if (step >= MINUTE) {
        (void)snprintf(label, TICK_LABEL_BYTES, "%ld:%02ld", seconds / HOUR,
                       seconds % HOUR / MINUTE);
    } else {
        (void)snprintf(label, TICK_LABEL_BYTES, "%ld:%02ld:%02ld", seconds / HOUR,
                       seconds % HOUR / MINUTE, seconds % MINUTE);
    }
}

/* A long name loses its middle, between whole letters: names often differ only at their ends. */
static void label_name(const char *name, char *label) {
    enum { KEPT_BYTES = (TICK_LABEL_BYTES - sizeof "…") / 2 };
    const size_t bytes = strlen(name);
    if (bytes < TICK_LABEL_BYTES) {
        memcpy(label, name, bytes + 1);
        return;
    }
    int head = KEPT_BYTES;
    const char *tail = name + bytes - KEPT_BYTES;
    while (head > 0 && (name[head] & 0xc0) == 0x80) {
        head--;
    }
    while ((*tail & 0xc0) == 0x80) {
        tail++;
    }
    (void)snprintf(label, TICK_LABEL_BYTES, "%.*s…%s", head, name, tail);
}

void label_even(const axis *along, double step, double value, char label[TICK_LABEL_BYTES]) {
    if (along->names != NULL) {
        const bool is_named = value >= 0 && value < (double)along->name_count;
        label_name(is_named ? along->names[(size_t)value] : "", label);
        return;
    }
    if (labels_use_clock(along, step)) {
        label_clock(along, step, lround(value), label);
        return;
    }
    const double unit = pow(10, common_exponent(along));
    const int decimals = (int)fmin(fmax(0, ceil(-log10(step / unit) - 1e-6)), 17);
    (void)snprintf(label, TICK_LABEL_BYTES, "%s%.*f", value < 0 ? "−" : "", decimals,
                   fabs(value) / unit);
}

void label_spread_caption(const axis *along, char caption[CAPTION_BYTES]) {
    write_caption(along, "", symbol(along), caption);
}

void label_spread(const axis *along, double value, char label[TICK_LABEL_BYTES]) {
    const int exponent = thousands(value);
    if (along->unit == UNIT_HERTZ && exponent > 0 && exponent <= GREATEST_PREFIX) {
        (void)snprintf(label, TICK_LABEL_BYTES, "%g%s", value / pow(10, exponent),
                       prefixes[(exponent - LEAST_PREFIX) / 3]);
    } else if (value > 0 && (fmin(along->from, along->to) < 1e-4 || magnitude(along) > 1e5) &&
               along->scale == AXIS_LOG && along->unit != UNIT_HERTZ) {
        const int power = (int)floor(log10(value) + 1e-9);
        const double digits = pow(10, log10(value) - power);
        char lead[UNIT_BYTES] = "";
        if (digits > 1.01) {
            (void)snprintf(lead, sizeof lead, "%.2g×", digits);
        }
        write_power(lead, power, label, TICK_LABEL_BYTES);
    } else {
        (void)snprintf(label, TICK_LABEL_BYTES, "%g", value);
    }
}
