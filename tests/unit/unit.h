#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <check.h>

/* Each test program defines this, and main.c runs what it adds. */
void add_tests(TCase *cases);

#endif
