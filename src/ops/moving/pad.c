#include <math.h>

#include "base/checked.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/moving/moving.h"
#include "ops/moving/place.h"

typedef struct {
    const char *before, *after;
    axis_list axes;
} pad_options;

static const option_row rows[] = {
    {VALUE("before", "LIST", VALUE_TEXT, pad_options, before,
           "the zeros at the start of each axis, such as 100 or 0.5s")},
    {VALUE("after", "LIST", VALUE_TEXT, pad_options, after, "those at its end")},
    {VALUE("axes", "LIST", VALUE_AXES, pad_options, axes, "the axes to pad (default: the last)")},
};

static bool count_zeros(const stream *input, const char *option, const word_list *list,
                        const axis_set *axes, size_t index, size_t *count) {
    const char *word = NULL;
    double steps = 0;
    bool has_unit = false;
    if (!word_for_axis(input, option, list, axes, index, &word) ||
        !distance_read(input, axes->values[index], option, word, &steps, &has_unit)) {
        return false;
    }
    const char *fault = *word == '-' && steps != 0           ? "must not be negative; slice cuts"
                        : !has_unit && steps != floor(steps) ? "is not a whole number"
                        : fabs(steps) >= 0x1p53              ? "is too large"
                                                             : NULL;
    *count = fault == NULL ? (size_t)round(fabs(steps)) : 0;
    return fault == NULL ||
           report_fail(input->limits->report, "--%s: '%s' %s", option, word, fault);
}

static stream *open_pad(invocation *call) {
    const pad_options *options = call->options;
    if (options->before == NULL && options->after == NULL) {
        return call_failure(call, "pad needs --before or --after, such as --after 0.5s");
    }
    word_list before;
    word_list after;
    axis_set axes;
    stream *input = call_input(call, 0);
    bool well = input != NULL &&
                words_split(&call->limits, "before", options->before, ',', &before) &&
                words_split(&call->limits, "after", options->after, ',', &after) &&
                moving_axes(input, &options->axes, size_max(before.count, after.count), &axes);
    for (size_t i = 0; well && i < axes.count; i++) {
        size_t leading = 0;
        size_t trailing = 0;
        well = count_zeros(input, "before", &before, &axes, i, &leading) &&
               count_zeros(input, "after", &after, &axes, i, &trailing) &&
               stream_pad(input, axes.values[i], leading, trailing);
    }
    return well ? moving_result(call, input) : NULL;
}

const op pad_op = {
    .name = "pad",
    .summary = "add zeros at the ends of axes",
    .description =
        "A list has one entry for each axis, or one for all. Without --axes, its entries\n"
        "are for the last axes. The elements keep their coordinates.",
    .examples = EXAMPLES("fftk pad speech.wav --after 0.5s -o longer.wav",
                         "fftk pad image.npy --before 8,8 --after 8,8 -o framed.npy"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, pad_options, 0),
    .open = open_pad,
};
