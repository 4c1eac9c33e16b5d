#include "io/text/values.h"

#include "base/checked.h"
#include "tensor/convert.h"

bool values_open(table_values *values, const resources *limits) {
    values->limits = limits;
    values->type = (dtype){SCALAR_FLOAT64, false};
    return spool_open(0, limits, &values->store);
}

bool values_flush(table_values *values) {
    const size_t count = values->held_count;
    values->held_count = 0;
    return spool_append(values->store, values->held, count * sizeof(double));
}

static bool become_complex(table_values *values) {
    const dtype real = values->type;
    spool *widened = NULL;
    values->type.is_complex = true;
    bool copied = values_flush(values) && spool_open(0, values->limits, &widened);
    const size_t count = spool_size(values->store) / sizeof(double);
    double reals[HELD_VALUES / 2];
    for (size_t done = 0, step = 0; copied && done < count; done += step) {
        step = size_min(count - done, HELD_VALUES / 2);
        copied = spool_read_at(values->store, reals, done * sizeof(double), step * sizeof(double));
        if (copied) {
            convert(values->type, values->held, real, reals, step, NULL);
            copied = spool_append(widened, values->held, step * dtype_size(values->type));
        }
    }
    spool_close(values->store);
    values->store = widened;
    return copied;
}

bool values_add(table_values *values, const text_number *number) {
    if (number->is_complex && !values->type.is_complex && !become_complex(values)) {
        return false;
    }
    values->held[values->held_count++] = number->parts[0];
    if (values->type.is_complex) {
        values->held[values->held_count++] = number->parts[1];
    }
    return values->held_count < HELD_VALUES || values_flush(values);
}
