#include "signal/synthesiser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "signal/scaling.h"
#include "signal/weights.h"
#include "tensor/overflow.h"

enum { SPARE_BITS = 6 };

/* Against the peak, the square of what rounding leaves of a weight that should be zero. */
static const double NEGLIGIBLE_COVERAGE = 1e-28;

static bool measure_coverage(synthesiser *engine, size_t size, report *problems) {
    for (size_t i = 0; i < size; i++) {
        const double square = engine->window[i] * engine->window[i];
        engine->coverage[i % engine->hop] += square;
        engine->negligible = fmax(engine->negligible, square * NEGLIGIBLE_COVERAGE);
    }
    for (size_t i = 0; i < engine->hop; i++) {
        if (i == size || engine->coverage[i] <= engine->negligible) {
            return report_fail(problems,
                               "this window with --hop %zu leaves samples that no frame holds; "
                               "the frames must overlap more",
                               engine->hop);
        }
    }
    return true;
}

static bool make_weights(synthesiser *engine, dtype type, size_t size, report *problems) {
    double *exact = calloc(size, sizeof *exact);
    if (exact == NULL) {
        return report_no_memory(problems);
    }
    for (size_t i = 0; i < size; i++) {
        exact[i] = engine->window[i] / engine->coverage[i % engine->hop];
    }
    engine->weights = weights_for(type, exact, size);
    free(exact);
    return engine->weights != NULL || report_no_memory(problems);
}

bool synthesiser_create(synthesiser *engine, dtype type, size_t size, size_t hop,
                        const window *taper, const resources *limits) {
    *engine = (synthesiser){
        .kernels = signal_kernels_for(dtype_precision(type)),
        .hop = hop,
        .parts = type.is_complex ? 2 : 1,
        .sample_bytes = dtype_size(type),
    };
    if (!frame_fft_create(&engine->fft, type, size, frame_fft_batch(size), FFTK_INVERSE, limits)) {
        return false;
    }
    engine->window = calloc(size, sizeof(double));
    engine->coverage = calloc(size_min(hop, size), sizeof(double));
    if (engine->window == NULL || engine->coverage == NULL) {
        return report_no_memory(limits->report);
    }
    window_fill(taper, size, engine->window);
    return measure_coverage(engine, size, limits->report) &&
           make_weights(engine, type, size, limits->report);
}

void synthesiser_release(synthesiser *engine) {
    frame_fft_release(&engine->fft);
    free(engine->window);
    free(engine->coverage);
    free(engine->weights);
}

/* For a batch whose sums overflowed: its spectra are divided by a power of two, which goes back
 * into the frames once the window has brought them down. */
static int invert_scaled(const synthesiser *engine, const frame_room *room, const char *spectra) {
    const frame_fft *fft = &engine->fft;
    const int exponent = 2 * scaling_growth(fft->size) + SPARE_BITS;
    engine->kernels->scale(room->spectra, spectra, 2 * fft->batch * fft->bins, -exponent);
    frame_fft_run(fft, room, room->spectra, room->frames);
    return exponent;
}

void synthesiser_invert(const synthesiser *engine, void *memory, const void *spectra, size_t count,
                        void *frames) {
    const frame_fft *fft = &engine->fft;
    const frame_room room = frame_fft_room(fft, memory);
    const size_t reals = fft->size * engine->parts;
    for (size_t first = 0; first < count; first += fft->batch) {
        const size_t used = size_min(fft->batch, count - first);
        const char *from = (const char *)spectra + first * fft->spectrum_bytes;
        if (used < fft->batch) {
            memset(room.spectra, 0, fft->batch * fft->spectrum_bytes);
            from = memcpy(room.spectra, from, used * fft->spectrum_bytes);
        }
        overflow_forget();
        frame_fft_run(fft, &room, from, room.frames);
        const int exponent = overflow_happened() ? invert_scaled(engine, &room, from) : 0;
        char *to = (char *)frames + first * fft->frame_bytes;
        for (size_t i = 0; i < used; i++) {
            engine->kernels->multiply(to + i * fft->frame_bytes, room.frames + i * fft->frame_bytes,
                                      engine->weights, reals);
        }
        if (exponent != 0) {
            engine->kernels->scale(to, to, used * reals, exponent);
        }
    }
}

static double coverage_at(const synthesiser *engine, size_t frames, size_t time) {
    const size_t size = engine->fft.size;
    double sum = 0;
    for (size_t frame = time < size ? 0 : (time - size) / engine->hop + 1;
         frame < frames && frame * engine->hop <= time; frame++) {
        const double weight = engine->window[time - frame * engine->hop];
        sum += weight * weight;
    }
    return sum;
}

/* The first time from `time` on that lies near an end, where fewer frames overlap. */
static size_t next_unsteady(const synthesiser *engine, size_t frames, size_t time) {
    return time < engine->fft.size - engine->hop ? time : size_max(time, frames * engine->hop);
}

void synthesiser_finish(const synthesiser *engine, size_t frames, size_t first, size_t count,
                        size_t signals, void *samples) {
    for (size_t time = first; (time = next_unsteady(engine, frames, time)) < first + count;
         time++) {
        char *step = (char *)samples + (time - first) * signals * engine->sample_bytes;
        const double coverage = coverage_at(engine, frames, time);
        if (coverage > engine->negligible) {
            engine->kernels->rescale(step, signals * engine->parts, -INFINITY,
                                     engine->coverage[time % engine->hop] / coverage, 0);
        } else {
            memset(step, 0, signals * engine->sample_bytes);
        }
    }
}

size_t synthesiser_unreached(const synthesiser *engine, size_t frames, size_t first, size_t count) {
    const size_t end = size_add(first, count);
    const size_t framed = size_min(end, (frames - 1) * engine->hop + engine->fft.size);
    size_t unreached = end - size_max(first, framed);
    for (size_t time = first; (time = next_unsteady(engine, frames, time)) < framed; time++) {
        unreached += coverage_at(engine, frames, time) <= engine->negligible;
    }
    return unreached;
}
