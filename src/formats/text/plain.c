/* The common field, a plain decimal number, with strtod's result. glibc's strtod alone takes as
 * long over such a field as all of numpy.loadtxt does. */
#include <float.h>
#include <stdint.h>

#include "formats/text/fields.h"

enum { MOST_DIGITS = 19, MOST_EXPONENT_DIGITS = 3, EXACT_POWERS = 23, EXTENDED_POWERS = 28 };

static const long double powers_of_ten[EXTENDED_POWERS] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

/* Converting one of those costs more than the arithmetic. */
static const double exact_powers[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char *scan_digits(const char *at, uint64_t *digits) {
    uint64_t value = *digits;
    for (; is_digit(*at); at++) {
        value = 10 * value + (uint64_t)(*at - '0');
    }
    *digits = value;
    return at;
}

/* digits · 10^scale. If both factors are exact, one operation rounds correctly. With x86's extended
 * type there is a second rounding, which can err only from halfway between two doubles. */
static inline bool scale_exactly(uint64_t digits, ptrdiff_t scale, double *value) {
    const size_t power = (size_t)(scale < 0 ? -scale : scale);
    if (FLT_EVAL_METHOD == 0 && digits >> DBL_MANT_DIG == 0 && power < EXACT_POWERS) {
        const double factor = exact_powers[power];
        *value = scale < 0 ? (double)digits / factor : (double)digits * factor;
        return true;
    }
    if (LDBL_MANT_DIG != 64 || power >= EXTENDED_POWERS) {
        return false;
    }
    const long double wide = scale < 0 ? (long double)digits / powers_of_ten[power]
                                       : (long double)digits * powers_of_ten[power];
    *value = (double)wide;
    const long double mirrored = wide + (wide - *value);
    return mirrored == wide || mirrored != (double)mirrored;
}

/* Gives the end of the number, or NULL if it is not a plain one. */
static inline __attribute__((always_inline)) const char *
scan_number(const char *text, bool decimal_comma, text_number *number) {
    static const double signs[] = {1, -1}; /* a branch would guess wrong half of the time */
    const char *whole = text + is_sign(*text);
    uint64_t digits = 0;
    const char *mark = scan_digits(whole, &digits);
    *number = (text_number){.has_comma = decimal_comma && *mark == ',' && is_digit(mark[1])};
    const bool has_fraction = *mark == '.' || number->has_comma;
    const char *end = has_fraction ? scan_digits(mark + 1, &digits) : mark;
    if (mark == whole || end - whole - has_fraction > MOST_DIGITS) {
        return NULL;
    }
    ptrdiff_t scale = mark + has_fraction - end;
    if (*end == 'e' || *end == 'E') {
        const char *first = end + 1 + is_sign(end[1]);
        uint64_t exponent = 0;
        end = scan_digits(first, &exponent);
        if (end == first || end - first > MOST_EXPONENT_DIGITS) {
            return NULL;
        }
        scale += (1 - 2 * (ptrdiff_t)(first[-1] == '-')) * (ptrdiff_t)exponent;
    }
    double size = 0;
    if (!scale_exactly(digits, scale, &size)) {
        return NULL;
    }
    number->parts[0] = size * signs[*text == '-'];
    return end;
}

bool next_plain_number(text_span *rest, char separator, bool decimal_comma, text_span *field,
                       text_number *number) {
    const char *start = rest->start;
    if (start == NULL) {
        return false;
    }
    while (start < rest->end && *start == ' ') {
        start++;
    }
    const char *end =
        start == rest->end ? NULL : scan_number(start, decimal_comma && separator != ',', number);
    if (end == NULL || end > rest->end || (end < rest->end && *end != separator)) {
        return false;
    }
    *field = (text_span){start, end};
    rest->start = end < rest->end ? end + 1 : NULL;
    return true;
}

static inline __attribute__((always_inline)) const char *
scan_row(const char *text, char separator, bool decimal_comma, size_t count, double *values) {
    const char *at = text;
    for (size_t i = 0; i < count; i++) {
        text_number number;
        while (*at == ' ') {
            at++;
        }
        const char *start = at;
        at = scan_number(at, decimal_comma, &number);
        if (at == NULL || (*at != separator && i + 1 < count) ||
            (decimal_comma && !number.has_comma && span_has((text_span){start, at}, '.'))) {
            return NULL;
        }
        values[i] = number.parts[0];
        at += *at == separator && separator != SEPARATOR_NONE;
    }
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

const char *scan_plain_row(const char *text, char separator, char mark, size_t count,
                           double *values) {
    return mark == ',' ? scan_row(text, separator, true, count, values)
                       : scan_row(text, separator, false, count, values);
}
