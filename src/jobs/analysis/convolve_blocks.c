/* Overlap-save: a frame's circular convolution with a kernel of K samples is right from its K-th
 * sample on, so frames overlap by K − 1. A kernel of a few taps is applied directly instead. */
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "jobs/analysis/convolve.h"
#include "jobs/run/stage.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "tensor/broadcast.h"
#include "tensor/multiply.h"

enum {
    MOST_DIRECT_TAPS = 32,
    SHORTEST_FRAME = 2048,
    CACHED_FRAME = 1 << 16, /* a longer frame costs more in cache misses than it saves in overlap */
    LONG_FRAME = 1 << 22,   /* and beyond this, memory matters more than either */
    FRAMES_HELD = 6,        /* by a worker: as samples and as results, each in up to two places */
};

typedef struct {
    dtype type;
    framing cut;
    size_t taps;
    bool is_direct;
    const signal_kernels *kernels;
    frame_fft forward, inverse;

    /* For each signal of the held operand, its spectrum, or its taps in reverse. */
    char *responses;
    size_t response_bytes;
    layout result;
    size_t strides[MAX_RANK]; /* among the responses, along the result's leading axes */
    convolve_mode mode;
} overlap_save;

static const layout *layout_of(const source *input) {
    return &source_describe(input)->layout;
}

static size_t frame_for_kernel(size_t kernel) {
    size_t size = SHORTEST_FRAME;
    while (size / (size < CACHED_FRAME ? 8
                   : size < LONG_FRAME ? 4
                                       : 2) <
               kernel &&
           size < SIZE_MAX / 4) {
        size *= 2;
    }
    return size;
}

static const char *response_of(const overlap_save *job, size_t signal) {
    size_t place = 0;
    for (size_t axis = job->result.rank - 1; axis-- > 1;) {
        place += signal % job->result.shape[axis] * job->strides[axis];
        signal /= job->result.shape[axis];
    }
    return job->responses + (place + signal * job->strides[0]) * job->response_bytes;
}

static void convolve_frames(const void *context, const frame_run *run) {
    const overlap_save *job = context;
    const char *response = response_of(job, run->signal);
    if (job->is_direct) {
        job->kernels->slide(run->out, run->samples, response, job->taps, run->steps);
        return;
    }
    const size_t hop_bytes = job->cut.hop * dtype_size(job->type);
    const frame_room room = frame_fft_room(&job->forward, run->scratch);
    for (size_t frame = 0; frame < run->count; frame++) {
        frame_fft_run(&job->forward, &room, (const char *)run->samples + frame * hop_bytes,
                      room.spectra);
        multiply((dtype){job->type.part, true}, room.spectra, room.spectra, response,
                 job->forward.bins);
        frame_fft_run(&job->inverse, &room, room.spectra, room.frames);
        memcpy((char *)run->out + frame * hop_bytes,
               room.frames + job->forward.frame_bytes - hop_bytes, hop_bytes);
    }
}

/* Only A can be a stream, and then B is held. */
static size_t kept_length(const void *context, size_t samples) {
    const overlap_save *job = context;
    const size_t known = signals_length(&job->result);
    return known != LENGTH_UNKNOWN ? known : convolution_range(job->mode, samples, job->taps).count;
}

static void release(void *context) {
    overlap_save *job = context;
    frame_fft_release(&job->forward);
    frame_fft_release(&job->inverse);
    free(job->responses);
    free(job);
}

static size_t room_bytes(const overlap_save *job) {
    return size_max(job->forward.room_bytes, job->inverse.room_bytes);
}

static bool take_response(const overlap_save *job, source *held, char *memory, char *response) {
    const size_t size = dtype_size(job->type);
    size_t got = 0;
    if (!source_read(held, job->type, memory, job->taps, &got)) {
        return false;
    }
    for (size_t tap = 0; job->is_direct && tap < job->taps; tap++) {
        memcpy(response + tap * size, memory + (job->taps - 1 - tap) * size, size);
    }
    if (!job->is_direct) {
        const frame_room room = frame_fft_room(&job->forward, memory);
        memset(memory + job->taps * size, 0, job->forward.frame_bytes - job->taps * size);
        frame_fft_run(&job->forward, &room, room.frames, response);
    }
    return true;
}

static bool take_responses(overlap_save *job, source *held) {
    const resources *limits = source_limits(held);
    const size_t size = job->cut.size;
    if (!source_reorder(held, ORDER_C) ||
        (!job->is_direct &&
         (!frame_fft_create(&job->forward, job->type, size, 1, FFTK_FORWARD, limits) ||
          !frame_fft_create(&job->inverse, job->type, size, 1, FFTK_INVERSE, limits)))) {
        return false;
    }
    layout lead = broadcast_raised(layout_of(held), job->result.rank);
    lead.shape[lead.rank - 1] = 1;
    broadcast_strides(&lead, lead.rank, job->strides);
    const size_t signals = signals_count(&lead);
    char *memory = memory_allocate(size_max(room_bytes(job), job->response_bytes));
    job->responses = memory_allocate(signals * job->response_bytes);
    bool well = (memory != NULL && job->responses != NULL) || report_no_memory(limits->report);
    for (size_t signal = 0; well && signal < signals; signal++) {
        well = take_response(job, held, memory, job->responses + signal * job->response_bytes);
    }
    free(memory);
    return well;
}

