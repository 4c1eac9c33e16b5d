/* Undoes convolve --mode same. */
#ifndef OPS_MEASURE_DECONVOLVE_SAME_H
#define OPS_MEASURE_DECONVOLVE_SAME_H

#include "ops/measure/pair.h"

/* Makes the response the result, along its last `axes`. The operands are as for quotient_take. It
 * works in memory, and refuses what is beyond the budget. */
bool undo_same(const pair *both, size_t axes, double floor_db);

#endif
