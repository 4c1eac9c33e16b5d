#include "cli/host.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "unit/unit.h"

/* Each directory in tests/hosts holds the few files of /proc and /sys that matter. */
static void enter_hosts(void) {
    const char *top = getenv("top_srcdir");
    ck_assert_msg(top != NULL, "set top_srcdir to the top of the source tree");
    ck_assert_int_eq(chdir(top), 0);
}
#define HOST(name) "tests/hosts/" name

static const size_t mebibyte = 1048576;

START_TEST(version_2_limits_come_from_any_group_above) {
    ck_assert_uint_eq(host_memory(HOST("cgroup2")), 96 * mebibyte);
    ck_assert_uint_eq(host_cpus(HOST("cgroup2")), 1);
}
END_TEST

START_TEST(version_1_limits_are_found_where_a_container_hides_the_path) {
    ck_assert_uint_eq(host_memory(HOST("cgroup1")), 80 * mebibyte);
    ck_assert_uint_eq(host_cpus(HOST("cgroup1")), 1);
}
END_TEST

START_TEST(a_group_without_limits_changes_nothing) {
    ck_assert_uint_gt(host_memory(HOST("unlimited")), 96 * mebibyte);
    ck_assert_uint_eq(host_memory(HOST("unlimited")), host_memory(HOST("missing")));
    ck_assert_uint_eq(host_cpus(HOST("unlimited")), host_cpus(HOST("missing")));
}
END_TEST

START_TEST(ulimit_bounds_the_memory) {
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &before), 0);
    const struct rlimit capped = {.rlim_cur = 90 * mebibyte, .rlim_max = before.rlim_max};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &capped), 0);
    const size_t found = host_memory(HOST("missing"));
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &before), 0);
    ck_assert_uint_eq(found, 90 * mebibyte);
}
END_TEST

/* Each new thread has a stack of 1 MiB, whatever ulimit -s says. */
START_TEST(the_stacks_of_the_threads_fit_an_eighth_of_a_ulimit) {
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &before), 0);
    const struct rlimit capped = {.rlim_cur = 80 * mebibyte, .rlim_max = before.rlim_max};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &capped), 0);
    const unsigned of_many = host_fit_threads(64);
    const unsigned of_few = host_fit_threads(3);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &before), 0);
    ck_assert_uint_eq(of_many, 11);
    ck_assert_uint_eq(of_few, 3);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_checked_fixture(cases, enter_hosts, NULL);
    tcase_add_test(cases, version_2_limits_come_from_any_group_above);
    tcase_add_test(cases, version_1_limits_are_found_where_a_container_hides_the_path);
    tcase_add_test(cases, a_group_without_limits_changes_nothing);
    tcase_add_test(cases, ulimit_bounds_the_memory);
    tcase_add_test(cases, the_stacks_of_the_threads_fit_an_eighth_of_a_ulimit);
}
