#include "ops/signal/convolve_methods.h"

#include <math.h>

#include "base/budget.h"
#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/signal/fir_stage.h"
#include "ops/signal/spectra.h"
#include "tensor/arithmetic.h"
#include "tensor/broadcast.h"

/* The frames of a long kernel take more memory than the whole spectrum of a signal that is not
 * many times as long. */
enum { LONG_KERNEL = 1 << 19, COMPARABLE_LENGTHS = 8 };

static bool respond_to_next(void *held, const overlap_save *plan, void *room, void *response) {
    size_t got = 0;
    if (!stream_read(held, plan->type, room, plan->taps, &got)) {
        return false;
    }
    overlap_save_respond(plan, room, plan->type, room, response);
    return true;
}

/* Gives the streamed operand a signal for each of the result's. */
static bool spread(stream *streamed, const layout *result) {
    const layout *own = &streamed->layout;
    layout wide = *result;
    wide.order = own->rank == 1 ? ORDER_F : own->order;
    wide.shape[wide.rank - 1] = signals_length(own);
    if (signals_count(own) == signals_count(result)) {
        return own->rank == wide.rank || stream_reshape(streamed, &wide);
    }
    return (wide.order == ORDER_F || stream_settle(streamed)) && stream_broadcast(streamed, &wide);
}

/* The frames are moved so that the first gives the first result that the mode keeps. */
static bool stream_past(const convolve_task *task, const overlap_save *plan, stream *streamed,
                        stream *held) {
    convolution shapes = task->shapes;
    const size_t last = shapes.rank - 1;
    shapes.a[last] = signals_length(&task->a->layout);
    const layout result = convolution_result(&shapes, task->type, ORDER_F);
    const size_t overlap = plan->taps - 1;
    const size_t first = convolution_range(shapes.mode, shapes.a[last], shapes.b[last]).first;
    if ((shapes.correlate && !stream_run_backward(task->b, task->type)) ||
        !stream_reorder(held, ORDER_C) ||
        (first > overlap && !stream_cut(streamed, first - overlap, SIZE_MAX)) ||
        !spread(streamed, &result)) {
        return false;
    }
    /* A pipe is no shorter than the kernel, and the mode adds the same to any such length. */
    const bool is_known = shapes.a[last] != LENGTH_UNKNOWN;
    const size_t taken = is_known ? signals_length(&streamed->layout) : plan->taps;
    const size_t made =
        is_known ? result.shape[last] : convolution_range(shapes.mode, taken, taken).count;
    fir_spec spec = {.plan = *plan,
                     .kernels = held->layout,
                     .before = overlap - size_min(first, overlap),
                     .added = (ptrdiff_t)made - (ptrdiff_t)taken,
                     .respond = respond_to_next,
                     .context = held};
    spec.kernels.shape[spec.kernels.rank - 1] = 1;
    return fir_stage(streamed, &spec) && stream_keep(streamed, held);
}

/* A pipe is read ahead until its length can no longer change the plan, so that it gives the bits
 * that a file gives. */
stream *convolve_by_blocks(const convolve_task *task, bool *fits) {
    const layout *a = &task->a->layout;
    const layout *b = &task->b->layout;
    const size_t comparable =
        signals_length(b) > LONG_KERNEL ? size_mul(signals_length(b), COMPARABLE_LENGTHS) : 0;
    const size_t ahead = size_max(size_max(overlap_save_best_size(signals_length(b)), comparable),
                                  layout_elements(b));
    size_t seen = 0;
    if (!signals_measure(task->a, ahead, &seen)) {
        return NULL;
    }
    const bool swaps = size_mul(seen, signals_count(a)) < layout_elements(b) && layout_is_known(a);
    stream *held = swaps ? task->a : task->b;
    stream *streamed = swaps ? task->b : task->a;
    const size_t taps = signals_length(&held->layout);
    const size_t results = size_add(swaps ? signals_length(b) : seen, taps - 1);
    const overlap_save plan = overlap_save_plan(task->type, taps, results, SIZE_MAX);
    const size_t responses_bytes = size_mul(signals_count(&held->layout), plan.response_bytes);
    *fits =
        (taps <= LONG_KERNEL || results / COMPARABLE_LENGTHS >= taps) &&
        size_add(responses_bytes, overlap_save_least_memory(&plan)) <= budget_bytes(held->limits);
    return *fits && stream_past(task, &plan, streamed, held) ? streamed : NULL;
}

/* The powers of two that keep each spectrum within the type, and their product too. */
static bool choose_exponents(const convolve_task *task, merger *job) {
    const padding pad = merger_padding(job);
    int *exponents = job->exponents;
    double a = 0;
    double b = 0;
    if (!headroom_peak(task->a, task->type, &a) || !headroom_peak(task->b, task->type, &b)) {
        return false;
    }
    int bits = HEADROOM_SPARE_BITS;
    for (size_t axis = 0; axis < task->shapes.rank; axis++) {
        bits += pad.sizes[axis] != 0 ? scaling_growth(pad.sizes[axis]) : 0;
    }
    exponents[0] = scaling_excess(task->type, a, bits);
    const int of_a = isnormal(a) ? ilogb(a) - exponents[0] + bits : 0;
    exponents[1] = scaling_excess(task->type, b, of_a > 0 ? bits + of_a : bits);
    job->result_exponent = exponents[0] + exponents[1];
    return true;
}

static void multiply_bins(const void *context, dtype type, void *a, void *b, size_t first,
                          size_t count) {
    (void)context;
    (void)first;
    multiply(type, a, a, b, count);
}

static bool raise_rank(stream *operand, size_t rank) {
    const layout raised = broadcast_raised(&operand->layout, rank);
    return stream_reshape(operand, &raised);
}

/* The operands are padded so that nothing wraps round into what the mode keeps. */
stream *convolve_by_spectra(const convolve_task *task, storage_order order) {
    const convolution *shapes = &task->shapes;
    merger job = {.type = task->type,
                  .rule = {.apply = shapes->correlate ? spectrum_cross : multiply_bins},
                  .order = order};
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        if (shapes->convolved[axis]) {
            const size_t in_a = shapes->a[axis];
            const size_t in_b = shapes->b[axis];
            const kept_range kept = convolution_range(shapes->mode, in_a, in_b);
            job.least[axis] =
                size_max(size_max(in_a + in_b - 1 - kept.first, kept.first + kept.count),
                         size_max(in_a, in_b));
            /* Conjugating B's spectrum reverses B about its start, which moves the result back. */
            job.first[axis] = (ptrdiff_t)kept.first - (shapes->correlate ? (ptrdiff_t)in_b - 1 : 0);
            job.count[axis] = kept.count;
        }
    }
    const bool well = choose_exponents(task, &job) && raise_rank(task->a, shapes->rank) &&
                      raise_rank(task->b, shapes->rank) && spectra_merge(task->a, task->b, &job);
    return well ? task->a : NULL;
}
