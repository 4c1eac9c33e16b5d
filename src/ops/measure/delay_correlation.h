/* The sums Σ a[n + lag]·conj(b[n]) of the two operands, for a range of lags. */
#ifndef OPS_MEASURE_DELAY_CORRELATION_H
#define OPS_MEASURE_DELAY_CORRELATION_H

#include "ops/measure/delay_operands.h"

/* Whitening needs so many more lags at each end of a range that leaves some out. */
enum { WHITENING_MARGIN = 4096 };

typedef struct {
    ptrdiff_t first[LAG_AXES];
    size_t count[LAG_AXES];
} lag_range;

typedef struct {
    lag_range range;
    stream *sums;    /* settled, for each lag in C order */
    double rounding; /* of a sum at most, over the root of the product of the operands' energies */
} correlation;

typedef enum {
    SUMS_EXACT,
    SUMS_QUICK,    /* in the operands' own precision, if they are large */
    SUMS_WHITENED, /* the same, with all frequencies given one weight */
} sums_kind;

/* Replaces what `result` held, which may be all zero. The operands must overlap at every lag. A
 * range that is short beside two signals takes memory for that range alone. */
bool delay_correlate(const delay_operands *operands, const lag_range *range, sums_kind kind,
                     correlation *result);

#endif
