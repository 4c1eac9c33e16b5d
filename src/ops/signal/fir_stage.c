#include "ops/signal/fir_stage.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "signal/fir_design.h"
#include "tensor/broadcast.h"

/* For each part of a tap: itself, and what its design takes. */
enum { DESIGN_BYTES = 3 * sizeof(double) / 2 };

/* Beyond this, several threads' copies of the frames would make the job large. */
enum { LONG_FILTER_BYTES = 3 << 18 };

typedef struct {
    overlap_save plan;
    char *responses;
    layout signals;
    size_t strides[MAX_RANK]; /* among the responses, along the signals' leading axes */
    ptrdiff_t added;
} filtering;

static const char *response_of(const filtering *self, size_t signal) {
    size_t place = 0;
    for (size_t axis = self->signals.rank - 1; axis-- > 1;) {
        place += signal % self->signals.shape[axis] * self->strides[axis];
        signal /= self->signals.shape[axis];
    }
    return self->responses + (place + signal * self->strides[0]) * self->plan.response_bytes;
}

static void filter_frames(const void *context, const frame_run *run) {
    const filtering *self = context;
    *run->overflows = !overlap_save_run(&self->plan, response_of(self, run->signal), run->samples,
                                        run->steps, run->scratch, run->out);
}

static size_t result_length(const void *context, size_t samples) {
    const ptrdiff_t added = ((const filtering *)context)->added;
    return added >= 0 ? size_add(samples, (size_t)added)
                      : samples - size_min(samples, (size_t)-added);
}

static void release(void *context) {
    filtering *self = context;
    overlap_save_release(&self->plan);
    free(self->responses);
    free(self);
}

static bool take_responses(filtering *self, const fir_spec *spec, const resources *limits) {
    const overlap_save *plan = &self->plan;
    const size_t count = layout_elements(&spec->kernels);
    void *room = memory_allocate(overlap_save_room_bytes(plan));
    self->responses = memory_allocate(size_mul(count, plan->response_bytes));
    bool well = (room != NULL && self->responses != NULL) || report_no_memory(limits->report);
    for (size_t i = 0; well && i < count; i++) {
        well = spec->respond(spec->context, plan, room, self->responses + i * plan->response_bytes);
    }
    free(room);
    return well;
}

bool fir_stage(stream *signals, const fir_spec *spec) {
    const resources *limits = signals->limits;
    filtering *self = malloc(sizeof *self);
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    *self = (filtering){.plan = spec->plan, .signals = signals->layout, .added = spec->added};
    broadcast_strides(&spec->kernels, signals->layout.rank, self->strides);
    const overlap_save *plan = &self->plan;
    if (!overlap_save_create(&self->plan, limits) || !take_responses(self, spec, limits)) {
        release(self);
        return false;
    }
    const size_t room_bytes = overlap_save_room_bytes(plan);
    const size_t held_bytes =
        overlap_save_memory(plan) + layout_elements(&spec->kernels) * plan->response_bytes;
    const stage_spec stage = {
        .type = plan->type,
        .cut = {.size = plan->size, .hop = plan->hop, .before = spec->before, .edges = spec->edges},
        .result_type = plan->type,
        .steps = plan->hop,
        .length = result_length,
        .scratch = {0, room_bytes},
        .held_bytes = held_bytes - size_min(held_bytes, room_bytes),
        .rolls = spec->rolls,
        .warns_of_non_finite = spec->warns_of_non_finite,
        .compute = filter_frames,
        .release = release,
        .context = self,
    };
    return stage_add(signals, &stage);
}

typedef struct {
    const fir_design *design;
    const resources *limits;
} designer;

static bool respond_as_designed(void *context, const overlap_save *plan, void *room,
                                void *response) {
    const designer *self = context;
    const fir_design *design = self->design;
    const dtype type = dtype_working(FFTK_DOUBLE, design->is_complex);
    double *taps = memory_allocate(design->taps * dtype_size(type));
    const bool well = (taps != NULL || report_no_memory(self->limits->report)) &&
                      design->write_taps(design->context, design->taps, self->limits, taps);
    if (well) {
        const double *kept =
            fir_fold(taps, design->taps, design->is_complex ? 2 : 1, plan->taps, design->ends);
        overlap_save_respond(plan, kept, type, room, response);
    }
    free(taps);
    return well;
}

/* Signals that come one after another cannot be filtered as they arrive, so their results may wait.
 * Frames of three times the filter are nearly as quick as any. */
static size_t longest_hop(const layout *tensor, const fir_design *design, dtype type) {
    const bool may_wait = tensor->order == ORDER_C && signals_count(tensor) > 1 &&
                          size_mul(design->taps, dtype_size(type)) <= LONG_FILTER_BYTES;
    return may_wait ? size_max(design->longest_hop, 2 * design->taps) : design->longest_hop;
}

/* A pipe is read ahead only until its length can no longer change the frames, so that it gives the
 * bits that a file gives. The first frame needs that much anyway. */
static bool choose_frames(stream *signals, const fir_design *design, fir_spec *spec) {
    const dtype type = dtype_working(design->precision, signals->layout.type.is_complex);
    overlap_save *plan = &spec->plan;
    const size_t hop = longest_hop(&signals->layout, design, type);
    *plan = overlap_save_plan(type, design->taps, SIZE_MAX / 4, hop);
    const size_t lost = design->is_centred ? 0 : design->taps - 1;
    const size_t enough = size_max(plan->hop + lost, design->taps / 2 + 1);
    size_t seen = 0;
    if (!signals_measure(signals, enough, &seen)) {
        return false;
    }
    if (seen < enough) {
        *plan = overlap_save_plan(type, fir_taps_needed(design->taps, seen, design->ends),
                                  seen - lost, hop);
    }
    spec->added = -(ptrdiff_t)lost;
    spec->before = design->is_centred ? plan->taps / 2 : 0;
    spec->rolls = size_mul(plan->taps, dtype_size(type)) > LONG_FILTER_BYTES;
    if (spec->rolls) {
        overlap_save_divide(plan);
    }
    const size_t least = spec->rolls ? size_add(overlap_save_memory(plan),
                                                size_mul(plan->size, 2 * dtype_size(type)))
                                     : overlap_save_least_memory(plan);
    return budget_require(signals->limits, size_add(least, plan->response_bytes), "%s",
                          design->subject);
}

bool fir_apply_design(stream *signals, const fir_design *design) {
    fir_spec spec = {.edges = design->is_centred ? design->ends : EDGES_ZERO,
                     .warns_of_non_finite = true,
                     .respond = respond_as_designed,
                     .context = &(designer){design, signals->limits}};
    const size_t design_bytes = size_mul(design->taps, (size_t)DESIGN_BYTES << design->is_complex);
    return budget_require(signals->limits, design_bytes, "%s", design->subject) &&
           choose_frames(signals, design, &spec) && fir_stage(signals, &spec);
}
