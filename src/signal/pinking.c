/* The gain is set at each bin, transformed to time, and tapered so that it is smooth between the
 * bins. */
#include "signal/pinking.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "signal/frame_fft.h"
#include "signal/window.h"

/* Slower waves would make the level of a signal a matter of luck, so they are faded out. */
enum { LOWEST_BIN = 3 };

static void set_gains(double *bins, size_t count) {
    for (size_t bin = 0; bin < count; bin++) {
        const double place = (double)bin / LOWEST_BIN;
        const double gain = bin < LOWEST_BIN ? place * place : 1 / sqrt(place);
        bins[2 * bin] = bin % 2 == 0 ? gain : -gain; /* which moves the peak to the middle */
        bins[2 * bin + 1] = 0;
    }
}

static void taper_to_unit_energy(const double *response, size_t count, double *taps) {
    window_fill(&(window){.kind = WINDOW_HANN}, count, taps);
    double energy = 0;
    for (size_t i = 0; i < count; i++) {
        taps[i] *= response[i];
        energy += taps[i] * taps[i];
    }
    const double scale = 1 / sqrt(energy);
    for (size_t i = 0; i < count; i++) {
        taps[i] *= scale;
    }
}

bool pinking_design(size_t count, const resources *limits, double *taps) {
    frame_fft inverse;
    bool well = frame_fft_create(&inverse, dtype_working(FFTK_DOUBLE, false), count, 1,
                                 FFTK_INVERSE, limits);
    void *memory = well ? memory_allocate(inverse.room_bytes) : NULL;
    well = well && (memory != NULL || report_no_memory(limits->report));
    if (well) {
        const frame_room room = frame_fft_room(&inverse, memory);
        set_gains((void *)room.spectra, inverse.bins);
        frame_fft_run(&inverse, &room, room.spectra, room.frames);
        taper_to_unit_energy((void *)room.frames, count, taps);
    }
    free(memory);
    frame_fft_release(&inverse);
    return well;
}