/* Gives the streamed operand a signal for each of the result's. */
static bool spread(source *streamed, const layout *result) {
    const layout *own = layout_of(streamed);
    layout wide = *result;
    wide.order = own->rank == 1 ? ORDER_F : own->order;
    wide.shape[wide.rank - 1] = signals_length(own);
    if (signals_count(own) == signals_count(result)) {
        return own->rank == wide.rank || source_reshape(streamed, &wide);
    }
    return (wide.order == ORDER_F || source_settle(streamed)) && source_broadcast(streamed, &wide);
}

/* Chooses the frames for signals of at least `length` samples. Returns the bytes that stay held. */
static size_t choose_frames(overlap_save *job, size_t length, const layout *held) {
    const size_t overlap = job->taps - 1;
    const size_t size = dtype_size(job->type);
    job->is_direct = job->taps <= MOST_DIRECT_TAPS && !job->type.is_complex;
    if (job->is_direct) {
        job->cut.size = size_min(length + overlap, SHORTEST_FRAME) + overlap;
        job->response_bytes = job->taps * size;
    } else {
        job->cut.size = size_min(frame_for_kernel(job->taps),
                                 frame_fft_good_size(size_add(length, size_mul(overlap, 2))));
        job->response_bytes = size_mul(size_add(job->cut.size, job->type.is_complex ? 0 : 2), size);
        job->response_bytes -= job->type.is_complex ? 0 : job->cut.size % 2 * size;
    }
    job->cut.hop = job->cut.size - overlap;
    return size_add(size_mul(signals_count(held), job->response_bytes),
                    size_mul(frame_fft_memory(job->type, job->cut.size, 1), 2));
}

static bool stream_past(const overlap_save *plan, source *streamed, source *held, size_t first,
                        size_t held_bytes, const destination *target) {
    overlap_save *job = malloc(sizeof *job);
    if (job == NULL) {
        return report_no_memory(source_limits(held)->report);
    }
    *job = *plan;
    /* The frames are moved so that the first gives the first result that the mode keeps. */
    const size_t overlap = job->taps - 1;
    job->cut.before = overlap - size_min(first, overlap);
    if (!take_responses(job, held) ||
        (first > overlap && !source_cut(streamed, first - overlap, SIZE_MAX)) ||
        !spread(streamed, &job->result)) {
        release(job);
        return false;
    }
    const stage_spec spec = {
        .type = job->type,
        .cut = job->cut,
        .result_type = job->type,
        .steps = job->cut.hop,
        .length = kept_length,
        .scratch = {0, room_bytes(job)},
        .held_bytes = held_bytes - size_min(held_bytes, room_bytes(job)),
        .compute = convolve_frames,
        .release = release,
        .context = job,
    };
    return stage_add(&streamed, &spec) && stage_drain(streamed, target);
}

/* A pipe is read ahead until its length can no longer change the plan, so that it gives the bits
 * that a file gives. */
bool convolve_by_blocks(const convolve_task *task, bool *fits) {
    const layout *a = layout_of(task->a);
    const layout *b = layout_of(task->b);
    const size_t ahead = size_max(frame_for_kernel(signals_length(b)), layout_elements(b));
    size_t seen = 0;
    if (!signals_measure(task->a, ahead, &seen)) {
        return false;
    }
    const bool swapped =
        size_mul(seen, signals_count(a)) < layout_elements(b) && layout_is_known(a);
    source *held = swapped ? task->a : task->b;
    convolution shapes = task->shapes;
    shapes.a[shapes.rank - 1] = signals_length(a);
    overlap_save job = {.type = task->type,
                        .taps = signals_length(layout_of(held)),
                        .kernels = signal_kernels_for(dtype_precision(task->type)),
                        .result = convolution_result(&shapes, task->type, ORDER_F),
                        .mode = shapes.mode};
    const size_t held_bytes =
        choose_frames(&job, swapped ? signals_length(b) : seen, layout_of(held));
    const size_t frame_bytes = size_mul(job.cut.size, dtype_size(job.type));
    *fits = size_add(held_bytes, size_mul(frame_bytes, FRAMES_HELD)) <=
            budget_bytes(source_limits(held));
    const size_t first = convolution_range(shapes.mode, signals_length(a), signals_length(b)).first;
    return !*fits ||
           ((!shapes.correlate || source_run_backward(task->b, task->type)) &&
            stream_past(&job, swapped ? task->b : task->a, held, first, held_bytes, task->target));
}
