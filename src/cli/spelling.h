/* Finding the name that a misspelt word was meant to be. */
#ifndef CLI_SPELLING_H
#define CLI_SPELLING_H

#include <stddef.h>

/* Starts zeroed but for `typed`, whose end is its first '='. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} suggestion;

/* Of names that are as near as each other, the first stays. */
void suggestion_consider(suggestion *guess, const char *name);

#endif
