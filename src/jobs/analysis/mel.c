#include "jobs/analysis/mel.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "io/files/spool.h"
#include "jobs/analysis/block_budget.h"
#include "jobs/analysis/frame_job.h"
#include "signal/frame_fft.h"
#include "tensor/copy.h"
#include "tensor/part.h"

/* PART_DB takes 20·log10, so these are twice the decibels of a power. */
static const double LEAST_LEVEL = -200; /* 1e-10 */
static const double WHISPER_DEPTH = 160;

/* A block's scratch is its (frames, mels, signals) result, the same with the signals apart, and
 * then the power of one batch. */
typedef struct {
    const mel_options *options;
    frame_job frames;
    mel_bank bank;
    block_output output;
    size_t batch, power_bytes, step_bytes;

    /* Frames wait here while the last of them, and the greatest level, are not known. */
    spool *held;
    double greatest, greatest_of_last;
} mel_job;

mel_options mel_defaults(mel_preset preset) {
    switch (preset) {
    case PRESET_TORCHAUDIO:
        return (mel_options){.frames = {.size = 400, .hop = 200, .pad = PAD_REFLECT},
                             .bank = {.mels = 128, .scale = MEL_HTK, .norm = MEL_EQUAL_HEIGHT}};
    case PRESET_WHISPER:
        return (mel_options){.frames = {.size = 400, .hop = 160, .pad = PAD_REFLECT},
                             .bank = {.mels = 80},
                             .levels = LEVELS_WHISPER,
                             .drop_last_frame = true,
                             .mono = true,
                             .rate = 16000};
    default:
        return (mel_options){.bank = {.mels = 128}};
    }
}

static void filter_signal(const mel_job *job, const frame_block *block, size_t signal, char *mels) {
    const frame_walk *walk = &job->frames.walk;
    const size_t real_bytes = dtype_size(walk->reader->type);
    const char *samples = frame_block_samples(block, ORDER_F, signal);
    char *power = (char *)block->scratch + walk->block_frames * walk->frame_bytes;
    for (size_t first = 0; first < block->count; first += job->batch) {
        const size_t count = size_min(job->batch, block->count - first);
        analyser_power(job->frames.engine, block->worker,
                       samples + first * walk->cut.hop * real_bytes, count, power);
        for (size_t i = 0; i < count; i++) {
            mel_bank_apply(&job->bank, mels + (first + i) * job->bank.mels * real_bytes,
                           power + i * job->power_bytes);
        }
    }
}

static bool filter_block(void *context, const frame_block *block) {
    const mel_job *job = context;
    const signal_reader *reader = &job->frames.reader;
    const size_t values = block->count * job->bank.mels;
    char *apart = (char *)block->scratch + block->count * job->step_bytes;
    if (reader->signals == 1) {
        filter_signal(job, block, 0, block->scratch);
    } else {
        for (size_t signal = 0; signal < reader->signals; signal++) {
            filter_signal(job, block, signal, apart + signal * values * dtype_size(reader->type));
        }
        copy_transposed(block->scratch, reader->signals, apart, values, reader->signals, values,
                        dtype_size(reader->type));
    }
    if (job->options->levels != LEVELS_POWER) {
        part_take(PART_DB, reader->type, block->scratch, block->scratch, values * reader->signals);
    }
    if (job->options->levels == LEVELS_DB) {
        job->bank.kernels->rescale(block->scratch, values * reader->signals, LEAST_LEVEL, 0.5, 0);
    }
    return true;
}

static bool write_block(void *context, const frame_block *block) {
    const mel_job *job = context;
    return block_output_write(&job->output, block->scratch, block->first, block->count);
}

static bool hold_block(void *context, const frame_block *block) {
    mel_job *job = context;
    const signal_kernels *kernels = job->bank.kernels;
    const char *levels = block->scratch;
    const size_t earlier = block->count - 1;
    job->greatest = kernels->greatest(levels, earlier * job->output.step,
                                      fmax(job->greatest, job->greatest_of_last));
    job->greatest_of_last =
        kernels->greatest(levels + earlier * job->step_bytes, job->output.step, -INFINITY);
    return spool_append(job->held, levels, block->count * job->step_bytes);
}

