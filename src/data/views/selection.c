#include "data/views/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/column_names.h"
#include "data/views/view.h"

/* A last axis that is shorter than this, beside one that is so many times as long, is more likely
 * to hold the signals than their samples. */
enum { FEWEST_SURE_SAMPLES = 16, DOUBTFUL_RATIO = 10 };

/* Interleaving a lone signal changes nothing, and lets it be picked as one of many is. */
static bool give_first_axis(stream *input) {
    const layout *tensor = &input->layout;
    if (tensor->rank == 0) {
        return stream_fail(input, "--channel does not apply to a single number");
    }
    if (tensor->rank > 1) {
        return tensor->shape[0] != LENGTH_UNKNOWN || stream_settle(input);
    }
    if (!stream_reshape(input, &(layout){tensor->type, ORDER_F, 2, {1, tensor->shape[0]}})) {
        return false;
    }
    const char *name = input->labels.name;
    input->labels.axes[0].names =
        name == NULL ? NULL : (const char **)arena_copy(input->limits, &name, sizeof name);
    return name == NULL || input->labels.axes[0].names != NULL;
}

static bool pick_channels(stream *input, const selection *asked, const file_form *form) {
    if (asked->channels == NULL || form->has_picked) {
        return true;
    }
    if (!give_first_axis(input)) {
        return false;
    }
    const column_list all = {input->labels.axes[0].names, NULL, input->layout.shape[0]};
    size_t *picks = NULL;
    size_t count = 0;
    const bool picked = columns_pick(&all, asked->channels, input, &picks, &count) &&
                        stream_pick(input, picks, count) &&
                        (count > 1 || stream_drop_axis(input, 0));
    free(picks);
    return picked;
}

/* Two parts that have one name pass it to the value that they make. */
static bool label_pairs(const stream *input, axis_label *axis, size_t count) {
    bool is_named = axis->names != NULL;
    for (size_t i = 0; is_named && i < count; i++) {
        is_named = strcmp(axis->names[2 * i], axis->names[2 * i + 1]) == 0;
    }
    *axis = is_named ? *axis : (axis_label){0};
    return !is_named || axis_take(input->limits, axis, 2 * count, 0, 2, count);
}

static bool pair_neighbours(stream *input, const file_form *form) {
    layout tensor = input->layout;
    const size_t axis = tensor.order == ORDER_F ? 0 : tensor.rank - 1;
    const bool is_lone = tensor.rank == 1 && form->has_columns;
    if (is_lone || (tensor.shape[axis] != LENGTH_UNKNOWN && tensor.shape[axis] % 2 != 0)) {
        return stream_fail(input, "--in-pairs needs an even number of %s, not %zu",
                           form->is_table      ? "columns"
                           : form->has_columns ? "channels"
                                               : "values",
                           is_lone ? 1 : tensor.shape[axis]);
    }
    if (tensor.shape[axis] != LENGTH_UNKNOWN) {
        tensor.shape[axis] /= 2;
    }
    tensor_labels labels = input->labels;
    /* The rate of a lone run of pairs is that of the values. */
    if ((tensor.rank > 1 && !form->labels_pairs && !axis_is_time(&labels.axes[axis]) &&
         !label_pairs(input, &labels.axes[axis], tensor.shape[axis])) ||
        !stream_pair(input, &tensor)) {
        return false;
    }
    input->labels = labels;
    input->labels.name = NULL;
    return tensor.rank == 1 || tensor.shape[axis] != 1 || stream_drop_axis(input, axis);
}

static bool pair_last_axis(stream *input) {
    if (!stream_reorder(input, ORDER_C) || (input->layout.rank == 1 && !stream_settle(input))) {
        return false;
    }
    layout tensor = input->layout;
    if (tensor.rank == 0 || tensor.shape[tensor.rank - 1] != 2) {
        return stream_fail(input, "--in-pairs needs a last axis of 2, but the shape is %s",
                           layout_shape_text(&tensor).text);
    }
    tensor.rank--;
    if (!stream_pair(input, &tensor)) {
        return false;
    }
    input->labels = input->inner->labels;
    input->labels.axes[tensor.rank] = (axis_label){0};
    return true;
}

static bool make_pairs(stream *input, const selection *asked, const file_form *form) {
    if (!asked->pairs || input->layout.type.is_complex) {
        return true;
    }
    return form->has_no_shape ? pair_neighbours(input, form) : pair_last_axis(input);
}

static bool flatten_table(stream *input, const file_form *form) {
    const layout *tensor = &input->layout;
    if (!form->is_table || tensor->rank != 2 || (tensor->shape[0] != 1 && tensor->shape[1] != 1)) {
        return true;
    }
    if (tensor->shape[0] == 1) {
        return stream_drop_axis(input, 0);
    }
    const axis_label rows = input->labels.axes[1];
    if (rows.name != NULL && !axis_is_time(&rows)) {
        return true; /* such as a list of peaks, which happens to have one */
    }
    if (axis_rate(&rows) != 0) {
        input->labels = (tensor_labels){.axes[0] = axis_of_time(axis_rate(&rows))};
    }
    return stream_drop_axis(input, 1);
}

