#include "ops/old/product.h"
#include "ops/old/requests.h"

const op matmul_op = {
    .name = "matmul",
    .summary = "the matrix product A @ W, real or complex",
    .description =
        "A is (..., k), and W is (k, n) or (k,). A dense layer whose weights are\n"
        "(outputs, inputs) is --transpose, its transposed form is the plain product, and\n"
        "the gradient of its input is --conj.",
    .operands = {"A", "W"},
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(TENSOR_OPTIONS, OPTION_TRANSPOSE, OPTION_CONJ),
    .examples = EXAMPLES("fftk matmul z.npy w.npy --transpose -o layer.npy",
                         "fftk matmul z.npy z.npy --transpose --conj -o gram.npy"),
    .variant = &(const product_variant){.job = matmul_job},
    .old_run = run_product,
};
