/* A number that is typed where a file could be named. */
#ifndef FORMATS_NUMBER_H
#define FORMATS_NUMBER_H

#include "data/stream.h"

/* Whether the word is a level such as -6dB, and then the amplitude that it stands for. */
bool word_is_decibels(const char *word, double *amplitude);

/* Real or complex, as in a text file, or in decibels. */
bool word_is_number(const char *word);

/* For such a word: a tensor with no axes, in double precision. NULL after a failure. */
stream *number_open(const char *word, const resources *limits);

#endif
