/* The arithmetic of units. */
#ifndef DATA_UNITS_H
#define DATA_UNITS_H

#include "data/stream.h"

/* Multiplies each signal's unit by a power of that of the last axis. If either is unknown, so is
 * the product. A name that holds the unit changes too. */
bool units_times_axis(stream *signal, int power);

#endif
