#include "data/run/frames.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/run/frames_non_finite.h"
#include "data/run/frames_read.h"
#include "data/store.h"
#include "data/views/view.h"
#include "signal/analyser.h"

enum {
    FEW_SIGNALS = 16,       /* that lie one after another, and are still read side by side */
    LARGE_FRAME = 2 << 20,  /* bytes, of all the signals */
    HUGE_FRAME = 16 << 20,  /* likewise */
    WIDE_GAP = 32 << 10,    /* bytes between frames, which cost more to read than a block does */
    LONGEST_WHOLE = 1 << 20 /* bytes of one signal */
};

static bool compute_frames(void *context, job_block *work) {
    const frame_job *job = context;
    frames_unpack(job, work);
    return job->compute(job->context, frames_of(work));
}

static bool gather_frames(void *context, job_block *work) {
    const frame_job *job = context;
    return job->gather(job->context, frames_of(work));
}

static size_t frames_in_block(const frame_job *job, size_t signals) {
    const size_t gap = job->cut.hop - size_min(job->cut.hop, job->cut.size);
    if (size_mul(gap, dtype_size(job->type)) >= WIDE_GAP) {
        return 1;
    }
    const size_t hop_bytes = size_mul(job->cut.hop, dtype_size(job->type));
    const size_t unit_bytes =
        size_add(size_mul(signals, size_add(hop_bytes, job->out.each)), job->scratch.each);
    return size_max(1,
                    size_min(size_min(runner_block_units(unit_bytes, true), ANALYSER_MOST_FRAMES),
                             job->frames));
}

static size_t over_frames(const frame_job *job, footprint size) {
    return size_add(size_mul(job->block_frames, size.each), size.fixed);
}

/* Describes the job to the runner, for block_frames and that kind of walk. */
static void take_walk(frame_job *job, walk_kind walk) {
    job->walk = walk;
    job->block_signals = walk == WALK_ACROSS ? job->signals : 1;
    if (walk == WALK_WHOLE) {
        const size_t each =
            size_add(frames_lay_out(job) - sizeof(frame_block) - job->ends.room_bytes,
                     over_frames(job, job->out));
        job->block_signals = size_min(runner_block_units(each, false), job->signals);
    }
    const size_t in_bytes = frames_lay_out(job);
    const bool is_stream = !stream_is_seekable(job->input);
    const size_t kept_bytes =
        walk == WALK_ACROSS && !frames_roll(job)
            ? size_mul(job->signals, size_mul(size_add(job->cut.size, 2), dtype_size(job->type)))
            : 0;
    job->run = (block_job){
        .subject = job->subject,
        .units = job->signals == 0     ? 0
                 : walk == WALK_ACROSS ? job->frames
                                       : frames_unit(job, job->signals, 0),
        .block_units = walk == WALK_WHOLE ? job->block_signals : job->block_frames,
        .in = {0, in_bytes},
        .out = {0, size_mul(job->block_signals, over_frames(job, job->out))},
        .scratch = {0, over_frames(job, job->scratch)},
        .held_bytes =
            size_add(size_add(job->held_bytes, size_add(kept_bytes, job->ends.held_bytes)),
                     size_mul(job->block_signals, job->signal_bytes)),
        .is_serial = job->rolls,
        .read = frames_read,
        .compute = compute_frames,
        .write = job->gather == NULL ? NULL : gather_frames,
        .ordered_read = is_stream,
        .ordered_write = job->gather != NULL,
        .ready = job->is_live ? frames_ready : NULL,
        .context = job,
    };
}

/* Results that come one signal after another must be turned round through a spool. Where they are
 * larger than their frames, that costs more than large blocks do, unless the input is computed in
 * blocks too: it cannot be read at many places at once. */
static bool suits_across(const frame_job *job, const layout *tensor) {
    const size_t sample_bytes = size_mul(job->cut.size, dtype_size(job->type));
    const size_t result_bytes = size_add(job->out.each, job->out.fixed);
    const bool is_small =
        size_mul(job->signals, size_add(sample_bytes, result_bytes)) <= LARGE_FRAME;
    /* Signals that fill little of one frame take far less room when they are turned round. */
    const bool is_mostly_padding = signals_length(tensor) < job->cut.size / 2 &&
                                   size_mul(job->signals, sample_bytes) > HUGE_FRAME;
    return job->needs_all_signals || (tensor->order == ORDER_F && !is_mostly_padding) ||
           job->signals <= FEW_SIGNALS ||
           (job->prefers_all_signals && job->input->access != ACCESS_NEARBY &&
            (is_small || result_bytes > sample_bytes));
}

/* Signals that do not fit side by side are taken one after another, in blocks of the same frames,
 * and so with the same bits. */
static bool choose_walk(frame_job *job) {
    const layout *tensor = &job->input->layout;
    const bool across = suits_across(job, tensor);
    job->block_frames = frames_in_block(job, across ? job->signals : 1);
    if (across) {
        take_walk(job, WALK_ACROSS);
        if (job->signals <= 1 || job->needs_all_signals ||
            runner_least_bytes(&job->run) <= budget_bytes(job->input->limits)) {
            return true;
        }
    }
    if (!stream_reorder(job->input, ORDER_C)) {
        return false;
    }
    const size_t length = signals_length(tensor);
    job->frames = frames_in(job, length);
    const bool is_short = job->frames <= job->block_frames &&
                          size_mul(length, dtype_size(job->type)) <= LONGEST_WHOLE;
    take_walk(job, is_short ? WALK_WHOLE : WALK_ALONG);
    return true;
}

static bool prepare_ends(frame_job *job) {
    size_t fitted = 0;
    return job->cut.edges != EDGES_PREDICTED ||
           (signals_measure(job->input, predictor_span(&job->cut), &fitted) &&
            predictor_create(&job->ends, signals_count(&job->input->layout), fitted,
                             job->input->limits));
}

bool frames_plan(frame_job *job) {
    if (!prepare_ends(job)) {
        return false;
    }
    const stream *info = job->input;
    const resources *limits = job->input->limits;
    job->signals = signals_count(&info->layout);
    job->frames = frames_in(job, signals_length(&info->layout));
    if (!choose_walk(job)) {
        return false;
    }
    (void)snprintf(job->subject, sizeof job->subject, "%s: frames of size %zu%s", info->name,
                   job->cut.size, job->block_signals > 1 ? " for all its signals" : "");
    if (!runner_plan(&job->run, limits)) {
        return false;
    }
    if (stream_is_seekable(job->input) || job->walk == WALK_WHOLE || job->signals == 0) {
        return true;
    }
    if (job->signals > 1 && info->layout.order == ORDER_C) {
        job->run.ordered_read = false;
        return stream_make_seekable(job->input);
    }
    if (frames_roll(job)) {
        return true;
    }
    job->kept = malloc((job->cut.size + 2) * job->signals * dtype_size(job->type));
    return job->kept != NULL || report_no_memory(limits->report);
}

bool frames_run(frame_job *job) {
    if (!runner_run(&job->run, job->input->limits)) {
        return false;
    }
    return frames_warn_of_non_finite(job);
}

void frames_release(frame_job *job) {
    predictor_release(&job->ends);
    free(job->kept);
    job->kept = NULL;
}
