/* add, sub, mul, div, max and min. */
#include <float.h>
#include <math.h>
#include <unistd.h>

#include "formats/number.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/tensor/elementwise.h"

static bool is_number(const invocation *call, size_t operand) {
    const char *word = call->inputs[operand];
    return word_is_number(word) && access(word, F_OK) != 0;
}

/* After a number, the options that describe a first input describe the second. */
static stream *open_operand(invocation *call, size_t operand) {
    if (is_number(call, operand)) {
        return number_open(call->inputs[operand], &call->limits);
    }
    read_request request = call_request(call, is_number(call, 0) ? 0 : operand);
    request.select.pairs = call_request(call, operand).select.pairs;
    return call_open(call, call->inputs[operand], &request);
}

/* A number that single precision cannot hold takes the work into double. */
static bool make_room_for(const invocation *call, stream *number, fftk_precision *precision) {
    double parts[2];
    if (!stream_read_at(number, dtype_working(FFTK_DOUBLE, true), parts, 0, 1)) {
        return false;
    }
    const double size = fmax(fabs(parts[0]), fabs(parts[1]));
    if (*precision == FFTK_DOUBLE || !isfinite(size) || size == 0 ||
        (size >= FLT_MIN && size <= FLT_MAX)) {
        return true;
    }
    *precision = FFTK_DOUBLE;
    return option_given_among(call->values, "precision") == NULL ||
           call_fail(call, "%s is too %s for --precision single; leave that out", number->name,
                     size > 1 ? "large" : "small");
}

static stream *open_combined(invocation *call) {
    stream *a = open_operand(call, 0);
    stream *b = a == NULL ? NULL : open_operand(call, 1);
    if (b == NULL || !require_same_rate(a, b)) {
        return NULL;
    }
    /* An ordinary number has no say in the precision or the order. */
    const stream *leading = is_number(call, 0) ? b : a;
    const stream_origin origin = leading->origin;
    const char *name = leading->name;
    fftk_precision precision = call_precision(call, leading, is_number(call, 1) ? NULL : b);
    if (call->format->family == FAMILY_ARRAY && call->format->has_shape &&
        leading->layout.rank > 1) {
        call->usual_order = origin.order;
    }
    if ((is_number(call, 0) && !make_room_for(call, a, &precision)) ||
        (is_number(call, 1) && !make_room_for(call, b, &precision)) ||
        !stream_combine(a, b, *(const arithmetic *)call->op->variant, precision,
                        call_cheapest_order(call, leading->layout.order))) {
        return NULL;
    }
    a->name = name;
    a->origin = origin;
    return a;
}

static const char description[] =
    "Shapes meet at their last axes, and a length of 1 repeats. A or B may be a\n"
    "number, such as -3, 2j or -6dB, which does not widen the precision. As .npy, the\n"
    "result keeps the storage order of A, so that frames stream from stft to istft.";

#define ELEMENTWISE(word, what, about, ...)                                                        \
    const op word##_op = {.name = #word,                                                           \
                          .summary = (about),                                                      \
                          .description = description,                                              \
                          .examples = EXAMPLES(__VA_ARGS__),                                       \
                          .operands = {"A", "B"},                                                  \
                          .takes_numbers = true,                                                   \
                          .writes = WRITES_TENSOR,                                                 \
                          .shared = SHARED(PRECISION_OPTION),                                      \
                          .variant = &(const arithmetic){what},                                    \
                          .open = open_combined}

ELEMENTWISE(add, ARITHMETIC_ADD, "the elementwise sum, with NumPy's broadcasting",
            "fftk add x.npy y.npy -o sum.npy");
ELEMENTWISE(sub, ARITHMETIC_SUBTRACT, "the elementwise difference A - B",
            "fftk reduce mean x.npy --axes -1 --keep-axes : sub x.npy - -o centred.npy");
ELEMENTWISE(mul, ARITHMETIC_MULTIPLY, "the elementwise product",
            "fftk mul x.npy y.npy -o product.npy",
            "fftk fft x.npy : mul - z.npy : ifft -o filtered.npy",
            "fftk mul speech.wav -6dB -o quieter.wav");
ELEMENTWISE(div, ARITHMETIC_DIVIDE, "the elementwise quotient A / B",
            "fftk reduce peak speech.wav : div speech.wav - -o normalised.wav",
            "fftk div 1 x.npy -o reciprocal.npy");
ELEMENTWISE(max, ARITHMETIC_GREATEST, "the greater of each two elements",
            "fftk max x.npy 0 -o rectified.npy");
ELEMENTWISE(min, ARITHMETIC_LEAST, "the lesser of each two elements",
            "fftk min speech.wav 0.1 : max - -0.1 -o clipped.wav");
