/* The impulse response that turns a stimulus into a response. */
#ifndef JOBS_MEASURE_DECONVOLVE_H
#define JOBS_MEASURE_DECONVOLVE_H

#include "io/sink.h"
#include "jobs/measure/pair.h"

/* The response is the first operand. The stimulus has one signal, or as many as the response. The
 * result is a source, which the caller closes before the inputs. */
bool deconvolve_run(const pair *both, double floor_db, source **result);

#endif
