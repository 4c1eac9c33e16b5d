/* The analytic signal is x + i·y, where y is x with each frequency a quarter turn behind. */
#include "ops/signal/hilbert.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/signal/hilbert_long.h"
#include "ops/signal/spectra.h"
#include "tensor/arithmetic.h"
#include "tensor/copy.h"
#include "tensor/overflow.h"
#include "tensor/part.h"

enum { TURNED_AT_ONCE = 256, JOINED_AT_ONCE = 8192, MAGNITUDE_FRAME = 64 };

/* The bins at 0 and at the Nyquist frequency become imaginary, and so the inverse drops them. */
static void turn_bins(const void *context, dtype type, void *bins, void *room, size_t first,
                      size_t count) {
    (void)context;
    (void)first;
    for (size_t i = 0; i < 2 * (size_t)TURNED_AT_ONCE; i++) {
        if (dtype_precision(type) == FFTK_DOUBLE) {
            ((double *)room)[i] = i % 2 == 0 ? 0.0 : -1.0;
        } else {
            ((float *)room)[i] = i % 2 == 0 ? 0.0F : -1.0F;
        }
    }
    for (size_t done = 0; done < count; done += TURNED_AT_ONCE) {
        char *some = (char *)bins + done * dtype_size(type);
        multiply(type, some, some, room, size_min(count - done, TURNED_AT_ONCE));
    }
}

/* Gives y, settled; or NULL. The spectrum is up to the length times the samples. */
static stream *quadrature_of(stream *signal, dtype type) {
    double peak = 0;
    if (!headroom_peak(signal, type, &peak) ||
        (!isfinite(peak) && !headroom_warn_of_non_finite(signal, type))) {
        return NULL;
    }
    const size_t last = signal->layout.rank - 1;
    const storage_order order = signal->layout.order;
    padding pad = {.type = type};
    kept_range kept[MAX_RANK] = {0};
    kept[last].count = pad.sizes[last] = signals_length(&signal->layout);
    const int exponent =
        scaling_excess(type, peak, scaling_growth(pad.sizes[last]) + HEADROOM_SPARE_BITS);
    stream *turned = stream_share(signal);
    return turned != NULL && spectrum_take(turned, &pad, exponent, order) &&
                   spectrum_combine(turned, NULL, &(bin_rule){.apply = turn_bins}) &&
                   spectrum_invert(turned, &pad, kept, exponent, order) && stream_settle(turned) &&
                   stream_reorder(turned, order)
               ? turned
               : NULL;
}

/* Gives whether the type holds them. */
static bool take_magnitudes(dtype type, void *magnitudes, const void *numbers, size_t count) {
    overflow_forget();
    part_take(PART_ABS, type, magnitudes, numbers, count);
    return !headroom_ran_out((dtype){type.part, false}, magnitudes, count, type, numbers, count);
}

/* `room` holds the two parts apart, and then joined. */
static bool join(stream *self, char *room, void *result, size_t first, size_t count) {
    stream *quadrature = *(stream **)self->state;
    const dtype type = quadrature->layout.type;
    const size_t size = dtype_size(type);
    const bool is_envelope = !self->layout.type.is_complex;
    void *joined = is_envelope ? room + 2 * count * size : result;
    if (!stream_read_at(self->inner, type, room, first, count) ||
        !stream_read_at(quadrature, type, room + count * size, first, count)) {
        return false;
    }
    copy_transposed(joined, 2, room, count, 2, count, size);
    return !is_envelope || take_magnitudes((dtype){type.part, true}, result, joined, count) ||
           headroom_refuse(type, self->limits->report);
}

static bool fetch_joined(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const dtype type = self->layout.type;
    char *room =
        stream_chunk(self->limits, 2 * dtype_size((dtype){type.part, true}) * JOINED_AT_ONCE);
    bool well = room != NULL;
    for (size_t done = 0; well && done < count; done += JOINED_AT_ONCE) {
        well = join(self, room, (char *)elements + done * dtype_size(type), first + done,
                    size_min(count - done, JOINED_AT_ONCE));
    }
    free(room);
    *got = count;
    return well;
}

