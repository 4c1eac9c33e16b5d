#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "ops/analysis/kaldi_frames.h"
#include "ops/analysis/mel.h"
#include "tensor/convert.h"
#include "tensor/part.h"

/* PART_DB takes 20·log10, so this is twice the decibels of a power of 1e-10. */
static const double LEAST_LEVEL = -200;

typedef struct {
    dtype type;
    framing cut;
    size_t size; /* of the transform */
    bool has_kaldi_frames;
    mel_levels levels;
    analyser *engine;
    mel_bank bank;
    size_t frames_offset; /* in the scratch, after the analyser's room and the power of one batch */
} mel_job;

/* For a frame whose power has overflowed: its mels may still fit, and their levels always do. */
static void filter_scaled(const mel_job *job, void *scratch, void *power, const void *frame,
                          void *mels) {
    const dtype wide = dtype_working(FFTK_DOUBLE, false);
    const int exponent = analyser_measure(job->engine, frame, 1).exponent;
    if (exponent <= 0) {
        return;
    }
    analyser_power(job->engine, scratch, frame, 1, exponent, power);
    mel_bank_apply(&job->bank, mels, power);
    if (job->levels == LEVELS_POWER) {
        job->bank.kernels->scale(mels, mels, job->bank.mels, 2 * exponent);
        return;
    }
    for (size_t i = 0; i < job->bank.mels; i++) {
        char *mel = (char *)mels + i * dtype_size(job->type);
        double value = 0;
        convert(wide, &value, job->type, mel, 1, NULL);
        value = fmax(20 * scaling_log10(value, 2 * exponent), LEAST_LEVEL);
        convert(job->type, mel, wide, &value, 1, NULL);
    }
}

/* The frames as the analyser takes them. */
static const void *frames_at(const mel_job *job, const frame_run *run, size_t first, size_t count) {
    const char *samples = (const char *)run->samples + first * job->cut.hop * dtype_size(job->type);
    if (!job->has_kaldi_frames) {
        return samples;
    }
    char *frames = (char *)run->scratch + job->frames_offset;
    kaldi_frames_make(job->type, &job->cut, job->size, samples, count, frames);
    return frames;
}

static void filter_frames(const void *context, const frame_run *run) {
    const mel_job *job = context;
    const analyser_info *info = analyser_describe(job->engine);
    const size_t size = dtype_size(job->type);
    const size_t values = run->count * job->bank.mels;
    char *power = (char *)run->scratch + info->room_bytes;
    for (size_t first = 0; first < run->count; first += info->batch) {
        const size_t count = size_min(info->batch, run->count - first);
        analyser_power(job->engine, run->scratch, frames_at(job, run, first, count), count, 0,
                       power);
        for (size_t i = 0; i < count; i++) {
            mel_bank_apply(&job->bank, (char *)run->out + (first + i) * job->bank.mels * size,
                           power + i * info->bins * size);
        }
    }
    if (job->levels != LEVELS_POWER) {
        part_take(PART_DB, job->type, run->out, run->out, values);
    }
    const signal_kernels *kernels = job->bank.kernels;
    const bool has_overflowed = !isfinite(kernels->peak(run->out, values));
    for (size_t i = 0; has_overflowed && i < run->count; i++) {
        char *mels = (char *)run->out + i * job->bank.mels * size;
        if (!isfinite(kernels->peak(mels, job->bank.mels))) {
            filter_scaled(job, run->scratch, power, frames_at(job, run, i, 1), mels);
        }
    }
    if (job->levels == LEVELS_KALDI) {
        kernels->rescale(run->out, values, 20 * log10((double)FLT_EPSILON), M_LN10 / 20, 0);
    } else if (job->levels != LEVELS_POWER) {
        kernels->rescale(run->out, values, LEAST_LEVEL, 0.5, 0);
    }
}

static void release(void *context) {
    mel_job *job = context;
    mel_bank_release(&job->bank);
    analyser_destroy(job->engine);
    free(job);
}

static bool make_bank(mel_bank *bank, const mel_options *options, size_t size, double rate,
                      report *problems) {
    const mel_spec spec = options->bank;
    if (!mel_bank_create(bank, &spec, size, rate, options->frames.precision, problems)) {
        return false;
    }
    if (bank->empty > 0) {
        report_warn(problems, "%zu of the %zu mel filters are empty; lower %s", bank->empty,
                    spec.mels, spec.fmax > rate / 2 ? "--fmax" : "--mels or raise --size");
    }
    return true;
}

static bool open_frames(mel_job *job, const frame_options *options, stream *input) {
    if (job->has_kaldi_frames) {
        return kaldi_frames_open(options, input, &job->cut, &job->size, &job->engine);
    }
    const bool well = frame_options_open(options, input, &job->cut, &job->engine, NULL);
    job->size = job->cut.size;
    return well;
}

/* A row's frequency is that of its filter's peak. */
static bool label_levels(stream *levels, const framing *cut, const mel_options *options) {
    double *peaks = arena_allocate(levels->limits, options->bank.mels, sizeof *peaks);
    for (size_t mel = 0; peaks != NULL && mel < options->bank.mels; mel++) {
        peaks[mel] = mel_bank_peak(&options->bank, mel);
    }
    axis_label *frames = signals_axis(levels);
    axis_label *rows = frames - 1;
    if (peaks == NULL || !axis_of_frequency(levels->limits, frames, cut->size, rows)) {
        return false;
    }
    *rows = (axis_label){.name = rows->name, .unit = rows->unit, .values = peaks};
    *frames = axis_of_frames(frames, cut);
    labels_set_unit(&levels->labels, levels->layout.rank,
                    options->levels == LEVELS_DB ? "dB" : NULL);
    return true;
}

bool mel_levels_add(stream *input, const mel_options *options) {
    report *problems = input->limits->report;
    mel_job *job = malloc(sizeof *job);
    if (job == NULL) {
        return report_no_memory(problems);
    }
    *job = (mel_job){.type = frame_options_type(&options->frames, input),
                     .has_kaldi_frames = options->preset == PRESET_KALDI,
                     .levels = options->levels};
    if (!open_frames(job, &options->frames, input) ||
        !make_bank(&job->bank, options, job->size, signals_rate(input), problems)) {
        release(job);
        return false;
    }
    const analyser_info *info = analyser_describe(job->engine);
    const size_t size = dtype_size(job->type);
    const size_t frames_bytes = job->has_kaldi_frames ? (info->batch + 2) * job->size * size : 0;
    job->frames_offset =
        size_round_up(info->room_bytes + info->batch * info->bins * size, CACHE_LINE);
    const stage_spec spec = {
        .type = job->type,
        .cut = job->cut,
        .result_type = job->type,
        .steps = 1,
        .rows = job->bank.mels,
        .scratch = {0, job->frames_offset + frames_bytes},
        .held_bytes = info->held_bytes,
        .compute = filter_frames,
        .release = release,
        .context = job,
    };
    return stage_add(input, &spec) && label_levels(input, &spec.cut, options);
}
