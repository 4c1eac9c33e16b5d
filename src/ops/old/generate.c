#include "ops/signal/generate.h"

#include <math.h>
#include <string.h>

#include "data/run/stage.h"
#include "data/signals.h"
#include "formats/catalog.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static const double USUAL_RATE = 48000;
static const double USUAL_AMPLITUDE = 0.1;
static const double USUAL_FMIN = 20;
static const double USUAL_FMAX = 20000;

/* Pink noise is white noise, filtered. */
static const choice kinds[] = {{"sine", WAVE_SINE},       {"sweep", WAVE_SWEEP},
                               {"noise", WAVE_NOISE},     {"pink", WAVE_NOISE},
                               {"impulse", WAVE_IMPULSE}, {NULL, 0}};

static bool check_options_apply(const invocation *call, wave_kind kind) {
    static const struct {
        option_id option;
        wave_kind kind;
        const char *rule;
    } owned[] = {{OPTION_FREQ, WAVE_SINE, "--freq is for sine"},
                 {OPTION_FMIN, WAVE_SWEEP, "--fmin is for sweep"},
                 {OPTION_FMAX, WAVE_SWEEP, "--fmax is for sweep"},
                 {OPTION_SEED, WAVE_NOISE, "--seed is for noise and pink"}};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        if (was_given(call, owned[i].option) && kind != owned[i].kind) {
            return report_fail(call->limits.report, "%s, not for %s", owned[i].rule,
                               call->kind->name);
        }
    }
    return true;
}

static bool read_duration(const invocation *call, generate_request *request) {
    const double duration = settings_of(call)->duration;
    request->rate = request->rate != 0 ? request->rate : USUAL_RATE;
    const double samples = round(duration * request->rate);
    if (samples < 1 || samples >= 0x1p53 || samples >= (double)(SIZE_MAX / 32)) {
        return report_fail(call->limits.report, "--duration: %.10g s is %s at %.10g Hz", duration,
                           samples < 1 ? "less than a sample" : "too long", request->rate);
    }
    request->tensor.rank = 1;
    request->tensor.shape[0] = (size_t)samples;
    return true;
}

static bool read_shape(const invocation *call, layout *tensor) {
    const length_list *shape = &settings_of(call)->shape;
    double elements = 1;
    tensor->rank = shape->count;
    for (size_t i = 0; i < shape->count; i++) {
        if (shape->values[i] == LENGTH_UNKNOWN) {
            return report_fail(call->limits.report, "--shape: generate cannot work out a -1");
        }
        tensor->shape[i] = shape->values[i];
        elements *= fmax((double)shape->values[i], 1);
    }
    return (shape->count > 0 || report_fail(call->limits.report, "--shape needs a length")) &&
           (elements < fmin(0x1p53, (double)(SIZE_MAX / 512)) ||
            report_fail(call->limits.report, "--shape %s is too large",
                        layout_shape_text(tensor).text));
}

static bool read_size(const invocation *call, generate_request *request) {
    const bool has_shape = was_given(call, OPTION_MADE_SHAPE);
    if (has_shape == was_given(call, OPTION_MADE_DURATION)) {
        return report_fail(call->limits.report, "generate needs --duration or --shape%s",
                           has_shape ? ", but not both" : "");
    }
    request->rate = settings_of(call)->rate;
    return has_shape ? read_shape(call, &request->tensor) : read_duration(call, request);
}

static bool check_nyquist(const invocation *call, const generate_request *request,
                          const char *option, double frequency) {
    if (fabs(frequency) <= request->wave.rate / 2) {
        return true;
    }
    return request->rate != 0
               ? report_fail(call->limits.report,
                             "%s %.10g Hz is beyond the Nyquist frequency, %.10g Hz; raise --rate",
                             option, frequency, request->rate / 2)
               : report_fail(call->limits.report,
                             "%s %.10g is beyond 0.5 cycles per sample; for hertz, give --rate",
                             option, frequency);
}

static bool read_tone(const invocation *call, generate_request *request) {
    wave_spec *wave = &request->wave;
    wave->frequency = settings_of(call)->freq;
    if (!was_given(call, OPTION_FREQ)) {
        return report_fail(call->limits.report, "generate sine needs --freq");
    }
    return check_nyquist(call, request, "--freq", wave->frequency) &&
           (wave->is_complex || fabs(wave->frequency) < wave->rate / 2 ||
            report_fail(call->limits.report,
                        "--freq %.10g is the Nyquist frequency, where each sample of a sine is 0",
                        wave->frequency));
}

