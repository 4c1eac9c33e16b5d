/* Stamps of evenly spaced samples that were rounded so coarsely that they seem to have gaps. */
#ifndef FORMATS_TEXT_ROUNDING_H
#define FORMATS_TEXT_ROUNDING_H

#include "formats/text/table.h"

/* `times` has the table's times, rising from 0. *step becomes the true step if rounding explains
 * all of them, and else 0. */
bool rounding_find_step(const table *in, cell_store *times, double *step);

#endif
