#include "signal/outline.h"

#include "base/checked.h"
#include "signal/kernels.h"

static void halve(outline *shape) {
    shape->count /= 2;
    shape->step *= 2;
    for (size_t i = 0; i < shape->count; i++) {
        shape->means[i] = shape->means[2 * i] / 2 + shape->means[2 * i + 1] / 2;
    }
}

void outline_add(outline *shape, fftk_precision precision, const void *samples, size_t count) {
    const signal_kernels *kernels = signal_kernels_for(precision);
    const size_t size = dtype_size(dtype_working(precision, false));
    for (size_t done = 0; done < count;) {
        const size_t run = size_min(count - done, shape->step - shape->summed);
        shape->sum += kernels->sum((const char *)samples + done * size, run);
        shape->summed += run;
        done += run;
        if (shape->summed == shape->step) {
            shape->means[shape->count++] = shape->sum / (double)shape->step;
            shape->sum = 0;
            shape->summed = 0;
        }
        if (shape->count == shape->capacity) {
            halve(shape);
        }
    }
}
