#include "signal/analyser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/levelling.h"
#include "signal/weights.h"

/* As exponents of two. A bin is at most the samples' peak times Σ|w|, which is its `bound`. */
typedef struct {
    int least_bound, most_bound;    /* between these, samples are left as they are */
    int most_unsquared;             /* the same, if the bins will not be squared */
    double least_total, most_total; /* a greatest sum of powers between these has lost nothing */
} safe_range;

static const safe_range safe_ranges[] = {
    [FFTK_SINGLE] = {-16, 52, 96, 0x1p-60, 0x1p120},
    [FFTK_DOUBLE] = {-180, 190, 960, 0x1p-400, 0x1p400},
};

enum { SCALED_BOUND = 48, LEAST_WINDOW_EXPONENT = -40 };

struct analyser {
    analyser_info info;
    const signal_kernels *kernels;
    frame_fft fft;
    const safe_range *safe;
    const window_table *taper;
    int window_exponent; /* of Σ|w| */
    size_t parts, hop, hop_bytes;
    detrend_mode detrend;
    const bin_leveller *leveller; /* or NULL */
};

static bool take_window(analyser *engine, const analyser_spec *spec, const resources *limits) {
    engine->taper = window_table_borrow(limits->tables, spec->taper, spec->size, spec->type);
    if (engine->taper == NULL) {
        return report_no_memory(limits->report);
    }
    (void)frexp(fmax(engine->taper->reach, ldexp(1, LEAST_WINDOW_EXPONENT)),
                &engine->window_exponent);
    engine->info.window_sum = engine->taper->sum;
    engine->info.window_energy = engine->taper->energy;
    return true;
}

bool analyser_create(const analyser_spec *spec, const resources *limits, analyser **created) {
    report *problems = limits->report;
    analyser *engine = calloc(1, sizeof *engine);
    *created = NULL;
    if (engine == NULL) {
        return report_no_memory(problems);
    }
    if (!frame_fft_create(&engine->fft, spec->type, spec->size,
                          spec->has_few_frames ? 1 : frame_fft_batch(spec->size), FFTK_FORWARD,
                          limits) ||
        !take_window(engine, spec, limits)) {
        analyser_destroy(engine);
        return false;
    }
    engine->info.bins = engine->fft.bins;
    engine->info.batch = engine->fft.batch;
    engine->info.room_bytes = engine->fft.room_bytes;
    engine->info.held_bytes = engine->fft.held_bytes;
    engine->kernels = signal_kernels_for(dtype_precision(spec->type));
    engine->safe = &safe_ranges[dtype_precision(spec->type)];
    engine->parts = spec->type.is_complex ? 2 : 1;
    engine->hop = spec->hop;
    engine->hop_bytes = size_mul(spec->hop, dtype_size(spec->type));
    engine->detrend = spec->detrend;
    engine->leveller =
        spec->levels ? bin_leveller_borrow(limits->tables, spec->type, spec->size) : NULL;
    if (spec->levels && engine->leveller == NULL) {
        analyser_destroy(engine);
        return report_no_memory(problems);
    }
    *created = engine;
    return true;
}

bool analyser_create_idle(const analyser_spec *spec, const resources *limits, analyser **created) {
    analyser *engine = *created = calloc(1, sizeof *engine);
    if (engine == NULL) {
        return report_no_memory(limits->report);
    }
    engine->fft.size = spec->size;
    engine->parts = spec->type.is_complex ? 2 : 1;
    engine->info.bins = spec->type.is_complex ? spec->size : spec->size / 2 + 1;
    window_sums(spec->taper, spec->size, &engine->info.window_sum, &engine->info.window_energy);
    return true;
}

void analyser_destroy(analyser *engine) {
    if (engine != NULL) {
        frame_fft_release(&engine->fft);
        memo_return(engine->taper);
        memo_return(engine->leveller);
        free(engine);
    }
}

const analyser_info *analyser_describe(const analyser *engine) {
    return &engine->info;
}

double analyser_sides(const analyser *engine, size_t bin) {
    return engine->parts == 2 || bin == 0 || 2 * bin == engine->fft.size ? 1 : 2;
}

/* Windows the batch that starts at frame `first` into the room, and returns its frames. */
static size_t window_batch(const analyser *engine, const frame_room *room, const char *samples,
                           size_t first, size_t frames, int exponent) {
    const size_t count = size_min(engine->fft.batch, frames - first);
    for (size_t i = 0; i < count; i++) {
        const char *from = samples + (first + i) * engine->hop_bytes;
        char *frame = room->frames + i * engine->fft.frame_bytes;
        if (exponent != 0 && exponent != EXPONENT_OF_SILENCE) {
            engine->kernels->scale(frame, from, engine->fft.size * engine->parts, -exponent);
            from = frame;
        }
        if (engine->detrend != DETREND_NONE) {
            engine->kernels->detrend(frame, from, engine->fft.size, engine->parts,
                                     engine->detrend == DETREND_LINEAR);
            from = frame;
        }
        engine->kernels->multiply(frame, from, engine->taper->weights,
                                  engine->fft.size * engine->parts);
    }
    memset(room->frames + count * engine->fft.frame_bytes, 0,
           (engine->fft.batch - count) * engine->fft.frame_bytes);
    return count;
}

