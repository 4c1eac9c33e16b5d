/* Each block of frames is overlap-added on its own. Then, in order, it takes over the unfinished
 * samples of the block before, and writes those that no later frame reaches. */
#include "jobs/analysis/istft.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/pump.h"
#include "jobs/analysis/block_budget.h"
#include "jobs/analysis/window_option.h"
#include "signal/synthesiser.h"
#include "tensor/copy.h"

typedef struct {
    size_t frames;
    char *spectra; /* (frames, bins, signals), and then the (samples, signals) made of them */
    char *apart;   /* (signals, frames, bins) */
    char *rows;    /* (signals, samples) */
} block_room;

typedef struct {
    const istft_options *options;
    signal_reader reader; /* to it, each bin of each signal is a signal */
    window taper;
    framing cut;
    synthesiser engine;
    block_output output;
    dtype type; /* of the samples */
    size_t signals, bins, step_bytes, block_frames;
    unsigned workers;
    block_room *rooms;
    char *memory;

    char *unfinished; /* the `size` samples from the start of the last frame so far */
    size_t frames_done, written, unreached;
} istft_job;

/* A block's samples start one hop before its first frame, where the frame before it starts. */
static size_t block_samples(const istft_job *job, size_t frames) {
    return framing_span(&job->cut, frames + 1);
}

static pump_result read_block(void *context, size_t block, unsigned worker) {
    istft_job *job = context;
    block_room *room = &job->rooms[worker];
    const size_t first = block * job->block_frames;
    const size_t end = first + job->block_frames;
    if (!signal_reader_fetch(&job->reader, first, end, end, room->spectra, 0)) {
        return PUMP_FAILED;
    }
    room->frames = size_max(size_min(end, job->reader.length), first) - first;
    return room->frames > 0 ? PUMP_BLOCK : PUMP_END;
}

