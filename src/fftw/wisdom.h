/* Wisdom is a list: a heading that names one build of FFTW, and then an entry for each problem.
 * The stand-in has no use for it, but keeps it, so that a program saves what it has loaded. */
#ifndef FFTW_WISDOM_H
#define FFTW_WISDOM_H

#include <stdbool.h>
#include <stdio.h>

#include "base/private.h"

/* Reads one list, and no further. `label` is the word for its precision, such as "fftw_wisdom".
 * The caller frees the text. NULL if there is no such list, or no memory. */
char *wisdom_read(const char *label, int (*read_char)(void *data), void *data) PRIVATE(wisdom_read);

/* Readers for it. `cursor` is the address of a pointer into a string. */
int wisdom_next_in_file(void *file) PRIVATE(wisdom_next_in_file);
int wisdom_next_in_string(void *cursor) PRIVATE(wisdom_next_in_string);

/* Both accept NULL, which has no entries and no heading. */
bool wisdom_has_entries(const char *list) PRIVATE(wisdom_has_entries);
bool wisdom_same_build(const char *list, const char *other) PRIVATE(wisdom_same_build);

/* Adds the entries that `*kept` lacks. A list has one heading, so entries from another build take
 * the place of those that were kept. False, with no change, if there is no memory. */
bool wisdom_merge(char **kept, const char *added) PRIVATE(wisdom_merge);

/* A list with no entries leaves a file of such wisdom as it is. */
bool wisdom_save(const char *label, const char *list, const char *path) PRIVATE(wisdom_save);

#endif
