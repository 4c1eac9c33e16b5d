#include "jobs/analysis/stft.h"

#include "base/checked.h"
#include "jobs/analysis/frame_job.h"
#include "signal/frame_fft.h"
#include "tensor/copy.h"

/* A block's scratch is its (frames, bins, signals) result, and then one batch of each signal. */
typedef struct {
    frame_job frames;
    block_output output;
    size_t bins, batch, spectrum_bytes;
} stft_job;

static bool transform_block(void *context, const frame_block *block) {
    const stft_job *job = context;
    const frame_walk *walk = &job->frames.walk;
    const size_t signals = walk->reader->signals;
    char *result = block->scratch;
    if (signals == 1) {
        analyser_transform(job->frames.engine, block->worker,
                           frame_block_samples(block, ORDER_F, 0), block->count, result);
        return true;
    }
    char *apart = result + walk->block_frames * walk->frame_bytes;
    for (size_t first = 0; first < block->count; first += job->batch) {
        const size_t count = size_min(job->batch, block->count - first);
        const size_t skipped = first * walk->cut.hop * dtype_size(walk->reader->type);
        for (size_t signal = 0; signal < signals; signal++) {
            const char *samples = frame_block_samples(block, ORDER_F, signal);
            analyser_transform(job->frames.engine, block->worker, samples + skipped, count,
                               apart + signal * count * job->spectrum_bytes);
        }
        copy_transposed(result + first * walk->frame_bytes, signals, apart, count * job->bins,
                        signals, count * job->bins, job->spectrum_bytes / job->bins);
    }
    return true;
}

static bool write_block(void *context, const frame_block *block) {
    const stft_job *job = context;
    return block_output_write(&job->output, block->scratch, block->first, block->count);
}

static bool prepare(stft_job *job, const frame_options *options, const output_target *target,
                    const resources *limits) {
    frame_walk *walk = &job->frames.walk;
    if (!frame_options_resolve(options, 0, limits, &walk->cut, &job->frames.taper)) {
        return false;
    }
    const dtype type = dtype_working(options->precision, true);
    job->bins = frame_job_bins(&job->frames);
    job->batch = frame_fft_batch(walk->cut.size);
    job->spectrum_bytes = size_mul(job->bins, dtype_size(type));
    walk->frame_bytes = size_mul(walk->reader->signals, job->spectrum_bytes);
    walk->block_bytes = walk->reader->signals > 1 ? size_mul(job->batch, walk->frame_bytes) : 0;
    walk->live = target->format.format == FORMAT_RAW;
    layout result;
    return frame_job_plan(&job->frames, DETREND_NONE) &&
           layout_of_frames(walk->reader, type, job->bins, walk->frames, &result) &&
           block_output_open(&job->output, target, &result, limits);
}

bool stft_run(source *input, const frame_options *options, const output_target *target,
              const resources *limits) {
    stft_job job = {0};
    const bool well = frame_job_open(&job.frames, input, options->precision, limits) &&
                      prepare(&job, options, target, limits) &&
                      walk_run(&job.frames.walk, &(frame_stages){transform_block, write_block,
                                                                 job.output.ordered, &job});
    frame_job_release(&job.frames);
    return block_output_close(&job.output, well);
}
