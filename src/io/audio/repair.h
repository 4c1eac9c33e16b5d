/* The cases in which libsndfile would lose or invent samples without a word. */
#ifndef IO_AUDIO_REPAIR_H
#define IO_AUDIO_REPAIR_H

#include "io/audio/sound_file.h"
#include "io/audio/wav.h"

/* Before the file is opened: shows the decoder the length that the data really has, and warns of a
 * file that was cut. The file's own header is at `start`, after any tags. */
bool repair_length(sound_file *file, const wav_contents *wav, size_t start);

/* After it is opened: fails for what would be misread. */
bool check_opened(const sound_file *file, const SF_INFO *info);

/* After the last sample: warns if there should have been more. */
void check_ended(const sound_file *file, const SF_INFO *info, size_t frames);

#endif
