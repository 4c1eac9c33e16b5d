#include "signal/weights.h"

#include <math.h>

#include "base/checked.h"

static void lay_out(dtype type, const double *values, size_t count, void *weights) {
    const size_t parts = type.is_complex ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = i * parts; at < (i + 1) * parts; at++) {
            if (type.part == SCALAR_FLOAT32) {
                ((float *)weights)[at] = (float)values[i];
            } else {
                ((double *)weights)[at] = values[i];
            }
        }
    }
}

void *weights_for(dtype type, const double *values, size_t count) {
    void *weights = memory_allocate(size_mul(count, dtype_size(type)));
    if (weights != NULL) {
        lay_out(type, values, count, weights);
    }
    return weights;
}

typedef struct {
    memo *tables;
    const window *taper;
    size_t size;
    dtype type;
} window_order;

static bool fill_exact(const void *context, void *memory) {
    const window_order *order = context;
    window_table *table = memory;
    double *weights = (double *)(void *)table->weights;
    window_fill(order->taper, order->size, weights);
    long double sum = 0;
    long double energy = 0;
    double reach = 0;
    for (size_t i = 0; i < order->size; i++) {
        sum += weights[i];
        energy += weights[i] * weights[i];
        reach += fabs(weights[i]);
    }
    *table = (window_table){(double)sum, (double)energy, reach};
    return true;
}

static bool fill_from_exact(const void *context, void *memory) {
    const window_order *order = context;
    window_table *table = memory;
    const window_table *exact = window_table_borrow(order->tables, order->taper, order->size,
                                                    dtype_working(FFTK_DOUBLE, false));
    if (exact == NULL) {
        return false;
    }
    *table = *exact;
    lay_out(order->type, window_table_doubles(exact), order->size, table->weights);
    memo_return(exact);
    return true;
}

const window_table *window_table_borrow(memo *tables, const window *taper, size_t size,
                                        dtype type) {
    const bool is_exact = type.part == SCALAR_FLOAT64 && !type.is_complex;
    const memo_order order = {
        is_exact ? fill_exact : fill_from_exact,
        &(window_order){tables, taper, size, type},
        {taper->kind, (double)taper->length, taper->beta, (double)size, type.part, type.is_complex},
        size_add(sizeof(window_table), size_mul(size, dtype_size(type)))};
    return memo_borrow(window_memo(tables, taper), &order);
}
