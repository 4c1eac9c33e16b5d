/* Looks at the samples as a measurement reads them, for what would make its answer worthless. */
#ifndef OPS_MEASURE_WATCH_H
#define OPS_MEASURE_WATCH_H

#include "data/stream.h"

/* Shows a stream that nothing has read yet in a working type. Reading a NaN or an infinity from it
 * is a failure. If it `minds_clipping`, its `finish` warns of flat tops in what was read. */
bool stream_watch(stream *self, fftk_precision precision, bool minds_clipping);

#endif
