/* A unit of work is one frame, and the hop of samples that no later frame reaches. Frames past the
 * last count as zeros. Each sample adds up its frames in their order, so its bits do not depend on
 * the blocks.
 *
 * Where the frames can seek, each block starts its sums afresh, a few frames early. Otherwise the
 * blocks are inverted on all threads, and added in turn to sums that they hand on. */
#include "ops/analysis/synthesis.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/blocks.h"
#include "data/signals.h"
#include "signal/synthesiser.h"
#include "tensor/copy.h"

enum {
    BATCHES_IN_BLOCK = 4, /* of the usual size: so a batch stays in the cache beside the result */
    LEAST_REACHES = 16,   /* in a block that starts afresh, so that few frames are inverted twice */
    LONGEST_AFRESH = 2 << 20, /* bytes of its result */
};

typedef struct {
    synthesis_spec spec;
    stream *spectra;
    synthesiser engine;
    block_job run;
    size_t signals, frame_values;
    size_t lag;   /* samples that wait for the next frame, since the signal may end before them */
    size_t reach; /* the earlier frames that have a part in a unit */
    size_t batch; /* the most frames that are added at once */
    size_t open_samples, row_samples; /* of one signal's sums: those unfinished, and all */
    size_t sums_offset;               /* in the scratch, after the synthesiser's room and a batch */
    char *sums;                       /* those that are handed on, or NULL */
} synthesis_job;

/* What was known when a block was read. It stands before the block's spectra. */
typedef struct {
    size_t frames, length;
} extent;

static extent extent_of(const synthesis_job *job) {
    const synthesis_spec *spec = &job->spec;
    const size_t frames = signals_length(&job->spectra->layout);
    if (spec->length != 0 || frames == LENGTH_UNKNOWN) {
        return (extent){frames, spec->length != 0 ? spec->length : LENGTH_UNKNOWN};
    }
    const size_t whole = spec->original_length != NULL ? *spec->original_length : LENGTH_UNKNOWN;
    const size_t rest = whole - (size_t)spec->skipped;
    const bool fits =
        whole != LENGTH_UNKNOWN && rest < PTRDIFF_MAX && framing_count(&spec->cut, rest) == frames;
    return (extent){frames,
                    fits ? rest
                         : framing_span(&spec->cut, frames) - spec->cut.before - spec->cut.after};
}

static size_t count_units(const synthesis_job *job, size_t length) {
    const framing *cut = &job->spec.cut;
    return length == LENGTH_UNKNOWN
               ? LENGTH_UNKNOWN
               : size_ceil_div(size_add(length, cut->before + job->lag), cut->hop);
}

static size_t first_sample(const synthesis_job *job, size_t unit, size_t length) {
    const size_t padded = size_mul(unit, job->spec.cut.hop);
    return size_min(padded - size_min(padded, job->spec.cut.before + job->lag), length);
}

static size_t first_result(const void *context, size_t unit) {
    const synthesis_job *job = context;
    return size_mul(first_sample(job, unit, extent_of(job).length), job->signals);
}

static const extent *block_extent(const job_block *work) {
    return (const extent *)(const void *)work->in;
}

static char *block_spectra(const job_block *work) {
    return work->in + CACHE_LINE;
}

/* How many of `count` units from `first` on have a frame. */
static size_t frames_among(const job_block *work, size_t first, size_t count) {
    const size_t frames = block_extent(work)->frames;
    return size_min(count, frames - size_min(frames, first));
}

static bool read_frames(const synthesis_job *job, const job_block *work, size_t first,
                        size_t count) {
    const dtype type = {job->spec.type.part, true};
    size_t got = 0;
    return stream_fetch(job->spectra, type, block_spectra(work), size_mul(first, job->frame_values),
                        count * job->frame_values, &got);
}

/* Turns (frames, bins, signals) into (signals, frames, size), in the same buffer. */
static void invert_frames(const synthesis_job *job, const job_block *work, size_t frames) {
    const frame_fft *fft = &job->engine.fft;
    char *spectra = block_spectra(work);
    char *apart = job->signals > 1 ? work->scratch + fft->room_bytes : spectra;
    if (job->signals > 1) {
        copy_transposed(apart, frames * fft->bins, spectra, job->signals, frames * fft->bins,
                        job->signals, fft->spectrum_bytes / fft->bins);
    }
    synthesiser_invert(&job->engine, work->scratch, apart, job->signals * frames, spectra);
}

