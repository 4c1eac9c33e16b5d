/* Users' text, made safe to print and to draw. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* A copy, which the caller frees, that is valid UTF-8 and valid in XML. White space becomes a
 * space, a byte outside UTF-8 is read as Latin-1, and what is no printable character becomes
 * U+FFFD. NULL if there is no memory. */
char *text_clean(const char *text, size_t bytes);

/* The same for a list, as one allocation. An entry of NULL stays so. */
char **texts_clean(const char *const *texts, size_t count);

/* Replaces such a list, unless it is NULL, by its clean copy. False if there is no memory. */
bool texts_make_clean(char ***texts, size_t count);

/* In place: a tab becomes a space, and any other byte of no printable character a '?'. */
void text_mask(char *text);

/* The start of the character after the one at `text`. */
const char *text_next(const char *text);

/* In characters. */
size_t text_length(const char *text);

/* Whether clean text has a script that runs from right to left, or joins or reorders its letters.
 */
bool text_needs_shaping(const char *text);

#endif
