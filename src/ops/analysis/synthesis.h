/* From spectra back to signals: (…, bins, frames) becomes (…, samples). */
#ifndef OPS_ANALYSIS_SYNTHESIS_H
#define OPS_ANALYSIS_SYNTHESIS_H

#include "data/stream.h"
#include "signal/window.h"

typedef struct {
    dtype type; /* of the samples: a working type */
    framing cut;
    const window *taper;

    /* Or 0: that of the original signal if it would make these frames, and otherwise what they span
     * without their padding. */
    size_t length;
    const char *like; /* or NULL: the file of that length, which must make as many frames */

    /* Or NULL. The original's length, which a pipe tells only once the frames have ended… */
    const size_t *original_length;
    ptrdiff_t skipped; /* …and how many of its samples come before the result's first */
} synthesis_spec;

/* For measured spectra in Fortran order. The result's last axis has no label. It can seek if they
 * can, unless a frame of all the signals is large. */
bool synthesis_add(stream *spectra, const synthesis_spec *spec);

#endif