/* Adds the inverted frames of some units to the sums, moves the samples that are then finished to
 * the block's result if they are part of it, and moves the rest to the front. */
static void add_frames(const synthesis_job *job, const job_block *work, char *sums, size_t first,
                       size_t count) {
    const synthesiser *engine = &job->engine;
    const framing *cut = &job->spec.cut;
    const extent known = *block_extent(work);
    const size_t size = engine->sample_bytes;
    const size_t frames = frames_among(work, first, count);
    for (size_t i = 0; i < job->signals * frames; i++) {
        const size_t at = i / frames * job->row_samples + job->lag + i % frames * cut->hop;
        engine->kernels->add(sums + at * size, block_spectra(work) + i * engine->fft.frame_bytes,
                             cut->size * engine->parts);
    }
    const size_t start = first_sample(job, work->first, known.length);
    const size_t from = size_max(start, first_sample(job, first, known.length));
    const size_t end = first_sample(job, first + count, known.length);
    if (from < end) {
        char *to = work->out + (from - start) * job->signals * size;
        copy_transposed(to, job->signals,
                        sums + (from + cut->before + job->lag - first * cut->hop) * size,
                        job->row_samples, job->signals, end - from, size);
        synthesiser_finish(engine, size_min(known.frames, first + count), from + cut->before,
                           end - from, job->signals, to);
    }
    for (size_t i = 0; i < job->signals; i++) {
        char *row = sums + i * job->row_samples * size;
        memmove(row, row + count * cut->hop * size, job->open_samples * size);
        memset(row + job->open_samples * size, 0, count * cut->hop * size);
    }
}

/* What the result does not need of a pipe is still read, so that its faults are seen. */
static pump_result read_block(void *context, job_block *work) {
    const synthesis_job *job = context;
    if (job->sums != NULL && !read_frames(job, work, work->first, work->count)) {
        return PUMP_FAILED;
    }
    if (job->run.ordered_read && work->first + work->count == job->run.units &&
        !stream_skip(job->spectra, SIZE_MAX)) {
        return PUMP_FAILED;
    }
    const extent known = extent_of(job);
    const size_t start = first_sample(job, work->first, known.length);
    memcpy(work->in, &known, sizeof known);
    work->result = work->out;
    work->result_first = start * job->signals;
    work->result_count =
        (first_sample(job, work->first + work->count, known.length) - start) * job->signals;
    return work->first < count_units(job, known.length) ? PUMP_BLOCK : PUMP_END;
}

static size_t frames_arrived(void *context, size_t first) {
    const synthesis_job *job = context;
    return first >= signals_length(&job->spectra->layout)
               ? SIZE_MAX
               : stream_ready(job->spectra) / job->frame_values;
}

static bool invert_block(void *context, job_block *work) {
    invert_frames(context, work, frames_among(work, work->first, work->count));
    return true;
}

static bool add_block(void *context, job_block *work) {
    const synthesis_job *job = context;
    add_frames(job, work, job->sums, work->first, work->count);
    return true;
}

static size_t sums_bytes(const synthesis_job *job) {
    return size_mul(job->signals, size_mul(job->row_samples, job->engine.sample_bytes));
}

static bool compute_afresh(void *context, job_block *work) {
    const synthesis_job *job = context;
    const size_t end = work->first + work->count;
    char *sums = memset(work->scratch + job->sums_offset, 0, sums_bytes(job));
    for (size_t first = work->first - size_min(work->first, job->reach), count = 0; first < end;
         first += count) {
        count = size_min(job->batch - first % job->batch, end - first);
        if (!read_frames(job, work, first, count)) {
            return false;
        }
        invert_frames(job, work, frames_among(work, first, count));
        add_frames(job, work, sums, first, count);
    }
    return true;
}

