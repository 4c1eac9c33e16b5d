/* The impulse response that turns a stimulus into a response. */
#ifndef OPS_MEASURE_DECONVOLVE_H
#define OPS_MEASURE_DECONVOLVE_H

#include "data/sink.h"
#include "ops/measure/pair.h"

/* The response is the first operand. The stimulus has one signal, or as many as the response. The
 * result is a source, which the caller closes before the inputs. */
bool deconvolve_run(const pair *both, double floor_db, stream **result);

#endif
