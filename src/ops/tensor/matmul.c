#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/tensor/product.h"

typedef struct {
    bool transposes, conjugates;
} matmul_options;

static const option_row rows[] = {
    {FLAG("transpose", matmul_options, transposes, "transpose W")},
    {FLAG("conj", matmul_options, conjugates, "conjugate W")},
};

static size_t depth_axis_of(const stream *w, const matmul_options *options) {
    return options->transposes && w->layout.rank == 2 ? 1 : 0;
}

static bool describe_weights(const invocation *call, product *p) {
    const matmul_options *options = call->options;
    const layout *w = &p->w->layout;
    if (w->rank != 1 && w->rank != 2) {
        return stream_fail(p->w, "W must be a matrix or a vector, but its shape is %s%s",
                           layout_shape_text(w).text,
                           w->rank == 3 && w->shape[2] == 2 && !w->type.is_complex
                               ? "; for complex pairs, use --in-pairs"
                               : "");
    }
    const size_t depth_axis = depth_axis_of(p->w, options);
    const size_t depth = w->shape[depth_axis];
    const size_t columns = w->rank == 2 ? w->shape[1 - depth_axis] : 1;
    const bool by_columns = layout_stored_axis(w, depth_axis) == 1 && depth > 1;
    p->shape = (matmul_weights){
        .type = dtype_working(call_precision(call, p->a, p->w),
                              p->a->layout.type.is_complex || w->type.is_complex),
        .depth = depth,
        .columns = columns,
        .depth_stride = by_columns ? 1 : columns,
        .column_stride = by_columns ? depth : 1,
        .conjugate = options->conjugates,
    };
    return true;
}

static bool describe_result(const matmul_options *options, product *p) {
    const layout *a = &p->a->layout;
    if (a->rank == 0) {
        return stream_fail(p->a, "A is a single number, which mul can multiply");
    }
    const size_t last = a->rank - 1;
    if (!stream_reorder(p->a, ORDER_C) ||
        (a->shape[last] == LENGTH_UNKNOWN && !stream_settle(p->a))) {
        return false;
    }
    if (a->shape[last] != p->shape.depth) {
        const bool fits_turned = p->w->layout.rank == 2 && a->shape[last] == p->shape.columns;
        return stream_fail(
            p->a, "the last axis of its shape %s is %zu long, but %s of shape %s needs %zu%s",
            layout_shape_text(a).text, a->shape[last], p->w->name,
            layout_shape_text(&p->w->layout).text, p->shape.depth,
            !fits_turned          ? ""
            : options->transposes ? "; leave out --transpose"
                                  : "; try --transpose");
    }
    p->result = *a;
    p->result.rank = last;
    p->rows = layout_elements(&p->result);
    p->result.type = p->shape.type;
    p->result.shape[last] = p->shape.columns;
    p->result.rank += p->w->layout.rank == 2;
    return true;
}

/* A's leading axes stay, and W's columns follow. */
static tensor_labels labels_of(const matmul_options *options, const product *p) {
    tensor_labels labels = p->a->labels;
    const size_t last = p->a->layout.rank - 1;
    labels.name = NULL;
    labels.axes[last] = p->w->layout.rank == 2 ? p->w->labels.axes[1 - depth_axis_of(p->w, options)]
                                               : (axis_label){0};
    labels_set_unit(&labels, p->result.rank, NULL);
    return labels;
}

static stream *open_product(invocation *call) {
    stream *inputs[MOST_OPERANDS];
    if (!call_inputs(call, inputs)) {
        return NULL;
    }
    product p = {.a = inputs[0], .w = inputs[1]};
    if (!stream_settle(p.w) || !describe_weights(call, &p) || !describe_result(call->options, &p)) {
        return NULL;
    }
    const tensor_labels labels = labels_of(call->options, &p);
    if (!(product_is_deep(&p.shape) ? multiply_deep(&p) : multiply_in_tiles(&p)) ||
        !stream_keep(p.a, p.w)) {
        return NULL;
    }
    p.a->labels = labels;
    return p.a;
}

const op matmul_op = {
    .name = "matmul",
    .summary = "the matrix product A @ W, real or complex",
    .description =
        "A is (..., k), and W is (k, n) or (k,). A dense layer whose weights are\n"
        "(outputs, inputs) is --transpose, its transposed form is the plain product, and\n"
        "the gradient of its input is --conj.",
    .examples = EXAMPLES("fftk matmul z.npy w.npy --transpose -o layer.npy",
                         "fftk matmul z.npy z.npy --transpose --conj -o gram.npy"),
    .operands = {"A", "W"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, matmul_options, .transposes = false),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_product,
};
