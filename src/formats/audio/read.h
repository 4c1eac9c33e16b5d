/* The one reader of all audio formats. The first bytes decide which it is. */
#ifndef FORMATS_AUDIO_READ_H
#define FORMATS_AUDIO_READ_H

#include "data/reading.h"

bool audio_open(opened_file *from);

#endif
