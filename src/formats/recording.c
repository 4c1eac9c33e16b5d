#include "formats/recording.h"

#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "formats/labels_json.h"

static const char channel[] = "channel";

recording recording_of(const writer *output) {
    const layout *tensor = &output->delivered;
    recording made = {*output->labels, size_max(tensor->rank, 1),
                      tensor->rank == 2 ? tensor->shape[0] : 1};
    axis_label *time = &made.labels.axes[made.rank - 1];
    const double rate = output->request->rate;
    if (rate != 0 && time->per == 0 && (!axis_is_labelled(time) || axis_is_time(time))) {
        const double center = time->center;
        *time = axis_of_time(rate);
        time->center = center;
    }
    return made;
}

const char *const *recording_names(const recording *made) {
    const tensor_labels *labels = &made->labels;
    return made->rank == 2 ? labels->axes[0].names : labels->name != NULL ? &labels->name : NULL;
}

const char *const *recording_units(const recording *made) {
    const tensor_labels *labels = &made->labels;
    return made->rank == 2 ? labels->axes[0].units : labels->unit != NULL ? &labels->unit : NULL;
}

static bool is_absent_or(const char *text, const char *usual) {
    return text == NULL || strcmp(text, usual) == 0;
}

static bool is_plain_time(const axis_label *axis) {
    return is_absent_or(axis->name, "time") && is_absent_or(axis->unit, "s") && axis->start == 0 &&
           axis->span >= 0 && !axis->is_wrapped && !axis->has_dates && axis->record == NULL;
}

static bool are_plain_channels(const axis_label *axis) {
    return is_absent_or(axis->name, channel) && axis->unit == NULL && !axis_has_coordinates(axis) &&
           axis->record == NULL;
}

bool recording_says_more(const recording *made) {
    const tensor_labels *labels = &made->labels;
    return !is_plain_time(recording_time(made)) ||
           (made->rank == 2 && (labels->name != NULL || labels->unit != NULL ||
                                !are_plain_channels(&labels->axes[0])));
}

char *recording_print(const recording *made, size_t most, report *problems) {
    layout tensor = {.rank = made->rank, .shape = {made->signals}};
    tensor.shape[made->rank - 1] = LENGTH_UNKNOWN;
    return labels_print(&made->labels, &tensor, most, problems);
}

void recording_label(stream *tensor, double rate) {
    *signals_axis(tensor) = axis_of_time(rate);
    if (tensor->layout.rank == 2) {
        tensor->labels.axes[0].name = channel;
    }
}

void recording_set_center(stream *tensor, double center) {
    if (center != 0) {
        signals_axis(tensor)->name = "time";
        signals_axis(tensor)->center = center;
    }
}
