/* Gain, phase and coherence in three panels, against frequency. */
#ifndef PICTURE_BODE_H
#define PICTURE_BODE_H

#include "base/resources.h"
#include "picture/request.h"
#include "picture/value_limits.h"

typedef struct {
    axis frequencies;
    value_limits gains;
    size_t rows;
    const double *values; /* (4, rows): rising frequencies, dB, degrees and coherence */
} bode_plot;

bool bode_write(const bode_plot *plot, const picture_request *request, const resources *limits);

#endif
