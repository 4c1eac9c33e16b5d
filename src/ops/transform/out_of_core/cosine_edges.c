#include "ops/transform/out_of_core/cosine_edges.h"

#include <math.h>
#include <stdlib.h>

operation cosine_core(const operation *line) {
    const unsigned type = kind_type(operation_cosine_kind(line));
    size_t size = line->axes[0].size;
    if (type == 1) {
        size = kind_period(line->kind, size);
    } else if (type == 4 && size % 2 == 0) {
        size /= 2;
    }
    operation core = {.kind = type == 4 ? FFTK_C2C : FFTK_R2C,
                      .type = {line->type.part, true},
                      .rank = 1,
                      .axes = {operation_plain_axis(size)}};
    if (type != 4) {
        core.axes[0] = operation_halved_axis(FFTK_R2C, size);
    }
    if (type == 3) {
        core = operation_adjoint(&core);
        core.adjoint = false;
    }
    return core;
}

/* A sine transform is the cosine one of samples with alternating signs, with its result reversed.
 * These two make the edges on the side of the samples and on the side of the coefficients. */
static line_edge sample_edge(fftk_kind kind, ptrdiff_t n) {
    const double odd_sign = kind_is_sine(kind) ? -1 : 1;
    if (kind == FFTK_DCT1) {
        return (line_edge){2, .strands = {{{0, 1}, {0, 1}, n, 1}, {{n - 2, -1}, {n, 1}, n - 2, 1}}};
    }
    if (kind == FFTK_DST1) {
        return (line_edge){2,
                           .strands = {{{0, 1}, {1, 1}, n, 1}, {{n - 1, -1}, {n + 2, 1}, n, -1}}};
    }
    if (kind_type(kind) != 4) {
        /* The even samples, and then the odd ones backward. */
        return (line_edge){2, .strands = {{{0, 2}, {0, 1}, (n + 1) / 2, 1},
                                          {{1, 2}, {n - 1, -1}, n / 2, odd_sign}}};
    }
    if (n % 2 == 0) {
        return (line_edge){
            2, {{{0, 2}, {0, 2}, n / 2, 1}, {{n - 1, -2}, {1, 2}, n / 2, odd_sign}}, 1, 4};
    }
    return (line_edge){
        2, {{{0, 2}, {0, 2}, (n + 1) / 2, 1}, {{1, 2}, {2 * n - 2, -2}, n / 2, -odd_sign}}, 0, 4};
}

static line_edge coefficient_edge(fftk_kind kind, ptrdiff_t n) {
    if (kind_type(kind) == 1) {
        const strand real = {{0, 1}, {0, 2}, n, 1};
        const strand imaginary = {{0, 1}, {3, 2}, n, -1};
        return (line_edge){1, .strands = {kind == FFTK_DCT1 ? real : imaginary}};
    }
    line_edge edge;
    if (kind_type(kind) != 4) {
        const double w = kind_type(kind) == 2 ? 2 : 1;
        edge = (line_edge){
            2, {{{0, 1}, {0, 2}, n / 2 + 1, w}, {{n - 1, -1}, {3, 2}, n / 2, -w}}, 0, 2};
    } else if (n % 2 == 0) {
        edge = (line_edge){2, {{{0, 2}, {0, 2}, n / 2, 2}, {{n - 1, -2}, {1, 2}, n / 2, -2}}, 0, 4};
    } else {
        edge = (line_edge){1, {{{0, 1}, {0, 2}, n, 2}}, 1, 2};
    }
    for (size_t i = 0; kind_is_sine(kind) && i < edge.count; i++) {
        places *line = &edge.strands[i].line;
        *line = (places){n - 1 - line->first, -line->step};
    }
    return edge;
}

/* Every end that has a weight is an end of the first strand, which then skips no places. */
static void weigh_end(line_edge *edge, ptrdiff_t place, double weight) {
    if (weight != 1) {
        const strand *bulk = &edge->strands[0];
        const ptrdiff_t index = labs(place - bulk->line.first);
        edge->strands[edge->count++] = (strand){
            {place, 1}, {bulk->core.first + index * bulk->core.step, 1}, 1, bulk->weight * weight};
    }
}

line_edge cosine_edge_of(const operation *line, bool is_exit) {
    const fftk_kind kind = operation_cosine_kind(line);
    const ptrdiff_t n = (ptrdiff_t)line->axes[0].size;
    /* Type 3 is type 2 run backward. */
    line_edge edge =
        is_exit == (kind_type(kind) == 3) ? sample_edge(kind, n) : coefficient_edge(kind, n);
    const double gain = line->norm == FFTK_NORM_ORTHO ? sqrt(2) : line->adjoint ? 2 : 1;
    const end_weights ends = operation_end_weights(line, is_exit, gain);
    weigh_end(&edge, 0, ends.first);
    weigh_end(&edge, n - 1, ends.last);
    for (size_t i = 0; is_exit && i < edge.count; i++) {
        edge.strands[i].weight *= operation_scale(line, 0);
    }
    return edge;
}
