#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "base/resources.h"
#include "unit/unit.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A file to draw in, and the limits to draw with. */
typedef struct {
    char path[32];
    report problems;
    resources limits;
} bench;

void set_up(bench *test);

/* Reads the file, and removes it. */
void take_text(const bench *test, char *text, size_t capacity);

void add_chart_tests(TCase *cases);
void add_tick_tests(TCase *cases);
void add_figure_tests(TCase *cases);

#endif
