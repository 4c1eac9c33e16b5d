#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/sink_plan.h"
#include "ops/outputs.h"
#include "ops/signal/fir_stage.h"
#include "signal/pinking.h"
#include "signal/waveform.h"
#include "tensor/convert.h"

static const double USUAL_RATE = 48000;
static const double USUAL_FMIN = 20;
static const double USUAL_FMAX = 20000;

/* The filter for pink noise lasts about a second, or as long as a shorter signal. */
enum { FEWEST_PINK_TAPS = 16, USUAL_PINK_TAPS = 1 << 15, MOST_PINK_TAPS = 1 << 17 };

/* Pink noise is white noise, filtered. */
static const choice kinds[] = {{"sine", WAVE_SINE},       {"sweep", WAVE_SWEEP},
                               {"noise", WAVE_NOISE},     {"pink", WAVE_NOISE},
                               {"impulse", WAVE_IMPULSE}, {NULL, 0}};

typedef struct {
    double duration, rate;
    length_list shape;
    double amplitude;
    double frequency, fmin, fmax;
    size_t seed;
} generate_options;

static const option_row rows[] = {
    {POSITIVE("duration", "TIME", VALUE_TIME, generate_options, duration,
              "the signal's length, such as 5, 200ms or 10min")},
    {POSITIVE("rate", "HZ", VALUE_FREQUENCY, generate_options, rate,
              "its sample rate (default 48k)"),
     .letters = "r"},
    {NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, generate_options, shape,
                  "make a tensor of this shape, in place of --duration")},
    {NOT_NEGATIVE("amplitude", "A", VALUE_AMPLITUDE, generate_options, amplitude,
                  "the peak, or the RMS of noise, such as 0.5 or -6dB (default 0.1)")},
    {VALUE("freq", "HZ", VALUE_FREQUENCY, generate_options, frequency,
           "the frequency of a sine, such as 440 or 1k")},
    {VALUE("fmin", "HZ", VALUE_FREQUENCY, generate_options, fmin, "where a sweep starts")},
    {VALUE("fmax", "HZ", VALUE_FREQUENCY, generate_options, fmax, "where a sweep ends")},
    {NOT_NEGATIVE("seed", "N", VALUE_COUNT, generate_options, seed,
                  "which noise to make (default 0)")},
};

static bool check_options_apply(const invocation *call) {
    static const struct {
        const char *options;
        wave_kind kind;
        const char *owners;
    } owned[] = {{"freq", WAVE_SINE, "sine"},
                 {"fmin fmax", WAVE_SWEEP, "sweep"},
                 {"seed", WAVE_NOISE, "noise and pink"}};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) {
        const option_row *row = option_given_among(call->values, owned[i].options);
        if (row != NULL && (wave_kind)call->kind->value != owned[i].kind) {
            return call_fail(call, "--%s is for %s, not for %s", row->name, owned[i].owners,
                             call->kind->name);
        }
    }
    return true;
}

static bool take_duration(const invocation *call, stream *made) {
    const generate_options *options = call->options;
    const double rate = options->rate != 0 ? options->rate : USUAL_RATE;
    const double samples = round(options->duration * rate);
    if (samples < 1 || samples >= 0x1p53 || samples >= (double)(SIZE_MAX / 32)) {
        return call_fail(call, "--duration: %.10g s is %s at %.10g Hz", options->duration,
                         samples < 1 ? "less than a sample" : "too long", rate);
    }
    made->layout.rank = 1;
    made->layout.shape[0] = (size_t)samples;
    *signals_axis(made) = axis_of_time(rate);
    return true;
}

static bool take_shape(const invocation *call, stream *made) {
    const generate_options *options = call->options;
    layout *tensor = &made->layout;
    double elements = 1;
    tensor->rank = options->shape.count;
    for (size_t i = 0; i < tensor->rank; i++) {
        tensor->shape[i] = options->shape.values[i];
        if (tensor->shape[i] == LENGTH_UNKNOWN) {
            return call_fail(call, "--shape: generate cannot work out a -1");
        }
        elements *= fmax((double)tensor->shape[i], 1);
    }
    *signals_axis(made) = axis_of_time(options->rate);
    return (tensor->rank > 0 || call_fail(call, "--shape needs a length")) &&
           (elements < fmin(0x1p53, (double)(SIZE_MAX / 512)) ||
            call_fail(call, "--shape %s is too large", layout_shape_text(tensor).text));
}

static bool describe(const invocation *call, const sink_request *output, stream *made) {
    const generate_options *options = call->options;
    const bool has_shape = given(call, &options->shape);
    if (has_shape == given(call, &options->duration)) {
        return call_fail(call, "generate needs --duration or --shape%s",
                         has_shape ? ", but not both" : "");
    }
    const dtype type = output->has_type ? output->type : dtype_working(FFTK_SINGLE, false);
    made->origin.type = made->layout.type = dtype_working(dtype_precision(type), type.is_complex);
    return has_shape ? take_shape(call, made) : take_duration(call, made);
}

/* A rate of 0 is none. */
static bool check_nyquist(const invocation *call, double rate, const char *option,
                          double frequency) {
    if (rate == 0) {
        return fabs(frequency) <= 0.5 ||
               call_fail(call, "%s %.10g is beyond 0.5 cycles per sample; for hertz, give --rate",
                         option, frequency);
    }
    return fabs(frequency) <= rate / 2 ||
           call_fail(call, "%s %.10g Hz is beyond the Nyquist frequency, %.10g Hz; raise --rate",
                     option, frequency, rate / 2);
}

