#include "signal/waveform.h"

#include <math.h>
#include <string.h>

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

void waveform_prepare(waveform *wave, const wave_spec *spec) {
    wave->spec = *spec;
    if (spec->kind == WAVE_SWEEP && spec->frequency == spec->end_frequency) {
        wave->spec.kind = WAVE_SINE;
    }
    if (spec->kind == WAVE_NOISE) {
        gaussian_prepare(&wave->layers);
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
static void fill_sweep(const wave_spec *spec, size_t first, size_t count, double *parts) {
    const double growth = (log(spec->end_frequency) - log(spec->frequency)) / (double)spec->length;
    const double scale = spec->frequency / spec->rate / growth;
    for (size_t sample = first; sample < first + count; sample++) {
        const double angle = angle_of(scale * expm1(growth * (double)sample));
        if (spec->is_complex) {
            *parts++ = spec->amplitude * cos(angle);
        }
        *parts++ = spec->amplitude * sin(angle);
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
        fill_sweep(spec, first, count, parts);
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
