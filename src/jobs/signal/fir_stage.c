#include "jobs/signal/fir_stage.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "jobs/run/stage.h"
#include "signal/overlap_save.h"
#include "tensor/convert.h"

/* A signal that is this many times shorter than the filter is worked on in double. Its odd
 * reflections pile up to many times its own size, and their rounding would swamp it. */
enum { MANY_REFLECTIONS = 16 };

typedef struct {
    overlap_save plan;
    dtype result_type;
    size_t lost; /* samples by which the result is shorter */
    void *response;
} filtering;

static bool converts(const filtering *self) {
    return !dtype_equal(self->plan.type, self->result_type);
}

static void filter_frames(const void *context, const frame_run *run) {
    const filtering *self = context;
    void *results =
        converts(self) ? (char *)run->scratch + overlap_save_room_bytes(&self->plan) : run->out;
    overlap_save_run(&self->plan, self->response, run->samples, run->steps, run->scratch, results);
    if (converts(self)) {
        convert(self->result_type, run->out, self->plan.type, results, run->steps, NULL);
    }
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
        convert(self->plan.type, room, designed, taps, request->taps, NULL);
        overlap_save_respond(&self->plan, room, self->response);
    }
    free(room);
    free(taps);
    return well;
}

/* The signals of a stream that come side by side are filtered side by side. */
static bool check_fits(const overlap_save *plan, const fir_request *request,
                       const resources *limits) {
    return budget_require(limits, size_add(overlap_save_least_memory(plan), plan->response_bytes),
                          "%s", request->subject);
}

/* A pipe is read ahead only until its length can no longer change the frames, so that it gives the
 * bits that a file gives. The first frame needs that much anyway. */
static bool choose_frames(source *input, const fir_request *request, filtering *chosen) {
    const resources *limits = source_limits(input);
    const dtype type =
        dtype_working(request->precision, source_describe(input)->layout.type.is_complex);
    const size_t lost = request->is_centred ? 0 : request->taps - 1;
    size_t seen = 0;
    if (!budget_require(limits, size_mul(request->taps, sizeof(double)), "%s", request->subject)) {
        return false;
    }
    overlap_save plan = overlap_save_plan(type, request->taps, SIZE_MAX / 4, request->longest_hop);
    if (!signals_measure(input, plan.hop + lost, &seen)) {
        return false;
    }
    if (seen < plan.hop + lost) {
        const bool piles_up = seen < request->taps / MANY_REFLECTIONS;
        plan = overlap_save_plan(piles_up ? dtype_working(FFTK_DOUBLE, type.is_complex) : type,
                                 request->taps, seen - lost, request->longest_hop);
    }
    *chosen = (filtering){plan, type, lost, NULL};
    return check_fits(&plan, request, limits);
}

bool fir_stage(source **input, const fir_request *request) {
    const resources *limits = source_limits(*input);
    filtering *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(limits->report);
    }
    const overlap_save *plan = &self->plan;
    if (!choose_frames(*input, request, self) || !overlap_save_create(&self->plan, limits) ||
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
                .before = request->is_centred ? request->taps / 2 : 0,
                .edges = request->is_centred ? EDGES_ODD : EDGES_ZERO},
        .result_type = self->result_type,
        .steps = plan->hop,
        .length = result_length,
        .scratch = {converts(self) ? plan->hop * dtype_size(plan->type) : 0, room_bytes},
        .held_bytes = held_bytes - size_min(held_bytes, room_bytes),
        .has_center = true,
        .center_frequency = request->center_frequency,
        .compute = filter_frames,
        .release = release,
        .context = self,
    };
    return stage_add(input, &spec);
}
