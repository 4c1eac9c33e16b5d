#include "cli/values.h"
#include "formats/number.h"
#include "signal/frequency_list.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Static_assert(sizeof(fftk_norm) == sizeof(int), "a choice is stored as an int");

/* The readers below give NULL, or what is wrong with the value. */
static const char too_large[] = "is too large";
static const char not_whole[] = "is not a whole number";
static const char too_many[] = "has more than 32 entries";

static const char *check_sign(value_sign sign, double value) {
    if (sign == SIGN_POSITIVE && value <= 0) {
        return "must be more than 0";
    }
    return sign == SIGN_NOT_NEGATIVE && value < 0 ? "must not be negative" : NULL;
}

/* Reads a whole number from *cursor, and moves past it. */
static const char *scan_integer(const char **cursor, ptrdiff_t *value, const char *malformed) {
    char *end = NULL;
    errno = 0;
    const intmax_t number = strtoimax(*cursor, &end, 10);
    if (end == *cursor) {
        return malformed;
    }
    *cursor = end;
    *value = (ptrdiff_t)number;
    return errno == ERANGE || *value != number ? too_large : NULL;
}

static const char *read_count(const char *text, value_sign sign, size_t *count) {
    ptrdiff_t value = 0;
    const char *fault = scan_integer(&text, &value, not_whole);
    if (fault != NULL) {
        return fault;
    }
    *count = (size_t)value;
    return *text != '\0' ? not_whole : check_sign(sign, (double)value);
}

static const char *read_list(const char *text, axis_list *list) {
    static const char malformed[] = "is not a whole number, or several with commas between";
    for (list->count = 0; list->count < MAX_RANK; text++) {
        const char *fault = scan_integer(&text, &list->values[list->count++], malformed);
        if (fault != NULL) {
            return fault;
        }
        if (*text != ',') {
            return *text == '\0' ? NULL : malformed;
        }
    }
    return too_many;
}

static const char *read_lengths(const char *text, value_sign sign, length_list *lengths) {
    axis_list list = {0};
    const char *fault = read_list(text, &list);
    lengths->count = list.count;
    for (size_t i = 0; fault == NULL && i < list.count; i++) {
        const ptrdiff_t value = list.values[i];
        lengths->values[i] = value == -1 ? LENGTH_UNKNOWN : (size_t)value;
        if (value != -1 && check_sign(sign, (double)value) != NULL) {
            fault = sign == SIGN_POSITIVE ? "has a length below 1 that is not -1"
                                          : "has a negative length that is not -1";
        }
    }
    return fault;
}

/* Reads a number, and K, M or G after it as powers of `kilo`, unless that is 0. The wider type
 * keeps 1.1k from being rounded twice. Gives what follows, or NULL. */
static const char *scan_scaled(const char *text, unsigned kilo, double *value) {
    char *end = NULL;
    long double number = strtold(text, &end);
    if (end == text) {
        return NULL;
    }
    /* A small m before Hz would be milli. */
    const int prefix = *end == 'm' && kilo == 1000 ? 0 : toupper((unsigned char)*end);
    int power = prefix == 'K' ? 1 : prefix == 'M' ? 2 : prefix == 'G' ? 3 : 0;
    for (end += kilo != 0 && power != 0; kilo != 0 && power != 0; power--) {
        number *= kilo;
    }
    *value = (double)number;
    return isfinite(*value) ? end : NULL;
}

static const char *read_number(const char *text, value_sign sign, double *value) {
    const char *rest = scan_scaled(text, 0, value);
    return rest == NULL || *rest != '\0' ? "is not a finite number" : check_sign(sign, *value);
}

static const char *read_amplitude(const char *text, value_sign sign, double *value) {
    return word_is_decibels(text, value) ? NULL : read_number(text, sign, value);
}

