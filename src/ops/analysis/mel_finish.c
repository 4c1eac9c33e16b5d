#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "data/store.h"
#include "ops/analysis/mel.h"
#include "signal/weights.h"
#include "tensor/copy.h"

enum { DEPTH_DB = 80 };

/* A row is one frame of all the signals, as (mels, signals). Several signals are taken apart in the
 * scratch, which holds their levels and then their results. */
typedef struct {
    mel_options options;
    const signal_kernels *kernels;
    size_t signals, mels, results, size;
    double *greatest; /* for each signal */
    filter_band *bands;
    void *cosines; /* (coeffs, mels) */
} finisher;

static bool is_floored(const mel_options *options) {
    return options->levels == LEVELS_NEAR_PEAK || options->levels == LEVELS_WHISPER;
}

/* (signals, frames, mels) */
static char *take_apart(const finisher *job, const row_block *work) {
    if (job->signals == 1) {
        return work->inputs[0];
    }
    const size_t values = work->count * job->mels;
    copy_transposed(work->scratch, values, work->inputs[0], job->signals, values, job->signals,
                    job->size);
    return work->scratch;
}

static bool find_greatest(void *context, const row_block *work) {
    const finisher *job = context;
    const size_t values = work->count * job->mels;
    const char *levels = take_apart(job, work);
    for (size_t i = 0; i < job->signals; i++) {
        job->greatest[i] =
            job->kernels->greatest(levels + i * values * job->size, values, job->greatest[i]);
    }
    return true;
}

/* librosa has one floor for all the channels, but each piece of a signal has its own. */
static void share_greatest(const finisher *job) {
    const double top =
        signal_kernels_for(FFTK_DOUBLE)->greatest(job->greatest, job->signals, -INFINITY);
    for (size_t i = 0; job->options.chunk == 0 && i < job->signals; i++) {
        job->greatest[i] = top;
    }
}

static bool finish_frames(void *context, const row_block *work) {
    const finisher *job = context;
    const bool is_whisper = job->options.levels == LEVELS_WHISPER;
    const size_t values = work->count * job->mels;
    char *levels = take_apart(job, work);
    for (size_t i = 0; is_floored(&job->options) && i < job->signals; i++) {
        job->kernels->rescale(levels + i * values * job->size, values, job->greatest[i] - DEPTH_DB,
                              is_whisper ? 1.0 / (10 * 4) : 1, is_whisper ? 1 : 0);
    }
    char *results = levels;
    if (job->cosines != NULL) {
        results = job->signals == 1 ? work->out : levels + job->signals * values * job->size;
        for (size_t i = 0; i < job->signals * work->count; i++) {
            job->kernels->filter(results + i * job->results * job->size,
                                 levels + i * job->mels * job->size, job->bands, job->cosines,
                                 job->results);
        }
    }
    if (job->signals > 1) {
        const size_t each = work->count * job->results;
        copy_transposed(work->out, job->signals, results, each, job->signals, each, job->size);
    }
    return true;
}

/* The orthonormal cosine transform of type 2, as a matrix: few of its rows are wanted. */
static bool make_cosines(finisher *job, dtype type, const resources *limits) {
    const size_t count = size_mul(job->results, job->mels);
    if (!budget_require(limits, size_mul(count, 2 * sizeof(double)), "%zu coefficients of %zu mels",
                        job->results, job->mels)) {
        return false;
    }
    const double lifter = job->options.lifter;
    double *exact = calloc(count, sizeof *exact);
    job->bands = calloc(job->results, sizeof *job->bands);
    for (size_t row = 0; exact != NULL && job->bands != NULL && row < job->results; row++) {
        const double lift = lifter != 0 ? 1 + lifter / 2 * sin(M_PI * (double)row / lifter) : 1;
        const double gain = lift * sqrt((row == 0 ? 1 : 2) / (double)job->mels);
        job->bands[row] = (filter_band){.count = job->mels, .weights = row * job->mels};
        for (size_t mel = 0; mel < job->mels; mel++) {
            exact[row * job->mels + mel] =
                gain * cos(M_PI * (double)row * ((double)mel + 0.5) / (double)job->mels);
        }
    }
    job->cosines = exact != NULL && job->bands != NULL ? weights_for(type, exact, count) : NULL;
    free(exact);
    return job->cosines != NULL || report_no_memory(limits->report);
}

static bool show_finished(finisher *job, stream *result) {
    layout *tensor = &result->layout;
    const size_t column_bytes = job->signals * job->size;
    row_job frames = {
        .inputs = {{result->inner, tensor->type, job->signals * job->mels}},
        .rows = job->signals > 0 ? signals_length(tensor) : 0,
        .scratch = {job->signals > 1 ? column_bytes * (job->mels + job->results) : 0, 0},
        .subject = "a frame of all the signals",
        .gather = find_greatest,
        .context = job};
    if (is_floored(&job->options) && !rows_run(&frames, result->limits)) {
        return false;
    }
    share_greatest(job);
    frames.gather = NULL;
    frames.compute = finish_frames;
    if (job->cosines != NULL) {
        frames.out.each = column_bytes * job->results;
        tensor->shape[tensor->rank - 2] = job->results;
        result->labels.axes[tensor->rank - 2] =
            (axis_label){.name = "coefficient", .span = 1, .per = 1};
        result->labels.unit = NULL;
    }
    return rows_show(result, &frames, job->signals * job->results);
}

static void release_finisher(void *state) {
    finisher *job = state;
    free(job->greatest);
    free(job->bands);
    free(job->cosines);
}

bool mel_finish(stream *levels, const mel_options *options) {
    static const stream_methods methods = {.release = release_finisher};
    if (!is_floored(options) && options->coeffs == 0) {
        return true;
    }
    finisher *job = !is_floored(options) || stream_settle(levels)
                        ? stream_wrap(levels, &methods, sizeof *job)
                        : NULL;
    if (job == NULL) {
        return false;
    }
    const layout *tensor = &levels->layout;
    *job = (finisher){.options = *options,
                      .kernels = signal_kernels_for(options->frames.precision),
                      .signals = signals_count(tensor) / options->bank.mels,
                      .mels = options->bank.mels,
                      .results = options->coeffs != 0 ? options->coeffs : options->bank.mels,
                      .size = dtype_size(tensor->type)};
    job->greatest = calloc(size_max(job->signals, 1), sizeof *job->greatest);
    if (job->greatest == NULL) {
        return report_no_memory(levels->limits->report);
    }
    for (size_t i = 0; i < job->signals; i++) {
        job->greatest[i] = -INFINITY;
    }
    return (options->coeffs == 0 || make_cosines(job, tensor->type, levels->limits)) &&
           show_finished(job, levels);
}