static bool choose_tone(const invocation *call, double rate, wave_spec *wave) {
    const generate_options *options = call->options;
    wave->frequency = options->frequency;
    return (given(call, &options->frequency) || call_fail(call, "generate sine needs --freq")) &&
           check_nyquist(call, rate, "--freq", wave->frequency) &&
           (wave->is_complex || fabs(wave->frequency) < wave->rate / 2 ||
            call_fail(call,
                      "--freq %.10g is the Nyquist frequency, where each sample of a sine is 0",
                      wave->frequency));
}

/* Without a rate, the usual ends are those of the usual rate. */
static bool choose_sweep(const invocation *call, double rate, wave_spec *wave) {
    const generate_options *options = call->options;
    const double unit = rate != 0 ? 1 : USUAL_RATE;
    wave->frequency = given(call, &options->fmin) ? options->fmin : USUAL_FMIN / unit;
    wave->end_frequency =
        given(call, &options->fmax) ? options->fmax : fmin(USUAL_FMAX / unit, wave->rate / 2);
    if (wave->frequency <= 0 || wave->end_frequency <= 0) {
        return call_fail(call, "%s must be above 0, since the sweep is exponential",
                         wave->frequency <= 0 ? "--fmin" : "--fmax");
    }
    return check_nyquist(call, rate, "--fmin", wave->frequency) &&
           check_nyquist(call, rate, "--fmax", wave->end_frequency);
}

static bool choose_wave(const invocation *call, const stream *made, wave_spec *wave) {
    const generate_options *options = call->options;
    const double rate = signals_rate(made);
    *wave = (wave_spec){.kind = (wave_kind)call->kind->value,
                        .is_complex = made->layout.type.is_complex,
                        .amplitude = options->amplitude,
                        .rate = rate != 0 ? rate : 1,
                        .length = signals_length(&made->layout),
                        .seed = options->seed};
    return wave->kind == WAVE_SINE ? choose_tone(call, rate, wave)
                                   : wave->kind != WAVE_SWEEP || choose_sweep(call, rate, wave);
}

/* Some formats take an integer type for its pcm one, as their plan shows. */
static bool check_amplitude(const invocation *call, const sink_request *output, const stream *made,
                            double amplitude) {
    if (!output->has_type || dtype_kind(output->type) != KIND_INTEGER || output->part == PART_DB ||
        output->part == PART_PHASE || amplitude == 0 || amplitude >= 1) {
        return true;
    }
    sink_plan plan;
    if (!sink_plan_make(made->name, output, made, &made->layout, &plan)) {
        return false;
    }
    return dtype_kind(plan.written) != KIND_INTEGER ||
           call_fail(call,
                     "--dtype %s holds only whole numbers; raise --amplitude from %.10g to 1 or "
                     "more, or give a pcm type such as pcm16",
                     dtype_name(output->type), amplitude);
}

static bool fetch_wave(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const dtype type = self->layout.type;
    const size_t length = signals_length(&self->layout);
    double parts[2 * WAVE_RUN];
    for (*got = 0; *got < count;) {
        const size_t sample = (first + *got) % length;
        const size_t run =
            size_min(count - *got, size_min(length - sample, WAVE_RUN - sample % WAVE_RUN));
        waveform_fill(self->state, (first + *got) / length, sample, run, parts);
        convert(type, (char *)elements + *got * dtype_size(type),
                dtype_working(FFTK_DOUBLE, type.is_complex), parts, run, NULL);
        *got += run;
    }
    return true;
}

static bool write_pinking(const void *context, size_t taps, const resources *limits,
                          double *parts) {
    (void)context;
    return pinking_design(taps, limits, parts);
}

/* The white noise starts earlier, so that the pink has no onset. */
static bool make_pink(stream *white) {
    layout *tensor = &white->layout;
    const size_t second = (size_t)fmin(fmax(signals_rate(white), USUAL_PINK_TAPS), MOST_PINK_TAPS);
    fir_design pinking = {.subject = "the filter for pink noise",
                          .taps = FEWEST_PINK_TAPS,
                          .precision = dtype_precision(tensor->type),
                          .longest_hop = SIZE_MAX,
                          .write_taps = write_pinking};
    while (2 * pinking.taps <= size_min(second, signals_length(tensor))) {
        pinking.taps *= 2;
    }
    tensor->shape[tensor->rank - 1] += pinking.taps - 1;
    return fir_apply_design(white, &pinking);
}

static stream *open_generated(invocation *call) {
    static const stream_methods methods = {.fetch = fetch_wave};
    const sink_request output = call_output_request(call);
    stream *made = stream_create("generate", &call->limits);
    waveform *wave = made == NULL ? NULL : stream_wrap(made, &methods, sizeof *wave);
    wave_spec spec;
    if (wave == NULL || !check_options_apply(call) || !describe(call, &output, made) ||
        !choose_wave(call, made, &spec) || !check_amplitude(call, &output, made, spec.amplitude)) {
        return NULL;
    }
    waveform_prepare(wave, &spec);
    const bool is_pink = strcmp(call->kind->name, "pink") == 0;
    return !is_pink || layout_elements(&made->layout) == 0 || make_pink(made) ? made : NULL;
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
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, generate_options, .amplitude = 0.1),
    .examples = EXAMPLES("fftk generate sine --freq 1k --duration 2 --amplitude -6dB -o tone.wav",
                         "fftk generate sweep --duration 5 --rate 44.1k -o sweep.wav",
                         "fftk generate noise --shape 8,1024 --dtype complex64 --seed 7 -o z.npy"),
    .open = open_generated,
};
