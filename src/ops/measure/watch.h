/* Looks at the samples as a measurement reads them, for what would make its answer worthless. */
#ifndef OPS_MEASURE_WATCH_H
#define OPS_MEASURE_WATCH_H

#include "data/stream.h"

typedef struct watch watch;

/* Wraps a fresh source, as a stage does. Reading a NaN or an infinity from it is a failure. The
 * caller frees the watch, also after a failure, once the source is closed. */
bool watch_add(stream **input, fftk_precision precision, watch **added);

/* Warns if what was read is clipped. Both take NULL. */
void watch_warn(const watch *seen);
void watch_free(watch *seen);

#endif
