/* How an option names a column: by number, or by what the header calls it. */
#ifndef IO_VIEWS_COLUMN_NAMES_H
#define IO_VIEWS_COLUMN_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* False unless the word is all digits. */
bool column_number(const char *word, size_t *number);

/* Gives how many names match, in any letter case, and the index of the last. If none is the whole
 * word, a unit in brackets after it is passed over. `names` may be NULL. */
size_t columns_named(char *const *names, size_t count, const char *word, size_t *index);

#endif
