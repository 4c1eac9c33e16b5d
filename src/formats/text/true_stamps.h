/* Whether uneven stamps tell when the samples were taken, or only when they were written down. */
#ifndef FORMATS_TEXT_TRUE_STAMPS_H
#define FORMATS_TEXT_TRUE_STAMPS_H

#include "formats/text/table.h"

/* Whether the steps of `times` are no whole numbers of ticks, as those of a coarse clock are. */
bool stamps_miss_ticks(cell_store *times, double tick, bool *do_miss);

/* Whether a signal is further along where its stamp is late, and the jitter about the usual `step`
 * is enough to change a tone. */
bool values_follow_stamps(table *in, double step, bool *do_follow);

#endif
