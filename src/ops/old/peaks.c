#include "ops/analysis/peaks.h"
#include "data/signals.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

enum { DEFAULT_SIZE = 65536, DEFAULT_COUNT = 10 };

static bool search(const invocation *call, stream *input) {
    peaks_options options = {
        .average = given_welch_options(call, input, DEFAULT_SIZE, "kaiser:20"),
        .count = was_given(call, OPTION_PEAK_COUNT) ? settings_of(call)->peak_count : DEFAULT_COUNT,
        .each = settings_of(call)->each,
        .period = settings_of(call)->period,
    };
    /* Slow tones are fitted to an outline. Frames of the user's choice are taken as they are. */
    options.average.keeps_outlines =
        !was_given(call, OPTION_WINDOW) && !was_given(call, OPTION_HOP) &&
        (!was_given(call, OPTION_SIZE_OR_ALL) || settings_of(call)->size == SIZE_MAX);
    const destination target = output_target(call, signals_rate(input), ORDER_C);
    return peaks_run(input, &options, &target);
}

static bool run(invocation *call) {
    return with_input(call, search);
}

const op peaks_op = {
    .name = "peaks",
    .summary = "frequencies and levels of the strongest tones",
    .description = "Lists the local maxima of the amplitude spectrum, strongest first, placed\n"
                   "between the bins. The size is 65536 or the whole signal, and the window\n"
                   "kaiser:20. The mean of a real signal is not listed. A tone needs 2.5 periods.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .old_options =
        OPTIONS(WELCH_OPTIONS, OPTION_PEAK_COUNT, OPTION_EACH, OPTION_PERIOD, OPTION_JSON),
    .examples = EXAMPLES("fftk peaks music.wav -k 4", "fftk peaks scope.csv --each -k 1 --period s",
                         "fftk peaks scope.csv --column 2 --fmin 40 --fmax 70 -k 1 --json"),
    .old_run = run,
};
