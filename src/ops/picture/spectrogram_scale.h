/* The levels that the colours of a spectrogram span. */
#ifndef OPS_PICTURE_SPECTROGRAM_SCALE_H
#define OPS_PICTURE_SPECTROGRAM_SCALE_H

#include "ops/picture/captions.h"

typedef struct {
    const char *unit; /* of the samples, or NULL */
    bool has_full_scale;
    bool tops_at_full_scale; /* unless the levels pass it by far, as those of floats can */
    double top, range;       /* in dB; NaN for what suits the levels */

    /* The rest is private. */
    bool has_sound;
    double greatest, floor; /* of the levels so far */
    caption_text name;
} level_scale;

/* The axis for all the levels of a picture. Its name lasts as long as the scale. */
axis level_scale_fit(level_scale *scale, const double *levels, size_t count);

/* The same for each line of a waterfall. The scale widens in steps, so it seldom changes. */
axis level_scale_follow(level_scale *scale, const double *levels, size_t count);

#endif
