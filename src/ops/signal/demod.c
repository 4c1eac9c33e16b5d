/* Both kinds start from each sample's own angle, so the signal's level does not matter. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/stage.h"
#include "ops/inputs.h"
#include "ops/signal/fir_stage.h"
#include "signal/analog.h"
#include "signal/measure/measure_kernels.h"
#include "tensor/part.h"

typedef struct {
    double deviation, deemphasis;
} demod_options;

static const option_row rows[] = {
    {POSITIVE("deviation", "HZ", VALUE_FREQUENCY, demod_options, deviation,
              "the frequency that gives 1, such as 75k")},
    {POSITIVE("deemphasis", "TIME", VALUE_TIME, demod_options, deemphasis,
              "lower the treble with this time constant, such as 75us")},
};

enum { DEMOD_FM, DEMOD_PHASE };
static const choice kinds[] = {{"fm", DEMOD_FM}, {"phase", DEMOD_PHASE}, {0}};

enum { FRAME = 256 }; /* whole vectors */
static const double LIVE_SECONDS = 0.05;

/* Stands for the angle of a sample of 0, which has none. */
enum { NO_ANGLE = 64 };

typedef struct {
    dtype type;  /* of the samples */
    double gain; /* of a turn in radians */
} detector;

static void find_angles(const void *context, const frame_run *run) {
    const dtype type = ((const detector *)context)->type;
    part_take(PART_PHASE, type, run->out, run->samples, run->count * FRAME);
    measure_kernels_for(dtype_precision(type))
        ->mark_silent(run->out, run->samples, run->count * FRAME, NO_ANGLE);
}

/* The first sample has none before it, and so takes the second one's turn. */
static void find_turns(const void *context, const frame_run *run) {
    const detector *self = context;
    part_take(PART_PHASE, self->type, run->scratch, run->samples, run->count * FRAME + 1);
    measure_kernels_for(dtype_precision(self->type))
        ->turns(run->out, run->scratch, run->samples, run->count * FRAME, self->gain);
    if (run->first == 0) {
        const size_t size = dtype_size((dtype){self->type.part, false});
        memcpy(run->out, (char *)run->out + size, size);
    }
}

static size_t same_length(const void *context, size_t samples) {
    (void)context;
    return samples;
}

static bool detect(stream *signal, bool is_fm, detector how) {
    const stage_spec spec = {.type = how.type,
                             .cut = {.size = (size_t)FRAME + is_fm, .hop = FRAME, .before = is_fm},
                             .result_type = {how.type.part, false},
                             .steps = FRAME,
                             .length = same_length,
                             .scratch = {FRAME * sizeof(double), sizeof(double)},
                             .warns_of_non_finite = true,
                             .compute = is_fm ? find_turns : find_angles,
                             .context = arena_copy(signal->limits, &how, sizeof how)};
    signals_axis(signal)->center = 0;
    return spec.context != NULL && stage_add(signal, &spec);
}

/* Whole circles are counted apart from the angle, so that rounding does not add up. */
typedef struct {
    double angle;
    int64_t circles;
} winding;

typedef struct {
    size_t position;
    size_t width, period; /* the signals that are interleaved, and the elements of them all */
    winding *signals;
} unwrapper;

static void unwind(winding *state, double *angles, size_t count, size_t stride) {
    winding now = *state;
    for (size_t i = 0; i < count; i += stride) {
        if (angles[i] < NO_ANGLE) {
            const double turn = angles[i] - now.angle;
            now.circles += (turn < -M_PI) - (turn > M_PI);
            now.angle = angles[i];
        } else if (isnan(angles[i])) {
            continue;
        }
        angles[i] = now.angle + 2 * M_PI * (double)now.circles;
    }
    *state = now;
}

/* Elements that the reader skips must be counted too. They pass through its buffer. */
static bool fetch_unwrapped(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    unwrapper *state = self->state;
    for (*got = 0; *got < count;) {
        const bool skips = state->position < first;
        const size_t place = state->position % state->period;
        const size_t most = size_min(CHUNK_BYTES / sizeof(double), state->period - place);
        const size_t wanted =
            size_min(most, skips ? size_min(first - state->position, count) : count - *got);
        double *angles = (double *)elements + *got;
        size_t read = 0;
        if (!stream_read(self->inner, self->layout.type, angles, wanted, &read)) {
            return false;
        }
        for (size_t i = 0; i < size_min(state->width, read); i++) {
            winding *signal = &state->signals[(place + i) % state->width];
            *signal = place + i < state->width ? (winding){0} : *signal;
            unwind(signal, angles + i, read - i, state->width);
        }
        state->position += read;
        *got += skips ? 0 : read;
        if (read < wanted) {
            break;
        }
    }
    return true;
}

