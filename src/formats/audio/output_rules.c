#include "formats/audio/output_rules.h"

#include <math.h>

static bool holds(const audio_limits *limits, scalar_type type) {
    if (type == SCALAR_PCM32 || type == SCALAR_FLOAT32 || type == SCALAR_FLOAT64) {
        return limits->has_wide_samples;
    }
    return type == SCALAR_PCMU8 || type == SCALAR_PCM8 || type == SCALAR_PCM16 ||
           type == SCALAR_PCM24;
}

static bool choose_encoding(const audio_limits *limits, const char *name, dtype delivered,
                            report *problems, sink_plan *plan) {
    const sink_request *request = &plan->request;
    plan->taken_as.part = sink_plan_pcm_like(delivered.part);
    if (dtype_kind(plan->taken_as) == KIND_INTEGER) {
        return report_fail(problems,
                           "%s: audio has no PCM like %s; cast it to int16, int32 or a "
                           "floating type first",
                           name, dtype_name(delivered));
    }
    scalar_type encoding = request->has_type       ? sink_plan_pcm_like(request->type.part)
                           : request->has_encoding ? request->encoding
                           : dtype_kind(delivered) == KIND_INTEGER ? plan->taken_as.part
                                                                   : SCALAR_FLOAT32;
    if (!holds(limits, encoding)) {
        if (request->has_type) {
            return report_fail(problems, "%s: --dtype %s: %s takes pcmu8, pcm16%s", name,
                               dtype_name(request->type), limits->name,
                               limits->has_wide_samples ? ", pcm24, pcm32, float32 and float64"
                                                        : " and pcm24; WAV takes wider samples");
        }
        encoding = limits->has_wide_samples ? SCALAR_FLOAT32 : SCALAR_PCM24;
    }
    const bool is_byte = encoding == SCALAR_PCMU8 || encoding == SCALAR_PCM8; /* the same values */
    plan->written.part = is_byte ? limits->byte_type : encoding;
    return true;
}

static bool settle_pairs(const char *name, dtype delivered, report *problems, sink_plan *plan) {
    const sink_request *request = &plan->request;
    const bool is_complex = sink_plan_result_type(request, delivered).is_complex;
    plan->splits_pairs = plan->written.is_complex = is_complex && request->pairs;
    if (request->has_type && request->type.is_complex && !plan->splits_pairs) {
        return report_fail(problems,
                           "%s: --dtype %s: audio is real; --out-pairs writes a complex "
                           "signal as two channels",
                           name, dtype_name(request->type));
    }
    return !is_complex || plan->splits_pairs || request->is_cast ||
           sink_plan_refuse_real(name, "audio", "", problems);
}

static bool check_channels(const audio_limits *limits, const char *name, const layout *delivered,
                           report *problems, const sink_plan *plan) {
    const size_t signals = delivered->rank == 2 ? delivered->shape[0] : 1;
    return signals == LENGTH_UNKNOWN ||
           (signals > 0 && signals <= limits->most_channels >> plan->splits_pairs) ||
           report_fail(problems,
                       "%s: the shape %s is not the 1 to %zu channels that %s holds; time is the "
                       "last axis",
                       name, layout_shape_text(delivered).text, limits->most_channels,
                       limits->name);
}

bool is_whole_rate(double rate) {
    return fabs(round(rate) - rate) <= 1e-9 * rate;
}

static bool settle_rate(const audio_limits *limits, const char *name, report *problems,
                        sink_plan *plan) {
    const double rate = plan->request.rate;
    if (rate <= 0) {
        return report_fail(
            problems,
            "%s: audio needs a sample rate; give --rate or --like, or --gaps fill for uneven rows",
            name);
    }
    plan->request.rate = is_whole_rate(rate) ? round(rate) : rate;
    if (plan->request.rate < 1 || plan->request.rate > limits->most_rate) {
        return report_fail(problems,
                           "%s: %s cannot hold a --rate of %.10g Hz, only 1 to %.10g; write WAV",
                           name, limits->name, rate, limits->most_rate);
    }
    return limits->has_exact_rate || is_whole_rate(rate) ||
           report_fail(problems,
                       "%s: %s holds only whole rates, and this is %.10g Hz; write WAV, or "
                       "use 'fftk resample --out-rate %.0f'",
                       name, limits->name, rate, round(rate));
}

bool audio_plan(const audio_limits *limits, const char *name, const layout *delivered,
                report *problems, sink_plan *plan) {
    return choose_encoding(limits, name, delivered->type, problems, plan) &&
           settle_pairs(name, delivered->type, problems, plan) &&
           sink_plan_check_columns(name, "audio", delivered, problems) &&
           check_channels(limits, name, delivered, problems, plan) &&
           settle_rate(limits, name, problems, plan);
}
