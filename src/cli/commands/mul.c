#include "cli/commands/product.h"

const command mul_command = {
    .name = "mul",
    .summary = "the elementwise product, with NumPy's broadcasting",
    .description =
        "Shapes meet at their last axes, and a length of 1 repeats. As .npy, the result\n"
        "keeps the storage order of A, so that frames stream from stft to istft.",
    .operands = {"A", "B"},
    .writes = WRITES_TENSOR,
    .options = OPTIONS(TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk mul x.npy y.npy -o product.npy",
                         "fftk fft x.npy | fftk mul - z.npy | fftk ifft -o filtered.npy",
                         "echo 0.5 | fftk mul speech.wav - -o quieter.wav"),
    .variant = &(const product_variant){.job = mul_job, .keeps_order = true},
    .run = run_product,
};
