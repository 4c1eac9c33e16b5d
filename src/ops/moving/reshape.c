#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/moving/moving.h"

typedef struct {
    length_list size;
} reshape_options;

static const option_row rows[] = {
    {NOT_NEGATIVE("size", "LIST", VALUE_LENGTHS, reshape_options, size,
                  "the new shape; one length may be -1, and is then worked out"),
     .letters = "n"},
};

static bool fail_to_fit(const stream *input, size_t elements, const layout *wanted) {
    return stream_fail(input, "its %zu elements do not make the shape %s of --size", elements,
                       layout_shape_text(wanted).text);
}

/* Works out the length of -1, unless it can wait for the end of a pipe. */
static bool find_shape(stream *input, const length_list *size, layout *wanted) {
    *wanted = (layout){input->layout.type, ORDER_C, size->count, {0}};
    size_t *open = NULL;
    size_t given = 1;
    size_t extent = dtype_size(wanted->type); /* it must be countable even beside a length of 0 */
    for (size_t axis = 0; axis < size->count; axis++) {
        const size_t length = wanted->shape[axis] = size->values[axis];
        if (length == LENGTH_UNKNOWN && open != NULL) {
            return report_fail(input->limits->report, "--size: only one length may be -1");
        }
        open = length == LENGTH_UNKNOWN ? &wanted->shape[axis] : open;
        given = size_mul(given, length == LENGTH_UNKNOWN ? 1 : length);
        extent = size_mul(extent, length == LENGTH_UNKNOWN ? 1 : size_max(length, 1));
    }
    if (extent > PTRDIFF_MAX) {
        return report_fail(input->limits->report, "--size: the shape is too large");
    }
    if (!layout_is_known(&input->layout) && open == wanted->shape && given > 0 &&
        (input->layout.order == ORDER_C || input->layout.rank == 1)) {
        return true;
    }
    if (!stream_learn_shape(input)) {
        return false;
    }
    const size_t elements = layout_elements(&input->layout);
    if (open != NULL && given > 0 && elements % given == 0) {
        *open = elements / given;
    }
    return layout_elements(wanted) == elements || fail_to_fit(input, elements, wanted);
}

static bool fetch_whole_steps(stream *self, void *elements, size_t first, size_t count,
                              size_t *got) {
    if (!stream_fetch(self->inner, self->layout.type, elements, first, count, got)) {
        return false;
    }
    const bool ends_here = *got < count && (*got > 0 || first == self->position);
    return !ends_here || (first + *got) % layout_slice_elements(&self->layout) == 0 ||
           fail_to_fit(self, first + *got, &self->layout);
}

/* Gives whether the shapes differ only by axes of length 1. If so, the others keep their labels. */
static bool carry_labels(const stream *input, const layout *wanted, tensor_labels *labels) {
    const layout *before = &input->layout;
    *labels = (tensor_labels){.name = input->labels.name, .unit = input->labels.unit};
    for (size_t from = 0, to = 0; from < before->rank || to < wanted->rank;) {
        const bool has_from = from < before->rank;
        const bool has_to = to < wanted->rank;
        if (has_from && has_to && before->shape[from] == wanted->shape[to]) {
            labels->axes[to++] = input->labels.axes[from++];
        } else if (has_from && before->shape[from] == 1) {
            from++;
        } else if (has_to && wanted->shape[to] == 1) {
            to++;
        } else {
            return false;
        }
    }
    return true;
}

/* A time that is cut into rows still has its rate along each of them. */
static void label_rows(stream *result, const layout *before, const axis_label *last) {
    const size_t whole = before->shape[before->rank - 1];
    const size_t row = result->layout.shape[result->layout.rank - 1];
    if (axis_is_time(last) && last->per != 0 && row > 1 && row < whole &&
        (whole == LENGTH_UNKNOWN || whole % row == 0)) {
        axis_label *label = &result->labels.axes[result->layout.rank - 1];
        *label = *last;
        label->names = label->units = NULL;
        label->record = NULL;
    }
}

static bool regroup(stream *input, const layout *wanted) {
    static const stream_methods checking = {.fetch = fetch_whole_steps};
    const layout before = input->layout;
    const axis_label last = input->labels.axes[size_max(before.rank, 1) - 1];
    if (!stream_reorder_later(input, ORDER_C) || !stream_reshape(input, wanted)) {
        return false;
    }
    if (!layout_is_known(wanted)) {
        input->labels.axes[0] = (axis_label){0};
        if (stream_wrap(input, &checking, 0) == NULL) {
            return false;
        }
    }
    if (before.rank > 0) {
        label_rows(input, &before, &last);
    }
    return true;
}

static stream *open_reshape(invocation *call) {
    const reshape_options *options = call->options;
    if (options->size.count == 0) {
        return call_failure(call, "reshape needs --size, such as --size -1,512");
    }
    stream *input = call_input(call, 0);
    layout wanted;
    tensor_labels labels;
    if (input == NULL || !find_shape(input, &options->size, &wanted)) {
        return NULL;
    }
    if (!carry_labels(input, &wanted, &labels)) {
        return regroup(input, &wanted) ? moving_result(call, input) : NULL;
    }
    wanted.order = layout_is_known(&wanted) ? input->layout.order : ORDER_C;
    if (!stream_reshape(input, &wanted)) {
        return NULL;
    }
    input->labels = labels;
    return moving_result(call, input);
}

const op reshape_op = {
    .name = "reshape",
    .summary = "give the elements another shape",
    .description =
        "The elements are counted with the last axis changing fastest, however they are\n"
        "stored. An axis that stays as it is keeps its label.",
    .examples = EXAMPLES(
        "fftk reshape image.npy --size -1 -o flat.npy",
        "fftk slice speech.wav --index :8192 : reshape --size -1,1024 : rfft -o blocks.npy"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, reshape_options, {0}),
    .open = open_reshape,
};
