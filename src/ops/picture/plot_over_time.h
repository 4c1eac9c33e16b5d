/* The tables of --every, in which several rows have one time. */
#ifndef OPS_PICTURE_PLOT_OVER_TIME_H
#define OPS_PICTURE_PLOT_OVER_TIME_H

#include "data/stream.h"

/* Turns the table of `bands --every` into levels as (signals, bands, times). A few bands are named,
 * and so become lines. Any other input stays as it is. It must know its length. */
bool plot_arrange_bands(stream *table);

#endif
