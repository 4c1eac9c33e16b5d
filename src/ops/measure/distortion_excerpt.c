#include "ops/measure/distortion_excerpt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memo.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

/* On more samples than this, a window reads the noise well enough. */
enum { LONGEST_FITTED = 1 << 15 };
enum { FEW_PERIODS = 5 };

/* The whole is kept unless its steady part has this much less noise, or another power. */
static const double MOST_EXTRA_NOISE = 1.03, MOST_LEVEL_CHANGE = 0.002;

static size_t parts_of(const excerpt_meter *meter) {
    return meter->is_complex ? 2 : 1;
}

static size_t power_of_two_from(size_t count) {
    size_t size = TONE_LEAST_SIZE / PURITY_LOBE;
    while (size < count) {
        size *= 2;
    }
    return size;
}

/* Three arrays, and about as much again in the analysers. */
size_t excerpt_meter_bytes(size_t longest, bool is_complex) {
    return size_mul(size_add(longest, power_of_two_from(longest)),
                    (is_complex ? 6 : 3) * sizeof(double));
}

bool excerpt_meter_open(excerpt_meter *meter, size_t longest) {
    const size_t padded = power_of_two_from(longest);
    const size_t bins = meter->is_complex ? padded : padded / 2 + 1;
    meter->samples = calloc(longest, parts_of(meter) * sizeof(double));
    meter->work = calloc(padded, parts_of(meter) * sizeof(double));
    meter->power = calloc(bins, sizeof(double));
    meter->taken = calloc(bins, sizeof(bool));
    return (meter->samples != NULL && meter->work != NULL && meter->power != NULL &&
            meter->taken != NULL) ||
           report_no_memory(meter->limits->report);
}

static void forget(kept_analyser *kept) {
    analyser_destroy(kept->engine);
    memo_return(kept->room);
    *kept = (kept_analyser){0};
}

void excerpt_meter_release(excerpt_meter *meter) {
    forget(&meter->rough);
    forget(&meter->fine);
    free(meter->samples);
    free(meter->work);
    free(meter->power);
    free(meter->taken);
}

/* Signals of one length mostly want the same size. */
static bool prepare(const excerpt_meter *meter, kept_analyser *kept, const char *name,
                    size_t size) {
    if (kept->size == size) {
        return true;
    }
    forget(kept);
    window taper = {0};
    (void)window_parse(name, &taper);
    const analyser_spec spec = {.type = dtype_working(FFTK_DOUBLE, meter->is_complex),
                                .size = size,
                                .hop = size,
                                .taper = &taper};
    if (!analyser_create(&spec, meter->limits, &kept->engine)) {
        return false;
    }
    kept->size = size;
    kept->room =
        memo_borrow_room(meter->limits->tables, analyser_describe(kept->engine)->room_bytes);
    return kept->room != NULL || report_no_memory(meter->limits->report);
}

/* Turns the sums into mean squares. */
static purity_search search_in(const excerpt_meter *meter, const analyser *engine, size_t size,
                               double *power, size_t frames) {
    const analyser_info *info = analyser_describe(engine);
    const double scale = (double)size * info->window_energy * (double)frames;
    const size_t last = info->bins - 1;
    const double sides = analyser_sides(engine, 1);
    signal_kernels_for(FFTK_DOUBLE)->rescale(power, info->bins, 0, sides / scale, 0);
    power[0] /= sides;
    power[last] *= analyser_sides(engine, last) / sides;
    return (purity_search){.power = power,
                           .taken = meter->taken,
                           .size = size,
                           .is_complex = meter->is_complex,
                           .harmonics = meter->request.harmonics,
                           .low = meter->request.low * (double)size,
                           .high = meter->request.high * (double)size};
}

purity excerpt_meter_divide(const excerpt_meter *meter, const analyser *engine, size_t size,
                            double *power, size_t frames) {
    const purity_search search = search_in(meter, engine, size, power, frames);
    return purity_measure(&search);
}

/* Replaces what the window found, if the signal is short or the window cannot resolve its tone. */
static bool fit_frame(const excerpt_meter *meter, const double *samples, purity *found) {
    const size_t size = meter->fine.size;
    sine_fit fit = {0};
    double slow_power = 0;
    signal_kernels_for(FFTK_DOUBLE)->detrend(meter->work, samples, size, 1, 1);
    sine_fit_slow(meter->work, size, &fit.periods, &slow_power);
    const bool is_slow = slow_power > found->tone;
    if (slow_power == 0 ||
        (size > LONGEST_FITTED && !is_slow && !found->is_crowded && found->hidden_order == 0)) {
        return true;
    }
    fit.periods = is_slow ? fit.periods : found->bin;
    memcpy(meter->work, samples, size * sizeof *samples);
    if (!sine_fit_run(meter->work, size, meter->request.harmonics, &fit)) {
        return report_no_memory(meter->limits->report);
    }
    analyser_power(meter->fine.engine, meter->fine.room, meter->work, 1, 0, meter->power);
    const purity_search search = search_in(meter, meter->fine.engine, size, meter->power, 1);
    const double offset = found->offset;
    *found = purity_of_fit(&search, &fit);
    found->offset = offset;
    return true;
}

