#include "ops/measure/watch.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "data/signals.h"
#include "data/stream.h"
#include "ops/old/deliver.h"
#include "signal/kernels.h"
#include "signal/measure/clipping.h"

/* A flat top further below the peak than this is chance. */
static const double NEAR_PEAK = 0.99;

struct watch {
    stream *input;
    dtype type;
    size_t stride;   /* in reals, from a sample to the next of its signal */
    size_t position; /* in a stream */
    pthread_mutex_t noting;
    double peak, clipped_at;
};

static bool inspect(watch *self, const void *elements, size_t count) {
    const stream *info = self->input;
    clipping_search search = {.values = elements,
                              .precision = dtype_precision(self->type),
                              .count = self->type.is_complex ? 2 * count : count,
                              .stride = self->stride,
                              .encoding = info->origin.type};
    search.peak = signal_kernels_for(search.precision)->peak(elements, search.count);
    if (!isfinite(search.peak)) {
        return report_fail(self->input->limits->report,
                           "%s: a NaN or an infinity cannot be measured; leave it out with --start "
                           "or --duration",
                           info->name);
    }
    (void)pthread_mutex_lock(&self->noting);
    self->peak = fmax(self->peak, search.peak);
    const bool matters = search.peak > self->clipped_at && search.peak >= NEAR_PEAK * self->peak;
    (void)pthread_mutex_unlock(&self->noting);
    if (matters && clipping_found(&search)) {
        (void)pthread_mutex_lock(&self->noting);
        self->clipped_at = fmax(self->clipped_at, search.peak);
        (void)pthread_mutex_unlock(&self->noting);
    }
    return true;
}

static bool fetch_watched(void *context, void *elements, size_t first, size_t count, size_t *got) {
    watch *self = context;
    *got = count;
    if (stream_is_seekable(self->input)) {
        return stream_read_at(self->input, self->type, elements, first, count) &&
               inspect(self, elements, count);
    }
    const bool well =
        (first == self->position || stream_skip(self->input, first - self->position)) &&
        stream_read(self->input, self->type, elements, count, got);
    self->position = first + *got;
    return well && inspect(self, elements, *got);
}

bool watch_add(stream **input, fftk_precision precision, watch **added) {
    static const old_methods methods = {.fetch = fetch_watched};
    const resources *limits = (*input)->limits;
    stream info = **input;
    watch *self = malloc(sizeof *self);
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    info.layout.type = dtype_working(precision, info.layout.type.is_complex);
    const size_t interleaved = info.layout.order == ORDER_F ? signals_count(&info.layout) : 1;
    *self = (watch){.input = *input,
                    .type = info.layout.type,
                    .stride = interleaved * (info.layout.type.is_complex ? 2 : 1),
                    .noting = PTHREAD_MUTEX_INITIALIZER};
    *added = self;
    return source_wrap(input, &info, stream_is_seekable(*input), &methods, self, limits);
}

void watch_warn(const watch *seen) {
    if (seen != NULL && seen->clipped_at > 0 && seen->clipped_at >= NEAR_PEAK * seen->peak) {
        report_warn(
            seen->input->limits->report,
            "%s: the signal is clipped at %.4g, and the result is that of the clipped signal",
            seen->input->name, seen->clipped_at);
    }
}

void watch_free(watch *seen) {
    if (seen != NULL) {
        (void)pthread_mutex_destroy(&seen->noting);
        free(seen);
    }
}
