#include "cli/progress.h"

#include <stdint.h>

#include "unit/unit.h"

START_TEST(the_bar_waits_a_second_and_then_tells_the_time_left) {
    char line[PROGRESS_LINE_BYTES];
    progress_meter meter = progress_start(100);
    ck_assert(!progress_update(&meter, 100.9, 1, 100, line));
    ck_assert(progress_update(&meter, 130, 25, 100, line));
    ck_assert_str_eq(line, "[#######                       ] 25%, 1:30 left");
    ck_assert(!progress_update(&meter, 130.01, 26, 100, line));
    ck_assert(!progress_update(&meter, 200, 100, 100, line));
}
END_TEST

START_TEST(a_second_pass_is_timed_from_its_own_start) {
    char line[PROGRESS_LINE_BYTES];
    progress_meter meter = progress_start(0);
    ck_assert(!progress_update(&meter, 500, 8, 8, line));
    ck_assert(progress_update(&meter, 510, 4, 8, line));
    ck_assert_str_eq(line, "[###############               ] 50%, 0:10 left");
}
END_TEST

START_TEST(a_stream_shows_the_time_spent) {
    char line[PROGRESS_LINE_BYTES];
    progress_meter meter = progress_start(0);
    ck_assert(progress_update(&meter, 3725, 7, SIZE_MAX, line));
    ck_assert_str_eq(line, "working, 1:02:05 so far");
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, the_bar_waits_a_second_and_then_tells_the_time_left);
    tcase_add_test(cases, a_second_pass_is_timed_from_its_own_start);
    tcase_add_test(cases, a_stream_shows_the_time_spent);
}
