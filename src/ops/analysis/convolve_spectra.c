/* Three transforms and a product, padded so that nothing wraps round. Each is the job that the
 * command of that name runs, and so goes out of core where it must. */
#include <math.h>

#include "data/run/headroom.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/analysis/convolve.h"
#include "ops/old/deliver.h"
#include "ops/tensor/elementwise.h"
#include "ops/transform/execute.h"
#include "signal/frame_fft.h"
#include "tensor/broadcast.h"

/* The transform of a tensor of this shape along the convolved axes, or back to the result. */
static operation padded_transform(const convolve_task *task, const size_t *shape,
                                  fftk_direction direction) {
    const convolution *shapes = &task->shapes;
    const bool forward = direction == FFTK_FORWARD;
    const fftk_kind real_kind = forward ? FFTK_R2C : FFTK_C2R;
    operation transform = {.kind = task->type.is_complex ? FFTK_C2C : real_kind,
                           .direction = direction,
                           .type = {task->type.part, true},
                           .rank = shapes->rank};
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        transform.halved = shapes->convolved[axis] ? axis : transform.halved;
    }
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        transform.axes[axis] = operation_idle_axis(shape[axis]);
        if (!shapes->convolved[axis]) {
            continue;
        }
        const size_t size = frame_fft_good_size(shapes->a[axis] + shapes->b[axis] - 1);
        const size_t bins =
            axis == transform.halved && !task->type.is_complex ? size / 2 + 1 : size;
        const kept_range kept = convolution_range(shapes->mode, shapes->a[axis], shapes->b[axis]);
        /* Conjugating B's spectrum reverses B about its start, which moves the result back. */
        const size_t first = kept.first + (shapes->correlate ? size - (shapes->b[axis] - 1) : 0);
        transform.axes[axis] = (operation_axis){
            .before = forward ? placement_resize(shape[axis], size) : placement_resize(bins, bins),
            .after = forward ? placement_resize(bins, bins)
                             : (placement){size, kept.count, kept.count, first % size, 0},
            .transformed = true,
            .size = size,
        };
    }
    return transform;
}

/* The powers of two that keep each spectrum within the type, and their product too. */
static bool choose_exponents(const convolve_task *task, int exponents[2]) {
    double a = 0;
    double b = 0;
    if (!headroom_peak(task->a, task->type, &a) || !headroom_peak(task->b, task->type, &b)) {
        return false;
    }
    const operation transform = padded_transform(task, task->shapes.a, FFTK_FORWARD);
    const int bits = operation_growth(&transform) + HEADROOM_SPARE_BITS;
    exponents[0] = scaling_excess(task->type, a, bits);
    const int of_a = isnormal(a) ? ilogb(a) - exponents[0] + bits : 0;
    exponents[1] = scaling_excess(task->type, b, of_a > 0 ? bits + of_a : bits);
    return true;
}

static bool take_spectrum(const convolve_task *task, stream *input, complex_part part, int exponent,
                          stream **spectrum) {
    const layout raised = broadcast_raised(&input->layout, task->shapes.rank);
    operation transform = padded_transform(task, raised.shape, FFTK_FORWARD);
    transform.input_exponent = exponent;
    const destination held = {.into = spectrum, .request = {.part = part, .order = raised.order}};
    return stream_reshape(input, &raised) && execute_operation(&transform, false, input, &held);
}

bool convolve_by_spectra(const convolve_task *task) {
    stream *product = NULL;
    stream *other = NULL;
    int exponents[2];
    bool well =
        choose_exponents(task, exponents) &&
        take_spectrum(task, task->a, PART_WHOLE, exponents[0], &product) &&
        take_spectrum(task, task->b, task->shapes.correlate ? PART_CONJ : PART_WHOLE, exponents[1],
                      &other) &&
        stream_combine(product, other, ARITHMETIC_MULTIPLY, dtype_precision(task->type), ORDER_C) &&
        stream_settle(product);
    if (well) {
        operation back = padded_transform(task, product->layout.shape, FFTK_INVERSE);
        back.output_exponent = exponents[0] + exponents[1];
        well = execute_operation(&back, false, product, task->target);
    }
    stream_close(product);
    return well;
}
