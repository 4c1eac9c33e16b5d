/* What a picture says of its input. */
#ifndef JOBS_CAPTIONS_H
#define JOBS_CAPTIONS_H

#include "io/source.h"
#include "picture/axis.h"

/* From one sample of the last axis to another, in seconds if there is a rate. Otherwise in
 * samples, under `plain_name`. */
axis caption_time(const source_info *info, double first, double last, const char *plain_name);

/* In Hz if there is a rate, and otherwise in cycles per sample. */
axis caption_frequency(const source_info *info, axis_scale scale, double from, double to);

/* A name for each index of the first `axes` axes, in C order: "Channel 2" for one axis, as
 * --channel counts, and "[0, 1]" for more. One block, which the caller frees; NULL for no memory.
 */
const char **caption_numbers(const layout *tensor, size_t axes, size_t count);

#endif
