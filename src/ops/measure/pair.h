/* The one or two operands of a measurement. */
#ifndef OPS_MEASURE_PAIR_H
#define OPS_MEASURE_PAIR_H

#include "ops/op.h"

typedef struct {
    stream *inputs[2]; /* fresh; the second is NULL if the first holds both signals */
    double rate;       /* 0 if there is none */
    fftk_precision precision;
} pair;

/* Opens the call's inputs, each under a watch: see watch.h. Without --precision, a measurement that
 * `is_delicate` works in double. Images, which --axes stands for, may be flat anywhere. */
bool pair_open(invocation *call, bool is_delicate, pair *both);

/* The input that holds operand 0 or 1. */
static inline stream *pair_input(const pair *both, size_t operand) {
    return both->inputs[both->inputs[1] != NULL ? operand : 0];
}

static inline const char *pair_name(const pair *both, size_t operand) {
    return pair_input(both, operand)->name;
}

/* The working type, which is complex if either input is. */
dtype pair_type(const pair *both);

/* Makes two inputs of the first two signals of one, which lie along its `leading` axes. It must
 * not be empty. */
bool pair_split(pair *both, size_t leading);

/* Refuses one input that has fewer than two `signals`. */
bool pair_check_count(const pair *both, size_t signals);

/* The first input, with the signal of a second one below its own. It ends with the shorter. NULL
 * after a failure. */
stream *pair_join(const pair *both);

#endif
