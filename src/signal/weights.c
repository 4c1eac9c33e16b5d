#include "signal/weights.h"

#include "base/checked.h"
#include "base/memory.h"

void *weights_for(dtype type, const double *values, size_t count) {
    const size_t parts = type.is_complex ? 2 : 1;
    void *weights = memory_allocate(size_mul(count, dtype_size(type)));
    for (size_t i = 0; weights != NULL && i < count; i++) {
        for (size_t at = i * parts; at < (i + 1) * parts; at++) {
            if (type.part == SCALAR_FLOAT32) {
                ((float *)weights)[at] = (float)values[i];
            } else {
                ((double *)weights)[at] = values[i];
            }
        }
    }
    return weights;
}
