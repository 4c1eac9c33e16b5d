/* The two signals or images whose delay is sought, each about its mean and scaled to about 1. */
#ifndef OPS_MEASURE_DELAY_OPERANDS_H
#define OPS_MEASURE_DELAY_OPERANDS_H

#include "ops/measure/component.h"
#include "ops/measure/pair.h"
#include "ops/transform/transform.h"
#include "signal/measure/overlap.h"

typedef struct {
    component parts[2];
    double energies[2]; /* as they are scaled */
    size_t axes;
    size_t shapes[2][LAG_AXES]; /* with leading ones */
    size_t listed[LAG_AXES];    /* where in those shapes each of the chosen axes is */
} delay_operands;

/* No axes means the last. Signals along other axes are averaged, with a warning. */
bool delay_operands_find(const pair *both, axis_choice axes, delay_operands *found);

/* Reads an operand for its sums at each lag of the box. The caller frees sums->cells. */
bool delay_operands_overlap(const delay_operands *found, size_t operand, const lag_box *box,
                            overlap *sums);

#endif
