/* The frequencies and the levels that a spectrogram shows. */
#ifndef JOBS_SPECTROGRAM_AXES_H
#define JOBS_SPECTROGRAM_AXES_H

#include "jobs/picture/captions.h"
#include "jobs/picture/spectrogram.h"
#include "jobs/picture/spectrogram_rows.h"

/* Sets all of the grid but its rows, or refuses the request's frequencies. */
bool spectrogram_frequencies(const source_info *info, const spectrogram_request *request,
                             report *problems, row_grid *grid);

caption_text spectrogram_level_caption(const source_info *info, const spectrogram_request *request);

/* It points to the caption. */
axis spectrogram_level_axis(const spectrogram_request *request, const caption_text *caption);

#endif
