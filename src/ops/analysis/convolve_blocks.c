/* One operand is held, as a response for each of its signals, and the other streams past it. */
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/analysis/convolve.h"
#include "ops/old/deliver.h"
#include "signal/overlap_save.h"
#include "tensor/broadcast.h"

typedef struct {
    overlap_save plan;
    char *responses;
    layout result;
    size_t strides[MAX_RANK]; /* among the responses, along the result's leading axes */
    convolve_mode mode;
} streaming;

static const layout *layout_of(const stream *input) {
    return &input->layout;
}

static const char *response_of(const streaming *job, size_t signal) {
    size_t place = 0;
    for (size_t axis = job->result.rank - 1; axis-- > 1;) {
        place += signal % job->result.shape[axis] * job->strides[axis];
        signal /= job->result.shape[axis];
    }
    return job->responses + (place + signal * job->strides[0]) * job->plan.response_bytes;
}

static void convolve_frames(const void *context, const frame_run *run) {
    const streaming *job = context;
    overlap_save_run(&job->plan, response_of(job, run->signal), run->samples, run->steps,
                     run->scratch, run->out);
}

/* Only A can be a stream, and then B is held. */
static size_t kept_length(const void *context, size_t samples) {
    const streaming *job = context;
    const size_t known = signals_length(&job->result);
    return known != LENGTH_UNKNOWN ? known
                                   : convolution_range(job->mode, samples, job->plan.taps).count;
}

static void release(void *context) {
    streaming *job = context;
    overlap_save_release(&job->plan);
    free(job->responses);
    free(job);
}

static bool take_response(const overlap_save *plan, stream *held, char *room, char *response) {
    size_t got = 0;
    if (!stream_read(held, plan->type, room, plan->taps, &got)) {
        return false;
    }
    overlap_save_respond(plan, room, plan->type, room, response);
    return true;
}

static bool take_responses(streaming *job, stream *held) {
    const resources *limits = held->limits;
    if (!stream_reorder(held, ORDER_C) || !overlap_save_create(&job->plan, limits)) {
        return false;
    }
    layout lead = broadcast_raised(layout_of(held), job->result.rank);
    lead.shape[lead.rank - 1] = 1;
    broadcast_strides(&lead, lead.rank, job->strides);
    const size_t signals = signals_count(&lead);
    char *memory = memory_allocate(overlap_save_room_bytes(&job->plan));
    job->responses = memory_allocate(signals * job->plan.response_bytes);
    bool well = (memory != NULL && job->responses != NULL) || report_no_memory(limits->report);
    for (size_t signal = 0; well && signal < signals; signal++) {
        well = take_response(&job->plan, held, memory,
                             job->responses + signal * job->plan.response_bytes);
    }
    free(memory);
    return well;
}

/* Gives the streamed operand a signal for each of the result's. */
static bool spread(stream *streamed, const layout *result) {
    const layout *own = layout_of(streamed);
    layout wide = *result;
    wide.order = own->rank == 1 ? ORDER_F : own->order;
    wide.shape[wide.rank - 1] = signals_length(own);
    if (signals_count(own) == signals_count(result)) {
        return own->rank == wide.rank || stream_reshape(streamed, &wide);
    }
    return (wide.order == ORDER_F || stream_settle(streamed)) && stream_broadcast(streamed, &wide);
}

static bool stream_past(const streaming *model, stream *streamed, stream *held, size_t first,
                        size_t held_bytes, const destination *target) {
    streaming *job = malloc(sizeof *job);
    if (job == NULL) {
        return report_no_memory(held->limits->report);
    }
    *job = *model;
    const overlap_save *plan = &job->plan;
    /* The frames are moved so that the first gives the first result that the mode keeps. */
    const size_t overlap = plan->taps - 1;
    if (!take_responses(job, held) ||
        (first > overlap && !stream_cut(streamed, first - overlap, SIZE_MAX)) ||
        !spread(streamed, &job->result)) {
        release(job);
        return false;
    }
    const size_t room_bytes = overlap_save_room_bytes(plan);
    const stage_spec spec = {
        .type = plan->type,
        .cut = {.size = plan->size, .hop = plan->hop, .before = overlap - size_min(first, overlap)},
        .result_type = plan->type,
        .steps = plan->hop,
        .length = kept_length,
        .scratch = {0, room_bytes},
        .held_bytes = held_bytes - size_min(held_bytes, room_bytes),
        .compute = convolve_frames,
        .release = release,
        .context = job,
    };
    return stage_add(streamed, &spec) && stage_drain(streamed, target);
}

/* A pipe is read ahead until its length can no longer change the plan, so that it gives the bits
 * that a file gives. */
bool convolve_by_blocks(const convolve_task *task, bool *fits) {
    const layout *a = layout_of(task->a);
    const layout *b = layout_of(task->b);
    const size_t ahead = size_max(overlap_save_best_size(signals_length(b)), layout_elements(b));
    size_t seen = 0;
    if (!signals_measure(task->a, ahead, &seen)) {
        return false;
    }
    const bool swapped =
        size_mul(seen, signals_count(a)) < layout_elements(b) && layout_is_known(a);
    stream *held = swapped ? task->a : task->b;
    convolution shapes = task->shapes;
    shapes.a[shapes.rank - 1] = signals_length(a);
    const size_t taps = signals_length(layout_of(held));
    const size_t results = size_add(swapped ? signals_length(b) : seen, taps - 1);
    const streaming job = {.plan = overlap_save_plan(task->type, taps, results, SIZE_MAX),
                           .result = convolution_result(&shapes, task->type, ORDER_F),
                           .mode = shapes.mode};
    const size_t responses_bytes =
        size_mul(signals_count(layout_of(held)), job.plan.response_bytes);
    const size_t held_bytes = size_add(responses_bytes, overlap_save_memory(&job.plan));
    *fits = size_add(responses_bytes, overlap_save_least_memory(&job.plan)) <=
            budget_bytes(held->limits);
    const size_t first = convolution_range(shapes.mode, signals_length(a), signals_length(b)).first;
    return !*fits ||
           ((!shapes.correlate || stream_run_backward(task->b, task->type)) &&
            stream_past(&job, swapped ? task->b : task->a, held, first, held_bytes, task->target));
}
