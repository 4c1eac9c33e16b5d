/* Frequencies and bands that a user lists. */
#ifndef SIGNAL_FREQUENCY_LIST_H
#define SIGNAL_FREQUENCY_LIST_H

#include <stddef.h>

enum { MOST_LISTED = 64 };

typedef struct {
    size_t count;
    double values[MOST_LISTED];
} frequency_list;

typedef struct {
    double low, high; /* low is below high */
} band_edges;

typedef struct {
    size_t count;
    band_edges values[MOST_LISTED];
} band_list;

#endif
