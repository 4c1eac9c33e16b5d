/* Overlap-save: a frame's circular convolution with a kernel of K samples is right from its K-th
 * sample on, so frames overlap by K − 1. */
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "jobs/analysis/convolve.h"
#include "jobs/analysis/frame_walker.h"
#include "signal/frame_fft.h"
#include "tensor/broadcast.h"
#include "tensor/copy.h"
#include "tensor/multiply.h"

enum {
    SHORTEST_FRAME = 2048,
    CACHED_FRAME = 1 << 16, /* a longer frame costs more in cache misses than it saves in overlap */
    LONG_FRAME = 1 << 22    /* and beyond this, memory matters more than either */
};

/* For each signal of the result, the one of each operand that it comes from. */
typedef struct {
    size_t streamed, held;
} signal_pair;

/* A block's scratch is its (samples, signals) result, and then the same with the signals apart. */
typedef struct {
    signal_reader a, b;
    signal_reader *streamed, *held;
    convolution shapes;
    kept_range kept;
    frame_walk walk;
    frame_fft forward, inverse;
    char *responses; /* the spectrum of each held signal */
    signal_pair *pairs;
    size_t signals;
    block_output output;
} overlap_save;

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

/* The part of the full convolution that a block holds and the mode keeps. */
static kept_range block_range(const overlap_save *job, const frame_block *block) {
    const size_t hop = job->walk.cut.hop;
    const size_t wanted =
        job->kept.count != LENGTH_UNKNOWN
            ? job->kept.count
            : convolution_range(job->shapes.mode, block->length, job->held->length).count;
    const size_t first = size_max(block->first * hop, job->kept.first);
    const size_t end =
        size_min((block->first + block->count) * hop, size_add(job->kept.first, wanted));
    return (kept_range){first, size_max(end, first) - first};
}

static void convolve_signal(const overlap_save *job, const frame_block *block, signal_pair pair,
                            char *result) {
    const framing *cut = &job->walk.cut;
    const dtype type = job->streamed->type;
    const size_t hop_bytes = cut->hop * dtype_size(type);
    const char *samples = frame_block_samples(block, ORDER_C, pair.streamed);
    const frame_room ahead = frame_fft_room(&job->forward, block->worker);
    const frame_room back = frame_fft_room(&job->inverse, block->worker);
    for (size_t frame = 0; frame < block->count; frame++) {
        frame_fft_run(&job->forward, &ahead, samples + frame * hop_bytes, ahead.spectra);
        multiply((dtype){type.part, true}, ahead.spectra, ahead.spectra,
                 job->responses + pair.held * job->forward.spectrum_bytes, job->forward.bins);
        frame_fft_run(&job->inverse, &back, ahead.spectra, ahead.frames);
        memcpy(result + frame * hop_bytes, ahead.frames + cut->before * dtype_size(type),
               hop_bytes);
    }
}

static bool convolve_block(void *context, const frame_block *block) {
    const overlap_save *job = context;
    const size_t size = dtype_size(job->streamed->type);
    const size_t samples = block->count * job->walk.cut.hop;
    if (block_range(job, block).count == 0) {
        return true;
    }
    char *apart = (char *)block->scratch + (job->signals > 1 ? samples * job->signals * size : 0);
    for (size_t signal = 0; signal < job->signals; signal++) {
        convolve_signal(job, block, job->pairs[signal], apart + signal * samples * size);
    }
    if (job->signals > 1) {
        copy_transposed(block->scratch, job->signals, apart, samples, job->signals, samples, size);
    }
    return true;
}

static bool write_block(void *context, const frame_block *block) {
    const overlap_save *job = context;
    const kept_range range = block_range(job, block);
    const size_t skipped = (range.first - block->first * job->walk.cut.hop) * job->signals;
    return range.count == 0 ||
           block_output_write(&job->output,
                              (char *)block->scratch + skipped * dtype_size(job->streamed->type),
                              range.first - job->kept.first, range.count);
}

/* A pipe is read ahead until its length can no longer change the plan, so that it gives the bits
 * that a file gives. */