/* Without a rate, the usual ends are those of the usual rate. */
static bool read_sweep(const invocation *call, generate_request *request) {
    wave_spec *wave = &request->wave;
    const double unit = request->rate != 0 ? 1 : USUAL_RATE;
    wave->frequency = was_given(call, OPTION_FMIN) ? settings_of(call)->fmin : USUAL_FMIN / unit;
    wave->end_frequency = was_given(call, OPTION_FMAX) ? settings_of(call)->fmax
                                                       : fmin(USUAL_FMAX / unit, wave->rate / 2);
    if (wave->frequency <= 0 || wave->end_frequency <= 0) {
        return report_fail(call->limits.report,
                           "%s must be above 0, since the sweep is exponential",
                           wave->frequency <= 0 ? "--fmin" : "--fmax");
    }
    return check_nyquist(call, request, "--fmin", wave->frequency) &&
           check_nyquist(call, request, "--fmax", wave->end_frequency);
}

static bool read_wave(const invocation *call, generate_request *request) {
    request->wave.kind = (wave_kind)call->kind->value;
    request->is_pink = strcmp(call->kind->name, "pink") == 0;
    if (!check_options_apply(call, request->wave.kind) || !read_size(call, request)) {
        return false;
    }
    const sink_request output = output_request(call, request->rate, ORDER_C);
    const dtype type = output.has_type ? output.type : dtype_working(FFTK_SINGLE, false);
    wave_spec *wave = &request->wave;
    request->tensor.type = dtype_working(dtype_precision(type), type.is_complex);
    wave->is_complex = type.is_complex;
    wave->amplitude =
        was_given(call, OPTION_AMPLITUDE) ? settings_of(call)->amplitude : USUAL_AMPLITUDE;
    wave->rate = request->rate != 0 ? request->rate : 1;
    wave->length = signals_length(&request->tensor);
    wave->seed = settings_of(call)->seed;
    return wave->kind == WAVE_SINE ? read_tone(call, request)
                                   : wave->kind != WAVE_SWEEP || read_sweep(call, request);
}

/* Audio and SigMF take an integer type for its pcm one. */
static bool check_amplitude(const invocation *call, double amplitude) {
    const settings *options = settings_of(call);
    const bool is_whole = was_given(call, OPTION_DTYPE) &&
                          dtype_kind(options->dtype.type) == KIND_INTEGER &&
                          !format_is_audio(call->format) && call->format != &sigmf_format &&
                          options->part != PART_DB && options->part != PART_PHASE;
    return !is_whole || amplitude == 0 || fabs(amplitude) >= 1 ||
           report_fail(call->limits.report,
                       "--dtype %s holds only whole numbers; raise --amplitude from %.10g to 1 or "
                       "more, or give a pcm type such as pcm16",
                       dtype_name(options->dtype.type), amplitude);
}

static bool run(invocation *call) {
    generate_request request = {0};
    stream *made = NULL;
    bool well = read_wave(call, &request) && check_amplitude(call, request.wave.amplitude) &&
                generate_open(&request, &call->limits, &made);
    if (well) {
        const destination target = signal_target(call, made);
        well = stage_drain(made, &target);
    }
    stream_close(made);
    return well;
}

const op generate_op = {
    .name = "generate",
    .summary = "make a tone, a sweep, noise or an impulse",
    .description =
        "KIND is sine, sweep, noise, pink or impulse. A sine has --freq, and starts at\n"
        "phase 0. A sweep is exponential, from --fmin 20 to --fmax 20k. Noise is\n"
        "Gaussian. The type is float32, and a complex --dtype gives complex noise or a\n"
        "complex tone. With --shape and no --rate, frequencies are in cycles per sample.",
    .kinds = kinds,
    .writes = WRITES_TENSOR,
    .old_options =
        OPTIONS(OPTION_MADE_DURATION, OPTION_MADE_RATE, OPTION_MADE_SHAPE, OPTION_AMPLITUDE,
                OPTION_FREQ, OPTION_FMIN, OPTION_FMAX, OPTION_SEED, OUTPUT_OPTIONS),
    .examples = EXAMPLES("fftk generate sine --freq 1k --duration 2 -o tone.wav",
                         "fftk generate sweep --duration 5 --rate 44.1k -o sweep.wav",
                         "fftk generate noise --shape 8,1024 --dtype complex64 --seed 7 -o z.npy"),
    .old_run = run,
};
