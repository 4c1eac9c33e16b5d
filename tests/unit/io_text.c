#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text/fields.h"
#include "unit/io.h"

/* Gives whether the fast path took the number. */
static bool check_against_strtod(const char *text) {
    text_span rest = {text, text + strlen(text)};
    text_span field;
    text_number number;
    if (!next_plain_number(&rest, ',', false, &field, &number)) {
        return false;
    }
    char *end = NULL;
    const double wanted = strtod(text, &end);
    if (*end != '\0' || number.parts[0] != wanted || signbit(number.parts[0]) != signbit(wanted)) {
        ck_abort_msg("%s is read as %.17g", text, number.parts[0]);
    }
    return true;
}

START_TEST(plain_numbers_are_rounded_as_by_strtod) {
    enum { COUNT = 300000 };
    uint64_t state = 1;
    size_t taken = 0;
    for (size_t i = 0; i < COUNT; i++) {
        char text[64];
        state = state * 6364136223846793005U + 1442695040888963407U;
        const int length = 1 + (int)(i % 21);
        char digits[32];
        (void)snprintf(digits, sizeof digits, "%020" PRIu64 "5", state);
        (void)snprintf(text, sizeof text, "%s%c.%.*se%d", i % 2 == 0 ? "" : "-", digits[1],
                       length - 1, digits + 2, (int)(state >> 58) - 20);
        taken += check_against_strtod(text);
    }
    ck_assert_uint_gt(taken, COUNT / 3);
}
END_TEST

START_TEST(the_fast_path_takes_nothing_that_strtod_reads_otherwise) {
    static const char *const texts[] = {"-0",
                                        "1e",
                                        "1e+",
                                        "-",
                                        ".",
                                        "1.2.3",
                                        "0x10",
                                        "1e0001",
                                        "9007199254740993",
                                        "18446744073709551617",
                                        "1e23",
                                        "1e-400",
                                        "5.",
                                        "1 2"};
    ck_assert(check_against_strtod(texts[0]));
    for (size_t i = 1; i < sizeof texts / sizeof texts[0]; i++) {
        (void)check_against_strtod(texts[i]);
    }
}
END_TEST

void add_text_tests(TCase *cases) {
    tcase_add_test(cases, plain_numbers_are_rounded_as_by_strtod);
    tcase_add_test(cases, the_fast_path_takes_nothing_that_strtod_reads_otherwise);
}
