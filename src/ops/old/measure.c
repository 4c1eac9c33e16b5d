#include "ops/old/measure.h"

#include <sys/stat.h>

#include "data/signals.h"
#include "ops/measure/watch.h"
#include "ops/old/options.h"
#include "ops/old/requests.h"

bool check_chart_options(const invocation *call, const int *of_picture) {
    const bool plots = format_is_picture(call->format);
    for (const int *each = plots ? OPTIONS(OPTION_DTYPE) : of_picture; *each != OPTION_END;
         each++) {
        if (was_given(call, *each)) {
            return report_fail(call->limits.report, "--%s %s", option_table[*each].name,
                               plots ? "does not apply to a plot"
                                     : "applies to a plot only; write PNG, SVG or PDF");
        }
    }
    return true;
}

/* A look that reports nothing, and only at a file, which can be opened twice. */
static bool holds_one_signal(const invocation *call, const char *path, read_request request) {
    struct stat status;
    if (path_is_standard(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    report unheard = {.temporaries = call->limits.report->temporaries};
    resources limits = call->limits;
    limits.report = &unheard;
    request.select.channels = NULL;
    stream *input = NULL;
    const bool is_one = (input = file_open(path, &request, &limits, NULL)) != NULL &&
                        signals_count(&input->layout) == 1;
    stream_close(input);
    return is_one;
}

/* --channel passes over an input of one signal, such as the sweep beside a stereo recording. */
static bool open_two(const invocation *call, pair *both) {
    read_request requests[MOST_OPERANDS];
    bool is_single[MOST_OPERANDS];
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        requests[i] = input_request(call, i);
        is_single[i] = requests[i].select.channels != NULL &&
                       holds_one_signal(call, call->inputs[i], requests[i]);
    }
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        requests[i].select.channels =
            is_single[i] && !is_single[1 - i] ? NULL : requests[i].select.channels;
        if (!open_requested(call, call->inputs[i], &requests[i], &both->inputs[i])) {
            return false;
        }
    }
    return common_rate(both->inputs[0], both->inputs[1], call->limits.report, &both->rate);
}

static bool open_one(const invocation *call, pair *both) {
    if (!open_input(call, 0, &both->inputs[0])) {
        return false;
    }
    both->rate = signals_rate(both->inputs[0]);
    return true;
}

bool with_watched(const invocation *call, bool is_delicate,
                  bool (*work)(const invocation *call, const pair *both)) {
    pair both = {0};
    watch *watches[MOST_OPERANDS] = {0};
    bool well =
        (call->op->takes_one_too && call->inputs[1] != NULL ? open_two : open_one)(call, &both);
    both.precision = is_delicate && !was_given(call, OPTION_PRECISION)
                         ? FFTK_DOUBLE
                         : working_precision(call, both.inputs[0], both.inputs[1]);
    for (size_t i = 0; well && i < MOST_OPERANDS && both.inputs[i] != NULL; i++) {
        well = watch_add(&both.inputs[i], both.precision, &watches[i]);
    }
    invocation timed;
    settings options;
    well = well && timed_call(call, both.rate, &timed, &options) && work(&timed, &both);
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        watch_warn(well && !was_given(call, OPTION_AXES) ? watches[i] : NULL); /* images are flat */
        stream_close(both.inputs[i]);
        watch_free(watches[i]);
    }
    return well;
}
