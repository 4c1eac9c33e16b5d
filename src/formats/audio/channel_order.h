/* The order in which surround formats store their channels, where it is not WAV's. */
#ifndef FORMATS_AUDIO_CHANNEL_ORDER_H
#define FORMATS_AUDIO_CHANNEL_ORDER_H

#include "formats/audio/sound_file.h"

enum { MOST_PLACED = 8 };

typedef struct {
    size_t count; /* 0 if the channels stay as they are */
    size_t picks[MOST_PLACED];
} channel_order;

/* The picks that put the channels of an open file in WAV's order. */
bool find_wav_order(const sound_file *file, const SF_INFO *info, channel_order *order);

#endif
