/* convolve --resample: the second input is a response, and keeps its gain at the new rate.
 *
 * So its samples are scaled by the ratio of the rates. It also gets a margin at each end for the
 * ringing of the resampler, which holds much of the gain of a response that starts at once. */
#ifndef OPS_SIGNAL_CONVOLVE_RESAMPLE_H
#define OPS_SIGNAL_CONVOLVE_RESAMPLE_H

#include "ops/signal/convolve_methods.h"

/* All zero is none. */
typedef struct {
    size_t samples;     /* at each end of B */
    size_t axis;        /* of the result */
    size_t padding;     /* at each end of A */
    convolve_mode mode; /* that was asked for */
} response_margin;

/* For a task whose axes are chosen. B's labels are those that it would have with no margin. */
bool response_resample(convolve_task *task, double rate, response_margin *margin);

/* The first pads A and changes the mode, so that the margin changes neither the length of the
 * result nor its place in time. The second gives the shapes that there would have been without it.
 */
bool response_margin_add(convolve_task *task, response_margin *margin);
void response_margin_remove(convolution *shapes, const response_margin *margin);

#endif
