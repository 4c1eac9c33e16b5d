/* Real factors, laid out so that one loop multiplies real or complex samples by them. */
#ifndef SIGNAL_WEIGHTS_H
#define SIGNAL_WEIGHTS_H

#include "base/memo.h"
#include "base/memory.h"
#include "signal/window.h"
#include "tensor/dtype.h"

/* `count` elements of a working type, with each value in every part. The caller frees them. NULL
 * if there is no memory. */
void *weights_for(dtype type, const double *values, size_t count);

/* A window in that layout. */
typedef struct {
    double sum, energy, reach; /* Σw, Σw² and Σ|w| */
    _Alignas(CACHE_LINE) char weights[];
} window_table;

/* For memo_return. NULL if there is no memory. */
const window_table *window_table_borrow(memo *tables, const window *taper, size_t size, dtype type);

static inline const double *window_table_doubles(const window_table *table) {
    return (const double *)(const void *)table->weights;
}

/* Where the tables that follow from a window may be kept: a few numbers do not tell given weights.
 */
static inline memo *window_memo(memo *tables, const window *taper) {
    return taper->kind == WINDOW_GIVEN ? NULL : tables;
}

#endif
