#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/moving/moving.h"
#include "ops/moving/place.h"

typedef struct {
    const char *index;
} slice_options;

static const option_row rows[] = {
    {VALUE("index", "LIST", VALUE_TEXT, slice_options, index,
           "a place or START:STOP:STEP for each axis, from the first")},
};

/* No axis is this long, and a double counts exactly up to it. */
static const double far = 0x1p53;

/* Puts an axis in FFT order into rising order, where a range of frequencies is one run. */
static bool unwrap(stream *input, size_t axis) {
    axis_label *label = &input->labels.axes[axis];
    const size_t below = input->layout.shape[axis] / 2;
    label->start -= (double)below * label->span / label->per;
    label->is_wrapped = false;
    return stream_roll(input, axis, below);
}

/* Gives the places as indices from the front. Those whose words are empty stay as they are. */
static bool find_places(stream *input, size_t axis, const word_list *parts, double indices[2]) {
    const size_t count = size_min(parts->count, 2);
    axis_place places[2] = {{0}};
    bool unwraps = false;
    for (size_t i = 0; i < count; i++) {
        if ((count == 1 || *parts->words[i] != '\0') &&
            !place_read(input, axis, "index", parts->words[i], count > 1, &places[i])) {
            return false;
        }
        if (places[i].is_from_end && input->layout.shape[axis] == LENGTH_UNKNOWN &&
            !stream_learn_shape(input)) {
            return false;
        }
        unwraps = unwraps || (places[i].is_coordinate && input->labels.axes[axis].is_wrapped);
    }
    const double length = (double)input->layout.shape[axis];
    for (size_t i = 0; i < count; i++) {
        double index = places[i].index + (places[i].is_from_end ? length : 0);
        if (unwraps && !places[i].is_coordinate && index >= 0 && index < length) {
            index = fmod(index + floor(length / 2), length);
        }
        indices[i] = *parts->words[i] != '\0' ? index : indices[i];
    }
    return !unwraps || unwrap(input, axis);
}

static bool take_place(stream *input, size_t axis, const word_list *parts) {
    double indices[2] = {0};
    if (!find_places(input, axis, parts, indices)) {
        return false;
    }
    const size_t length = input->layout.shape[axis];
    const double index = floor(indices[0] + 0.5);
    const bool may_exist = index >= 0 && index < fmin((double)length, far);
    if (may_exist && !(stream_slice(input, axis, (size_t)index, 1, 1) &&
                       (length != LENGTH_UNKNOWN || stream_learn_shape(input)))) {
        return false;
    }
    if (may_exist && input->layout.shape[axis] == 1) {
        return true;
    }
    return length == LENGTH_UNKNOWN
               ? stream_fail(input, "--index: '%s' lies outside axis %zu", parts->words[0], axis)
               : stream_fail(input, "--index: '%s' lies outside axis %zu, whose length is %zu",
                             parts->words[0], axis, length);
}

static bool read_step(const stream *input, size_t axis, const word_list *parts, double *step) {
    bool has_unit = false;
    *step = 1;
    return parts->count < 3 || *parts->words[2] == '\0' ||
           (distance_read(input, axis, "index", parts->words[2], step, &has_unit) &&
            ((*step != 0 && *step == floor(*step)) ||
             stream_fail(input,
                         "--index: the step '%s' must be a whole number of places, and not 0",
                         parts->words[2])));
}

static bool take_range(stream *input, size_t axis, const word_list *parts) {
    double step = 0;
    if (!read_step(input, axis, parts, &step) ||
        (step < 0 && input->layout.shape[axis] == LENGTH_UNKNOWN && !stream_learn_shape(input))) {
        return false;
    }
    step = fmax(-far, fmin(step, far));
    double bounds[2] = {copysign(INFINITY, -step), copysign(INFINITY, step)};
    if (!find_places(input, axis, parts, bounds)) {
        return false;
    }
    const size_t length = input->layout.shape[axis];
    const double end = length == LENGTH_UNKNOWN ? far : (double)length;
    for (size_t i = 0; i < 2; i++) {
        bounds[i] = step > 0 ? fmax(0, fmin(ceil(bounds[i]), end))
                             : fmax(-1, fmin(floor(bounds[i]), end - 1));
    }
    const double reach = fmax(0, step > 0 ? bounds[1] - bounds[0] : bounds[0] - bounds[1]);
    const size_t count = length == LENGTH_UNKNOWN && bounds[1] == far
                             ? LENGTH_UNKNOWN
                             : size_ceil_div((size_t)reach, (size_t)fabs(step));
    return stream_slice(input, axis, count == 0 ? 0 : (size_t)bounds[0], (ptrdiff_t)step, count);
}

/* Leaves NULL for the axes that stay whole. */
static bool assign_entries(const stream *input, const word_list *list,
                           const char *entries[MAX_RANK]) {
    const size_t rank = input->layout.rank;
    size_t dots = 0;
    for (size_t i = 0; i < list->count; i++) {
        dots += strcmp(list->words[i], "...") == 0;
    }
    if (dots > 1) {
        return report_fail(input->limits->report, "--index: '...' may stand only once");
    }
    const size_t named = list->count - dots;
    if (named > rank) {
        return stream_fail(input, "--index names %zu %s, but its shape is %s", named,
                           axes_word(named), layout_shape_text(&input->layout).text);
    }
    for (size_t i = 0, axis = 0; i < list->count; i++) {
        if (strcmp(list->words[i], "...") == 0) {
            axis += rank - named;
        } else {
            entries[axis++] = list->words[i];
        }
    }
    return true;
}

static stream *open_slice(invocation *call) {
    const slice_options *options = call->options;
    if (options->index == NULL) {
        return call_failure(call, "slice needs --index, such as --index 0.5s:2s or ...,::2");
    }
    word_list list;
    const char *entries[MAX_RANK] = {0};
    bool goes[MAX_RANK] = {0};
    stream *input = call_input(call, 0);
    bool well = input != NULL && words_split(&call->limits, "index", options->index, ',', &list) &&
                assign_entries(input, &list, entries);
    /* From the outermost axis in, so that each view asks the one before only for what it needs. */
    for (size_t place = 0; well && place < input->layout.rank; place++) {
        const size_t axis = layout_stored_axis(&input->layout, place);
        word_list parts;
        well = words_split(&call->limits, "index", entries[axis], ':', &parts);
        if (well && parts.count > 3) {
            return call_failure(call, "--index: '%s' is not START:STOP:STEP", entries[axis]);
        }
        goes[axis] = parts.count == 1;
        well = well &&
               (parts.count == 0 || (goes[axis] ? take_place : take_range)(input, axis, &parts));
    }
    for (size_t axis = MAX_RANK; well && axis-- > 0;) {
        well = !goes[axis] || stream_drop_axis(input, axis);
    }
    return well ? moving_result(call, input) : NULL;
}

const op slice_op = {
    .name = "slice",
    .summary = "take part of a tensor, or flip it",
    .description = "NumPy's x[START:STOP:STEP, ...]. STOP is left out, a negative step flips, a\n"
                   "single place removes its axis, and ... stands for the axes not named. A place\n"
                   "is an index (negative from the end), a coordinate with its unit, or a name.",
    .examples = EXAMPLES("fftk slice speech.wav --index 0.5s:1.5s -o word.wav",
                         "fftk rfft speech.wav : slice --index 300Hz:3kHz --part db -o band.npy",
                         "fftk slice image.npy --index ::-1,::2 -o small.npy"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, slice_options, 0),
    .open = open_slice,
};
