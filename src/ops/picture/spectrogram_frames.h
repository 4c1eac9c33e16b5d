/* The window length, transform size and hop that suit a picture. */
#ifndef OPS_PICTURE_SPECTROGRAM_FRAMES_H
#define OPS_PICTURE_SPECTROGRAM_FRAMES_H

#include "ops/picture/spectrogram.h"
#include "ops/picture/spectrogram_rows.h"
#include "signal/framing.h"

/* For `length` samples in `columns` columns. Keeps what the request gives, and sets the window's
 * length. Frame k is centred on sample k·hop. */
bool spectrogram_choose_frames(const spectrogram_request *request, const row_grid *grid,
                               size_t length, size_t columns, window *taper, framing *cut,
                               report *problems);

#endif
