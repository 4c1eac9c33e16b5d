#include "cli/catalog.h"

#include <string.h>

#include "cli/spelling.h"

/* The one table of commands, in the order of --help. Each NAME is the NAME_op of a file in
 * ops/, and a heading stands over those that follow it. */
/* clang-format off */
#define COMMANDS(HEADING, X) \
    HEADING("Transforms") \
    X(fft) X(fft2) X(fftn) X(ifft) X(ifft2) X(ifftn) X(rfft) X(rfft2) X(rfftn) X(irfft) \
    X(irfft2) X(irfftn) X(hfft) X(hfft2) X(hfftn) X(ihfft) X(ihfft2) X(ihfftn) \
    X(dct) X(dctn) X(idct) X(idctn) X(dst) X(dstn) X(idst) X(idstn) \
    X(nufft) X(inufft) \
    X(fftshift) X(ifftshift) X(fftfreq) X(rfftfreq) \
    HEADING("Making and conditioning signals") \
    X(generate) X(resample) X(filter) X(denoise) X(tune) X(hilbert) X(envelope) X(demod) \
    X(integrate) X(differentiate) \
    HEADING("Signal analysis") \
    X(stft) X(istft) X(cwt) X(mel) X(mfcc) X(pitch) \
    X(spectrum) X(peaks) X(convolve) X(correlate) \
    HEADING("Measurements") \
    X(transfer) X(deconvolve) X(distortion) X(bands) X(delay) X(decay) \
    HEADING("Pictures") \
    X(spectrogram) X(plot) \
    HEADING("Moving elements") \
    X(transpose) X(reshape) X(slice) X(pad) X(roll) X(concat) X(stack) \
    HEADING("Tensor tools") \
    X(cast) X(add) X(sub) X(mul) X(div) X(max) X(min) X(reduce) X(matmul) X(diff) X(info)
/* clang-format on */

#define NOTHING(title)
#define DECLARE(name) extern const op name##_op;
COMMANDS(NOTHING, DECLARE)

#define HEADING_ROW(title) {title, NULL},
#define COMMAND_ROW(name) {NULL, &name##_op},
const catalog_row catalog[] = {COMMANDS(HEADING_ROW, COMMAND_ROW){NULL, NULL}};

const op *catalog_at(size_t index) {
    for (const catalog_row *row = catalog; row->heading != NULL || row->op != NULL; row++) {
        if (row->op != NULL && index-- == 0) {
            return row->op;
        }
    }
    return NULL;
}

const op *catalog_find(const char *name, report *problems) {
    suggestion guess = {.typed = name};
    const op *each = NULL;
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        if (strcmp(name, each->name) == 0) {
            return each;
        }
        suggestion_consider(&guess, each->name);
    }
    if (name[0] == '-') {
        report_record(problems, "'%s': the command comes before its options; see 'fftk --help'",
                      name);
    } else if (guess.best != NULL) {
        report_record(problems, "unknown command '%s'; did you mean '%s'?", name, guess.best);
    } else {
        report_record(problems, "unknown command '%s'; 'fftk --help' lists them", name);
    }
    return NULL;
}