/* A number and its unit, where a unit alone is one of it. Gives what follows, or NULL. */
static const char *scan_time(const char *text, double *seconds) {
    static const struct {
        const char *name;
        double times, over;
    } units[] = {{"ns", 1, 1e9},    {"us", 1, 1e6},
                 {"µs", 1, 1e6},    {"μs", 1, 1e6},
                 {"ms", 1, 1e3},    {"s", 1, 1},
                 {"min", 60, 1},    {"h", 3600, 1},
                 {"day", 86400, 1}, {"year", 365.25 * 86400, 1}};
    double number = 1;
    const char *unit = isalpha((unsigned char)*text) ? text : scan_scaled(text, 0, &number);
    unit = unit != NULL && *unit == ' ' ? unit + 1 : unit;
    for (size_t i = 0; unit != NULL && i < sizeof units / sizeof *units; i++) {
        if (strncasecmp(unit, units[i].name, strlen(units[i].name)) == 0) {
            *seconds = number * units[i].times / units[i].over;
            return isfinite(*seconds) ? unit + strlen(units[i].name) : NULL;
        }
    }
    return NULL;
}

/* Also as a count in a time, such as 1/5h. Gives what follows it, or NULL. */
static const char *scan_frequency(const char *text, double *value) {
    const char *period = scan_scaled(text, 0, value);
    double seconds = 0;
    if (period != NULL && *period == '/') {
        period = scan_time(period + 1, &seconds);
        *value /= seconds;
        return isfinite(*value) ? period : NULL;
    }
    const char *unit = scan_scaled(text, 1000, value);
    return unit != NULL && strncasecmp(unit, "Hz", 2) == 0 ? unit + 2 : unit;
}

static const char *read_frequency(const char *text, value_sign sign, double *value) {
    const char *rest = scan_frequency(text, value);
    return rest == NULL || *rest != '\0' ? "is not a frequency, such as 440, 44.1k, 2.4M or 1/5h"
                                         : check_sign(sign, *value);
}

static const char listed_too_often[] = "is one too many: the limit is 64";

static const char *read_frequencies(const char *text, value_sign sign, frequency_list *list) {
    for (; list->count < MOST_LISTED; text++) {
        double *value = &list->values[list->count++];
        text = scan_frequency(text, value);
        if (text == NULL || (*text != ',' && *text != '\0')) {
            return "is not a frequency, such as 50 or 1k, or several with commas between";
        }
        if (*text == '\0' || check_sign(sign, *value) != NULL) {
            return check_sign(sign, *value);
        }
    }
    return listed_too_often;
}

static const char *read_band(const char *text, band_list *list) {
    frequency_list edges = {0};
    if (read_frequencies(text, SIGN_ANY, &edges) != NULL || edges.count != 2) {
        return "is not two frequencies, such as 300,3.4k";
    }
    if (list->count == MOST_LISTED) {
        return listed_too_often;
    }
    list->values[list->count++] = (band_edges){edges.values[0], edges.values[1]};
    return edges.values[0] < edges.values[1] ? NULL : "must have its lower edge first";
}

static const char *read_bytes(const char *text, value_sign sign, size_t *bytes) {
    double value = 0;
    const char *unit = scan_scaled(text, 1024, &value);
    if (unit == NULL ||
        (*unit != '\0' && strcasecmp(unit, "B") != 0 && strcasecmp(unit, "iB") != 0) ||
        (value != floor(value) && strpbrk(text, "kKmMgG") == NULL)) {
        return "is not a size, such as 4096, 512M or 2G";
    }
    if (value >= 0x1p53 || value >= (double)SIZE_MAX) { /* beyond which a double drops bytes */
        return too_large;
    }
    const char *fault = check_sign(sign, floor(value));
    *bytes = fault == NULL ? (size_t)value : 0;
    return fault;
}

static bool scan_with_unit(const char *text, double *seconds) {
    const char *rest = isalpha((unsigned char)*text) ? NULL : scan_time(text, seconds);
    return rest != NULL && *rest == '\0';
}

static const char *read_span(const char *text, value_sign sign, time_span *span) {
    *span = (time_span){0};
    if (scan_with_unit(text, &span->seconds)) {
        return check_sign(sign, span->seconds);
    }
    const char *fault = read_count(text, sign, &span->samples);
    return fault == not_whole ? "is not a whole number of samples, or a time such as 10ms" : fault;
}

static const char *read_time(const char *text, value_sign sign, double *seconds) {
    static const char malformed[] = "is not a time, such as 2.5, 40ms, 3min or 1:02:03.5";
    if (*text == '-') {
        return check_sign(sign, -1);
    }
    if (scan_with_unit(text, seconds)) {
        return check_sign(sign, *seconds);
    }
    *seconds = 0;
    for (unsigned field = 0; field < 3; field++) {
        double value = 0;
        text = scan_scaled(text, 0, &value);
        if (text == NULL || value < 0 || (field > 0 && value >= 60)) {
            break;
        }
        *seconds = *seconds * 60 + value;
        if (*text == '\0') {
            return isfinite(*seconds) ? check_sign(sign, *seconds) : too_large;
        }
        if (*text++ != ':' || value != floor(value)) {
            break;
        }
    }
    return malformed;
}

