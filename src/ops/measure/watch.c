#include "ops/measure/watch.h"

#include <math.h>
#include <stdatomic.h>

#include "data/signals.h"
#include "signal/kernels.h"
#include "signal/measure/clipping.h"

/* A flat top further below the peak than this is chance. */
static const double NEAR_PEAK = 0.99;

typedef struct {
    bool minds_clipping;
    size_t stride; /* in reals, from a sample to the next of its signal */
    _Atomic double peak, clipped_at;
} watch;

static void raise_to(_Atomic double *greatest, double value) {
    double known = atomic_load(greatest);
    while (value > known && !atomic_compare_exchange_weak(greatest, &known, value)) {
    }
}

static bool fetch_watched(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    watch *seen = self->state;
    const dtype type = self->layout.type;
    if (!stream_fetch(self->inner, type, elements, first, count, got)) {
        return false;
    }
    clipping_search search = {.values = elements,
                              .precision = dtype_precision(type),
                              .count = type.is_complex ? 2 * *got : *got,
                              .stride = seen->stride,
                              .encoding = self->origin.type};
    search.peak = signal_kernels_for(search.precision)->peak(elements, search.count);
    if (!isfinite(search.peak)) {
        return stream_fail(self, "a NaN or an infinity cannot be measured; leave it out with "
                                 "--start or --duration");
    }
    raise_to(&seen->peak, search.peak);
    if (seen->minds_clipping && search.peak > atomic_load(&seen->clipped_at) &&
        search.peak >= NEAR_PEAK * atomic_load(&seen->peak) && clipping_found(&search)) {
        raise_to(&seen->clipped_at, search.peak);
    }
    return true;
}

static bool warn_of_clipping(stream *self) {
    watch *seen = self->state;
    const double level = atomic_load(&seen->clipped_at);
    if (level > 0 && level >= NEAR_PEAK * atomic_load(&seen->peak)) {
        report_warn(
            self->limits->report,
            "%s: the signal is clipped at %.4g, and the result is that of the clipped signal",
            self->name, level);
    }
    return true;
}

bool stream_watch(stream *self, fftk_precision precision, bool minds_clipping) {
    static const stream_methods methods = {.fetch = fetch_watched, .finish = warn_of_clipping};
    watch *seen = stream_wrap(self, &methods, sizeof *seen);
    if (seen == NULL) {
        return false;
    }
    layout *tensor = &self->layout;
    tensor->type = dtype_working(precision, tensor->type.is_complex);
    seen->minds_clipping = minds_clipping;
    seen->stride =
        (tensor->order == ORDER_F ? signals_count(tensor) : 1) * (tensor->type.is_complex ? 2 : 1);
    return true;
}
