#include <complex.h>
#include <math.h>

#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/moving/moving.h"
#include "ops/moving/place.h"
#include "ops/tensor/elementwise.h"
#include "ops/transform/execute.h"

typedef struct {
    const char *by;
    axis_list axes;
} roll_options;

static const option_row rows[] = {
    {VALUE("by", "LIST", VALUE_TEXT, roll_options, by,
           "how far to move along each axis, such as 3, -2.25 or 10ms")},
    {VALUE("axes", "LIST", VALUE_AXES, roll_options, axes, "the axes to roll (default: the last)")},
};

/* The factors exp(−2πi · k · shift / length) that delay each bin k of a transform. */
typedef struct {
    size_t length;
    double shift;
    bool is_real;
} phase_ramp;

/* Each factor is made from the one before, and anew so often, before rounding has added up. */
enum { RAMP_RUN = 16 };

static bool fetch_ramp(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const phase_ramp *ramp = self->state;
    const double angle = -2 * M_PI * ramp->shift / (double)ramp->length;
    const double complex turn = cexp(I * angle);
    const size_t negatives = ramp->length - ramp->length / 2;
    double complex factor = 1;
    for (size_t bin = first - first % RAMP_RUN; bin < first + count; bin++) {
        const double cycles = bin < negatives ? (double)bin : -(double)(ramp->length - bin);
        factor = bin % RAMP_RUN == 0 || bin == negatives ? cexp(I * angle * cycles) : factor * turn;
        if (bin >= first) { /* a real signal has only a cosine at half the rate */
            double *parts = (double *)elements + 2 * (bin - first);
            parts[0] = creal(factor);
            parts[1] = ramp->is_real && 2 * bin == ramp->length ? 0 : cimag(factor);
        }
    }
    *got = count;
    return true;
}

static stream *open_ramp(const stream *spectrum, size_t axis, phase_ramp wanted) {
    static const stream_methods methods = {.fetch = fetch_ramp};
    stream *ramp = stream_create(spectrum->name, spectrum->limits);
    phase_ramp *state = ramp == NULL ? NULL : stream_wrap(ramp, &methods, sizeof *state);
    if (state == NULL) {
        return NULL;
    }
    *state = wanted;
    ramp->layout = spectrum->layout;
    ramp->layout.type = dtype_working(FFTK_DOUBLE, true);
    for (size_t other = 0; other < ramp->layout.rank; other++) {
        ramp->layout.shape[other] = other == axis ? ramp->layout.shape[other] : 1;
    }
    return ramp;
}

static bool transform_axis(stream *signal, size_t axis, const phase_ramp *ramp,
                           fftk_direction direction, fftk_precision precision) {
    const fftk_kind real_kind = direction == FFTK_FORWARD ? FFTK_R2C : FFTK_C2R;
    operation along = {.kind = ramp->is_real ? real_kind : FFTK_C2C,
                       .direction = direction,
                       .norm = FFTK_NORM_FORWARD, /* so the spectrum of a finite signal is finite */
                       .type = dtype_working(precision, true),
                       .halved = axis,
                       .rank = signal->layout.rank};
    for (size_t other = 0; other < along.rank; other++) {
        along.axes[other] = other != axis   ? operation_idle_axis(signal->layout.shape[other])
                            : ramp->is_real ? operation_halved_axis(real_kind, ramp->length)
                                            : operation_plain_axis(ramp->length);
    }
    return transform_stream(signal, &along, signal->layout.order);
}

static bool shift_by_fraction(stream *signal, size_t axis, double shift, fftk_precision precision) {
    const phase_ramp wanted = {signal->layout.shape[axis], shift, !signal->layout.type.is_complex};
    const tensor_labels labels = signal->labels;
    if (labels.axes[axis].names != NULL) {
        return stream_fail(signal, "--by: axis %zu holds names, which move only by whole places",
                           axis);
    }
    if (layout_elements(&signal->layout) == 0) {
        return stream_convert(signal, dtype_working(precision, !wanted.is_real));
    }
    stream *ramp = transform_axis(signal, axis, &wanted, FFTK_FORWARD, precision)
                       ? open_ramp(signal, axis, wanted)
                       : NULL;
    const bool well =
        ramp != NULL &&
        stream_combine(signal, ramp, ARITHMETIC_MULTIPLY, precision, signal->layout.order) &&
        transform_axis(signal, axis, &wanted, FFTK_INVERSE, precision);
    signal->labels = labels;
    return well;
}

/* The whole places move exactly, and only the fraction is left to the transform. */
static bool roll_axis(const invocation *call, stream *input, size_t axis, double shift) {
    if (shift != 0 && input->layout.shape[axis] == LENGTH_UNKNOWN && !stream_learn_shape(input)) {
        return false;
    }
    const double length = fmax((double)input->layout.shape[axis], 1);
    const double whole = fmod(round(shift), length);
    return stream_roll(input, axis, (size_t)(whole < 0 ? whole + length : whole)) &&
           (shift == round(shift) || shift_by_fraction(input, axis, shift - round(shift),
                                                       call_precision(call, input, NULL)));
}

static stream *open_roll(invocation *call) {
    const roll_options *options = call->options;
    if (options->by == NULL) {
        return call_failure(call, "roll needs --by, such as --by 3 or --by -10ms");
    }
    word_list by;
    axis_set axes;
    stream *input = call_input(call, 0);
    bool well = input != NULL && words_split(&call->limits, "by", options->by, ',', &by) &&
                moving_axes(input, &options->axes, by.count, &axes);
    for (size_t i = 0; well && i < axes.count; i++) {
        const char *word = NULL;
        double shift = 0;
        bool has_unit = false;
        well = word_for_axis(input, "by", &by, &axes, i, &word) &&
               distance_read(input, axes.values[i], "by", word, &shift, &has_unit) &&
               roll_axis(call, input, axes.values[i], shift);
    }
    return well ? moving_result(call, input) : NULL;
}

const op roll_op = {
    .name = "roll",
    .summary = "move elements round an axis, also by a fraction",
    .description = "A positive distance moves them toward the end, and those that leave come back\n"
                   "at the start. A fraction of a step shifts by the Fourier series, and gives a\n"
                   "floating type. The coordinates stay where they are.",
    .examples = EXAMPLES("fftk roll speech.wav --by -2.25 -o earlier.wav",
                         "fftk roll image.npy --by 10,-4 -o moved.npy"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, roll_options, 0),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_roll,
};