/* The frames are spread evenly, from the first sample of the part to its last. */
static bool measure_part(excerpt_meter *meter, tone_reading *reading) {
    const tone_request *request = &meter->request;
    const size_t count = reading->part.to - reading->part.from;
    const size_t size = reading->size = size_min(count, request->size);
    const size_t steps = size_ceil_div(count - size, size / TONE_HOPS);
    const double *samples = meter->samples + reading->part.from * parts_of(meter);
    if (!prepare(meter, &meter->fine, PURITY_WINDOW, size)) {
        return false;
    }
    const analyser *engine = meter->fine.engine;
    analyser_power(engine, meter->fine.room, samples, 1, 0, meter->power);
    for (size_t step = 1; step <= steps; step++) {
        const double *frame = samples + (count - size) * step / steps * parts_of(meter);
        analyser_power(engine, meter->fine.room, frame, 1, 0, meter->work);
        signal_kernels_for(FFTK_DOUBLE)
            ->add(meter->power, meter->work, analyser_describe(engine)->bins);
    }
    reading->found = excerpt_meter_divide(meter, engine, size, meter->power, steps + 1);
    const bool may_fit = steps == 0 && !meter->is_complex && size <= FIT_MOST_SAMPLES &&
                         request->precision == FFTK_DOUBLE &&
                         request->harmonics <= size_min(FIT_MOST_HARMONICS, size / 4) &&
                         reading->found.offset + reading->found.tone > 0;
    return !may_fit || fit_frame(meter, samples, &reading->found);
}

/* With no window, since the tone may lie at an end. */
static bool find_rough_frequency(excerpt_meter *meter, sample_span loud, double *frequency) {
    const size_t parts = parts_of(meter);
    const size_t count = loud.to - loud.from;
    const size_t size = power_of_two_from(count);
    if (!prepare(meter, &meter->rough, "rect", size)) {
        return false;
    }
    signal_kernels_for(FFTK_DOUBLE)
        ->detrend(meter->work, meter->samples + loud.from * parts, count, parts, 1);
    memset(meter->work + count * parts, 0, (size - count) * parts * sizeof *meter->work);
    analyser_power(meter->rough.engine, meter->rough.room, meter->work, 1, 0, meter->power);
    const double most =
        signal_kernels_for(FFTK_DOUBLE)
            ->greatest(meter->power, analyser_describe(meter->rough.engine)->bins, 0);
    size_t best = 0;
    while (meter->power[best] < most) {
        best++;
    }
    *frequency = (double)best / (double)size - (best > size / 2);
    return true;
}

static bool find_steady_part(excerpt_meter *meter, size_t count, tone_reading *reading) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const tone_samples tone = {meter->work, count, meter->is_complex};
    double frequency = 0;
    kernels->detrend(meter->work, meter->samples, count, parts_of(meter), 1);
    const sample_span loud = plateau_loud_span(&tone);
    if (!find_rough_frequency(meter, loud, &frequency)) {
        return false;
    }
    kernels->detrend(meter->work, meter->samples, count, parts_of(meter), 1);
    reading->wanders = !plateau_find(&tone, loud, frequency, &reading->part);
    if (!meter->is_complex && frequency * (double)(loud.to - loud.from) < FEW_PERIODS) {
        const sample_span moving = plateau_moving_span(meter->samples, count);
        if (moving.to - moving.from < count &&
            (reading->wanders || reading->part.to - reading->part.from == count)) {
            reading->part = moving;
            reading->wanders = false;
        }
    }
    reading->wanders |= reading->part.to - reading->part.from < TONE_LEAST_SIZE;
    reading->part = reading->wanders ? (sample_span){0, count} : reading->part;
    return true;
}

/* Noise is known only so well from few samples. */
static bool is_as_good(const tone_reading *whole, const tone_reading *part) {
    const double chance = 4 / sqrt((double)(part->part.to - part->part.from));
    const double noise = part->found.noise;
    return !whole->found.is_crowded && whole->found.noise <= noise * (MOST_EXTRA_NOISE + chance) &&
           fabs(whole->found.tone / part->found.tone - 1) <=
               MOST_LEVEL_CHANGE + 2 * chance * sqrt(noise / part->found.tone);
}

bool excerpt_measure(excerpt_meter *meter, const void *samples, size_t count,
                     tone_reading *reading) {
    const dtype wide = dtype_working(FFTK_DOUBLE, meter->is_complex);
    convert(wide, meter->samples, dtype_working(meter->request.precision, meter->is_complex),
            samples, count, NULL);
    *reading = (tone_reading){
        .exponent = scaling_exponent(scaling_peak(wide, meter->samples, count), -20, 20, 0)};
    scaling_apply(wide, meter->samples, meter->samples, count, -reading->exponent);
    if (!find_steady_part(meter, count, reading) || !measure_part(meter, reading)) {
        return false;
    }
    const size_t kept = reading->part.to - reading->part.from;
    if (kept < count && kept > count / 4) {
        tone_reading whole = {.exponent = reading->exponent, .part = {0, count}};
        if (!measure_part(meter, &whole)) {
            return false;
        }
        *reading = is_as_good(&whole, reading) ? whole : *reading;
    }
    return true;
}
