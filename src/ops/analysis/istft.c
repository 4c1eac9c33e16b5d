/* Each block of frames is overlap-added on its own. Then, in order, it takes over the unfinished
 * samples of the block before, and writes those that no later frame reaches. */
#include "ops/analysis/istft.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "data/views/view.h"
#include "ops/analysis/window_option.h"
#include "ops/old/deliver.h"
#include "signal/synthesiser.h"
#include "tensor/copy.h"

typedef struct {
    const istft_options *options;
    const stream *info;
    window taper;
    framing cut;
    synthesiser engine;
    sink *output;
    dtype type; /* of the samples */
    size_t signals, bins, step_bytes;

    char *unfinished; /* the `size` samples from the start of the last frame so far */
    size_t frames_done, written, unreached;
} istft_job;

/* A block's samples start one hop before its first frame, where the frame before it starts. */
static size_t block_samples(const istft_job *job, size_t frames) {
    return framing_span(&job->cut, frames + 1);
}

/* Turns (frames, bins, signals) into (samples, signals). The scratch is the synthesiser's room,
 * and then each of those with the signals apart. */
static bool overlap_block(void *context, const row_block *work) {
    const istft_job *job = context;
    const synthesiser *engine = &job->engine;
    const size_t values = work->count * job->bins;
    const size_t samples = block_samples(job, work->count);
    const size_t spectra_bytes = work->count * engine->fft.spectrum_bytes;
    char *spectra = (char *)work->scratch + engine->fft.room_bytes;
    char *rows = spectra + job->signals * spectra_bytes;

    copy_transposed(spectra, values, work->inputs[0], job->signals, values, job->signals,
                    engine->fft.spectrum_bytes / job->bins);
    for (size_t signal = 0; signal < job->signals; signal++) {
        char *row = rows + signal * samples * engine->sample_bytes;
        memset(row, 0, samples * engine->sample_bytes);
        synthesiser_add(engine, work->scratch, spectra + signal * spectra_bytes, work->count,
                        row + job->cut.hop * engine->sample_bytes);
    }
    copy_transposed(work->out, job->signals, rows, samples, job->signals, samples,
                    engine->sample_bytes);
    return true;
}

/* Writes the wanted ones of `count` finished samples, from `first` in the padded signal. */
static bool emit(istft_job *job, char *samples, size_t first, size_t count, size_t length) {
    const size_t from = job->cut.before + job->written;
    const size_t end = size_min(first + count, size_add(job->cut.before, length));
    if (end <= from) {
        return true;
    }
    char *wanted = samples + (from - first) * job->step_bytes;
    job->unreached +=
        synthesiser_finish(&job->engine, job->frames_done, from, end - from, job->signals, wanted);
    job->written += end - from;
    return sink_write(job->output, wanted, (end - from) * job->signals);
}

static bool write_block(void *context, const row_block *work) {
    istft_job *job = context;
    char *samples = work->out;
    const size_t hop = job->cut.hop;
    const size_t count = work->count * hop;
    const size_t first = job->frames_done * hop;
    const size_t length = job->options->length != 0 ? job->options->length : SIZE_MAX;

    job->engine.kernels->add(samples, job->unfinished,
                             job->cut.size * job->signals * job->engine.parts);
    memcpy(job->unfinished, samples + count * job->step_bytes, job->cut.size * job->step_bytes);
    job->frames_done += work->count;
    return work->first == 0 ? emit(job, samples + hop * job->step_bytes, 0, count - hop, length)
                            : emit(job, samples, first - hop, count, length);
}

static size_t result_length(const istft_job *job, size_t frames) {
    if (job->options->length != 0 || frames == LENGTH_UNKNOWN) {
        return job->options->length != 0 ? job->options->length : LENGTH_UNKNOWN;
    }
    return framing_span(&job->cut, frames) - job->cut.before - job->cut.after;
}

static bool write_rest(istft_job *job) {
    const size_t length = result_length(job, job->frames_done);
    if (!emit(job, job->unfinished, (job->frames_done - 1) * job->cut.hop, job->cut.size, length)) {
        return false;
    }
    memset(job->unfinished, 0, job->cut.size * job->step_bytes);
    job->unreached += length - job->written;
    for (size_t at = job->written; at < length; at += job->cut.size) {
        if (!sink_write(job->output, job->unfinished,
                        size_min(job->cut.size, length - at) * job->signals)) {
            return false;
        }
    }
    return true;
}

