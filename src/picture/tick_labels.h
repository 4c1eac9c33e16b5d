/* How the values on an axis are written. */
#ifndef PICTURE_TICK_LABELS_H
#define PICTURE_TICK_LABELS_H

#include <stdbool.h>

#include "picture/ticks.h"

/* Whether times `step` apart on this axis are written as on a clock. */
bool labels_use_clock(const axis *along, double step);

/* For multiples of `step`: all in one unit, with the same number of decimals. */
void label_even_caption(const axis *along, double step, char caption[CAPTION_BYTES]);
void label_even(const axis *along, double step, double value, char label[TICK_LABEL_BYTES]);

/* For values decades apart: each with a prefix of its own, as in 500, 1k, 2k. */
void label_spread_caption(const axis *along, char caption[CAPTION_BYTES]);
void label_spread(const axis *along, double value, char label[TICK_LABEL_BYTES]);

#endif
