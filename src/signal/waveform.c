#include "signal/waveform.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "signal/waveform_kernels.h"
#include "tensor/copy.h"

static double angle_of(double cycles) {
    return 2 * M_PI * (cycles - rint(cycles));
}

/* The step and its product with the index both keep what rounding took from them, so the phase is
 * as exact after a day as at the start. */
static double sine_angle(const wave_spec *spec, size_t sample) {
    const double index = (double)sample;
    const double step = spec->frequency / spec->rate;
    const double step_rest = fma(-step, spec->rate, spec->frequency) / spec->rate;
    const double cycles = index * step;
    return angle_of(cycles - rint(cycles) + (fma(index, step, -cycles) + index * step_rest));
}

static double growth_of(const wave_spec *sweep) {
    return (log(sweep->end_frequency) - log(sweep->frequency)) / (double)sweep->length;
}

void waveform_prepare(waveform *wave, const wave_spec *spec) {
    wave->spec = *spec;
    if (spec->kind == WAVE_SWEEP && spec->frequency == spec->end_frequency) {
        wave->spec.kind = WAVE_SINE;
    }
    if (spec->kind == WAVE_NOISE) {
        gaussian_prepare(&wave->layers);
    }
    for (size_t i = 0; wave->spec.kind == WAVE_SWEEP && i < WAVE_RUN; i++) {
        wave->rises[i] = i < spec->length ? expm1(growth_of(spec) * (double)i) : 0;
    }
    for (size_t i = 0; wave->spec.kind == WAVE_SINE && i < WAVE_RUN; i++) {
        wave->turns.cosine[i] = cos(sine_angle(spec, i));
        wave->turns.sine[i] = sin(sine_angle(spec, i));
    }
}

static void fill_sine(const waveform *wave, size_t first, size_t count, double *parts) {
    const size_t offset = first % WAVE_RUN;
    const double angle = sine_angle(&wave->spec, first - offset);
    const double re = wave->spec.amplitude * cos(angle);
    const double im = wave->spec.amplitude * sin(angle);
    for (size_t i = offset; i < offset + count; i++) {
        if (wave->spec.is_complex) {
            *parts++ = re * wave->turns.cosine[i] - im * wave->turns.sine[i];
        }
        *parts++ = im * wave->turns.cosine[i] + re * wave->turns.sine[i];
    }
}

/* The frequency is f·exp(growth·n), and the phase is its integral. */
static void fill_sweep(const waveform *wave, size_t first, size_t count, double *parts) {
    const wave_spec *spec = &wave->spec;
    const size_t offset = first % WAVE_RUN;
    const size_t each = spec->is_complex ? 2 : 1;
    const double scale = spec->frequency / spec->rate / growth_of(spec);
    const double grown = growth_of(spec) * (double)(first - offset);
    const double start = remainder(scale * expm1(grown), 1);
    const double pace = scale * exp(grown);
    for (size_t part = 0; part < each; part++) {
        const double phase = part + 1 < each ? start + 0.25 : start;
        double sines[WAVE_RUN];
        const size_t early = offset % SINES_AT_ONCE;
        waveform_kernels_in_use()->sines(sines, wave->rises + offset - early,
                                         size_round_up(early + count, SINES_AT_ONCE),
                                         spec->amplitude, phase, pace);
        copy_spaced(parts + part, each, sines + early, 1, count, sizeof *parts);
    }
}

void waveform_fill(const waveform *wave, size_t signal, size_t first, size_t count, double *parts) {
    const wave_spec *spec = &wave->spec;
    const size_t each = spec->is_complex ? 2 : 1;
    switch (spec->kind) {
    case WAVE_SINE:
        fill_sine(wave, first, count, parts);
        break;
    case WAVE_SWEEP:
        fill_sweep(wave, first, count, parts);
        break;
    case WAVE_NOISE:
        gaussian_fill(&wave->layers, gaussian_key(spec->seed, signal), first * each, count * each,
                      spec->amplitude / sqrt((double)each), parts);
        break;
    default:
        memset(parts, 0, count * each * sizeof *parts);
        parts[0] = first == 0 ? spec->amplitude : 0;
    }
}
