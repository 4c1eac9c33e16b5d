#include "ops/signal/fir_stage.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "signal/fir_design.h"
#include "signal/overlap_save.h"

/* For each part of a tap: itself, and what its design takes. */
enum { DESIGN_BYTES = 3 * sizeof(double) / 2 };

/* Beyond this, several threads' copies of the frames would make the job large. */
enum { LONG_FILTER_BYTES = 3 << 18 };

typedef struct {
    overlap_save plan;
    size_t lost; /* samples by which the result is shorter */
    bool is_long;
    void *response;
} filtering;

static void filter_frames(const void *context, const frame_run *run) {
    const filtering *self = context;
    overlap_save_run(&self->plan, self->response, run->samples, run->steps, run->scratch, run->out);
}

static size_t result_length(const void *context, size_t samples) {
    return samples - size_min(samples, ((const filtering *)context)->lost);
}

static void release(void *context) {
    filtering *self = context;
    overlap_save_release(&self->plan);
    free(self->response);
    free(self);
}

static bool take_response(filtering *self, const fir_request *request, const resources *limits) {
    const dtype designed = dtype_working(FFTK_DOUBLE, request->is_complex);
    double *taps = memory_allocate(request->taps * dtype_size(designed));
    void *room = memory_allocate(overlap_save_room_bytes(&self->plan));
    self->response = memory_allocate(self->plan.response_bytes);
    const bool well = ((taps != NULL && room != NULL && self->response != NULL) ||
                       report_no_memory(limits->report)) &&
                      request->design(request->context, request->taps, limits, taps);
    if (well) {
        const double *kept =
            fir_fold(taps, request->taps, request->is_complex ? 2 : 1, self->plan.taps);
        overlap_save_respond(&self->plan, kept, designed, room, self->response);
    }
    free(room);
    free(taps);
    return well;
}

/* A pipe is read ahead only until its length can no longer change the frames, so that it gives the
 * bits that a file gives. The first frame needs that much anyway. */
static bool choose_frames(stream *input, const fir_request *request, filtering *chosen) {
    const resources *limits = input->limits;
    const dtype type = dtype_working(request->precision, input->layout.type.is_complex);
    const size_t design_bytes =
        size_mul(request->taps, (size_t)DESIGN_BYTES << request->is_complex);
    if (!budget_require(limits, design_bytes, "%s", request->subject)) {
        return false;
    }
    overlap_save *plan = &chosen->plan;
    *plan = overlap_save_plan(type, request->taps, SIZE_MAX / 4, request->longest_hop);
    chosen->lost = request->is_centred ? 0 : request->taps - 1;
    const size_t enough = size_max(plan->hop + chosen->lost, request->taps / 2 + 1);
    size_t seen = 0;
    if (!signals_measure(input, enough, &seen)) {
        return false;
    }
    if (seen < enough) {
        *plan = overlap_save_plan(type, size_min(request->taps, 2 * seen - 1), seen - chosen->lost,
                                  request->longest_hop);
    }
    chosen->is_long = size_mul(plan->taps, dtype_size(type)) > LONG_FILTER_BYTES;
    if (chosen->is_long) {
        overlap_save_divide(plan);
    }
    const size_t least = chosen->is_long ? size_add(overlap_save_memory(plan),
                                                    size_mul(plan->size, 2 * dtype_size(type)))
                                         : overlap_save_least_memory(plan);
    return budget_require(limits, size_add(least, plan->response_bytes), "%s", request->subject);
}

bool fir_stage(stream *input, const fir_request *request) {
    const resources *limits = input->limits;
    filtering *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    const overlap_save *plan = &self->plan;
    if (!choose_frames(input, request, self) || !overlap_save_create(&self->plan, limits) ||
        !take_response(self, request, limits)) {
        release(self);
        return false;
    }
    const size_t room_bytes = overlap_save_room_bytes(plan);
    const size_t held_bytes = overlap_save_memory(plan) + plan->response_bytes;
    const stage_spec spec = {
        .type = plan->type,
        .cut = {.size = plan->size,
                .hop = plan->hop,
                .before = request->is_centred ? plan->taps / 2 : 0,
                .edges = request->is_centred ? EDGES_ODD : EDGES_ZERO},
        .result_type = plan->type,
        .steps = plan->hop,
        .length = result_length,
        .scratch = {0, room_bytes},
        .held_bytes = held_bytes - size_min(held_bytes, room_bytes),
        .rolls = self->is_long,
        .warns_of_non_finite = true,
        .compute = filter_frames,
        .release = release,
        .context = self,
    };
    const bool well = stage_add(input, &spec);
    signals_axis(input)->center = request->center_frequency;
    return well;
}