static bool plan_frames(overlap_save *job, const convolve_task *task, layout *result) {
    size_t seen = 0;
    if (!signal_reader_measure(&job->a, frame_for_kernel(job->b.length), &seen)) {
        return false;
    }
    const bool swapped = seen < job->b.length;
    job->streamed = swapped ? &job->b : &job->a;
    job->held = swapped ? &job->a : &job->b;
    job->b.backward = job->shapes.correlate;
    job->shapes.a[job->shapes.rank - 1] = job->a.length;
    job->kept = convolution_range(job->shapes.mode, job->a.length, job->b.length);
    *result = convolution_result(&job->shapes, task->type, ORDER_F);
    job->signals = layout_slice_elements(result);

    const size_t overlap = job->held->length - 1;
    const size_t in_one = frame_fft_good_size(size_add(seen, job->b.length - 1 + overlap));
    const size_t size = size_min(frame_for_kernel(job->held->length), in_one);
    const size_t hop = size - overlap;
    job->walk = (frame_walk){
        .reader = job->streamed,
        .cut = {.size = size, .hop = hop, .before = overlap, .after = size - 1},
        .frame_bytes = size_mul(size_mul(hop, dtype_size(task->type)),
                                job->signals > 1 ? size_mul(job->signals, 2) : 1),
        .shared_bytes = size_mul(size_mul(size, dtype_size(task->type)),
                                 size_add(size_mul(job->held->signals, 2), 2)),
    };
    return walk_plan(&job->walk);
}

static size_t operand_signal(const signal_reader *operand, const layout *result, size_t signal) {
    layout lead = broadcast_raised(&source_describe(operand->input)->layout, result->rank);
    lead.order = ORDER_C;
    lead.rank--;
    size_t strides[MAX_RANK];
    broadcast_strides(&lead, lead.rank, strides);
    size_t place = 0;
    for (size_t axis = 0; axis < lead.rank; axis++) { /* the result is in Fortran order */
        place += signal % result->shape[axis] * strides[axis];
        signal /= result->shape[axis];
    }
    return place;
}

static bool pair_signals(overlap_save *job, const layout *result, report *problems) {
    job->pairs = calloc(job->signals, sizeof *job->pairs);
    for (size_t signal = 0; job->pairs != NULL && signal < job->signals; signal++) {
        job->pairs[signal] = (signal_pair){operand_signal(job->streamed, result, signal),
                                           operand_signal(job->held, result, signal)};
    }
    return job->pairs != NULL || report_no_memory(problems);
}

static bool transform_held(overlap_save *job, report *problems) {
    signal_reader *held = job->held;
    const size_t size = dtype_size(held->type);
    const size_t length = held->length;
    char *samples = memory_allocate(size_mul(size_mul(held->signals, length), size));
    job->responses = memory_allocate(size_mul(held->signals, job->forward.spectrum_bytes));
    const bool well = ((samples != NULL && job->responses != NULL) || report_no_memory(problems)) &&
                      signal_reader_fetch(held, 0, length, length, samples, length);
    const frame_room room = frame_fft_room(&job->forward, 0);
    memset(room.frames, 0, job->forward.frame_bytes);
    for (size_t signal = 0; well && signal < held->signals; signal++) {
        const size_t place = signal_reader_place(held, ORDER_C, signal);
        copy_transposed(room.frames, length,
                        samples + place * (held->interleaved ? 1 : length) * size,
                        held->interleaved ? held->signals : 1, length, 1, size);
        frame_fft_run(&job->forward, &room, room.frames,
                      job->responses + signal * job->forward.spectrum_bytes);
    }
    free(samples);
    return well;
}

static bool convolve_all(overlap_save *job, const layout *result, report *problems) {
    const frame_walk *walk = &job->walk;
    return pair_signals(job, result, problems) &&
           frame_fft_create(&job->forward, result->type, walk->cut.size, 1, FFTK_FORWARD,
                            walk->workers, problems) &&
           frame_fft_create(&job->inverse, result->type, walk->cut.size, 1, FFTK_INVERSE,
                            walk->workers, problems) &&
           transform_held(job, problems) &&
           walk_run(walk, &(frame_stages){convolve_block, write_block, job->output.ordered, job});
}

bool convolve_by_blocks(const convolve_task *task) {
    overlap_save job = {.shapes = task->shapes};
    layout result;
    const bool well = signal_reader_open(&job.a, task->a, task->type, task->limits) &&
                      signal_reader_open(&job.b, task->b, task->type, task->limits) &&
                      plan_frames(&job, task, &result) &&
                      block_output_open(&job.output, task->target, &result, task->limits) &&
                      (job.signals == 0 || convolve_all(&job, &result, task->limits->report));
    frame_fft_release(&job.forward);
    frame_fft_release(&job.inverse);
    free(job.responses);
    free(job.pairs);
    signal_reader_release(&job.a);
    signal_reader_release(&job.b);
    return block_output_close(&job.output, well);
}
