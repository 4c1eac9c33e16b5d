#include "data/run/stage.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"
#include "ops/signal/analytic.h"

static bool analyse(const invocation *call, stream *input) {
    const analytic_options options = {.is_envelope = *(const bool *)call->op->variant,
                                      .precision = working_precision(call, input, NULL)};
    if (!analytic_stage(&input, &options)) {
        return false;
    }
    const destination target = signal_target(call, input);
    return stage_drain(input, &target);
}

static bool run(invocation *call) {
    return with_input(call, analyse);
}

const op hilbert_op = {
    .name = "hilbert",
    .summary = "the analytic signal of a real one",
    .description = "As SciPy's hilbert, of the whole signal at any size. The real part is the\n"
                   "input, and the imaginary part is its Hilbert transform.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk hilbert speech.wav -o analytic.npy",
                         "fftk hilbert speech.wav --part phase -o phase.npy"),
    .variant = &(const bool){false},
    .old_run = run,
};

const op envelope_op = {
    .name = "envelope",
    .summary = "the magnitude of the analytic signal",
    .description = "The magnitude of SciPy's hilbert, of the whole signal at any size. A complex\n"
                   "signal gives its own magnitude, and streams.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(TENSOR_OPTIONS),
    .examples =
        EXAMPLES("fftk envelope speech.wav -o envelope.wav",
                 "fftk filter bearing.csv --band 1300,2300 | fftk envelope | fftk peaks -k 3"),
    .variant = &(const bool){true},
    .old_run = run,
};