static const char *read_operands(const char *text, unsigned *operands) {
    if (text != NULL && strcmp(text, "1") != 0 && strcmp(text, "2") != 0) {
        return "is not 1 or 2";
    }
    *operands |= text == NULL ? ~0U : 1U << (*text - '1');
    return NULL;
}

static const char *read_type(const char *text, stored_type *stored) {
    return dtype_parse(text, &stored->type, &stored->bytes)
               ? NULL
               : "is not a type, such as int16, float32, complex64, pcm16 or cu8";
}

static const char *read_field(const option_row *option, const char *text, void *field) {
    switch (option->kind) {
    case VALUE_TEXT:
    case VALUE_PATH:
    case VALUE_INPUT:
        *(const char **)field = text;
        return option->kind != VALUE_TEXT && *text == '\0' ? "is empty" : NULL;
    case VALUE_SPAN_OR_ALL:
        *(time_span *)field = (time_span){SIZE_MAX, 0};
        return strcasecmp(text, "all") == 0 ? NULL : read_span(text, option->sign, field);
    case VALUE_SPAN:
        return read_span(text, option->sign, field);
    case VALUE_FRACTION:
        return read_count(text + (strncmp(text, "1/", 2) == 0 ? 2 : 0), option->sign, field) == NULL
                   ? NULL
                   : "is not a part of an octave, such as 1/3 or 3";
    case VALUE_FREQUENCIES:
        return read_frequencies(text, option->sign, field);
    case VALUE_BAND:
        return read_band(text, field);
    case VALUE_COUNT:
        return read_count(text, option->sign, field);
    case VALUE_BYTES:
        return read_bytes(text, option->sign, field);
    case VALUE_NUMBER:
        return read_number(text, option->sign, field);
    case VALUE_OR_AUTO:
        *(double *)field = NAN;
        return strcasecmp(text, "auto") == 0 ? NULL : read_number(text, option->sign, field);
    case VALUE_AMPLITUDE:
        return read_amplitude(text, option->sign, field);
    case VALUE_FREQUENCY:
        return read_frequency(text, option->sign, field);
    case VALUE_TIME:
        return read_time(text, option->sign, field);
    case VALUE_AXES:
        return read_list(text, field);
    case VALUE_LENGTHS:
        return read_lengths(text, option->sign, field);
    case VALUE_TYPE:
        return read_type(text, field);
    case VALUE_OPERANDS:
        return read_operands(text, field);
    default:
        *(bool *)field = true;
        return NULL;
    }
}

choice_text choices_joined(const choice *choices, const char *separator) {
    choice_text joined = {""};
    for (const choice *each = choices; each->name != NULL; each++) {
        const size_t used = strlen(joined.text);
        (void)snprintf(joined.text + used, sizeof joined.text - used, "%s%s",
                       each == choices ? "" : separator, each->name);
    }
    return joined;
}

static bool store_choice(const option_row *option, const char *text, void *field,
                         report *problems) {
    for (const choice *each = option->choices; each->name != NULL; each++) {
        if (strcasecmp(text, each->name) == 0) {
            memcpy(field, &each->value, sizeof each->value);
            return true;
        }
    }
    const choice_text names = choices_joined(option->choices, ", ");
    return report_fail(problems, "--%s: '%s' is not one of %s", option->name, text, names.text);
}

bool value_store(const option_row *option, const char *text, void *fields, report *problems) {
    void *field = (char *)fields + option->field;
    if (option->kind == VALUE_CHOICE) {
        return store_choice(option, text, field, problems);
    }
    const char *fault = read_field(option, text, field);
    if (fault != NULL) {
        return report_fail(problems, "--%s: '%s' %s", option->name, text, fault);
    }
    if (option->most != 0 && *(const size_t *)field > option->most) {
        return report_fail(problems, "--%s: '%s' is more than the limit of %zu", option->name, text,
                           option->most);
    }
    return true;
}
