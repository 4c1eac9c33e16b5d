/* Planning runs no trials, so there is nothing to remember. Wisdom is read only to find its end. */
#ifndef FFTW_WISDOM_H
#define FFTW_WISDOM_H

#include <stdbool.h>
#include <stdio.h>

#include "base/private.h"

/* Each says whether the text starts with a whole list of wisdom, and reads no further. */
bool wisdom_read(int (*read_char)(void *data), void *data) PRIVATE(wisdom_read);
bool wisdom_read_file(FILE *file) PRIVATE(wisdom_read_file);
bool wisdom_read_path(const char *path) PRIVATE(wisdom_read_path);
bool wisdom_read_string(const char *text) PRIVATE(wisdom_read_string);

bool wisdom_write_path(const char *text, const char *path) PRIVATE(wisdom_write_path);

#endif
