#include "ops/signal/rate_change.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/headroom.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "signal/rate/resampler.h"
#include "tensor/overflow.h"

/* Far more than a disk holds, and few enough that no count of their bytes overflows. */
#define MOST_RESULTS ((size_t)1 << 56)

/* Each leg takes its length from the original signal, so that roundings do not add up. */
typedef struct {
    resampler *engine;
    dtype type;
    const size_t *original_length; /* NULL in the first leg */
    rate_ratio ratio;              /* to that signal */
} leg_stage;

static void resample_frames(const void *context, const frame_run *run) {
    const leg_stage *leg = context;
    overflow_forget();
    resampler_run(leg->engine, run->scratch, run->samples, run->first, run->count, run->length,
                  run->out);
    const size_t span = framing_span(&resampler_describe(leg->engine)->cut, run->count);
    *run->overflows =
        headroom_ran_out(leg->type, run->out, run->steps, leg->type, run->samples, span);
}

static size_t result_length(const void *context, size_t samples) {
    const leg_stage *leg = context;
    return ratio_results(leg->ratio,
                         leg->original_length != NULL ? *leg->original_length : samples);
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

/* `spec` has the type. */
static bool add_leg(stream *input, const rate_leg *leg, oscillator shift, leg_stage state,
                    stage_spec spec) {
    const resources *limits = input->limits;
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

bool require_rate(const stream *input, const char *option) {
    return signals_rate(input) != 0
               ? signals_require_time_unit(input, option)
               : report_fail(input->limits->report,
                             "%s: %s needs the input's sample rate; give --rate", input->name,
                             option);
}

static bool find_ratio(stream *input, const char *option, double rate, rate_ratio *ratio) {
    report *problems = input->limits->report;
    size_t seen = 0;
    if (!require_rate(input, option)) {
        return false;
    }
    if (!(fmax(rate / signals_rate(input), signals_rate(input) / rate) <= RATIO_LIMIT)) {
        return report_fail(problems, "%s: %s %.10g is more than %g times from its rate of %.10g Hz",
                           input->name, option, rate, RATIO_LIMIT, signals_rate(input));
    }
    *ratio = ratio_of_rates(rate, signals_rate(input));
    if (!signals_measure(input, 1, &seen)) {
        return false;
    }
    const size_t length = layout_is_known(&input->layout) ? signals_length(&input->layout) : seen;
    return size_mul(ratio_results(*ratio, length), signals_count(&input->layout)) <= MOST_RESULTS ||
           report_fail(problems, "%s: %s %.10g would give too many samples", input->name, option,
                       rate);
}

static bool add_legs(stream *input, const char *option, oscillator shift, dtype type, double rate,
                     edge_rule ends) {
    rate_ratio ratio;
    if (!find_ratio(input, option, rate, &ratio)) {
        return false;
    }
    const cascade plan = cascade_plan(ratio, signals_rate(input), dtype_precision(type), ends);
    leg_stage state = {.type = type, .ratio = {1, 1}};
    /* A later leg may read a short pipe to its end, and close the first. */
    size_t *length = arena_allocate(input->limits, 1, sizeof *length);
    if (length == NULL) {
        return false;
    }
    *length = LENGTH_UNKNOWN;
    for (size_t i = 0; i < plan.count; i++) {
        const rate_leg *leg = &plan.legs[i];
        const stage_spec spec = {
            .type = type, .warns_of_non_finite = i == 0, .input_length = i == 0 ? length : NULL};
        state.ratio = ratio_product(state.ratio, leg->ratio);
        if (!add_leg(input, leg, i == 0 ? shift : (oscillator){0}, state, spec)) {
            return false;
        }
        state.original_length = length;
    }
    axis_label *time = signals_axis(input);
    time->span = copysign(1, time->span);
    time->per = rate;
    return true;
}

bool change_rate(stream *input, const char *option, double rate, fftk_precision precision,
                 edge_rule ends) {
    const dtype type = dtype_working(precision, input->layout.type.is_complex);
    return add_legs(input, option, (oscillator){0}, type, rate, ends);
}

bool resample_stage(stream *input, double rate, fftk_precision precision) {
    return signals_rate(input) == rate ||
           change_rate(input, "--resample", rate, precision, EDGES_PREDICTED);
}

bool shift_and_change_rate(stream *input, double shift, double rate, fftk_precision precision,
                           edge_rule ends) {
    return add_legs(input, "--out-rate", oscillator_at(shift, signals_rate(input)),
                    dtype_working(precision, true), rate, ends);
}
