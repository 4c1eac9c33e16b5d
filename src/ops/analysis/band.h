/* The frequencies that an input can hold, and the options that say which of them are wanted. */
#ifndef OPS_ANALYSIS_BAND_H
#define OPS_ANALYSIS_BAND_H

#include "ops/op.h"

/* For an op's `shared` list: --fmin, --fmax and --center-freq. */
extern const option_set band_option_set;

/* In the inverse of the unit of the signals' axis. With no rate that is cycles per sample, and
 * `rate` is 1. */
typedef struct {
    bool two_sided, has_rate, is_in_hertz;
    const char *unit; /* or NULL */
    double rate, center;
    double low, high;
    double fmin, fmax; /* infinite where none is given */
} band;

bool call_band(const invocation *call, const stream *input, band *found);

/* What follows a frequency at the end of a message. */
const char *band_unit_words(const band *range);

/* Refuses `what`, such as an option, unless the frequencies are in hertz. */
bool band_require_hertz(const band *range, const stream *input, const char *what);

/* An axis of frequencies that are `span` / `per` apart. */
axis_label band_label(const band *range, double start, double span, double per);

/* For an input that has been read. If it has no rate, a warning follows once the call's result is
 * written. */
bool band_warn_of_no_rate(const band *range, stream *input);

#endif
