/* The options that make a command's tensor out of its input's: --channel, --in-pairs, --mono,
 * --start, --duration, --rate and --axis. */
#ifndef DATA_VIEWS_SELECTION_H
#define DATA_VIEWS_SELECTION_H

#include "data/stream.h"

/* All zero takes the input as it is. */
typedef struct {
    const char *channels; /* as typed */
    bool pairs, mono;
    bool mixes_in_double;
    double start, duration;
    double rate;           /* overrides the input's own */
    bool is_result_rate;   /* of an inverse: the rate labels no input that lacks one */
    bool takes_signals;    /* so their axis is moved to the end, and a doubtful one is refused */
    const ptrdiff_t *axis; /* or NULL: the one that stands for time */
} selection;

/* How a file holds its tensor. */
typedef struct file_form {
    bool has_no_shape;  /* so pairs are neighbours, and not a last axis */
    bool has_columns;   /* signals lie side by side, as in audio and text */
    bool is_table;      /* a single row or column is 1-D */
    bool labels_pairs;  /* the label of an axis of pairs is already that of the values */
    bool marks_missing; /* a NaN is a value that the file says is missing */
    bool has_picked;    /* the format's reader has applied --channel */
} file_form;

/* *time_axis, unless that is NULL, becomes the place from which the signals' axis was moved to the
 * end, or NO_AXIS. */
bool selection_apply(stream *input, const selection *asked, const file_form *form,
                     size_t *time_axis);

/* Makes the axis a time at that rate, with a warning about `input` if it had another. */
void selection_set_rate(const stream *input, axis_label *time, double rate);

#endif
