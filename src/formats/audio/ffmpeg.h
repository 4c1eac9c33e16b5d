/* The containers whose sound the ffmpeg program decodes. */
#ifndef FORMATS_AUDIO_FFMPEG_H
#define FORMATS_AUDIO_FFMPEG_H

#include "data/reading.h"

/* The container is from->tensor->origin.format. */
bool ffmpeg_open(opened_file *from);

#endif
