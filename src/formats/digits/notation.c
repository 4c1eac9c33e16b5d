#include "formats/digits/notation.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Copies have a fixed length, which is much quicker than the exact one. */
enum { MOST_DIGITS = 20, LEAST_PLAIN_EXPONENT = -4 };

static inline void print_two_digits(char *text, uint32_t value) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    memcpy(text, pairs + 2 * (size_t)value, 2);
}

static inline void print_eight_digits(char *text, uint32_t value) {
    const uint32_t high = value / 10000;
    const uint32_t low = value % 10000;
    print_two_digits(text, high / 100);
    print_two_digits(text + 2, high % 100);
    print_two_digits(text + 4, low / 100);
    print_two_digits(text + 6, low % 100);
}

char *print_unsigned(char *text, uint64_t value) {
    char digits[2 * MOST_DIGITS] = {0};
    char *first = digits + MOST_DIGITS;
    do {
        first -= 2;
        print_two_digits(first, (uint32_t)(value % 100));
        value /= 100;
    } while (value != 0);
    first += *first == '0';
    memcpy(text, first, MOST_DIGITS);
    return text + (digits + MOST_DIGITS - first);
}

char *print_signed(char *text, int64_t value) {
    *text = '-';
    return value < 0 ? print_unsigned(text + 1, -(uint64_t)value)
                     : print_unsigned(text, (uint64_t)value);
}

/* Gives the count of digits without the zeros at their end. */
static int spell_digits(char *text, uint64_t digits, bool is_single) {
    enum { EIGHT_DIGITS = 100000000 };
    const int places = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    const uint32_t last = (uint32_t)(digits % EIGHT_DIGITS);
    uint32_t leading = (uint32_t)(digits / EIGHT_DIGITS);
    print_eight_digits(text + places - 8, last);
    if (!is_single) {
        print_eight_digits(text + 1, leading % EIGHT_DIGITS);
        leading /= EIGHT_DIGITS;
    }
    text[0] = (char)('0' + leading);
    int count = last == 0 ? places - 8 : places;
    while (text[count - 1] == '0') {
        count--;
    }
    return count;
}

static char *place_point(char *text, const char *digits, int count, int before_point) {
    memcpy(text, digits, MOST_DIGITS);
    if (count <= before_point) {
        return text + before_point;
    }
    text[before_point] = '.';
    memcpy(text + before_point + 1, digits + before_point, MOST_DIGITS);
    return text + count + 1;
}

static char *print_exponent(char *text, int exponent) {
    const uint32_t size = (uint32_t)abs(exponent);
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    if (size >= 100) {
        *text++ = (char)('0' + size / 100);
    }
    print_two_digits(text, size % 100);
    return text + 2;
}

static char *print_decimal(char *text, decimal number, bool is_single) {
    char digits[2 * MOST_DIGITS] = {0};
    const int count = spell_digits(digits, number.digits, is_single);
    if (number.exponent < LEAST_PLAIN_EXPONENT || number.exponent >= number.precision) {
        return print_exponent(place_point(text, digits, count, 1), number.exponent);
    }
    if (number.exponent >= 0) {
        return place_point(text, digits, count, number.exponent + 1);
    }
    memcpy(text, "0.000", sizeof "0.000");
    text += 1 - number.exponent;
    memcpy(text, digits, MOST_DIGITS);
    return text + count;
}

/* The C library has as many bits as a near tie needs. */
static char *print_by_trial(char *text, double value, bool is_single) {
    const int most = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int precision = most - 2;; precision++) {
        const int length = snprintf(text, NUMBER_BYTES - 1, "%.*g", precision, value);
        const double read = strtod(text, NULL);
        if (precision == most || (is_single ? (float)read : read) == value) {
            return text + length;
        }
    }
}

char *print_real(char *text, const power_table *powers, double value, bool is_single) {
    if (isnan(value)) {
        return stpcpy(text, "nan");
    }
    *text = '-';
    text += signbit(value) != 0;
    const double size = fabs(value);
    if (size == 0 || isinf(size)) {
        return stpcpy(text, size == 0 ? "0" : "inf");
    }
    decimal rounded;
    return decimal_round(powers, size, is_single, &rounded)
               ? print_decimal(text, rounded, is_single)
               : print_by_trial(text, size, is_single);
}
