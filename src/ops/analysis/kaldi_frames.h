/* Frames as Kaldi makes them: 25 ms every 10 ms, less their mean, pre-emphasised, in the range of
 * 16-bit samples, and followed by zeros up to a power of two. */
#ifndef OPS_ANALYSIS_KALDI_FRAMES_H
#define OPS_ANALYSIS_KALDI_FRAMES_H

#include "ops/analysis/frame_options.h"

/* As frame_options_open, for a real input with a rate. The cut's frames are as long as the window,
 * and the engine takes frames of *size samples that lie end to end. */
bool kaldi_frames_open(const frame_options *options, stream *input, framing *cut, size_t *size,
                       analyser **engine);

/* Writes `count` frames for that engine. `to` has room for two more. */
void kaldi_frames_make(dtype type, const framing *cut, size_t size, const void *samples,
                       size_t count, void *to);

#endif
