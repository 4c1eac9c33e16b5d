#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "unit/unit.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

void add_tick_tests(TCase *cases);
void add_figure_tests(TCase *cases);

#endif
