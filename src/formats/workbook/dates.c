#include "formats/workbook/dates.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { DAY_SECONDS = 86400, MILLION = 1000000 };

/* The counts of 1 January 1970, and of the first day past the year 9999. */
enum { EPOCH_FROM_1900 = 25569, EPOCH_FROM_1904 = 24107, END_OF_DAYS = 2958466 };

/* The count from 1900 has a 29 February in that year, which there never was. */
enum { FALSE_LEAP_DAY = 60 };

/* A greater count that is shown as a clock is a date whose day is hidden. */
enum { LONGEST_CLOCK_DAYS = 10000 };

/* ECMA-376, 18.8.30. Those from 27 to 36 and from 50 are for East Asia, and from 71 for Thai. */
cell_style style_of_built_in(size_t id) {
    static const struct {
        size_t first, last;
        cell_style style;
    } ranges[] = {{18, 21, SHOWN_AS_CLOCK}, {32, 35, SHOWN_AS_CLOCK}, {45, 47, SHOWN_AS_CLOCK},
                  {75, 76, SHOWN_AS_CLOCK}, {78, 80, SHOWN_AS_CLOCK}, {14, 22, SHOWN_AS_DATE},
                  {27, 36, SHOWN_AS_DATE},  {50, 58, SHOWN_AS_DATE},  {71, 81, SHOWN_AS_DATE}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (id >= ranges[i].first && id <= ranges[i].last) {
            return ranges[i].style;
        }
    }
    return SHOWN_AS_NUMBER;
}

/* Past a literal, an escaped character, or a colour or locale in brackets. [h] is a time. */
static const char *after_literal(const char *at) {
    if (strchr("\\_*", *at) != NULL) {
        return at + 1 + (at[1] != '\0');
    }
    const bool is_aside = *at == '[' && at[1 + strspn(at + 1, "hmsHMS")] != ']';
    if (*at != '"' && !is_aside) {
        return at;
    }
    const char *end = strchr(at + 1, is_aside ? ']' : '"');
    return end == NULL ? at + strlen(at) : end + 1;
}

cell_style style_of_code(const char *code) {
    bool has_day = false;
    bool has_clock = false;
    bool has_month = false; /* or minutes, beside a clock */
    for (const char *at = code; *at != '\0' && *at != ';';) {
        if (after_literal(at) != at) {
            at = after_literal(at);
            continue;
        }
        const int letter = tolower((unsigned char)*at);
        const bool has_any = has_day || has_clock || has_month;
        /* In "0.0 ms", the letters are a unit that a program has left without quotes. */
        if (!has_any && (strchr("0#?", letter) != NULL || strncasecmp(at, "general", 7) == 0)) {
            return SHOWN_AS_NUMBER;
        }
        has_day = has_day || letter == 'y' || letter == 'd';
        has_clock = has_clock || letter == 'h' || letter == 's' || letter == '[';
        has_month = has_month || letter == 'm';
        at++;
    }
    return has_day     ? SHOWN_AS_DATE
           : has_clock ? SHOWN_AS_CLOCK
           : has_month ? SHOWN_AS_DATE
                       : SHOWN_AS_NUMBER;
}

static char *print_digits(char *text, char before, int64_t value, size_t width) {
    *text = before;
    text += before != '\0';
    for (size_t i = width; i-- > 0; value /= 10) {
        text[i] = (char)('0' + value % 10);
    }
    return text + width;
}

static char *print_clock(char *text, int64_t microseconds) {
    const int64_t seconds = microseconds / MILLION;
    const int64_t fraction = microseconds % MILLION;
    size_t width = 2;
    for (int64_t hours = seconds / 3600; hours >= 100; hours /= 10) {
        width++;
    }
    text = print_digits(text, '\0', seconds / 3600, width);
    text = print_digits(text, ':', seconds / 60 % 60, 2);
    text = print_digits(text, ':', seconds % 60, 2);
    return fraction == 0          ? text
           : fraction % 1000 == 0 ? print_digits(text, '.', fraction / 1000, 3)
                                  : print_digits(text, '.', fraction, 6);
}

/* With the 15 digits that some programs save, a date is good to 5 µs. A time that near a whole
 * millisecond is taken to be it. */
static int64_t microseconds_of(double days) {
    const double whole = floor(days);
    const int64_t exact = llround((days - whole) * DAY_SECONDS * MILLION);
    const int64_t rounded = (exact + 500) / 1000 * 1000;
    const bool is_near = whole > 0 && exact - rounded <= 5 && rounded - exact <= 5;
    return (int64_t)whole * DAY_SECONDS * MILLION + (is_near ? rounded : exact);
}

size_t print_days(char text[STAMP_BYTES], double days, cell_style style, bool counts_from_1904) {
    if (!(fabs(days) < END_OF_DAYS) || (days < 0 && style == SHOWN_AS_CLOCK)) {
        return 0;
    }
    const int64_t day = (int64_t)DAY_SECONDS * MILLION;
    const int64_t microseconds = microseconds_of(days);
    if (style == SHOWN_AS_CLOCK && days < LONGEST_CLOCK_DAYS) {
        return (size_t)(print_clock(text, microseconds) - text);
    }
    const int64_t clock = (microseconds % day + day) % day;
    const int64_t count = (microseconds - clock) / day;
    const int64_t epoch = counts_from_1904
                              ? EPOCH_FROM_1904
                              : EPOCH_FROM_1900 - (count >= 0 && count < FALSE_LEAP_DAY);
    const time_t midnight = (time_t)((count - epoch) * DAY_SECONDS);
    struct tm date;
    if (gmtime_r(&midnight, &date) == NULL || date.tm_year < -1899 || date.tm_year > 8099) {
        return 0;
    }
    char *end = print_digits(text, '\0', date.tm_year + 1900, 4);
    end = print_digits(end, '-', date.tm_mon + 1, 2);
    end = print_digits(end, '-', date.tm_mday, 2);
    if (clock != 0) {
        *end = 'T';
        end = print_clock(end + 1, clock);
    }
    return (size_t)(end - text);
}
