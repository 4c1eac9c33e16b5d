/* What a picture says of its input. */
#ifndef OPS_PICTURE_CAPTIONS_H
#define OPS_PICTURE_CAPTIONS_H

#include "data/stream.h"
#include "picture/axis.h"

/* Whether the places of an axis are separate signals, and not steps of a quantity. */
bool caption_lists_signals(const axis_label *label);

/* The name and the unit of an axis, with no ends yet. `plain_name` is for one with no name. False
 * for no memory. */
bool caption_axis(const resources *limits, const axis_label *label, size_t length,
                  const char *plain_name, axis *along);

/* The same for the whole of the last axis, which counts samples if it has no rate; and for
 * frequencies in `unit`, with no ends yet. */
bool caption_time(const stream *input, axis *along);
bool caption_frequency(const resources *limits, const char *unit, axis_scale scale, axis *along);

/* Whether a unit needs brackets before it is squared, or divides another. */
bool caption_unit_is_compound(const char *unit);

/* The unit of the samples: `given` (--unit) if that is not NULL, or else the one that all the
 * input's signals have. NULL for none. */
const char *caption_unit(const stream *input, const char *given);

/* What a quantity is measured in, if the samples are in V. */
typedef enum {
    MEASURE_AMPLITUDE,         /* V */
    MEASURE_POWER,             /* V² */
    MEASURE_DENSITY,           /* V²/Hz */
    MEASURE_DENSITY_PER_CYCLE, /* V², for an input with no rate */
} measure;

typedef struct {
    char text[200];
} caption_text;

/* The name of an axis, such as "Amplitude (V)", "Power (dB re 1 V²)" or, with a `unit` of NULL,
 * "Power density (dB/Hz)". */
caption_text caption_quantity(const char *name, measure kind, const char *unit, bool in_decibels);

/* One place of an axis, such as "left", "Channel 2" or "440 Hz". */
caption_text caption_place(const axis_label *label, size_t length, size_t place);

/* Such as "[0, 1]", for an index that counts through the first `axes` axes in C order. */
caption_text caption_index(const layout *tensor, size_t axes, size_t index);

/* A name for each signal, in C order: its own, or else its place. NULL for no memory. */
const char *const *caption_signals(const stream *input);

#endif
