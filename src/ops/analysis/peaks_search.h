/* The strongest tones of one stream. */
#ifndef OPS_ANALYSIS_PEAKS_SEARCH_H
#define OPS_ANALYSIS_PEAKS_SEARCH_H

#include "ops/analysis/welch.h"

typedef struct {
    size_t count;
    double spacing; /* the least between two listed frequencies */
    bool each;      /* a list for each signal, in place of one for all */
} peaks_request;

typedef struct {
    size_t signal;
    double frequency, amplitude;
} listed_peak;

typedef struct {
    listed_peak *rows; /* the caller frees them, whatever became of the search */
    size_t count;
    bool is_outweighed; /* in some list, by what is too slow to be a tone */
} peak_list;

/* Plans and runs an average whose options have been read. The list starts zeroed. */
bool peaks_measure(welch *average, const peaks_request *request, peak_list *list);

#endif
