#include "formats/text/stamps.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "formats/text/words.h"

enum { LONGEST_PATTERN = 256, MOST_CLOCK_DIGITS = 6, FRACTION_DIGITS = 15, LONGEST_ZONE_NAME = 5 };

/* In an outline, Y is four digits, 9 is one or two, D is more than four, and a is a word. */
static const struct {
    const char *outline;
    const char *patterns[MOST_READINGS];
} date_forms[] = {
    {"Y-9-9", {"%Y-%m-%d"}},
    {"Y/9/9", {"%Y/%m/%d"}},
    {"Y.9.9", {"%Y.%m.%d"}},
    {"Y-a-9", {"%Y-%b-%d"}},
    {"Y-9", {"%Y-%m"}},
    {"Y/9", {"%Y/%m"}},
    {"DTD", {"%Y%m%dT%H%M%S"}},
    {"9/9/Y", {"%d/%m/%Y", "%m/%d/%Y"}},
    {"9.9.Y", {"%d.%m.%Y", "%m.%d.%Y"}},
    {"9-9-Y", {"%d-%m-%Y", "%m-%d-%Y"}},
    {"9/9/9", {"%d/%m/%y", "%m/%d/%y", "%y/%m/%d"}},
    {"9.9.9", {"%d.%m.%y", "%m.%d.%y", "%y.%m.%d"}},
    {"9-9-9", {"%d-%m-%y", "%m-%d-%y", "%y-%m-%d"}},
    {"9/Y", {"%m/%Y"}},
    {"9-a-Y", {"%d-%b-%Y"}},
    {"9-a-9", {"%d-%b-%y"}},
    {"9/a/Y", {"%d/%b/%Y"}},
    {"9 a Y", {"%d %b %Y"}},
    {"a-9-Y", {"%b-%d-%Y"}},
    {"a 9, Y", {"%b %d, %Y"}},
    {"a 9 Y", {"%b %d %Y"}},
    {"a Y", {"%b %Y"}},
    {"a a 9 9:9:9 Y", {"%a %b %d %H:%M:%S %Y"}},
    {"a, 9 a Y", {"%a, %d %b %Y"}},
};

typedef struct {
    int64_t seconds;
    double fraction;
} stamp_time;

static const char *skip_spaces(const char *at) {
    while (*at == ' ') {
        at++;
    }
    return at;
}

/* strptime has no fractions. `at` is the first digit. */
static const char *read_fraction(const char *at, double *fraction) {
    int64_t digits = 0;
    int64_t scale = 1;
    for (size_t count = 0; is_digit(*at); at++, count++) {
        if (count < FRACTION_DIGITS) {
            digits = 10 * digits + (*at - '0');
            scale *= 10;
        }
    }
    *fraction = (double)digits / (double)scale;
    return at;
}

static const char *read_any_fraction(stamp_reader *from, const char *at, double *fraction) {
    if ((*at != '.' && *at != ',') || !is_digit(at[1])) {
        return at;
    }
    from->has_fraction = true;
    return read_fraction(at + 1, fraction);
}

/* strptime, with Python's %f for the digits of a fraction. */
static const char *read_pattern(const char *text, const char *pattern, struct tm *parts,
                                double *fraction) {
    const char *mark = strstr(pattern, "%f");
    if (mark == NULL || mark - pattern >= LONGEST_PATTERN) {
        return strptime(text, pattern, parts);
    }
    char before[LONGEST_PATTERN] = {0};
    memcpy(before, pattern, (size_t)(mark - pattern));
    const char *at = strptime(text, before, parts);
    return at == NULL || !is_digit(*at) ? NULL
                                        : strptime(read_fraction(at, fraction), mark + 2, parts);
}

static const char *read_date(const char *text, const char *pattern, stamp_time *time) {
    struct tm parts = {.tm_year = 72, .tm_mday = 1}; /* a leap year, for a pattern without one */
    const char *end = read_pattern(text, pattern, &parts, &time->fraction);
    const int day = parts.tm_mday;
    const long zone = parts.tm_gmtoff;
    const int seconds = parts.tm_sec; /* which may be a leap second */
    parts.tm_sec = 0;
    time->seconds = end == NULL ? 0 : (int64_t)timegm(&parts) + seconds - zone;
    return parts.tm_mday == day ? end : NULL; /* timegm makes March of 30 February */
}

