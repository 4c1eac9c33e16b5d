/* Takes out of a line, in place, what only dresses its numbers. */
#ifndef FORMATS_TEXT_TIDY_H
#define FORMATS_TEXT_TIDY_H

#include "formats/text/fields.h"

/* Whether most lines of this text stand wholly in quotes, with several fields inside. */
bool lines_are_quoted(const char *text);

/* The line ends in a NUL, also afterwards. Gives its new length. */
size_t tidy_line(char *line, size_t length, bool may_be_quoted);

#endif
