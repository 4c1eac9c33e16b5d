#include "ops/old/product.h"
#include "ops/old/requests.h"

static const char description[] =
    "Shapes meet at their last axes, and a length of 1 repeats. A or B may be a\n"
    "number, such as -3 or 2j, which does not widen the precision. As .npy, the\n"
    "result keeps the storage order of A, so that frames stream from stft to istft.";

static const int options[] = {TENSOR_OPTIONS, OPTION_END};

#define ELEMENTWISE(what)                                                                          \
    .description = description, .operands = {"A", "B"}, .takes_numbers = true,                     \
    .writes = WRITES_TENSOR, .old_options = options, .old_run = run_product,                       \
    .variant = &(const product_variant) {                                                          \
        .job = elementwise_job, .elementwise = (what), .keeps_order = true                         \
    }

const op add_op = {
    .name = "add",
    .summary = "the elementwise sum, with NumPy's broadcasting",
    .examples = EXAMPLES("fftk add x.npy y.npy -o sum.npy"),
    ELEMENTWISE(ARITHMETIC_ADD),
};

const op sub_op = {
    .name = "sub",
    .summary = "the elementwise difference A - B",
    .examples = EXAMPLES("fftk reduce mean x.npy | fftk sub x.npy - -o centred.npy"),
    ELEMENTWISE(ARITHMETIC_SUBTRACT),
};

const op mul_op = {
    .name = "mul",
    .summary = "the elementwise product",
    .examples = EXAMPLES("fftk mul x.npy y.npy -o product.npy",
                         "fftk fft x.npy | fftk mul - z.npy | fftk ifft -o filtered.npy",
                         "fftk mul speech.wav 0.5 -o quieter.wav"),
    ELEMENTWISE(ARITHMETIC_MULTIPLY),
};

const op div_op = {
    .name = "div",
    .summary = "the elementwise quotient A / B",
    .examples = EXAMPLES("fftk fft y.npy | fftk div - z.npy -o ratio.npy",
                         "fftk div 1 x.npy -o reciprocal.npy"),
    ELEMENTWISE(ARITHMETIC_DIVIDE),
};
