#include "jobs/signal/resample.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/run/stage.h"
#include "signal/rate/resampler.h"

/* Far more than a disk holds, and few enough that no count of their bytes overflows. */
#define MOST_RESULTS ((size_t)1 << 56)

/* Each leg takes its length from the original signal, so that roundings do not add up. */
typedef struct {
    resampler *engine;
    const layout *original;
    rate_ratio ratio; /* to that signal */
} leg_stage;

static void resample_frames(const void *context, const frame_run *run) {
    const leg_stage *leg = context;
    resampler_run(leg->engine, run->scratch, run->samples, run->first, run->count, run->length,
                  run->out);
}

static size_t result_length(const void *context, size_t samples) {
    (void)samples;
    const leg_stage *leg = context;
    return ratio_results(leg->ratio, signals_length(leg->original));
}

static size_t first_result(const void *context, size_t frame) {
    const leg_stage *leg = context;
    return resampler_first_result(leg->engine, frame);
}

static void release(void *context) {
    leg_stage *leg = context;
    resampler_destroy(leg->engine);
    free(leg);
}

/* `spec` has the types and describes the result. */
static bool add_leg(source **input, const rate_leg *leg, oscillator shift, leg_stage state,
                    stage_spec spec) {
    const resources *limits = source_limits(*input);
    if (!resampler_create(leg, spec.type, shift, limits, &state.engine)) {
        return false;
    }
    leg_stage *context = malloc(sizeof *context);
    if (context == NULL) {
        resampler_destroy(state.engine);
        return report_no_memory(limits->report);
    }
    *context = state;
    const resampler_info *info = resampler_describe(state.engine);
    spec.cut = info->cut;
    spec.result_type = spec.type;
    spec.steps = info->most_results;
    spec.length = result_length;
    spec.first_step = leg->method == LEG_INTERPOLATED ? first_result : NULL;
    spec.scratch = (footprint){0, info->room_bytes};
    spec.held_bytes = info->held_bytes;
    spec.compute = resample_frames;
    spec.release = release;
    spec.context = context;
    return stage_add(input, &spec);
}

static bool require_rate(const source *input, const char *option) {
    const source_info *info = source_describe(input);
    return info->rate != 0 ||
           report_fail(source_limits(input)->report,
                       "%s: %s needs the input's sample rate; give --rate", info->name, option);
}

static bool find_ratio(source *input, const char *option, double rate, rate_ratio *ratio) {
    const source_info *info = source_describe(input);
    report *problems = source_limits(input)->report;
    size_t seen = 0;
    if (!require_rate(input, option)) {
        return false;
    }
    if (!(fmax(rate / info->rate, info->rate / rate) <= RATIO_LIMIT)) {
        return report_fail(problems, "%s: %s %.10g is more than %g times from its rate of %.10g Hz",
                           info->name, option, rate, RATIO_LIMIT, info->rate);
    }
    *ratio = ratio_of_rates(rate, info->rate);
    if (!signals_measure(input, 1, &seen)) {
        return false;
    }
    const size_t length = layout_is_known(&info->layout) ? signals_length(&info->layout) : seen;
    return size_mul(ratio_results(*ratio, length), signals_count(&info->layout)) <= MOST_RESULTS ||
           report_fail(problems, "%s: %s %.10g would give too many samples", info->name, option,
                       rate);
}

static bool change_rate(source **input, const char *option, oscillator shift, stage_spec result) {
    const source_info *original = source_describe(*input);
    rate_ratio ratio;
    if (!find_ratio(*input, option, result.rate, &ratio)) {
        return false;
    }
    const cascade plan = cascade_plan(ratio, original->rate, dtype_precision(result.type));
    leg_stage state = {.original = &original->layout, .ratio = {1, 1}};
    for (size_t i = 0; i < plan.count; i++) {
        const rate_leg *leg = &plan.legs[i];
        result.warns_of_non_finite = i == 0;
        state.ratio = ratio_product(state.ratio, leg->ratio);
        if (!add_leg(input, leg, i == 0 ? shift : (oscillator){0}, state, result)) {
            return false;
        }
    }
    return true;
}

static bool resample(source **input, const char *option, double rate, fftk_precision precision) {
    const dtype type = dtype_working(precision, source_describe(*input)->layout.type.is_complex);
    return change_rate(input, option, (oscillator){0}, (stage_spec){.type = type, .rate = rate});
}

bool resample_stage(source **input, double rate, fftk_precision precision) {
    return source_describe(*input)->rate == rate || resample(input, "--resample", rate, precision);
}

bool out_rate_stage(source **input, double rate, fftk_precision precision) {
    return resample(input, "--out-rate", rate, precision);
}

bool tune_stage(source **input, const tuning *options) {
    const source_info *info = source_describe(*input);
    if (!require_rate(*input, "--freq")) {
        return false;
    }
    if (!(fabs(options->frequency - options->center) <= info->rate / 2)) {
        return report_fail(source_limits(*input)->report,
                           "%s: --freq %.12g lies outside its band, from %.12g to %.12g Hz%s",
                           info->name, options->frequency, options->center - info->rate / 2,
                           options->center + info->rate / 2,
                           options->center == 0 && info->layout.type.is_complex
                               ? "; --center-freq says where a radio was tuned"
                               : "");
    }
    const stage_spec result = {.type = dtype_working(options->precision, true),
                               .rate = options->rate,
                               .has_center = true,
                               .center_frequency = options->frequency};
    return change_rate(input, "--out-rate",
                       oscillator_at(options->center - options->frequency, info->rate), result);
}
