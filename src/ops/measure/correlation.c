#include "ops/measure/correlation.h"

#include <math.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/views/view.h"
#include "ops/old/deliver.h"
#include "ops/transform/execute.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

static const dtype WIDE = {SCALAR_FLOAT64, true};

/* With no `counts`, the forward transform. */
static operation padded_operation(const padding *pad, const layout *given, const size_t *before,
                                  const size_t *counts) {
    const bool forward = counts == NULL;
    const fftk_kind real_kind = forward ? FFTK_R2C : FFTK_C2R;
    operation transform = {.kind = pad->type.is_complex ? FFTK_C2C : real_kind,
                           .direction = forward ? FFTK_FORWARD : FFTK_INVERSE,
                           .type = {pad->type.part, true},
                           .halved = given->rank - 1,
                           .rank = given->rank};
    const size_t idle = given->rank - pad->axes;
    for (size_t axis = 0; axis < idle; axis++) {
        transform.axes[axis] = operation_idle_axis(given->shape[axis]);
    }
    for (size_t i = 0; i < pad->axes; i++) {
        const size_t size = pad->sizes[i];
        const size_t bins = i + 1 == pad->axes && !pad->type.is_complex ? size / 2 + 1 : size;
        transform.axes[idle + i] = (operation_axis){
            .before = placement_resize(given->shape[idle + i], forward ? size : bins),
            .after = forward
                         ? placement_resize(bins, bins)
                         : (placement){size, counts[i], counts[i], (size - before[i]) % size, 0},
            .transformed = true,
            .size = size,
        };
    }
    return transform;
}

bool correlation_spectrum(const padding *pad, stream *input, int exponent, stream **spectrum) {
    operation forward = padded_operation(pad, &input->layout, NULL, NULL);
    forward.input_exponent = exponent;
    const destination held = {.into = spectrum};
    return stream_reorder(input, ORDER_C) && execute_operation(&forward, false, input, &held);
}

typedef struct {
    size_t bins; /* of a signal */
    double *peaks;
} peak_search;

/* The parts' peak scales the squares, so that they neither overflow nor vanish. */
static double greatest_magnitude(double *bins, size_t count) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const double part = kernels->peak(bins, 2 * count);
    if (part == 0 || !isfinite(part)) {
        return part == 0 ? 0 : INFINITY;
    }
    kernels->scale(bins, bins, 2 * count, -ilogb(part));
    kernels->power(bins, bins, count);
    return ldexp(sqrt(kernels->peak(bins, count)), ilogb(part));
}

static bool note_peaks(void *context, const row_block *part) {
    const peak_search *search = context;
    for (size_t done = 0; done < part->count;) {
        const size_t place = part->first + done;
        const size_t run = size_min(part->count - done, search->bins - place % search->bins);
        double *peak = &search->peaks[place / search->bins];
        *peak = fmax(*peak, greatest_magnitude((double *)part->inputs[0] + 2 * done, run));
        done += run;
    }
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the search writes to them */
bool correlation_peaks(stream *spectrum, size_t signals, double *peaks) {
    const size_t elements = layout_elements(&spectrum->layout);
    peak_search search = {elements / signals, peaks};
    const row_job job = {.inputs = {{spectrum, WIDE, 1}},
                         .rows = elements,
                         .gather = note_peaks,
                         .context = &search};
    return rows_run(&job, spectrum->limits);
}

typedef struct {
    bin_function *combine;
    void *context;
    dtype type;
} combination;

static bool combine_block(void *context, const row_block *part) {
    const combination *self = context;
    self->combine(self->context, part->inputs[0], part->inputs[1], part->first, part->count);
    if (part->out != part->inputs[0]) {
        convert(self->type, part->out, WIDE, part->inputs[0], part->count, NULL);
    }
    return true;
}

bool correlation_invert(const padding *pad, stream *const spectra[2], bin_function *combine,
                        void *context, const size_t *before, const size_t *counts, int exponent,
                        const destination *target) {
    const layout bins = spectra[0]->layout;
    const bool repeats = layout_elements(&spectra[1]->layout) < layout_elements(&bins);
    combination self = {combine, context, bins.type};
    const row_job job = {.inputs = {{spectra[0], WIDE, 1}, {spectra[1], WIDE, 1}},
                         .rows = layout_elements(&bins),
                         .out.each = dtype_equal(bins.type, WIDE) ? 0 : dtype_size(bins.type),
                         .compute = combine_block,
                         .context = &self};
    operation back = padded_operation(pad, &bins, before, counts);
    back.output_exponent = exponent;
    stream *product = NULL;
    const destination held = {.into = &product};
    const bool well = (!repeats || stream_broadcast(spectra[1], &bins)) &&
                      rows_write(&job, &bins, 1, &held, spectra[0]->limits) &&
                      execute_operation(&back, false, product, target);
    stream_close(product);
    return well;
}
