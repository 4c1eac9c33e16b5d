/* Level against time and frequency, as a picture or as its pixels. */
#ifndef OPS_PICTURE_SPECTROGRAM_H
#define OPS_PICTURE_SPECTROGRAM_H

#include "data/sink.h"
#include "data/stream.h"
#include "picture/axis.h"
#include "picture/request.h"
#include "signal/analyser.h"

typedef struct {
    fftk_precision precision;
    size_t size, window_length, hop; /* 0: what suits the picture */
    const char *window;              /* as typed, or NULL */
    average_mode average;

    axis_scale scale;
    bool has_fmin, has_fmax, has_center;
    double fmin, fmax, center;
    double top, range; /* of the colour scale, in dB */
    const char *unit;  /* of the samples; NULL for the input's own */

    picture_request picture; /* with no title, one that tells how it was made */
    sink_request pixels;     /* is used instead where the format is no picture's */
} spectrogram_request;

bool spectrogram_run(stream *input, const spectrogram_request *request, const resources *limits);

#endif
