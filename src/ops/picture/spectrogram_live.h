/* A spectrogram that is drawn in text as its samples arrive. */
#ifndef OPS_PICTURE_SPECTROGRAM_LIVE_H
#define OPS_PICTURE_SPECTROGRAM_LIVE_H

#include "ops/picture/spectrogram.h"

/* `measure_screen` is asked before each line. It is NULL if the output is a pipe or a file. */
bool spectrogram_live(stream *input, const spectrogram_request *request,
                      terminal_view (*measure_screen)(terminal_view last), const resources *limits);

#endif