static bool overlap_block(void *context, size_t block, unsigned worker) {
    const istft_job *job = context;
    const synthesiser *engine = &job->engine;
    const block_room *room = &job->rooms[worker];
    const size_t values = room->frames * job->bins;
    const size_t samples = block_samples(job, room->frames);
    (void)block;

    copy_transposed(room->apart, values, room->spectra, job->signals, values, job->signals,
                    dtype_size(job->reader.type));
    for (size_t signal = 0; signal < job->signals; signal++) {
        char *row = room->rows + signal * samples * engine->sample_bytes;
        memset(row, 0, samples * engine->sample_bytes);
        synthesiser_add(engine, worker,
                        room->apart + signal * room->frames * engine->fft.spectrum_bytes,
                        room->frames, row + job->cut.hop * engine->sample_bytes);
    }
    copy_transposed(room->spectra, job->signals, room->rows, samples, job->signals, samples,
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
    return block_output_write(&job->output, wanted, from - job->cut.before, end - from);
}

static bool write_block(void *context, size_t block, unsigned worker) {
    istft_job *job = context;
    const block_room *room = &job->rooms[worker];
    const size_t hop = job->cut.hop;
    const size_t count = room->frames * hop;
    const size_t first = job->frames_done * hop;
    const size_t length = job->options->length != 0 ? job->options->length : SIZE_MAX;

    job->engine.kernels->add(room->spectra, job->unfinished,
                             job->cut.size * job->signals * job->engine.parts);
    memcpy(job->unfinished, room->spectra + count * job->step_bytes,
           job->cut.size * job->step_bytes);
    job->frames_done += room->frames;
    return block == 0 ? emit(job, room->spectra + hop * job->step_bytes, 0, count - hop, length)
                      : emit(job, room->spectra, first - hop, count, length);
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
    char *zeros = job->rooms[0].rows;
    const size_t most = block_samples(job, job->block_frames);
    memset(zeros, 0, most * job->step_bytes);
    job->unreached += length - job->written;
    for (size_t at = job->written; at < length; at += most) {
        if (!block_output_write(&job->output, zeros, at, size_min(most, length - at))) {
            return false;
        }
    }
    return true;
}

static void warn_of_misfit(const istft_job *job, report *problems) {
    const istft_options *options = job->options;
    const size_t expected = framing_count(&job->cut, options->length);
    if (options->like != NULL && expected != job->frames_done) {
        report_warn(problems, "%s: it has %zu frames, but %s would make %zu with --hop %zu",
                    job->reader.name, job->frames_done, options->like, expected, job->cut.hop);
    }
    if (job->unreached > 0) {
        report_warn(problems, "no window reaches %zu of the samples at the ends, so they are 0",
                    job->unreached);
    }
}

static bool choose_frames(istft_job *job, const layout *spectra, const resources *limits) {
    const bool two_sided = job->options->two_sided;
    job->bins = spectra->shape[spectra->rank - 2];
    if (job->bins == 0) {
        return report_fail(limits->report, "%s: the input is empty", job->reader.name);
    }
    const size_t fitting = two_sided ? job->bins : size_max(2 * (job->bins - 1), 1);
    if (!frame_options_resolve(&job->options->frames, fitting, limits, &job->cut, &job->taper)) {
        return false;
    }
    const size_t size = job->cut.size;
    if ((two_sided ? size : size / 2 + 1) != job->bins) {
        return report_fail(limits->report, "%s: its %zu bins do not fit --size %zu%s",
                           job->reader.name, job->bins, size,
                           size == job->bins ? "; a complex signal needs --two-sided" : "");
    }
    job->type = dtype_working(job->options->frames.precision, two_sided);
    job->signals = job->reader.signals / job->bins;
    job->step_bytes = size_mul(job->signals, dtype_size(job->type));
    return true;
}

static bool allocate_rooms(istft_job *job, const resources *limits) {
    const size_t frame_bytes = size_mul(job->reader.signals, dtype_size(job->reader.type));
    job->block_frames = size_min(block_frames_for(frame_bytes), job->reader.length);
    const framing possible = {.size = job->cut.size, .hop = size_min(job->cut.hop, job->cut.size)};
    const size_t samples = framing_span(&possible, job->block_frames + 1);
    const size_t part = size_round_up(
        size_max(size_mul(job->block_frames, frame_bytes), size_mul(samples, job->step_bytes)),
        CACHE_LINE);
    const size_t room_bytes = size_mul(part, 3);
    job->workers = block_workers(&job->reader, job->cut.size, room_bytes,
                                 size_mul(job->cut.size, job->step_bytes),
                                 size_ceil_div(job->reader.length, job->block_frames));
    if (job->workers == 0) {
        return false;
    }
    job->rooms = calloc(job->workers, sizeof *job->rooms);
    job->memory = memory_allocate(size_mul(job->workers, room_bytes));
    job->unfinished = calloc(job->cut.size, size_max(job->step_bytes, 1));
    if (job->rooms == NULL || job->memory == NULL || job->unfinished == NULL) {
        return report_no_memory(limits->report);
    }
    for (unsigned worker = 0; worker < job->workers; worker++) {
        char *room = job->memory + worker * room_bytes;
        job->rooms[worker] = (block_room){0, room, room + part, room + 2 * part};
    }
    return true;
}

static bool prepare(istft_job *job, source *input, const output_target *target,
                    const resources *limits) {
    const source_info *info = source_describe(input);
    if (info->layout.rank < 2) {
        return report_fail(limits->report, "%s: istft needs (..., bins, frames), not the shape %s",
                           info->name, layout_shape_text(&info->layout).text);
    }
    size_t frames = 0;
    if (!source_reorder(input, ORDER_F) ||
        !signal_reader_open(&job->reader, input,
                            dtype_working(job->options->frames.precision, true), limits) ||
        !signal_reader_measure(&job->reader, 1, &frames) ||
        !choose_frames(job, &info->layout, limits) || !allocate_rooms(job, limits) ||
        !synthesiser_create(&job->engine, job->type, job->cut.size, job->cut.hop, &job->taper,
                            job->workers, limits->report)) {
        return false;
    }
    layout result = info->layout;
    result.type = job->type;
    result.order = ORDER_F;
    result.rank--;
    result.shape[result.rank - 1] = result_length(job, job->reader.length);
    return block_output_open(&job->output, target, &result, limits);
}

static bool synthesise(istft_job *job, const resources *limits) {
    resources team = *limits;
    team.threads = job->workers;
    const pump_stages stages = {
        .read = read_block,
        .compute = overlap_block,
        .write = write_block,
        .ordered_read = !job->reader.seekable,
        .ordered_write = true,
        .blocks = block_count(&job->reader, job->reader.length, job->block_frames),
        .context = job,
    };
    if (!pump_run(&stages, &team) || !write_rest(job)) {
        return false;
    }
    warn_of_misfit(job, limits->report);
    return true;
}

bool istft_run(source *input, const istft_options *options, const output_target *target,
               const resources *limits) {
    istft_job job = {.options = options};
    const bool well =
        prepare(&job, input, target, limits) && (job.signals == 0 || synthesise(&job, limits));
    free(job.rooms);
    free(job.memory);
    free(job.unfinished);
    synthesiser_release(&job.engine);
    window_release(&job.taper);
    signal_reader_release(&job.reader);
    return block_output_close(&job.output, well);
}
