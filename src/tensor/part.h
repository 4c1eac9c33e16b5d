/* What --part takes from each element. */
#ifndef TENSOR_PART_H
#define TENSOR_PART_H

#include "tensor/dtype.h"

typedef enum {
    PART_WHOLE,
    PART_REAL,
    PART_IMAG,
    PART_ABS,
    PART_POWER,
    PART_DB,
    PART_PHASE,
    PART_CONJ
} complex_part;

dtype part_result_type(complex_part part, dtype type);

/* `type` is a working type, real or complex. `to` may be `from`. */
void part_take(complex_part part, dtype type, void *to, const void *from, size_t count);

#endif