static bool mix_down(stream *input, const selection *asked) {
    const layout *tensor = &input->layout;
    if (!asked->mono || tensor->rank < 2) {
        return true;
    }
    if (tensor->shape[0] == 0) {
        return stream_fail(input, "it is empty: --mono has no channel to average");
    }
    return stream_mix(input, asked->mixes_in_double ? FFTK_DOUBLE : dtype_precision(tensor->type));
}

/* For a tensor whose labels name no time: the last axis that is longer than 1. *rival is a far
 * longer one that casts doubt on it, or NO_AXIS. */
static bool guess_axis(stream *input, size_t *axis, size_t *rival) {
    const layout *tensor = &input->layout;
    *axis = tensor->rank - 1;
    *rival = NO_AXIS;
    if (tensor->shape[*axis] < FEWEST_SURE_SAMPLES &&
        !stream_look_ahead(input, (size_t)FEWEST_SURE_SAMPLES * DOUBTFUL_RATIO)) {
        return false;
    }
    while (*axis > 0 && tensor->shape[*axis] == 1) {
        --*axis;
    }
    const size_t length = tensor->shape[*axis];
    *axis = length == 1 ? tensor->rank - 1 : *axis;
    const bool is_sure = length == 0 || length >= FEWEST_SURE_SAMPLES ||
                         axis_has_coordinates(&input->labels.axes[*axis]);
    for (size_t other = 0; !is_sure && other < tensor->rank; other++) {
        *rival = tensor->shape[other] > DOUBTFUL_RATIO * length ? other : *rival;
    }
    return true;
}

/* The axis that stands for time. Unless `is_sure`, a rate does not label it. */
static bool find_time_axis(stream *input, const selection *asked, size_t *axis, bool *is_sure) {
    const size_t rank = input->layout.rank;
    *axis = labels_time_axis(&input->labels, rank);
    *is_sure = true;
    if (asked->axis != NULL && (asked->takes_signals || *axis == NO_AXIS)) {
        const ptrdiff_t given = *asked->axis;
        *axis = (size_t)(given < 0 ? given + (ptrdiff_t)rank : given);
        return *axis < rank || stream_fail(input, "--axis %td is out of range for the shape %s",
                                           given, layout_shape_text(&input->layout).text);
    }
    if (*axis != NO_AXIS || rank == 0 || !(asked->takes_signals || asked->rate != 0)) {
        return true;
    }
    size_t rival = NO_AXIS;
    if (!guess_axis(input, axis, &rival)) {
        return false;
    }
    *is_sure = rival == NO_AXIS;
    return *is_sure || !asked->takes_signals ||
           stream_fail(input,
                       "its shape %s has only %zu samples along its last axis; give --axis %zu if "
                       "the signals are its columns, or --axis %zu if they are that short",
                       layout_shape_text(&input->layout).text, input->layout.shape[*axis], rival,
                       *axis);
}

static void warn_of_override(const stream *input, double own, double given) {
    if (own > 0 && fabs(own - given) > 1e-9 * given) {
        report_warn(input->limits->report,
                    "%s: the %.10g Hz of --rate or --like overrides its own rate of %.10g Hz, "
                    "and nothing is resampled; for that, use --resample or 'fftk resample'",
                    input->name, given, own);
    }
}

/* Where a transform has made the axis, the rate is that of the signal that it took. */
static bool rescale_made_axis(const stream *input, axis_label *axis, double factor) {
    const bool is_inverted = axis_is_frequency(axis);
    *(is_inverted ? &axis->span : &axis->per) *= factor;
    if (is_inverted) {
        const double center = axis->record != NULL ? axis->record->original.center : 0;
        axis->start = center + (axis->start - center) * factor;
    }
    if (axis->record == NULL) {
        return true;
    }
    if (axis->record->family == MADE_BY_FRAMES) {
        const double origin = axis->record->original.start;
        axis->start = origin + (axis->start - origin) / factor;
    }
    transform_record *record = arena_copy(input->limits, axis->record, sizeof *record);
    axis->record = record;
    return record != NULL && rescale_made_axis(input, &record->original, factor);
}

void selection_set_rate(const stream *input, axis_label *time, double rate) {
    const axis_label before = axis_is_time(time) ? *time : (axis_label){0};
    warn_of_override(input, axis_rate(time), rate);
    *time = axis_of_time(rate);
    time->start = before.start;
    time->center = before.center;
    time->has_dates = before.has_dates;
    time->epoch = before.epoch;
}

