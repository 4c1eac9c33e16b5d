/* How an option names a column: by number, or by what the header calls it. */
#ifndef DATA_VIEWS_COLUMN_NAMES_H
#define DATA_VIEWS_COLUMN_NAMES_H

#include "data/stream.h"

typedef struct {
    const char *const *names; /* may be NULL */
    const char *const *units; /* likewise */
    size_t count;
} column_list;

/* False unless the word is all digits. */
bool column_number(const char *word, size_t *number);

/* Gives how many names match, in its letter case or else in any, and the index of the last. If none
 * is the whole word, a unit in brackets after it is passed over, and then the units themselves are
 * tried. */
size_t columns_named(const column_list *all, const char *word, size_t *index);

/* The column that a word of this option names. "name=2" and "number=2" say which a 2 is. */
bool columns_find(const column_list *all, const char *option, const char *word, const stream *input,
                  size_t *index);

/* The columns that --channel lists. The caller frees *picks, even after a failure. */
bool columns_pick(const column_list *all, const char *typed, const stream *input, size_t **picks,
                  size_t *count);

#endif
