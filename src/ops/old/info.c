#include "ops/tensor/info.h"

#include "ops/old/requests.h"

static bool describe(const invocation *call, size_t index, findings *list) {
    stream *input = NULL;
    const bool done =
        open_one_of_many(call, index, &input) &&
        info_job(input, settings_of(call)->json, call->input_count > 1, list, &call->limits);
    stream_close(input);
    return done;
}

/* Its failure is told at once, so that the other inputs can go on. */
static bool describe_one_of_many(const invocation *call, size_t index, findings *list) {
    report problems = {.warn = call->limits.report->warn,
                       .temporaries = call->limits.report->temporaries};
    invocation own = *call;
    own.limits.report = &problems;
    const bool done = describe(&own, index, list);
    if (atomic_load(&problems.failed)) { /* otherwise any failure is the whole command's */
        call->front->complain(NULL, problems.cause);
    }
    return done;
}

/* Each description is written at once. Kept until the end, their small allocations would lie
 * between the aligned buffers of the jobs, whose room malloc could then not use again. */
static bool run(invocation *call) {
    const size_t count = call->input_count;
    report *problems = call->limits.report;
    output_file *file = NULL;
    size_t good = 0;
    for (size_t i = 0; i < count; i++) {
        findings list = {0};
        if (!(count > 1 ? describe_one_of_many : describe)(call, i, &list)) {
            continue;
        }
        if ((good++ == 0 && !output_open(call->output, problems, &file)) ||
            !findings_append(&list, settings_of(call)->json, file, problems)) {
            findings_discard(&list);
            output_abandon(file);
            return false;
        }
    }
    return good > 0 && output_commit(file) && good == count;
}

const op info_op = {
    .name = "info",
    .summary = "the format, type, shape, rate and range of a tensor",
    .description =
        "The least, greatest and RMS value leave out NaN and infinity, which are counted.\n"
        "Of a complex tensor they are those of the magnitudes. The rate is in hertz and\n"
        "the duration in seconds. Each signal is also described apart. Of several inputs,\n"
        "--json writes one object a line.",
    .operands = {"INPUT"},
    .takes_many = true,
    .writes = WRITES_REPORT,
    .old_options = OPTIONS(PAIRS_INPUT_OPTIONS, OPTION_JSON),
    .examples =
        EXAMPLES("fftk info music.wav", "fftk info *.csv", "fftk rfft x.npy | fftk info --json"),
    .old_run = run,
};
