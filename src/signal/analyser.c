#include "signal/analyser.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/weights.h"

struct analyser {
    analyser_info info;
    const signal_kernels *kernels;
    frame_fft fft;
    void *weights;
    size_t parts, hop_bytes;
    detrend_mode detrend;
};

static bool make_weights(analyser *engine, const analyser_spec *spec, report *problems) {
    double *exact = memory_allocate(size_mul(spec->size, sizeof *exact));
    if (exact == NULL) {
        return report_no_memory(problems);
    }
    window_fill(spec->taper, spec->size, exact);
    long double sum = 0;
    long double energy = 0;
    for (size_t i = 0; i < spec->size; i++) {
        sum += exact[i];
        energy += exact[i] * exact[i];
    }
    engine->info.window_sum = (double)sum;
    engine->info.window_energy = (double)energy;
    engine->weights = weights_for(spec->type, exact, spec->size);
    free(exact);
    return engine->weights != NULL || report_no_memory(problems);
}

bool analyser_create(const analyser_spec *spec, const resources *limits, analyser **created) {
    report *problems = limits->report;
    analyser *engine = calloc(1, sizeof *engine);
    *created = NULL;
    if (engine == NULL) {
        return report_no_memory(problems);
    }
    if (!frame_fft_create(&engine->fft, spec->type, spec->size, frame_fft_batch(spec->size),
                          FFTK_FORWARD, limits) ||
        !make_weights(engine, spec, problems)) {
        analyser_destroy(engine);
        return false;
    }
    engine->info.bins = engine->fft.bins;
    engine->info.batch = engine->fft.batch;
    engine->info.room_bytes = engine->fft.room_bytes;
    engine->info.held_bytes = engine->fft.held_bytes;
    engine->kernels = signal_kernels_for(dtype_precision(spec->type));
    engine->parts = spec->type.is_complex ? 2 : 1;
    engine->hop_bytes = size_mul(spec->hop, dtype_size(spec->type));
    engine->detrend = spec->detrend;
    *created = engine;
    return true;
}

void analyser_destroy(analyser *engine) {
    if (engine != NULL) {
        frame_fft_release(&engine->fft);
        free(engine->weights);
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
                           size_t first, size_t frames) {
    const size_t count = size_min(engine->fft.batch, frames - first);
    for (size_t i = 0; i < count; i++) {
        const char *from = samples + (first + i) * engine->hop_bytes;
        char *frame = room->frames + i * engine->fft.frame_bytes;
        if (engine->detrend != DETREND_NONE) {
            engine->kernels->detrend(frame, from, engine->fft.size, engine->parts,
                                     engine->detrend == DETREND_LINEAR);
            from = frame;
        }
        engine->kernels->multiply(frame, from, engine->weights, engine->fft.size * engine->parts);
    }
    memset(room->frames + count * engine->fft.frame_bytes, 0,
           (engine->fft.batch - count) * engine->fft.frame_bytes);
    return count;
}

void analyser_transform(const analyser *engine, void *memory, const void *samples, size_t frames,
                        void *spectra) {
    const frame_fft *fft = &engine->fft;
    const frame_room room = frame_fft_room(fft, memory);
    for (size_t first = 0; first < frames; first += fft->batch) {
        const size_t count = window_batch(engine, &room, samples, first, frames);
        char *to = (char *)spectra + first * fft->spectrum_bytes;
        frame_fft_run(fft, &room, room.frames, count == fft->batch ? to : room.spectra);
        if (count < fft->batch) {
            memcpy(to, room.spectra, count * fft->spectrum_bytes);
        }
    }
}

/* The power of frame k goes through `take` to to + k·step. */
static void take_power(const analyser *engine, void *memory, const void *samples, size_t frames,
                       void (*take)(void *, const void *, size_t), char *to, size_t step) {
    const frame_fft *fft = &engine->fft;
    const frame_room room = frame_fft_room(fft, memory);
    for (size_t first = 0; first < frames; first += fft->batch) {
        const size_t count = window_batch(engine, &room, samples, first, frames);
        frame_fft_run(fft, &room, room.frames, room.spectra);
        for (size_t i = 0; i < count; i++) {
            take(to + (first + i) * step, room.spectra + i * fft->spectrum_bytes, fft->bins);
        }
    }
}

void analyser_power(const analyser *engine, void *memory, const void *samples, size_t frames,
                    void *power) {
    take_power(engine, memory, samples, frames, engine->kernels->power, power,
               engine->fft.spectrum_bytes / 2);
}

void analyser_fold(const analyser *engine, void *memory, const void *samples, size_t frames,
                   average_mode mode, void *totals) {
    memset(totals, 0, engine->fft.spectrum_bytes / 2);
    take_power(engine, memory, samples, frames,
               mode == AVERAGE_MAX ? engine->kernels->power_max : engine->kernels->power_add,
               totals, 0);
}