static bool write_held(mel_job *job, const resources *limits) {
    const bool drop = job->options->drop_last_frame;
    const size_t frames = spool_size(job->held) / job->step_bytes - (drop ? 1 : 0);
    const double greatest = drop ? job->greatest : fmax(job->greatest, job->greatest_of_last);
    const double least = fmax(greatest - WHISPER_DEPTH, LEAST_LEVEL);
    const size_t most = block_frames_for(job->step_bytes);
    void *levels = memory_allocate(most * job->step_bytes);
    bool well = levels != NULL || report_no_memory(limits->report);
    for (size_t first = 0; well && first < frames; first += most) {
        const size_t count = size_min(most, frames - first);
        well = spool_read_at(job->held, levels, first * job->step_bytes, count * job->step_bytes);
        if (well && job->options->levels == LEVELS_WHISPER) {
            job->bank.kernels->rescale(levels, count * job->output.step, least, 1.0 / (20 * 4), 1);
        }
        well = well && block_output_write(&job->output, levels, first, count);
    }
    free(levels);
    return well;
}

static bool check_input(const source_info *info, const mel_options *options, report *problems) {
    if (info->layout.type.is_complex) {
        return report_fail(problems, "%s: mel needs a real signal, not %s; see cast --part",
                           info->name, dtype_name(info->layout.type));
    }
    if (info->rate == 0) {
        return report_fail(problems, "%s: mel needs the sample rate; give --rate", info->name);
    }
    if (options->rate != 0 && fabs(info->rate - options->rate) >= 0.5) {
        return report_fail(problems,
                           "%s: this --preset is for %g Hz only, not %.10g Hz; resample it first",
                           info->name, options->rate, info->rate);
    }
    return true;
}

static bool make_bank(mel_job *job, double rate, report *problems) {
    mel_spec spec = job->options->bank;
    spec.fmax = job->options->has_fmax ? spec.fmax : rate / 2;
    if (spec.fmin < 0 || spec.fmin >= spec.fmax) {
        return report_fail(problems, "--fmin %g must be 0 or more, and below --fmax %g", spec.fmin,
                           spec.fmax);
    }
    if (!mel_bank_create(&job->bank, &spec, job->frames.walk.cut.size, rate,
                         job->options->frames.precision, problems)) {
        return false;
    }
    if (job->bank.empty > 0) {
        report_warn(problems, "%zu of the %zu mel filters are empty; lower %s", job->bank.empty,
                    spec.mels, spec.fmax > rate / 2 ? "--fmax" : "--mels or raise --size");
    }
    return true;
}

static bool prepare(mel_job *job, const output_target *target, const resources *limits) {
    const mel_options *options = job->options;
    frame_walk *walk = &job->frames.walk;
    const signal_reader *reader = walk->reader;
    if (!frame_options_resolve(&options->frames, 0, limits, &walk->cut, &job->frames.taper)) {
        return false;
    }
    const size_t real_bytes = dtype_size(reader->type);
    job->batch = frame_fft_batch(walk->cut.size);
    job->power_bytes = size_mul(frame_job_bins(&job->frames), real_bytes);
    job->step_bytes = size_mul(size_mul(reader->signals, options->bank.mels), real_bytes);
    walk->frame_bytes = size_mul(job->step_bytes, 2);
    walk->block_bytes = size_mul(job->batch, job->power_bytes);
    walk->live = target->format.format == FORMAT_RAW;
    if (!frame_job_plan(&job->frames, DETREND_NONE) ||
        !make_bank(job, source_describe(reader->input)->rate, limits->report)) {
        return false;
    }
    const bool drop = options->drop_last_frame && walk->frames != LENGTH_UNKNOWN;
    layout result;
    return layout_of_frames(reader, reader->type, job->bank.mels, walk->frames - (drop ? 1 : 0),
                            &result) &&
           block_output_open(&job->output, target, &result, limits);
}

static bool filter_all(mel_job *job, const resources *limits) {
    const frame_walk *walk = &job->frames.walk;
    if (job->step_bytes == 0) {
        return true;
    }
    if (job->options->levels != LEVELS_WHISPER && !job->options->drop_last_frame) {
        return walk_run(walk, &(frame_stages){filter_block, write_block, job->output.ordered, job});
    }
    return spool_open(0, limits, &job->held) &&
           walk_run(walk, &(frame_stages){filter_block, hold_block, true, job}) &&
           write_held(job, limits);
}

bool mel_run(source *input, const mel_options *options, const output_target *target,
             const resources *limits) {
    mel_job job = {.options = options, .greatest = -INFINITY, .greatest_of_last = -INFINITY};
    const bool well = check_input(source_describe(input), options, limits->report) &&
                      frame_job_open(&job.frames, input, options->frames.precision, limits) &&
                      prepare(&job, target, limits) && filter_all(&job, limits);
    spool_close(job.held);
    mel_bank_release(&job.bank);
    frame_job_release(&job.frames);
    return block_output_close(&job.output, well);
}