static bool override_rate(stream *input, const selection *asked, size_t time_axis, bool may_label) {
    const size_t rank = input->layout.rank;
    axis_label *time = &input->labels.axes[time_axis];
    const double own = labels_sample_rate(&input->labels, rank);
    const bool is_made = time->record != NULL && own > 0 && !asked->takes_signals;
    if (asked->rate == 0 || (asked->is_result_rate && is_made && !axis_is_time(time))) {
        return true;
    }
    if (!is_made) {
        if (may_label || axis_rate(time) != 0) {
            selection_set_rate(input, time, asked->rate);
        }
        return true;
    }
    warn_of_override(input, own, asked->rate);
    /* A record is copied to be changed, and a copy would not learn the length of a pipe. */
    if (own != asked->rate && !stream_learn_shape(input)) {
        return false;
    }
    for (size_t axis = 0; own != asked->rate && axis < rank; axis++) {
        axis_label *each = &input->labels.axes[axis];
        if ((each == time || axis_is_frequency(each)) &&
            !rescale_made_axis(input, each, asked->rate / own)) {
            return false;
        }
    }
    return true;
}

static size_t to_samples(double seconds, double rate) {
    const double samples = round(seconds * rate);
    return samples < (double)PTRDIFF_MAX ? (size_t)samples : PTRDIFF_MAX;
}

/* The first place whose listed time is at least that much after the first one's. */
static size_t place_after(const axis_label *time, size_t length, double seconds) {
    size_t place = 0;
    while (place < length && time->values[place] - time->values[0] < seconds * (1 - 1e-12)) {
        place++;
    }
    return place;
}

static bool cut_time(stream *input, const selection *asked) {
    if (asked->start == 0 && asked->duration == 0) {
        return true;
    }
    const char *option = asked->start == 0 ? "--duration" : "--start";
    if (input->layout.rank == 0) {
        return stream_fail(input, "%s does not apply to a single number", option);
    }
    const axis_label *time = &input->labels.axes[input->layout.rank - 1];
    if (!signals_require_time_unit(input, option)) {
        return false;
    }
    if (axis_is_time(time) && time->values != NULL) {
        const size_t length = input->layout.shape[input->layout.rank - 1];
        const size_t first = place_after(time, length, asked->start);
        const double end = asked->duration != 0 ? asked->start + asked->duration : INFINITY;
        return stream_cut(input, first, place_after(time, length, end) - first);
    }
    const double own = axis_rate(time);
    const double rate = own != 0 ? own : asked->rate;
    if (rate == 0) {
        return stream_fail(input, "%s needs the sample rate; give it with --rate", option);
    }
    return stream_cut(input, to_samples(asked->start, rate),
                      asked->duration != 0 ? to_samples(asked->duration, rate) : SIZE_MAX);
}

static bool selects_signals(const selection *asked) {
    return asked->takes_signals || asked->channels != NULL || asked->mono || asked->start != 0 ||
           asked->duration != 0;
}

/* With time last, the signals are picked along the first axis, and cut along the last. */
static bool select_signals(stream *input, const selection *asked, const file_form *form,
                           size_t *time_axis) {
    const size_t rank = input->layout.rank;
    size_t axis = NO_AXIS;
    bool is_sure = false;
    if (!find_time_axis(input, asked, &axis, &is_sure)) {
        return false;
    }
    const bool moves = axis != NO_AXIS && axis + 1 < rank;
    *time_axis = moves ? axis : NO_AXIS;
    const bool may_label = is_sure && !asked->is_result_rate;
    if (moves && !selects_signals(asked)) {
        *time_axis = NO_AXIS;
        return override_rate(input, asked, axis, may_label);
    }
    return (!moves || stream_move_axis(input, axis, rank - 1)) &&
           (rank == 0 || override_rate(input, asked, rank - 1, may_label)) &&
           (form->has_columns || pick_channels(input, asked, form)) && mix_down(input, asked) &&
           cut_time(input, asked);
}

bool selection_apply(stream *input, const selection *asked, const file_form *form,
                     size_t *time_axis) {
    size_t axis = NO_AXIS;
    /* Channels and columns are numbered as the file shows them, so a pair takes two numbers. */
    if ((form->has_columns && !pick_channels(input, asked, form)) ||
        !make_pairs(input, asked, form) || !flatten_table(input, form) ||
        !select_signals(input, asked, form, &axis)) {
        return false;
    }
    const size_t rank = input->layout.rank;
    if (time_axis != NULL) {
        *time_axis = asked->takes_signals ? axis : NO_AXIS;
    }
    return (asked->takes_signals || axis >= rank || stream_move_axis(input, rank - 1, axis)) &&
           (rank > 1 || stream_reorder(input, ORDER_C));
}