static bool check_fit(const istft_job *job, report *problems) {
    const istft_options *options = job->options;
    const size_t expected = framing_count(&job->cut, options->length);
    if (options->like != NULL && expected != job->frames_done) {
        return report_fail(problems,
                           "%s: it has %zu frames, but %s would make %zu with --hop %zu; repeat "
                           "the options of stft, or give --length",
                           job->info->name, job->frames_done, options->like, expected,
                           job->cut.hop);
    }
    if (job->unreached > 0) {
        report_warn(problems, "no window reaches %zu of the samples at the ends, so they are 0",
                    job->unreached);
    }
    return true;
}

static bool choose_frames(istft_job *job, const layout *spectra, const resources *limits) {
    const bool two_sided = job->options->two_sided;
    job->bins = spectra->shape[spectra->rank - 2];
    if (job->bins == 0) {
        return report_fail(limits->report, "%s: the input is empty", job->info->name);
    }
    const size_t fitting = two_sided ? job->bins : size_max(2 * (job->bins - 1), 1);
    if (!frame_options_resolve(&job->options->frames, fitting, limits, &job->cut, &job->taper)) {
        return false;
    }
    const size_t size = job->cut.size;
    if ((two_sided ? size : size / 2 + 1) != job->bins) {
        return report_fail(limits->report, "%s: its %zu bins do not fit --size %zu%s",
                           job->info->name, job->bins, size,
                           size == job->bins ? "; a complex signal needs --two-sided" : "");
    }
    job->type = dtype_working(job->options->frames.precision, two_sided);
    job->signals = signals_count(spectra) / job->bins;
    job->step_bytes = size_mul(job->signals, dtype_size(job->type));
    return true;
}

static bool prepare(istft_job *job, stream *input, const destination *target) {
    const resources *limits = input->limits;
    const layout *spectra = &job->info->layout;
    if (spectra->rank < 2) {
        return report_fail(limits->report, "%s: istft needs (..., bins, frames), not the shape %s",
                           job->info->name, layout_shape_text(spectra).text);
    }
    size_t frames = 0;
    if (!stream_reorder(input, ORDER_F) || !signals_measure(input, 1, &frames) ||
        !choose_frames(job, spectra, limits) ||
        !synthesiser_create(&job->engine, job->type, job->cut.size, job->cut.hop, &job->taper,
                            limits)) {
        return false;
    }
    layout result = *spectra;
    result.type = job->type;
    result.rank--;
    result.shape[result.rank - 1] = result_length(job, signals_length(spectra));
    return old_sink_open(target, &result, limits, &job->output);
}

static bool synthesise(istft_job *job, stream *input) {
    const resources *limits = input->limits;
    const frame_fft *fft = &job->engine.fft;
    const size_t frame_bytes = size_mul(job->signals, fft->spectrum_bytes);
    const footprint samples = {size_mul(job->cut.hop, job->step_bytes),
                               size_mul(job->cut.size, job->step_bytes)};
    const row_job frames = {
        .inputs = {{input, {job->type.part, true}, job->signals * job->bins}},
        .rows = signals_length(&job->info->layout),
        .block_rows = runner_block_units(frame_bytes, true),
        .out = samples,
        .scratch = {size_add(frame_bytes, samples.each), size_add(fft->room_bytes, samples.fixed)},
        .held_bytes = size_add(fft->held_bytes, samples.fixed),
        .subject = "the frames of all the signals",
        .compute = overlap_block,
        .gather = write_block,
        .context = job,
    };
    job->unfinished = calloc(job->cut.size, job->step_bytes);
    if ((job->unfinished == NULL && !report_no_memory(limits->report)) ||
        !rows_run(&frames, limits) || !write_rest(job)) {
        return false;
    }
    return check_fit(job, limits->report);
}

bool istft_run(stream *input, const istft_options *options, const destination *target) {
    istft_job job = {.options = options, .info = input};
    const bool well = prepare(&job, input, target) && (job.signals == 0 || synthesise(&job, input));
    free(job.unfinished);
    synthesiser_release(&job.engine);
    window_release(&job.taper);
    return sink_finish(job.output, well);
}