/* Samples between frames that lie far apart do not count. */
static double peak_of_frames(const analyser *engine, const char *samples, size_t frames) {
    const size_t reals = engine->fft.size * engine->parts;
    if (frames > 0 && engine->hop_bytes <= engine->fft.frame_bytes) {
        return engine->kernels->peak(samples, reals + (frames - 1) * engine->hop * engine->parts);
    }
    double top = 0;
    for (size_t i = 0; i < frames && isfinite(top); i++) {
        const double peak = engine->kernels->peak(samples + i * engine->hop_bytes, reals);
        top = peak <= top ? top : peak;
    }
    return top;
}

static int exponent_within(const analyser *engine, double peak, int least, int most) {
    const int gain = engine->window_exponent;
    return scaling_exponent(peak, least - gain, most - gain, SCALED_BOUND - gain);
}

frame_scale analyser_measure(const analyser *engine, const void *samples, size_t frames) {
    const double peak = peak_of_frames(engine, samples, frames);
    const int exponent =
        exponent_within(engine, peak, engine->safe->least_bound, engine->safe->most_bound);
    return (frame_scale){peak == 0 ? EXPONENT_OF_SILENCE : exponent, isfinite(peak), 0};
}

void analyser_transform_scaled(const analyser *engine, void *memory, const void *samples,
                               size_t frames, int exponent, void *spectra) {
    const frame_fft *fft = &engine->fft;
    const frame_room room = frame_fft_room(fft, memory);
    for (size_t first = 0; first < frames; first += fft->batch) {
        const size_t count = window_batch(engine, &room, samples, first, frames, exponent);
        char *to = (char *)spectra + first * fft->spectrum_bytes;
        frame_fft_run(fft, &room, room.frames, count == fft->batch ? to : room.spectra);
        if (count < fft->batch) {
            memcpy(to, room.spectra, count * fft->spectrum_bytes);
        }
    }
}

/* One bin that overflows on the way spoils others that would fit, so such frames are done again. */
void analyser_transform(const analyser *engine, void *memory, const void *samples, size_t frames,
                        void *spectra) {
    const int most = engine->safe->most_unsquared;
    analyser_transform_scaled(engine, memory, samples, frames, 0, spectra);
    if (peak_of_frames(engine, samples, frames) < ldexp(1, most - engine->window_exponent)) {
        return;
    }
    for (size_t i = 0; i < frames; i++) {
        const char *frame = (const char *)samples + i * engine->hop_bytes;
        char *bins = (char *)spectra + i * engine->fft.spectrum_bytes;
        const int exponent =
            exponent_within(engine, peak_of_frames(engine, frame, 1), EXPONENT_OF_SILENCE, most);
        if (exponent != 0) {
            analyser_transform_scaled(engine, memory, frame, 1, exponent, bins);
            engine->kernels->scale(bins, bins, 2 * engine->fft.bins, exponent);
        }
    }
}

/* The power of frame k goes through `take` to to + k·step. Gives that of the lines. */
static double take_power(const analyser *engine, void *memory, const void *samples, size_t frames,
                         int exponent, void (*take)(void *, const void *, size_t), char *to,
                         size_t step) {
    double lines = 0;
    const frame_fft *fft = &engine->fft;
    const frame_room room = frame_fft_room(fft, memory);
    for (size_t first = 0; first < frames; first += fft->batch) {
        const size_t count = window_batch(engine, &room, samples, first, frames, exponent);
        frame_fft_run(fft, &room, room.frames, room.spectra);
        for (size_t i = 0; i < count; i++) {
            char *bins = room.spectra + i * fft->spectrum_bytes;
            lines += engine->leveller != NULL ? level_bins(engine->leveller, bins) : 0;
            take(to + (first + i) * step, bins, fft->bins);
        }
    }
    return lines;
}

void analyser_power(const analyser *engine, void *memory, const void *samples, size_t frames,
                    int exponent, void *power) {
    (void)take_power(engine, memory, samples, frames, exponent, engine->kernels->power, power,
                     engine->fft.spectrum_bytes / 2);
}

static double fold_scaled(const analyser *engine, void *memory, const void *samples, size_t frames,
                          int exponent, average_mode mode, void *totals) {
    memset(totals, 0, engine->fft.spectrum_bytes / 2);
    return take_power(engine, memory, samples, frames, exponent,
                      mode == AVERAGE_MAX ? engine->kernels->power_max : engine->kernels->power_add,
                      totals, 0);
}

bool analyser_lost_nothing(const analyser *engine, const void *totals) {
    const double greatest = engine->kernels->peak(totals, engine->fft.bins);
    return greatest >= engine->safe->least_total && greatest <= engine->safe->most_total;
}

/* The totals show whether the samples need a look, so ordinary ones are read only once. */
frame_scale analyser_fold(const analyser *engine, void *memory, const void *samples, size_t frames,
                          average_mode mode, void *totals) {
    const double line = fold_scaled(engine, memory, samples, frames, 0, mode, totals);
    const double greatest = engine->kernels->peak(totals, engine->fft.bins) + line;
    const bool is_faint = greatest < engine->safe->least_total;
    if (!is_faint && greatest <= engine->safe->most_total) {
        return (frame_scale){0, true, line};
    }
    frame_scale scale = analyser_measure(engine, samples, frames);
    scale.line = line;
    if (is_faint && scale.exponent > 0) { /* the window hides the large samples */
        return (frame_scale){0, true, line};
    }
    if (scale.exponent != 0 && scale.exponent != EXPONENT_OF_SILENCE) {
        scale.line = fold_scaled(engine, memory, samples, frames, scale.exponent, mode, totals);
    }
    return scale;
}
