#include "ops/signal/generate.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/stream.h"
#include "ops/old/deliver.h"
#include "ops/signal/fir_stage.h"
#include "signal/pinking.h"
#include "tensor/convert.h"

/* The filter for pink noise lasts about a second, or as long as a shorter signal. */
enum { FEWEST_PINK_TAPS = 16, USUAL_PINK_TAPS = 1 << 15, MOST_PINK_TAPS = 1 << 17 };

typedef struct {
    waveform wave;
    dtype type;
    size_t length;
} generator;

static bool fetch_made(void *context, void *elements, size_t first, size_t count, size_t *got) {
    const generator *self = context;
    double parts[2 * WAVE_RUN];
    for (*got = 0; *got < count;) {
        const size_t sample = (first + *got) % self->length;
        const size_t run =
            size_min(count - *got, size_min(self->length - sample, WAVE_RUN - sample % WAVE_RUN));
        waveform_fill(&self->wave, (first + *got) / self->length, sample, run, parts);
        convert(self->type, (char *)elements + *got * dtype_size(self->type),
                dtype_working(FFTK_DOUBLE, self->type.is_complex), parts, run, NULL);
        *got += run;
    }
    return true;
}

static bool design_pinking(const void *context, size_t taps, const resources *limits,
                           double *parts) {
    (void)context;
    return pinking_design(taps, limits, parts);
}

static size_t pinking_taps(const generate_request *request) {
    const size_t second = (size_t)fmin(fmax(request->rate, USUAL_PINK_TAPS), MOST_PINK_TAPS);
    const size_t wanted = size_min(second, signals_length(&request->tensor));
    size_t taps = FEWEST_PINK_TAPS;
    while (2 * taps <= wanted) {
        taps *= 2;
    }
    return taps;
}

/* Pink noise is filtered from white noise that starts earlier, so it has no onset. */
bool generate_open(const generate_request *request, const resources *limits, stream **made) {
    static const old_methods methods = {.fetch = fetch_made, .release = free};
    const bool is_filtered = request->is_pink && layout_elements(&request->tensor) > 0;
    const fir_request pinking = {.subject = "the filter for pink noise",
                                 .taps = is_filtered ? pinking_taps(request) : 1,
                                 .precision = dtype_precision(request->tensor.type),
                                 .longest_hop = SIZE_MAX,
                                 .design = design_pinking};
    stream info = {.name = "generate",
                   .layout = request->tensor,
                   .origin = {&no_format, "", request->tensor.type, ORDER_C}};
    info.labels.axes[info.layout.rank - 1] = axis_of_time(request->rate);
    info.layout.shape[info.layout.rank - 1] += pinking.taps - 1;
    generator *self = malloc(sizeof *self);
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    waveform_prepare(&self->wave, &request->wave);
    self->type = info.layout.type;
    self->length = signals_length(&info.layout);
    return source_wrap(made, &info, true, &methods, self, limits) &&
           (!is_filtered || fir_stage(*made, &pinking));
}
