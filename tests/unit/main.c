#include <stdlib.h>

#include "unit/unit.h"

/* Only there to end a hang: sanitizers and emulators slow a test many times. */
enum { TIMEOUT_SECONDS = 1800 };

int main(void) {
    TCase *cases = tcase_create("cases");
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    add_tests(cases);
    Suite *suite = suite_create("fftk");
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