bool make_analytic(stream *signal, bool is_envelope, fftk_precision precision) {
    static const stream_methods methods = {.fetch = fetch_joined};
    size_t length = 0;
    const dtype type = dtype_working(precision, false);
    bool is_long = false;
    if (!stream_settle(signal) || !signals_measure(signal, 1, &length) ||
        !make_long_analytic(signal, is_envelope, type, &is_long)) {
        return false;
    }
    if (is_long) {
        return true;
    }
    stream *quadrature = quadrature_of(signal, type);
    stream **state =
        quadrature == NULL ? NULL : (stream **)stream_wrap(signal, &methods, sizeof(stream *));
    if (state == NULL) {
        return false;
    }
    *state = quadrature;
    signal->layout.type = dtype_working(precision, !is_envelope);
    return stream_keep(signal, quadrature);
}

static void measure_frames(const void *type, const frame_run *run) {
    *run->overflows = !take_magnitudes(*(const dtype *)type, run->out, run->samples, run->steps);
}

static size_t same_length(const void *context, size_t samples) {
    (void)context;
    return samples;
}

/* The magnitude lies about 0 Hz, whatever the signal's centre was. */
static bool make_magnitude(stream *signal, fftk_precision precision) {
    static const dtype types[] = {
        [FFTK_SINGLE] = {SCALAR_FLOAT32, true}, [FFTK_DOUBLE] = {SCALAR_FLOAT64, true}};
    const stage_spec spec = {.type = types[precision],
                             .cut = {.size = MAGNITUDE_FRAME, .hop = MAGNITUDE_FRAME},
                             .result_type = dtype_working(precision, false),
                             .steps = MAGNITUDE_FRAME,
                             .length = same_length,
                             .warns_of_non_finite = true,
                             .compute = measure_frames,
                             .context = (void *)&types[precision]};
    signals_axis(signal)->center = 0;
    return stage_add(signal, &spec);
}

static stream *open_analytic(invocation *call) {
    const bool is_envelope = *(const bool *)call->op->variant;
    stream *signal = call_input(call, 0);
    if (signal == NULL) {
        return NULL;
    }
    const dtype type = signal->layout.type;
    if (type.is_complex && !is_envelope) {
        return call_failure(call,
                            "%s: hilbert takes real input, but this is complex (%s); use envelope "
                            "for its magnitude, or first cast --part real",
                            signal->name, dtype_name(type));
    }
    const fftk_precision precision = call_precision(call, signal, NULL);
    const bool well = type.is_complex ? make_magnitude(signal, precision)
                                      : make_analytic(signal, is_envelope, precision);
    return well ? call_restore_axis(call, signal) : NULL;
}

const op hilbert_op = {
    .name = "hilbert",
    .summary = "the analytic signal of a real one",
    .description = "As SciPy's hilbert, of the whole signal at any size. The real part is the\n"
                   "input, and the imaginary part is its Hilbert transform.",
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SIGNAL,
    .shared = SHARED(RESAMPLE_OPTION, PRECISION_OPTION),
    .examples = EXAMPLES("fftk hilbert speech.wav -o analytic.npy",
                         "fftk hilbert speech.wav --part phase -o phase.npy"),
    .variant = &(const bool){false},
    .open = open_analytic,
};

const op envelope_op = {
    .name = "envelope",
    .summary = "the magnitude of the analytic signal",
    .description = "The magnitude of SciPy's hilbert, of the whole signal at any size. A complex\n"
                   "signal gives its own magnitude, and streams.",
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SIGNAL,
    .shared = SHARED(RESAMPLE_OPTION, PRECISION_OPTION),
    .examples = EXAMPLES("fftk envelope speech.wav -o envelope.wav",
                         "fftk filter bearing.csv --band 1300,2300 : envelope : peaks -k 3"),
    .variant = &(const bool){true},
    .open = open_analytic,
};
