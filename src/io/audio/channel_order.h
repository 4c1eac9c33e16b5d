/* Surround sound comes in WAV's order from every format: front left, right and centre, the
 * low-frequency channel, the back ones, and then the sides. */
#ifndef IO_AUDIO_CHANNEL_ORDER_H
#define IO_AUDIO_CHANNEL_ORDER_H

#include "io/audio/sound_file.h"
#include "io/reader.h"

/* For the fresh chain that decodes the open file. */
bool put_in_wav_order(const sound_file *file, const SF_INFO *info, reader **chain);

#endif
