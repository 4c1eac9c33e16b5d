#include "ops/measure/pair.h"

#include <sys/stat.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/splice.h"
#include "data/views/view.h"
#include "formats/open.h"
#include "ops/inputs.h"
#include "ops/measure/watch.h"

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
    stream *input = file_open(path, &request, &limits, NULL);
    const bool is_one = input != NULL && signals_count(&input->layout) == 1;
    stream_close(input);
    return is_one;
}

/* --channel passes over an input of one signal, such as the sweep beside a stereo recording. */
static bool open_two(invocation *call, stream *opened[MOST_OPERANDS]) {
    read_request requests[MOST_OPERANDS];
    bool is_single[MOST_OPERANDS];
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        requests[i] = call_request(call, i);
        is_single[i] = requests[i].select.channels != NULL &&
                       holds_one_signal(call, call->inputs[i], requests[i]);
    }
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        if (is_single[i] && !is_single[1 - i]) {
            requests[i].select.channels = NULL;
        }
        opened[i] = call_open(call, call->inputs[i], &requests[i]);
        if (opened[i] == NULL) {
            return false;
        }
        if (opened[i] == call->previous) { /* it may have started from the other input's file */
            opened[i]->name = "the link before";
        }
    }
    return call_require_same_rate(call, opened[0], opened[1]);
}

bool pair_open(invocation *call, bool is_delicate, pair *both) {
    const bool has_two = call->op->takes_one_too && call->input_count > 1;
    *both = (pair){.inputs = {has_two ? NULL : call_input(call, 0)}};
    if (has_two ? !open_two(call, both->inputs) : both->inputs[0] == NULL) {
        return false;
    }
    const double rate = signals_rate(both->inputs[0]);
    both->rate = rate != 0 ? rate : signals_rate(pair_input(both, 1));
    both->precision = is_delicate && option_given_among(call->values, "precision") == NULL
                          ? FFTK_DOUBLE
                          : call_precision(call, both->inputs[0], both->inputs[1]);
    const bool minds_clipping = option_given_among(call->values, "axes") == NULL;
    return stream_watch(both->inputs[0], both->precision, minds_clipping) &&
           (!has_two || stream_watch(both->inputs[1], both->precision, minds_clipping));
}

dtype pair_type(const pair *both) {
    return dtype_working(both->precision, pair_input(both, 0)->layout.type.is_complex ||
                                              pair_input(both, 1)->layout.type.is_complex);
}

bool pair_split(pair *both, size_t leading) {
    stream *whole = both->inputs[0];
    if (!stream_settle(whole)) {
        return false;
    }
    size_t count = 1;
    for (size_t axis = 0; axis < leading; axis++) {
        count *= whole->layout.shape[axis];
    }
    bool well = pair_check_count(both, count);
    for (size_t i = 0; well && i < 2; i++) {
        both->inputs[i] = signals_share_one(whole, leading, i);
        well = both->inputs[i] != NULL;
    }
    return well;
}

bool pair_check_count(const pair *both, size_t signals) {
    return both->inputs[1] != NULL || signals >= 2 ||
           report_fail(both->inputs[0]->limits->report,
                       "%s: it holds %zu of the two signals that are needed; name a second input",
                       pair_name(both, 0), signals);
}

static bool require_one_signal(stream *input) {
    size_t length = 0;
    return signals_measure(input, 1, &length) &&
           (signals_count(&input->layout) == 1 ||
            stream_fail(input, "it holds %zu signals; pick one with --channel, or give --mono",
                        signals_count(&input->layout)));
}

/* The length of a pipe may be known only at its end. */
static bool cut_to_shorter(stream *first, stream *second) {
    const size_t lengths[] = {signals_length(&first->layout), signals_length(&second->layout)};
    if (lengths[0] == lengths[1] || size_max(lengths[0], lengths[1]) == LENGTH_UNKNOWN) {
        return true;
    }
    stream *longer = lengths[0] > lengths[1] ? first : second;
    const size_t length = size_min(lengths[0], lengths[1]);
    splice_warn_of_cut(longer, longer == first ? second : first, length);
    return stream_cut(longer, 0, length);
}

static bool make_row(stream *signal, storage_order order) {
    return stream_reshape(
        signal, &(layout){signal->layout.type, order, 2, {1, signals_length(&signal->layout)}});
}

/* Files lie one after the other, which needs no copy. Pipes are interleaved. */
stream *pair_join(const pair *both) {
    stream *first = both->inputs[0];
    stream *second = both->inputs[1];
    if (second == NULL) {
        return first;
    }
    if (!require_one_signal(first) || !require_one_signal(second) ||
        !cut_to_shorter(first, second)) {
        return NULL;
    }
    const axis_label time = *signals_axis(signals_rate(first) != 0 ? first : second);
    const storage_order order =
        stream_is_seekable(first) && stream_is_seekable(second) ? ORDER_C : ORDER_F;
    const axis_piece rows[] = {{first, 0, 1, 1}, {second, 0, 1, 1}};
    if (!make_row(first, order) || !make_row(second, order) ||
        !stream_splice(first, 0, rows, 2, pair_type(both))) {
        return NULL;
    }
    splice_end_with_shortest(first);
    first->labels = (tensor_labels){.axes[1] = time};
    return first;
}
