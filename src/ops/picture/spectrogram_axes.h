/* The frequencies and the levels that a spectrogram shows. */
#ifndef OPS_PICTURE_SPECTROGRAM_AXES_H
#define OPS_PICTURE_SPECTROGRAM_AXES_H

#include "ops/picture/captions.h"
#include "ops/picture/spectrogram.h"
#include "ops/picture/spectrogram_rows.h"

/* Sets all of the grid but its rows, or refuses the request's frequencies. */
bool spectrogram_frequencies(const stream *info, const spectrogram_request *request,
                             report *problems, row_grid *grid);

caption_text spectrogram_level_caption(const stream *info, const spectrogram_request *request);

/* It points to the caption. */
axis spectrogram_level_axis(const spectrogram_request *request, const caption_text *caption);

#endif
