/* A number that is typed where a file could be named. */
#ifndef IO_NUMBER_H
#define IO_NUMBER_H

#include "io/source.h"

/* Real or complex, as in a text file. */
bool word_is_number(const char *word);

/* For such a word: a tensor with no axes, in double precision. */
bool source_open_number(const char *word, const resources *limits, source **opened);

#endif
