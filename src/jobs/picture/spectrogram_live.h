/* A spectrogram that is drawn in text as its samples arrive. */
#ifndef JOBS_SPECTROGRAM_LIVE_H
#define JOBS_SPECTROGRAM_LIVE_H

#include "jobs/picture/spectrogram.h"

/* `measure_screen` is asked before each line. It is NULL if the output is a pipe or a file. */
bool spectrogram_live(source *input, const spectrogram_request *request,
                      terminal_view (*measure_screen)(terminal_view last), const resources *limits);

#endif
