#include "ops/signal/calculus_filters.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/signal/fir_stage.h"
#include "ops/signal/rate_change.h"
#include "signal/analog.h"

static const double LIVE_SECONDS = 0.1;

/* Below these, one filter is slow, and reaches too far past the ends for a good prediction. The
 * second is for a signal that may be live. */
static const double LOWEST_AT_ONE_RATE = 1e-4, LOWEST_STREAMED = 1e-5;

/* The slow part of an integral is then made at a rate this much lower. It takes over below
 * CROSSOVER cycles in one of its samples, where the filters at both rates span the same time. */
enum { SLOWER = 256 };
static const double CROSSOVER = 0.23874;

static bool write_taps(const void *context, size_t taps, const resources *limits, double *parts) {
    (void)limits;
    const calculus_filter *how = context;
    if (how->lowest > 0) {
        analog_integral(how->lowest, taps, 1 / how->rate, parts);
    } else {
        analog_slope(taps, how->rate, parts);
    }
    return true;
}

static bool apply(stream *signal, calculus_filter how, double lowest) {
    how.lowest = lowest;
    const size_t taps = lowest > 0 ? analog_integral_taps(lowest) : analog_slope_taps();
    const double hop = (double)taps + LIVE_SECONDS * fabs(how.rate);
    return fir_apply_design(
        signal, &(fir_design){.subject = lowest > 0 ? "the filter for --fmin" : "the filter",
                              .taps = taps,
                              .precision = how.precision,
                              .is_centred = true,
                              .ends = how.ends,
                              .longest_hop = (size_t)fmin(hop, (double)(SIZE_MAX / 4)),
                              .write_taps = write_taps,
                              .context = &how});
}

bool take_derivative(stream *signal, calculus_filter how) {
    return apply(signal, how, 0);
}

static bool fetch_sum(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const dtype type = self->layout.type;
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(type));
    void *terms = stream_chunk(self->limits, CHUNK_BYTES);
    bool well = terms != NULL;
    for (*got = 0; well && *got < count;) {
        const size_t run = size_min(count - *got, CHUNK_BYTES / dtype_size(type));
        char *sum = (char *)elements + *got * dtype_size(type);
        well = stream_read_at(self->inner, type, sum, first + *got, run) &&
               stream_read_at(*(stream **)self->state, type, terms, first + *got, run);
        if (well) {
            kernels->add(sum, terms, run << type.is_complex);
        }
        *got += run;
    }
    free(terms);
    return well;
}

static bool add_stream(stream *sum, stream *terms) {
    static const stream_methods methods = {.fetch = fetch_sum};
    stream **state = stream_reorder(terms, sum->layout.order) && stream_make_seekable(terms)
                         ? (stream **)stream_wrap(sum, &methods, sizeof(stream *))
                         : NULL;
    if (state == NULL) {
        return false;
    }
    *state = terms;
    return stream_keep(sum, terms);
}

static bool fetch_inner(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    return stream_fetch(self->inner, self->layout.type, elements, first, count, got);
}

/* Gives another reader of a signal that is now settled, or NULL. The signal itself is then a reader
 * too, so that it can change. */
static stream *fork_stream(stream *signal) {
    static const stream_methods methods = {.fetch = fetch_inner};
    return stream_settle(signal) && stream_wrap(signal, &methods, 1) != NULL
               ? stream_share(signal->inner)
               : NULL;
}

/* The slow part is the integral at the lower rate, less what the fast part holds of that. */
// NOLINTNEXTLINE(misc-no-recursion): each level is SLOWER times shorter
bool take_integral(stream *signal, calculus_filter how) {
    if (how.lowest >= (how.is_whole ? LOWEST_AT_ONE_RATE : LOWEST_STREAMED)) {
        return apply(signal, how, how.lowest);
    }
    stream *slow = fork_stream(signal);
    if (slow == NULL) {
        return false;
    }
    const size_t length = signals_length(&signal->layout);
    if (length < (size_t)SLOWER * SLOWER / 4) {
        return apply(signal, how, how.lowest);
    }
    *signals_axis(slow) = axis_of_time(SLOWER);
    const calculus_filter below = {how.rate / SLOWER, how.lowest * SLOWER, FFTK_DOUBLE, how.ends,
                                   true};
    calculus_filter negated = below;
    negated.rate = -below.rate;
    stream *twice =
        change_rate(slow, "--fmin", 1, FFTK_DOUBLE, how.ends) ? fork_stream(slow) : NULL;
    return twice != NULL && apply(twice, negated, CROSSOVER) && take_integral(slow, below) &&
           add_stream(slow, twice) && stream_settle(slow) &&
           change_rate(slow, "--fmin", SLOWER, how.precision, how.ends) &&
           stream_cut(slow, 0, length) && apply(signal, how, CROSSOVER / SLOWER) &&
           add_stream(signal, slow);
}
