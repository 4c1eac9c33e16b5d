/* The two signals or images whose delay is sought, each about its mean and scaled to about 1. */
#ifndef OPS_MEASURE_DELAY_OPERANDS_H
#define OPS_MEASURE_DELAY_OPERANDS_H

#include "data/run/rows.h"
#include "ops/measure/delay_ledger.h"
#include "ops/measure/pair.h"

typedef struct {
    size_t before, after;
} margins;

typedef struct {
    stream *samples;       /* in C order, with only the axes of the delay; read them in any order */
    double offset[2];      /* is taken from the real and the imaginary parts… */
    int exponent;          /* …and they are then divided by 2^exponent */
    margins cut[LAG_AXES]; /* so many samples at the ends of each of its axes become 0 */
    double energy;         /* as it is scaled */
    const ledger *book;    /* the same, and uncut */
} delay_operand;

typedef struct {
    delay_operand parts[2];
    dtype type; /* a working one */
    size_t axes;
    size_t shapes[2][LAG_AXES]; /* with leading ones */
    size_t listed[LAG_AXES];    /* where in those shapes each of the chosen axes is */
    size_t numbers[LAG_AXES];   /* and which axis of the first input it was */
} delay_operands;

/* No axes means the last. Signals along other axes are averaged, with a warning. */
bool delay_operands_find(pair *both, const axis_list *axes, delay_operands *found);

/* An operand as it is scaled and cut now, in double; or NULL. If it `fades`, it does so in and out
 * along each axis. */
stream *delay_operands_open(const delay_operands *found, size_t operand, bool fades);

/* Lets an open operand come in the type that it will be read as, if that is as exact. */
void delay_operand_narrow(stream *operand, dtype type);

/* Elements of an open operand, which has zeros about it. */
bool delay_operand_read(stream *operand, double *values, ptrdiff_t first, size_t count);

/* By how many samples the two overlap along an axis of their shapes. */
size_t delay_operands_shared(const delay_operands *found, size_t axis, ptrdiff_t lag);

/* Hands on what overlaps at those lags, in C order and in double, with an element for a row. */
bool delay_operands_pass(const delay_operands *found, const double lags[LAG_AXES],
                         bool (*gather)(void *context, const row_block *rows), void *context);

/* The share of the overlap that in effect carries the sum at those lags: 1 for steady signals, and
 * little where bursts meet. Chance raises a coefficient by the inverse of its root. */
bool delay_operands_evenness(const delay_operands *found, const double lags[LAG_AXES],
                             double *evenness);

/* Reads an operand for its sums at each lag of the box. The caller frees sums->cells. */
bool delay_operands_overlap(const delay_operands *found, size_t operand, const lag_box *box,
                            overlap *sums);

#endif
