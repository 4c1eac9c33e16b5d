/* The C library is the judge: its %g, at the first precision that its strtod reads back. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/digits/notation.h"
#include "unit/unit.h"

enum { RANDOM_COUNT = 60000 };

static power_table powers;

static void fill_powers(void) {
    power_table_fill(&powers);
}

static uint64_t next_random(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

static void check_text(char *got, char *end, const char *wanted) {
    *end = '\0';
    if (strcmp(got, wanted) != 0) {
        ck_abort_msg("%s is written as %s", wanted, got);
    }
}

static void check_real(double given, bool is_single) {
    const double value = is_single ? (float)given : given;
    const int most = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    char wanted[NUMBER_BYTES] = "nan";
    for (int precision = most - 2; !isnan(value) && precision <= most; precision++) {
        (void)snprintf(wanted, sizeof wanted, "%.*g", precision, value);
        const double read = strtod(wanted, NULL);
        if ((is_single ? (float)read : read) == value) {
            break;
        }
    }
    char got[NUMBER_BYTES];
    check_text(got, print_real(got, &powers, value, is_single), wanted);
}

static void check_with_neighbours(double value) {
    for (int side = -1; side <= 1; side += 2) {
        check_real(side * value, false);
        check_real(side * value, true);
        check_real(nextafter(value, side * HUGE_VAL), false);
        check_real(nextafterf((float)value, (float)side * HUGE_VALF), true);
    }
}

START_TEST(numbers_at_every_edge) {
    static const double edges[] = {0, NAN, INFINITY, DBL_MAX, FLT_MAX, 7.038531e-26, 8.589973e9};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        check_with_neighbours(edges[i]);
    }
    for (int power = DBL_MIN_EXP - DBL_MANT_DIG; power < DBL_MAX_EXP; power++) {
        check_with_neighbours(ldexp(1, power));
    }
    for (int power = DBL_MIN_10_EXP - DBL_DIG; power <= DBL_MAX_10_EXP; power++) {
        check_with_neighbours(pow(10, power));
    }
}
END_TEST

START_TEST(numbers_of_any_bits) {
    uint64_t state = 1;
    for (int i = 0; i < RANDOM_COUNT; i++) {
        const uint64_t bits = next_random(&state);
        double wide = 0;
        float narrow = 0;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        check_real(wide, false);
        check_real(narrow, true);
    }
}
END_TEST

/* Short binary fractions and large whole numbers are the ones that fall on ties. */
START_TEST(numbers_of_few_bits) {
    uint64_t state = 2;
    for (int i = 0; i < RANDOM_COUNT; i++) {
        const double value = ldexp((double)(next_random(&state) >> (11 + i % 53)), i % 90 - 60);
        check_real(value, false);
        check_real(value, true);
    }
}
END_TEST

START_TEST(ordinary_numbers_need_no_trials) {
    uint64_t state = 3;
    for (int i = 0; i < RANDOM_COUNT; i++) {
        const double value = ldexp((double)(next_random(&state) >> 11), i % 60 - 90);
        decimal rounded;
        if (!decimal_round(&powers, value, false, &rounded) ||
            !decimal_round(&powers, (float)value, true, &rounded)) {
            ck_abort_msg("%a is left to the C library", value);
        }
    }
}
END_TEST

START_TEST(integers_of_every_length) {
    for (int bits = 0; bits < 64; bits++) {
        const uint64_t values[] = {UINT64_MAX >> bits, (uint64_t)1 << bits, (uint64_t)bits * 10};
        for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
            char got[NUMBER_BYTES];
            char wanted[NUMBER_BYTES];
            (void)snprintf(wanted, sizeof wanted, "%" PRIu64, values[i]);
            check_text(got, print_unsigned(got, values[i]), wanted);
            (void)snprintf(wanted, sizeof wanted, "%" PRId64, (int64_t)values[i]);
            check_text(got, print_signed(got, (int64_t)values[i]), wanted);
        }
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_checked_fixture(cases, fill_powers, NULL);
    tcase_add_test(cases, numbers_at_every_edge);
    tcase_add_test(cases, numbers_of_any_bits);
    tcase_add_test(cases, numbers_of_few_bits);
    tcase_add_test(cases, ordinary_numbers_need_no_trials);
    tcase_add_test(cases, integers_of_every_length);
}
