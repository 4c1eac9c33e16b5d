/* Cosine and sine transforms of any stride, a separate signal in each lane. The edges are lists,
 * which also put the core's input in its places. */
#include "fft/steps/bundles.h"
#include "fft/steps/cosine.h"

typedef struct {
    bundles_step base;
    const cosine_table *edges;
    lane_edge entry, exit;
} cosine_bundles_step;

/* Whole vectors of adjacent columns, which an edge can reach where they are. */
static bool is_in_lanes(const bundle *side, size_t lanes) {
    return side->signals == lanes && side->signal_step == 1;
}

static void run_bundle(const bundles_step *base, const void *in, void *out, char *data,
                       const bundle *from, const bundle *to) {
    const cosine_bundles_step *self = (const cosine_bundles_step *)base;
    const kernel_table *kernels = base->core->kernels;
    const size_t lanes = kernels->lanes;
    char *signal = data + base->spare;
    const ptrdiff_t apart = (ptrdiff_t)(from->is_real ? 2 * lanes : lanes);
    if (is_in_lanes(from, lanes)) {
        self->edges->enter_lanes(&self->entry, in, data + base->input, (ptrdiff_t)from->part_step);
    } else {
        kernels->load_bundle(in, signal, from, NULL);
        self->edges->enter_lanes(&self->entry, signal, data + base->input, apart);
    }
    bundles_transform(base, data);
    if (is_in_lanes(to, lanes)) {
        self->edges->leave_lanes(&self->exit, data, out, (ptrdiff_t)to->part_step);
    } else {
        self->edges->leave_lanes(&self->exit, data, signal, apart);
        kernels->store_bundle(signal, out, to, 1);
    }
}

typedef struct {
    const kernel_table *kernels;
    const uint32_t *places;
    bool is_widened; /* each real of the core has an element of its own */
    bool is_entry;
    double scale;
    lane_move *moves;
    void *weights;
    size_t move_count;
} edge_lists;

/* The vector that holds a real of the core. */
static uint32_t vector_of(const edge_lists *lists, size_t index) {
    const size_t element = lists->is_widened ? index : index / 2;
    const size_t part = lists->is_widened ? 0 : index % 2;
    return (uint32_t)(2 * (lists->places != NULL ? lists->places[element] : element) + part);
}

static void add_move(edge_lists *lists, size_t signal, size_t core, double weight) {
    const uint32_t vector = vector_of(lists, core);
    const bool clears = lists->is_widened && lists->is_entry;
    for (uint32_t part = 0; part <= clears; part++) {
        put_real(lists->kernels, lists->weights, lists->move_count,
                 part == 0 ? weight * lists->scale : 0);
        lists->moves[lists->move_count++] = (lane_move){(uint32_t)signal, vector + part};
    }
}

static void add_moves(edge_lists *lists, const cosine_edge *whole) {
    const edge *bulk = &whole->bulk;
    for (size_t i = 0; i < bulk->count; i++) {
        if (bulk->form == EDGE_DEAL) {
            const double sign = bulk->alternates && i % 2 == 1 ? -1 : 1;
            add_move(lists, 2 * i, i, sign);
            add_move(lists, 2 * i + 1, bulk->down - i, sign * bulk->gains[1]);
        } else if (bulk->form == EDGE_MIRROR) {
            add_move(lists, bulk->up + i, bulk->start + i, 1);
            add_move(lists, bulk->up + i, bulk->down - i, bulk->gains[1]);
        } else if (bulk->form == EDGE_PART) {
            add_move(lists, bulk->up + i, bulk->start + 2 * i, bulk->gains[0]);
        }
    }
    for (size_t i = 0; i < whole->end_count; i++) {
        add_move(lists, whole->ends[i].signal, whole->ends[i].core, whole->ends[i].weight);
    }
}

static lane_edge list_edge(planner *plan, const bundles_step *base, const cosine_method *method,
                           const void *twiddles, bool is_entry) {
    const cosine_edge *whole = is_entry ? &method->entry : &method->exit;
    const edge *bulk = &whole->bulk;
    const bool turns_pairs = bulk->form == EDGE_FAN || bulk->form == EDGE_CROSS;
    const size_t turn_count = turns_pairs ? method->twiddle_count : 0;
    const size_t most_moves = 2 * (turns_pairs ? 1 : method->core.length);
    edge_lists lists = {base->core->kernels,
                        is_entry ? bundles_places(base) : NULL,
                        base->kind == (is_entry ? FFTK_R2C : FFTK_C2R) && !is_paired(&method->core),
                        is_entry,
                        is_entry ? 1 : base->scale,
                        planner_table(plan, most_moves, sizeof(lane_move)),
                        planner_table(plan, most_moves, base->core->kernels->real_bytes),
                        0};
    lane_turn *turns = planner_table(plan, turn_count, sizeof *turns);
    if (turns == NULL) {
        return (lane_edge){0};
    }
    add_moves(&lists, whole);
    const size_t apart = bulk->form == EDGE_CROSS ? 2 : 1;
    for (size_t i = 0; i < turn_count; i++) {
        turns[i] = (lane_turn){(uint32_t)(bulk->up + apart * i), (uint32_t)(bulk->down - apart * i),
                               vector_of(&lists, bulk->start + 2 * i)};
    }
    return (lane_edge){lists.move_count,
                       turn_count,
                       lists.moves,
                       turns,
                       lists.weights,
                       twiddles,
                       {bulk->gains[0], bulk->gains[1]}};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const cosine_method method = cosine_method_for(task);
    const size_t elements = task->length % 2 == 0 ? task->length / 2 : task->length;
    cosine_bundles_step *self = planner_node(plan, sizeof *self);
    if (self == NULL ||
        !bundles_prepare(plan, task, &method.core, kernels,
                         work_part(elements, element_bytes(kernels)), &self->base)) {
        return NULL;
    }
    void *twiddles = planner_table(plan, method.twiddle_count, complex_bytes(kernels));
    root_table roots;
    if (method.twiddle_count > 0 && planner_roots(plan, method.order, &roots)) {
        for (size_t i = 0; i < method.twiddle_count; i++) {
            put_complex(kernels, twiddles, i, cosine_twiddle(&method, &roots, i));
        }
        roots_destroy(&roots);
    }
    self->base.run_bundle = run_bundle;
    self->edges = cosine_kernels(kernels);
    self->entry = list_edge(plan, &self->base, &method, twiddles, true);
    self->exit = list_edge(plan, &self->base, &method, twiddles, false);
    return &self->base.base;
}

void cosine_bundles_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                          recipe *best) {
    const problem core = cosine_method_for(task).core;
    if (passes_can_hold(2 * core.length + 2)) {
        recipe_offer(best,
                     (recipe){bundles_cost_for(plan, task, &core, kernels), build, kernels, 0});
    }
}
