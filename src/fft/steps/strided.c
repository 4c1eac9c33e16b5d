/* A tensor of any strides: a sweep along each axis in turn, one item of the batch at a time. The
 * first sweep goes to the output, and the others stay there. */
#include <string.h>

#include "base/checked.h"
#include "fft/layout.h"
#include "fft/ranges.h"
#include "fft/steps/sweep.h"

/* Shorter rows are too quick to be joined one at a time. */
enum { SHORTEST_JOINED = 32 };

typedef struct {
    const step *sweep;
    waypoint from, to;
    ptrdiff_t skipped; /* bytes of the input */
} chain_link;

typedef struct {
    step base;
    size_t sweeps_bytes; /* of the work; the waypoint follows */
    size_t count;
    chain_link links[];
} chain_step;

static void run_chain(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)count;
    const chain_step *self = (const chain_step *)base;
    char *between = (char *)work + self->sweeps_bytes;
    for (const chain_link *one = self->links; one < self->links + self->count; one++) {
        const char *from = one->from == THROUGH_IN    ? (const char *)in + one->skipped
                           : one->from == THROUGH_OUT ? out
                                                      : between;
        one->sweep->run(one->sweep, from, one->to == THROUGH_OUT ? out : between, work, 1);
    }
}

static void add_link(chain_step *self, chain_link added) {
    if (added.sweep != NULL) {
        self->links[self->count++] = added;
        self->sweeps_bytes = size_max(self->sweeps_bytes, added.sweep->work_bytes);
    }
}

/* The axes from `first` inwards. */
typedef struct {
    const layout *whole;
    size_t first;
    unsigned threads;
    size_t shape[MAX_AXES]; /* of the complex side, or of the bins in hand */
    chain_step *chain;
} item;

static strided item_view(const item *one, const ptrdiff_t *in, const ptrdiff_t *out) {
    const size_t first = one->first;
    return (strided){one->whole->spec.rank - first, one->shape + first, in + first, out + first};
}

static const step *build_sweep(planner *plan, const item *one, size_t stage, const ptrdiff_t *in,
                               const ptrdiff_t *out) {
    const axis_order *order = &one->whole->order;
    const strided view = item_view(one, in, out);
    return sweep_build(plan, &view, order->axes[stage] - one->first,
                       tensor_stage(order, stage, one->threads));
}

/* The stages from `stage` on, from the input to a place with the given strides. */
static void add_sweeps(planner *plan, const item *one, size_t stage, chain_link next,
                       const ptrdiff_t *strides) {
    for (; stage < one->whole->order.count; stage++, next.from = next.to) {
        next.sweep = build_sweep(plan, one, stage,
                                 next.from == THROUGH_IN ? one->whole->in : strides, strides);
        add_link(one->chain, next);
    }
}

/* Dense strides for the bins in hand. Returns how many there are. */
static size_t pack(const item *one, ptrdiff_t *strides) {
    size_t bins = 1;
    for (size_t axis = one->whole->spec.rank; axis-- > one->first;) {
        strides[axis] = (ptrdiff_t)(2 * bins);
        bins *= one->shape[axis];
    }
    return bins;
}

typedef struct {
    step base;
    const step *row;
    size_t bin_bytes;
} join_step;

/* `in` is the last bin of a row, whose other bins wait in `out`. */
static void run_join(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)count;
    const join_step *self = (const join_step *)base;
    const size_t waiting = self->row->in_bytes - self->bin_bytes;
    char *bins = memcpy((char *)work + self->row->work_bytes, out, waiting);
    memcpy(bins + waiting, in, self->bin_bytes);
    self->row->run(self->row, bins, out, work, 1);
}

static const step *build_joins(planner *plan, const item *one, const ptrdiff_t *last_bins,
                               size_t rows) {
    problem task = tensor_stage(&one->whole->order, 0, 1);
    task.inner = task.items = 1;
    join_step *self = planner_node(plan, sizeof *self);
    const step *row = axis_plan(plan, &task);
    if (self == NULL || row == NULL) {
        return NULL;
    }
    const size_t work_bytes = size_add(row->work_bytes, work_part(1, row->in_bytes));
    *self = (join_step){
        {.run = run_join, .work_bytes = work_bytes}, row, complex_bytes(plan->kernels[0])};
    const strided view = item_view(one, last_bins, one->whole->out);
    return loops_build(plan, &view, &self->base, threads_worth(one->threads, rows * row->in_bytes));
}

/* The halved axis comes last, and the input must not change, so the bins wait in the work. Those of
 * a large item wait in the output's rows instead, which have room for all but the last of each.
 * Returns how many bins the work holds. */
