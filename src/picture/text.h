/* Users' text, made safe to draw. */
#ifndef PICTURE_TEXT_H
#define PICTURE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* A copy, which the caller frees, that is valid UTF-8 and valid in XML: white space becomes a
 * space, and what is no printable character becomes U+FFFD. NULL if there is no memory. */
char *text_clean(const char *text, size_t bytes);

/* The start of the character after the one at `text`. */
const char *text_next(const char *text);

/* In characters. */
size_t text_length(const char *text);

/* Whether clean text has a script that runs from right to left, or joins or reorders its letters.
 */
bool text_needs_shaping(const char *text);

#endif