/* Leaves each reading's seconds in `from`. Gives the end of the date, or NULL. */
static const char *read_dates(stamp_reader *from, const char *text, double *fraction) {
    if (from->date_length > 0 && strncmp(text, from->date, from->date_length) == 0 &&
        !is_digit(text[from->date_length])) {
        return text + from->date_length;
    }
    const char *ends[MOST_READINGS];
    const char *end = text;
    for (size_t i = 0; i < from->readings; i++) {
        stamp_time time = {0};
        ends[i] = read_date(text, from->patterns[i], &time);
        end = ends[i] != NULL && ends[i] > end ? ends[i] : end;
        from->date_seconds[i] = time.seconds;
        *fraction = time.fraction;
    }
    for (size_t i = 0; i < from->readings; i++) {
        from->is_date[i] = ends[i] == end; /* %m takes the 2 of 25 */
    }
    /* Only a date that ends in a digit is sure to end there in the next stamp too. */
    from->date_length =
        end > text && is_digit(end[-1]) && *fraction == 0 ? (size_t)(end - text) : 0;
    memcpy(from->date, text, from->date_length);
    return end > text ? end : NULL;
}

/* Up to three numbers between colons. The first may be large, so this is no job for strptime. */
static const char *read_clock_parts(const char *at, int64_t parts[3], size_t *count) {
    for (*count = 0; *count < 3 && is_digit(*at);) {
        const char *start = at;
        int64_t value = 0;
        for (; is_digit(*at) && at - start < MOST_CLOCK_DIGITS; at++) {
            value = 10 * value + (*at - '0');
        }
        if (*count > 0 && (at - start > 2 || value > 60)) {
            return NULL;
        }
        parts[(*count)++] = value;
        if (*at != ':' || !is_digit(at[1]) || *count == 3) {
            break;
        }
        at++;
    }
    return at;
}

static const char *read_clock(stamp_reader *from, const char *text, stamp_time *time) {
    int64_t parts[3] = {0};
    size_t count = 0;
    const char *at = read_clock_parts(text, parts, &count);
    const bool is_dated = from->form == STAMPS_DATED;
    if (at == NULL || count < (is_dated && text[-1] == 'T' ? 1U : 2U)) {
        return NULL;
    }
    if (count == 3 && *at == ':' && count_digits(at + 1) == 3) { /* 12:00:00:250 */
        at = read_fraction(at + 1, &time->fraction);
    } else if (count == 3 || !is_dated) {
        at = read_any_fraction(from, at, &time->fraction);
    }
    const char *word = skip_spaces(at);
    const char *end =
        is_letter(*word) && *word != 'Z' ? word_at_start(WORD_HALF_DAY, span_of(word)) : NULL;
    if (end != NULL) {
        parts[0] = parts[0] % 12 + (int64_t)word_value(WORD_HALF_DAY, (text_span){word, end}) % 24;
    }
    const bool has_hours = count == 3 || is_dated || end != NULL;
    from->has_hours |= has_hours;
    from->has_clock = true;
    time->seconds =
        has_hours ? 3600 * parts[0] + 60 * parts[1] + parts[2] : 60 * parts[0] + parts[1];
    return end != NULL ? end : at;
}

/* A zone's name tells nothing that the steps need. Gives whether the text ends after the zone. */
static bool read_zone(stamp_reader *from, const char *at, stamp_time *time) {
    at = skip_spaces(at);
    from->has_zone |= *at != '\0';
    for (size_t i = 0; i < LONGEST_ZONE_NAME && *at >= 'A' && *at <= 'Z'; i++) {
        at++;
    }
    if (is_sign(*at)) {
        struct tm zone = {0};
        at = strptime(at, "%z", &zone);
        time->seconds -= zone.tm_gmtoff;
    }
    return at != NULL && *at == '\0';
}

/* All that follows a date. */
static bool read_time(stamp_reader *from, const char *at, stamp_time *time) {
    const char *clock = skip_spaces(at + (*at == 'T' || *at == '_' || *at == ',' || *at == '-'));
    const char *end = clock > at && is_digit(*clock) ? read_clock(from, clock, time) : NULL;
    return read_zone(from, end != NULL ? end : read_any_fraction(from, at, &time->fraction), time);
}

static double since_origin(stamp_reader *from, int64_t whole) {
    if (!from->has_origin) {
        from->has_origin = true;
        from->origin = whole;
    }
    return (double)(whole - from->origin);
}

static bool read_dated(stamp_reader *from, const char *text, double values[MOST_READINGS]) {
    stamp_time time = {0};
    const char *end = read_dates(from, text, &time.fraction);
    if (end == NULL || !read_time(from, end, &time)) {
        return false;
    }
    for (size_t i = 0; i < from->readings; i++) {
        values[i] = from->is_date[i]
                        ? since_origin(from, from->date_seconds[i] + time.seconds) + time.fraction
                        : NAN;
    }
    return true;
}

static bool read_lone_clock(stamp_reader *from, const char *text, double *value) {
    stamp_time time = {0};
    const char *end = read_clock(from, text + is_sign(*text), &time);
    if (end == NULL || !read_zone(from, end, &time)) {
        return false;
    }
    *value = ((double)time.seconds + time.fraction) * (*text == '-' ? -1 : 1);
    return true;
}

