#include "jobs/analysis/mel.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/run/rows.h"
#include "jobs/run/stage.h"
#include "tensor/convert.h"
#include "tensor/part.h"

/* PART_DB takes 20·log10, so these are twice the decibels of a power. */
static const double LEAST_LEVEL = -200; /* 1e-10 */
static const double WHISPER_DEPTH = 160;

typedef struct {
    dtype type;
    size_t hop;
    mel_levels levels;
    analyser *engine;
    mel_bank bank;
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

/* The scratch is the analyser's room, and then the power of one batch. */
static void filter_frames(const void *context, const frame_run *run) {
    const mel_job *job = context;
    const analyser_info *info = analyser_describe(job->engine);
    const size_t size = dtype_size(job->type);
    const size_t values = run->count * job->bank.mels;
    char *power = (char *)run->scratch + info->room_bytes;
    for (size_t first = 0; first < run->count; first += info->batch) {
        const size_t count = size_min(info->batch, run->count - first);
        analyser_power(job->engine, run->scratch,
                       (const char *)run->samples + first * job->hop * size, count, 0, power);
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
            filter_scaled(job, run->scratch, power,
                          (const char *)run->samples + i * job->hop * size, mels);
        }
    }
    if (job->levels == LEVELS_DB) {
        kernels->rescale(run->out, values, LEAST_LEVEL, 0.5, 0);
    }
}

static void release(void *context) {
    mel_job *job = context;
    mel_bank_release(&job->bank);
    analyser_destroy(job->engine);
    free(job);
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

static bool make_bank(mel_bank *bank, const mel_options *options, size_t size, double rate,
                      report *problems) {
    mel_spec spec = options->bank;
    spec.fmax = options->has_fmax ? spec.fmax : rate / 2;
    if (spec.fmin < 0 || spec.fmin >= spec.fmax) {
        return report_fail(problems, "--fmin %g must be 0 or more, and below --fmax %g", spec.fmin,
                           spec.fmax);
    }
    if (!mel_bank_create(bank, &spec, size, rate, options->frames.precision, problems)) {
        return false;
    }
    if (bank->empty > 0) {
        report_warn(problems, "%zu of the %zu mel filters are empty; lower %s", bank->empty,
                    spec.mels, spec.fmax > rate / 2 ? "--fmax" : "--mels or raise --size");
    }
    return true;
}

static bool mel_stage(source **input, const mel_options *options) {
    report *problems = source_limits(*input)->report;
    mel_job *job = calloc(1, sizeof *job);
    if (job == NULL) {
        return report_no_memory(problems);
    }
    framing cut;
    if (!frame_options_open(&options->frames, *input, &cut, &job->engine) ||
        !make_bank(&job->bank, options, cut.size, source_describe(*input)->rate, problems)) {
        release(job);
        return false;
    }
    const analyser_info *info = analyser_describe(job->engine);
    job->type = frame_options_type(&options->frames, *input);
    job->hop = cut.hop;
    job->levels = options->levels;
    const stage_spec spec = {
        .type = job->type,
        .cut = cut,
        .result_type = job->type,
        .steps = 1,
        .rows = job->bank.mels,
        .scratch = {0, info->room_bytes + info->batch * info->bins * dtype_size(job->type)},
        .held_bytes = info->held_bytes,
        .compute = filter_frames,
        .release = release,
        .context = job,
    };
    return stage_add(input, &spec);
}

typedef struct {
    const signal_kernels *kernels;
    double greatest;
} level_range;

static bool find_greatest(void *context, const row_block *work) {
    level_range *range = context;
    range->greatest = range->kernels->greatest(work->inputs[0], work->count, range->greatest);
    return true;
}

static bool scale_as_whisper(void *context, const row_block *work) {
    const level_range *range = context;
    const double least = fmax(range->greatest - WHISPER_DEPTH, LEAST_LEVEL);
    range->kernels->rescale(work->out, work->count, least, 1.0 / (20 * 4), 1);
    return true;
}

/* For levels that are all there: the last frame, and the greatest level, are known. */
static bool write_held(source *levels, const mel_options *options, const destination *target) {
    const layout *tensor = &source_describe(levels)->layout;
    if (options->drop_last_frame && !source_cut(levels, 0, signals_length(tensor) - 1)) {
        return false;
    }
    if (options->levels != LEVELS_WHISPER) {
        return stage_drain(levels, target);
    }
    level_range range = {signal_kernels_for(options->frames.precision), -INFINITY};
    const row_job scan = {.inputs = {{levels, tensor->type, 1}},
                          .rows = layout_elements(tensor),
                          .gather = find_greatest,
                          .context = &range};
    row_job scale = scan;
    scale.gather = NULL;
    scale.compute = scale_as_whisper;
    return rows_run(&scan, source_limits(levels)) &&
           rows_write(&scale, tensor, 1, target, source_limits(levels));
}

bool mel_run(source *input, const mel_options *options, const destination *target) {
    if (!check_input(source_describe(input), options, source_limits(input)->report) ||
        !mel_stage(&input, options)) {
        return false;
    }
    if (options->levels != LEVELS_WHISPER && !options->drop_last_frame) {
        return stage_drain(input, target);
    }
    source *levels = NULL;
    const bool well = stage_drain(input, &(destination){.request.into = &levels}) &&
                      write_held(levels, options, target);
    source_close(levels);
    return well;
}
