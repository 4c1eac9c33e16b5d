/* The warnings that the readers of audio share, and their refusals, which name the format and the
 * way out. */
#ifndef FORMATS_AUDIO_COMPLAINTS_H
#define FORMATS_AUDIO_COMPLAINTS_H

#include "formats/audio/wav.h"

#define DECODE_ELSEWHERE "use 'ffmpeg -i FILE -f wav - | fftk ...'"

void warn_of_missing(const input_file *input, uint64_t bytes);
void warn_of_early_end(const input_file *input, size_t frames, size_t declared);
void warn_of_cut(const input_file *input, size_t frames);
void warn_of_half_a_sample(const input_file *input);
void warn_of_stale_size(const input_file *input);

/* For bytes from `offset` on that hold no sound. They are left out. */
void warn_of_stray_bytes(const input_file *input, size_t offset);

/* Fails, for a stream that goes on after a hole near `offset`. */
bool refuse_damage(const input_file *input, size_t offset);

/* Fails, for a seekable input that no decoder opens. Its header is at `start`, after any tags. */
bool refuse_encoding(input_file *input, const wav_contents *wav, size_t start);

#endif
