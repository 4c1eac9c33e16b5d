#include "ops/old/measure.h"

#include "data/signals.h"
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

bool with_watched(const invocation *call, bool is_delicate,
                  bool (*work)(const invocation *call, const pair *both)) {
    pair both;
    invocation timed;
    settings options;
    return pair_open((invocation *)call, is_delicate, &both) &&
           timed_call(call, both.rate, &timed, &options) && work(&timed, &both);
}
