#include <string.h>

#include "data/axes.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/tensor/elementwise.h"
#include "ops/tensor/reduction.h"

typedef struct {
    axis_list axes;
    bool keeps_axes;
} reduce_options;

static const option_row rows[] = {
    {VALUE("axes", "LIST", VALUE_AXES, reduce_options, axes,
           "the axes to remove (default: all); negative ones count from the end"),
     .letters = "a", .alias = "axis"},
    {FLAG("keep-axes", reduce_options, keeps_axes,
          "leave them with a length of 1, so that the result broadcasts with the input")},
};

static const choice kinds[] = {{"sum", REDUCE_SUM},       {"mean", REDUCE_MEAN},
                               {"min", REDUCE_MIN},       {"max", REDUCE_MAX},
                               {"peak", REDUCE_PEAK},     {"rms", REDUCE_RMS},
                               {"rss", REDUCE_RSS},       {"std", REDUCE_STD},
                               {"median", REDUCE_MEDIAN}, {NULL, 0}};

/* Gives a result back the axes that it has lost, with a length of 1. */
static bool restore_axes(stream *result, size_t rank, const bool *removed) {
    if (rank > 0 && !layout_is_known(&result->layout) &&
        removed[result->layout.order == ORDER_C ? 0 : rank - 1] && !stream_settle(result)) {
        return false;
    }
    layout tensor = result->layout;
    tensor.rank = rank;
    for (size_t axis = 0, kept = 0; axis < rank; axis++) {
        tensor.shape[axis] = removed[axis] ? 1 : result->layout.shape[kept++];
    }
    return stream_reshape(result, &tensor);
}

/* The RMS about the mean. That reads the input twice, but an offset then costs no digits. */
static bool reduce_to_spread(stream *input, reduction_request asked) {
    stream *mean = stream_settle(input) ? stream_share(input) : NULL;
    reduction_request of_mean = asked;
    of_mean.kind = REDUCE_MEAN;
    of_mean.precision = FFTK_DOUBLE;
    asked.kind = REDUCE_RMS;
    if (mean == NULL || !reduce_by_folding(mean, &of_mean) || !stream_settle(mean) ||
        !restore_axes(mean, input->layout.rank, asked.removed)) {
        return false;
    }
    mean->labels = (tensor_labels){0};
    const storage_order order = input->layout.order;
    return stream_combine(input, mean, ARITHMETIC_SUBTRACT, FFTK_DOUBLE, order) &&
           reduce_by_folding(input, &asked);
}

/* The values keep a unit that all the places of a removed axis share. */
static void forget_axis(const stream *input, size_t axis, tensor_labels *labels) {
    const char *const *units = labels->axes[axis].units;
    bool are_same = units != NULL && input->layout.shape[axis] > 0 && units[0][0] != '\0';
    for (size_t i = 1; are_same && i < input->layout.shape[axis]; i++) {
        are_same = strcmp(units[i], units[0]) == 0;
    }
    labels->unit = are_same ? units[0] : labels->unit;
    labels->axes[axis] = (axis_label){0};
}

static bool check_kind(const invocation *call, const stream *input, reduction kind) {
    const bool picks = kind == REDUCE_MIN || kind == REDUCE_MAX;
    if (picks && call_output_options(call)->part == PART_ABS) {
        return call_fail(call,
                         "--part abs would be taken after the %s; for the greatest magnitude, use "
                         "'reduce peak', and for the least, 'cast --part abs : reduce min'",
                         call->kind->name);
    }
    return !input->layout.type.is_complex || !(picks || kind == REDUCE_MEDIAN) ||
           stream_fail(input, "complex numbers have no least, greatest or middle one; use 'reduce "
                              "peak', or take a part first, as with 'cast --part abs'");
}

static stream *open_reduced(invocation *call) {
    const reduce_options *options = call->options;
    stream *input = call_input(call, 0);
    if (input == NULL) {
        return NULL;
    }
    const size_t rank = input->layout.rank;
    reduction_request asked = {.kind = (reduction)call->kind->value,
                               .precision = call_precision(call, input, NULL)};
    axis_set axes = last_axes(rank, rank);
    if (!check_kind(call, input, asked.kind) ||
        (options->axes.count > 0 && !list_axes(&options->axes, input, &axes))) {
        return NULL;
    }
    tensor_labels labels = input->labels;
    for (size_t i = 0; i < axes.count; i++) {
        asked.removed[axes.values[i]] = true;
        forget_axis(input, axes.values[i], &labels);
    }
    for (size_t axis = rank, left = rank; !options->keeps_axes && axis-- > 0;) {
        if (asked.removed[axis]) {
            labels_remove_axis(&labels, left--, axis);
        }
    }
    if (!(asked.kind == REDUCE_STD      ? reduce_to_spread(input, asked)
          : asked.kind == REDUCE_MEDIAN ? reduce_to_median(input, &asked)
                                        : reduce_by_folding(input, &asked)) ||
        (options->keeps_axes && !restore_axes(input, rank, asked.removed))) {
        return NULL;
    }
    input->labels = labels;
    return input;
}

const op reduce_op = {
    .name = "reduce",
    .summary = "remove axes by their sum, mean, extremes, spread or median",
    .description =
        "KIND is sum, mean, min, max, peak, rms, rss, std or median. peak is the greatest\n"
        "magnitude. rms and rss are the roots of the mean and of the sum of the squared\n"
        "magnitudes, and std is the RMS about the mean. All axes go, or those in --axes.\n"
        "Sums are taken in pairs and in double precision, so length costs no accuracy.",
    .examples =
        EXAMPLES("fftk reduce rms speech.wav --to text",
                 "fftk stft speech.wav --part power : reduce median --axes -1 -o floor.npy"),
    .kinds = kinds,
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, reduce_options, .keeps_axes = false),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_reduced,
};
