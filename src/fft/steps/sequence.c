/* Two steps in turn, so that a plane is finished along both of its axes while it is in cache. */
#include "base/checked.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    const step *first, *second;
    size_t first_items, second_items;
    size_t group;
    waypoint through;
    size_t steps_bytes; /* of the work; the waypoint may follow */
} sequence_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const sequence_step *self = (const sequence_step *)base;
    for (size_t item = 0; item < count; item += self->group) {
        const size_t items = size_min(self->group, count - item);
        const char *from = (const char *)in + item * base->in_bytes;
        char *to = (char *)out + item * base->out_bytes;
        /* THROUGH_IN is only for an input that is an outer sequence's work. */
        char *between = self->through == THROUGH_OUT  ? to
                        : self->through == THROUGH_IN ? (char *)from
                                                      : (char *)work + self->steps_bytes;
        self->first->run(self->first, from, between, work, items * self->first_items);
        self->second->run(self->second, between, to, work, items * self->second_items);
    }
}

const step *sequence_build(planner *plan, const step *first, size_t first_items, const step *second,
                           size_t second_items, waypoint through, size_t most_items) {
    sequence_step *self = planner_node(plan, sizeof *self);
    if (self == NULL || first == NULL || second == NULL) {
        return NULL;
    }
    const size_t between_bytes = first->out_bytes * first_items;
    const size_t group = size_min(size_max(NEAR_CACHE / between_bytes, 1), most_items);
    const size_t steps_bytes = size_max(first->work_bytes, second->work_bytes);
    const size_t waypoint_bytes = through == THROUGH_WORK ? work_part(group, between_bytes) : 0;
    const step base = {run, first->in_bytes * first_items, second->out_bytes * second_items,
                       size_add(steps_bytes, waypoint_bytes)};
    *self = (sequence_step){base,         first, second,  first_items,
                            second_items, group, through, steps_bytes};
    return &self->base;
}