/* The result is double, since a phase grows without end. */
static bool unwrap(stream *angles) {
    static const stream_methods methods = {.fetch = fetch_unwrapped};
    unwrapper *state = stream_wrap(angles, &methods, sizeof *state);
    if (state == NULL) {
        return false;
    }
    layout *tensor = &angles->layout;
    tensor->type = dtype_working(FFTK_DOUBLE, false);
    angles->access = ACCESS_IN_ORDER;
    state->width = tensor->order == ORDER_F ? signals_count(tensor) : 1;
    state->period = size_mul(state->width, signals_length(tensor));
    state->signals = arena_allocate(angles->limits, state->width, sizeof *state->signals);
    return state->signals != NULL;
}

static bool write_lag(const void *time, size_t taps, const resources *limits, double *parts) {
    (void)limits;
    analog_lag(*(const double *)time, taps, parts);
    return true;
}

static bool deemphasize(stream *signal, double seconds) {
    const double time = seconds * signals_rate(signal);
    const size_t taps = analog_lag_taps(time);
    const double hop = (double)taps + LIVE_SECONDS * signals_rate(signal);
    return fir_apply_design(signal,
                            &(fir_design){.subject = "the filter for --deemphasis",
                                          .taps = taps,
                                          .precision = dtype_precision(signal->layout.type),
                                          .is_centred = true,
                                          .ends = EDGES_PREDICTED,
                                          .longest_hop = (size_t)fmin(hop, (double)(SIZE_MAX / 4)),
                                          .write_taps = write_lag,
                                          .context = &time});
}

static bool demodulate_fm(stream *signal, const demod_options *options, dtype type) {
    const double rate = signals_rate(signal);
    size_t length = 0;
    if (rate == 0) {
        return stream_fail(signal, "demod fm needs the sample rate; give --rate");
    }
    if (!signals_require_time_unit(signal, "demod fm") || !signals_measure(signal, 2, &length)) {
        return false;
    }
    if (length < 2) {
        return stream_fail(signal, "one sample has no frequency");
    }
    const bool is_scaled = options->deviation != 0;
    axis_label frequencies;
    if (!axis_of_frequency(signal->limits, signals_axis(signal), 1, &frequencies)) {
        return false;
    }
    labels_set_unit(&signal->labels, signal->layout.rank, is_scaled ? NULL : frequencies.unit);
    const double gain = rate / (2 * M_PI) / (is_scaled ? options->deviation : 1);
    return detect(signal, true, (detector){type, gain}) &&
           (options->deemphasis == 0 || deemphasize(signal, options->deemphasis));
}

static stream *open_demodulated(invocation *call) {
    const bool is_fm = call->kind->value == DEMOD_FM;
    stream *signal = is_fm || call_refuse(call, "deviation deemphasis", "is for demod fm")
                         ? call_input(call, 0)
                         : NULL;
    if (signal == NULL) {
        return NULL;
    }
    if (!signal->layout.type.is_complex) {
        return call_failure(call,
                            "%s: demod takes complex input, but this is real; put tune or hilbert "
                            "before it, or give --in-pairs if it holds I and Q",
                            signal->name);
    }
    const dtype type = dtype_working(call_precision(call, signal, NULL), true);
    labels_set_unit(&signal->labels, signal->layout.rank, "rad");
    const bool well = is_fm ? demodulate_fm(signal, call->options, type)
                            : detect(signal, false, (detector){.type = type}) && unwrap(signal);
    return well ? call_restore_axis(call, signal) : NULL;
}

const op demod_op = {
    .name = "demod",
    .summary = "the frequency or the phase of a complex signal",
    .description = "fm gives the frequency about the centre, in hertz or over --deviation. phase\n"
                   "gives the unwrapped phase in radians. Both keep the length, and stream.",
    .examples = EXAMPLES("fftk tune capture.cu8 -r 2.4M --freq -600k --out-rate 240k : demod fm -o "
                         "hertz.npy",
                         "fftk hilbert speech.wav : demod phase -o phase.npy"),
    .kinds = kinds,
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, demod_options, 0),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_demodulated,
};
