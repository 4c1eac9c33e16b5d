/* The functions of source.h that change how a fresh source is read. */
#include "base/checked.h"
#include "io/source_state.h"
#include "io/views/view.h"

/* The described type may be narrower than the chain's: see view_mean. */
static bool described(source *input, bool changed) {
    if (changed) {
        const dtype type = input->from.info.layout.type;
        input->from.info.layout = input->from.chain->layout;
        input->from.info.layout.type = type;
    }
    return changed;
}

bool source_settle(source *input) {
    return described(input, reader_settle(&input->from.chain));
}

bool source_learn_shape(source *input) {
    return layout_is_known(&input->from.info.layout) || source_settle(input);
}

bool source_look_ahead(source *input, size_t steps) {
    if (layout_is_known(&input->from.info.layout) || steps <= input->looked_ahead) {
        return true;
    }
    input->looked_ahead = steps;
    return described(input, reader_look_ahead(&input->from.chain, steps));
}

bool source_reorder(source *input, storage_order order) {
    return described(input, view_reordered(&input->from.chain, order));
}

bool source_reshape(source *input, const layout *tensor) {
    layout reshaped = *tensor;
    reshaped.type = input->from.chain->layout.type;
    return described(input, view_reshaped(&input->from.chain, &reshaped));
}

bool source_cut(source *input, size_t start, size_t length) {
    return described(input, view_range(&input->from.chain, start, length));
}

bool source_broadcast(source *input, const layout *tensor) {
    input->from.info.layout.type = tensor->type;
    input->from.info.signal_names = input->from.info.signal_units = NULL;
    return described(input, view_broadcast(&input->from.chain, tensor));
}

bool source_run_backward(source *input, dtype type) {
    input->from.info.layout.type = type;
    return source_settle(input) && described(input, view_backward(&input->from.chain, type));
}