static bool read_long(stamp_reader *from, const char *text, double *value) {
    char *end = NULL;
    errno = 0;
    const long long whole = strtoll(text, &end, 10);
    if (!is_digit(*text) || *end != '\0' || errno != 0) {
        return false;
    }
    *value = since_origin(from, whole);
    return true;
}

/* As a string, without the brackets that logs put around a stamp. */
static bool copy_stamp(text_span field, char text[LONGEST_STAMP]) {
    if (span_length(field) > 2 && *field.start == '[' && field.end[-1] == ']') {
        field = span_trimmed((text_span){field.start + 1, field.end - 1});
    }
    if (span_length(field) >= LONGEST_STAMP) {
        return false;
    }
    memcpy(text, field.start, span_length(field));
    text[span_length(field)] = '\0';
    return true;
}

bool stamps_read(stamp_reader *from, text_span field, double values[MOST_READINGS]) {
    char text[LONGEST_STAMP];
    return copy_stamp(field, text) &&
           (from->form == STAMPS_DATED   ? read_dated(from, text, values)
            : from->form == STAMPS_CLOCK ? read_lone_clock(from, text, values)
                                         : read_long(from, text, values));
}

static void outline_of(const char *text, char *outline) {
    while (*text != '\0') {
        const size_t digits = count_digits(text);
        size_t letters = 0;
        while (is_letter(text[letters])) {
            letters++;
        }
        if (digits > 0) {
            *outline++ = "?993YD"[digits < 5 ? digits : 5];
            text += digits;
        } else if (letters > 2) {
            *outline++ = 'a';
            text += letters;
        } else {
            *outline++ = *text;
            text = *text == ' ' ? skip_spaces(text) : text + 1;
        }
    }
    *outline = '\0';
}

/* `found` stays fresh: the cell may belong to a line that is dropped. */
static bool try_reader(stamp_reader candidate, text_span field, stamp_reader *found) {
    double values[MOST_READINGS];
    *found = candidate;
    return stamps_read(&candidate, field, values);
}

bool stamps_recognise(text_span field, const char *pattern, stamp_reader *found) {
    char text[LONGEST_STAMP];
    if (!copy_stamp(field, text) || strpbrk(text, "0123456789") == NULL) {
        return false;
    }
    if (pattern != NULL &&
        try_reader((stamp_reader){.readings = 1, .patterns = {pattern}}, field, found)) {
        return true;
    }
    char outline[LONGEST_STAMP];
    outline_of(text, outline);
    for (size_t i = 0; i < sizeof date_forms / sizeof date_forms[0]; i++) {
        if (strncmp(outline, date_forms[i].outline, strlen(date_forms[i].outline)) == 0) {
            const char *const *all = date_forms[i].patterns;
            const stamp_reader dated = {.readings = 1U + (all[1] != NULL) + (all[2] != NULL),
                                        .patterns = {all[0], all[1], all[2]}};
            return try_reader(dated, field, found);
        }
    }
    return try_reader((stamp_reader){.form = STAMPS_CLOCK, .readings = 1}, field, found);
}

bool stamps_recognise_digits(text_span field, stamp_reader *found) {
    static const char *const patterns[] = {[6] = "%Y%m",
                                           [8] = "%Y%m%d",
                                           [10] = "%Y%m%d%H",
                                           [12] = "%Y%m%d%H%M",
                                           [14] = "%Y%m%d%H%M%S"};
    const size_t digits = count_digits(field.start);
    return digits == span_length(field) && digits < sizeof patterns / sizeof patterns[0] &&
           patterns[digits] != NULL && strncmp(field.start, "18", 2) >= 0 &&
           strncmp(field.start, "20", 2) <= 0 &&
           try_reader((stamp_reader){.readings = 1, .patterns = {patterns[digits]}}, field, found);
}

static bool pattern_has(const stamp_reader *from, const char *conversions) {
    const char *at = from->form == STAMPS_DATED ? from->patterns[0] : "";
    for (; (at = strchr(at, '%')) != NULL && at[1] != '\0'; at += 2) {
        if (strchr(conversions, at[1]) != NULL) {
            return true;
        }
    }
    return false;
}

bool stamps_have_dates(const stamp_reader *from) {
    return pattern_has(from, "YymbBdejDFxcs");
}

bool stamps_have_clock(const stamp_reader *from) {
    return from->has_clock || pattern_has(from, "HIMSTRrXcs");
}

bool stamps_have_hours(const stamp_reader *from) {
    return from->has_hours || pattern_has(from, "HITRrXcs");
}
