/* Spectra and tones of samples that are not evenly spaced, by fitting sinusoids to them as they
 * lie. A sample that is not finite is missing. */
#ifndef OPS_ANALYSIS_UNEVEN_H
#define OPS_ANALYSIS_UNEVEN_H

#include "ops/analysis/band.h"
#include "ops/analysis/peaks_search.h"
#include "signal/periodogram.h"
#include "signal/tone_fit.h"

/* The frequencies that are tried lie this many to each 1/duration. */
enum { UNEVEN_OVERSAMPLING = 5 };

/* It lasts until the job ends. */
typedef struct {
    stream *input;
    band range; /* `low` and `high` are those that the times allow with no --fmax */
    size_t signals, length;
    double duration;
    double step; /* the time that one sample stands for */

    /* The caller sets the frequencies and the tolerance, before the first signal. */
    periodogram_spec grid;

    /* Of the signal that was last chosen, which is divided by `scale` and less its mean. */
    uneven_signal signal;
    double scale, mean[2];
    periodogram *search; /* NULL if it has too few samples */

    /* The rest is private. */
    double *times, *values, *kept_times;
} uneven;

/* Opens an input of a command that can fit. If it is one to fit, all of it is read into *fit, which
 * is otherwise NULL. */
stream *uneven_open(invocation *call, const char *path, uneven **fit);

/* Sets the frequencies to the whole steps from `low` to `high`, or refuses so many. */
bool uneven_plan(uneven *self, double low, double high, double tolerance);

bool uneven_choose(uneven *self, size_t signal);

/* With `fills_list`, tones that could be chance are listed too. The list starts zeroed. */
bool uneven_peaks(uneven *self, const peaks_request *request, bool fills_list, peak_list *list);

#endif