static size_t add_sweeps_to_real(planner *plan, item *one) {
    const layout *whole = one->whole;
    const size_t halved = whole->order.axes[0];
    const size_t bin_bytes = complex_bytes(plan->kernels[0]);
    ptrdiff_t strides[MAX_AXES];
    const size_t bins = pack(one, strides);
    bool fits_rows = whole->out[halved] == 1 && whole->shape[halved] >= SHORTEST_JOINED;
    for (size_t axis = one->first; axis < whole->spec.rank; axis++) {
        fits_rows &= axis == halved || whole->shape[axis] == 1 || whole->out[axis] % 2 == 0;
    }
    if (!fits_rows || bins * bin_bytes <= MIDDLE_CACHE / 2) {
        add_sweeps(plan, one, 1, (chain_link){.from = THROUGH_IN, .to = THROUGH_WORK}, strides);
        const step *last = build_sweep(plan, one, 0, strides, whole->out);
        add_link(one->chain, (chain_link){last, THROUGH_WORK, THROUGH_OUT, 0});
        return bins;
    }
    const ptrdiff_t waiting = (ptrdiff_t)--one->shape[halved];
    memcpy(strides, whole->out, whole->spec.rank * sizeof *strides);
    strides[halved] = 2;
    add_sweeps(plan, one, 1, (chain_link){.from = THROUGH_IN, .to = THROUGH_OUT}, strides);
    one->shape[halved] = 1;
    const size_t rows = pack(one, strides);
    const ptrdiff_t skipped = waiting * whole->in[halved] * (ptrdiff_t)(bin_bytes / 2);
    add_sweeps(plan, one, 1, (chain_link){NULL, THROUGH_IN, THROUGH_WORK, skipped}, strides);
    add_link(one->chain,
             (chain_link){build_joins(plan, one, strides, rows), THROUGH_WORK, THROUGH_OUT, 0});
    return rows;
}

static const step *build_chain(planner *plan, item *one) {
    const layout *whole = one->whole;
    const size_t most_links = 2 * whole->order.count;
    chain_step *self = one->chain =
        planner_node(plan, sizeof *self + most_links * sizeof(chain_link));
    if (self == NULL) {
        return NULL;
    }
    if (kind_is_halved(whole->spec.kind)) {
        one->shape[whole->order.axes[0]] = whole->shape[whole->order.axes[0]] / 2 + 1;
    }
    size_t bins = 0;
    if (whole->spec.kind == FFTK_C2R) {
        bins = add_sweeps_to_real(plan, one);
    } else {
        add_sweeps(plan, one, 0, (chain_link){.from = THROUGH_IN, .to = THROUGH_OUT}, whole->out);
    }
    const size_t waypoint_bytes = work_part(bins, complex_bytes(plan->kernels[0]));
    self->base =
        (step){.run = run_chain, .work_bytes = size_add(self->sweeps_bytes, waypoint_bytes)};
    return plan->status == FFTK_OK ? &self->base : NULL;
}

static const step *build_dense_item(planner *plan, item *one) {
    fftk_spec spec = one->whole->spec;
    spec.shape = one->shape;
    spec.threads = one->threads;
    axis_order order = one->whole->order;
    order.spec = &spec;
    size_t items = 0;
    return tensor_build(plan, &order, &items);
}

const step *strided_build(planner *plan, const layout *sorted) {
    const axis_order *order = &sorted->order;
    item one = {sorted, .threads = sorted->spec.threads};
    memcpy(one.shape, sorted->shape, sorted->spec.rank * sizeof *one.shape);
    if (order->count == 1) {
        return build_sweep(plan, &one, 0, sorted->in, sorted->out);
    }
    one.first = size_min(order->axes[0], order->axes[order->count - 1]);
    size_t items = 1;
    size_t bytes = complex_bytes(plan->kernels[0]);
    for (size_t axis = 0; axis < sorted->spec.rank; axis++) {
        bytes *= sorted->shape[axis];
        items *= axis < one.first ? sorted->shape[axis] : 1;
        one.shape[axis] = axis < one.first ? 1 : sorted->shape[axis];
    }
    const unsigned threads = threads_worth(one.threads, bytes);
    const bool shares = has_items_for(threads, items);
    one.threads = shares ? 1 : one.threads;
    const step *each =
        layout_is_dense(sorted, one.first) ? build_dense_item(plan, &one) : build_chain(plan, &one);
    const strided batch = {one.first, sorted->shape, sorted->in, sorted->out};
    return loops_build(plan, &batch, each, shares ? threads : 1);
}