static void take_way(synthesis_job *job, bool is_afresh) {
    const frame_fft *fft = &job->engine.fft;
    const size_t hop = job->spec.cut.hop;
    const size_t frame_bytes = size_mul(job->signals, fft->spectrum_bytes);
    const size_t hop_bytes = size_mul(job->signals, size_mul(hop, job->engine.sample_bytes));
    job->batch = is_afresh ? runner_block_units(size_mul(BATCHES_IN_BLOCK, frame_bytes), false)
                           : runner_block_units(frame_bytes, true);
    job->row_samples = size_add(job->open_samples, size_mul(job->batch, hop));
    const size_t batch_bytes = size_round_up(size_mul(job->batch, frame_bytes), CACHE_LINE);
    job->sums_offset = size_add(fft->room_bytes, job->signals > 1 ? batch_bytes : 0);
    job->run = (block_job){
        .subject = "the frames of all the signals",
        .units = job->signals == 0 ? 0 : count_units(job, extent_of(job).length),
        .block_units = is_afresh ? size_max(runner_block_units(hop_bytes, false),
                                            size_mul(LEAST_REACHES, job->reach + 1))
                                 : job->batch,
        .in = {0, size_add(CACHE_LINE, batch_bytes)},
        .out = {hop_bytes, 0},
        .scratch = {0, size_add(job->sums_offset, is_afresh ? sums_bytes(job) : 0)},
        .held_bytes = size_add(fft->held_bytes, is_afresh ? 0 : sums_bytes(job)),
        .read = read_block,
        .compute = is_afresh ? compute_afresh : invert_block,
        .write = is_afresh ? NULL : add_block,
        .ordered_read = !stream_is_seekable(job->spectra),
        .ordered_write = !is_afresh,
        .ready = frames_arrived,
        .context = job,
    };
}

static bool plan_job(synthesis_job *job, const resources *limits) {
    const framing *cut = &job->spec.cut;
    job->lag = cut->hop - size_min(cut->hop, cut->size - cut->after);
    job->open_samples = job->lag + cut->size - cut->hop;
    job->reach = size_ceil_div(job->open_samples, cut->hop);
    take_way(job, true);
    if (!job->run.ordered_read && runner_least_bytes(&job->run) <= budget_bytes(limits) &&
        size_mul(job->run.block_units, job->run.out.each) <= LONGEST_AFRESH) {
        return runner_plan(&job->run, limits);
    }
    take_way(job, false);
    if (!runner_plan(&job->run, limits)) {
        return false;
    }
    job->sums = calloc(size_max(sums_bytes(job), 1), 1);
    return job->sums != NULL || report_no_memory(limits->report);
}

static bool check_like(const synthesis_job *job, size_t frames) {
    const synthesis_spec *spec = &job->spec;
    const size_t expected = framing_count(&spec->cut, spec->length);
    return spec->like == NULL || frames == LENGTH_UNKNOWN || expected == frames ||
           stream_fail(job->spectra,
                       "it has %zu frames, but %s would make %zu with --hop %zu; repeat the "
                       "options of stft, or give --length",
                       frames, spec->like, expected, spec->cut.hop);
}

static bool finish_job(stream *self) {
    const synthesis_job *job = self->state;
    const extent known = extent_of(job);
    if (!check_like(job, known.frames)) {
        return false;
    }
    const size_t unreached =
        known.frames == LENGTH_UNKNOWN || job->signals == 0
            ? 0
            : synthesiser_unreached(&job->engine, known.frames, job->spec.cut.before, known.length);
    if (unreached > 0) {
        report_warn(self->limits->report,
                    "no window reaches %zu of the samples at the ends, so they are 0", unreached);
    }
    return true;
}

static void release_job(void *state) {
    synthesis_job *job = state;
    synthesiser_release(&job->engine);
    free(job->sums);
}

bool synthesis_add(stream *spectra, const synthesis_spec *spec) {
    static const stream_methods methods = {.finish = finish_job, .release = release_job};
    synthesis_job *job = stream_wrap(spectra, &methods, sizeof *job);
    if (job == NULL) {
        return false;
    }
    layout *tensor = &spectra->layout;
    job->spec = *spec;
    job->spectra = spectra->inner;
    job->frame_values = signals_count(tensor);
    job->signals = job->frame_values / tensor->shape[tensor->rank - 2];
    if (!synthesiser_create(&job->engine, spec->type, spec->cut.size, spec->cut.hop, spec->taper,
                            spectra->limits) ||
        !check_like(job, signals_length(tensor)) || !plan_job(job, spectra->limits)) {
        return false;
    }
    spectra->labels.axes[tensor->rank - 2] = spectra->labels.axes[tensor->rank - 1] =
        (axis_label){0};
    tensor->type = spec->type;
    tensor->rank--;
    tensor->shape[tensor->rank - 1] = extent_of(job).length;
    tensor->order = tensor->rank > 1 ? ORDER_F : ORDER_C;
    return blocks_show(spectra, &job->run, first_result);
}
