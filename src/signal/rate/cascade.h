/* How a change of rate is divided into legs, and each leg into frames.
 *
 * One leg has the sharp filter, and works next to the lower rate. If the other rate is far higher,
 * legs with gentle filters bridge the rest in powers of two, so that no frame is long. */
#ifndef SIGNAL_RATE_CASCADE_H
#define SIGNAL_RATE_CASCADE_H

#include "signal/framing.h"
#include "signal/rate/ratio.h"
#include "signal/rate/slope.h"

typedef enum {
    LEG_COPY,         /* the rates are equal */
    LEG_EXACT,        /* the inverse transform gives the results */
    LEG_INTERPOLATED, /* it gives twice as many samples as the band needs, and they fall between */
} leg_method;

typedef struct {
    leg_method method;
    rate_ratio ratio;
    slope filter;
    framing cut; /* a frame gives the results that fall in the hop after its padding */
    size_t inverse_size;
} rate_leg;

enum { MOST_LEGS = 9 }; /* for RATIO_LIMIT */

typedef struct {
    size_t count;
    rate_leg legs[MOST_LEGS];
} cascade;

/* It depends on nothing else, such as the signal's length, since the frames decide the rounding. */
cascade cascade_plan(rate_ratio ratio, double in_rate, fftk_precision precision, edge_rule ends);

#endif
