/* The transform of a fixed batch of frames, with room for it on each thread. */
#ifndef SIGNAL_FRAME_FFT_H
#define SIGNAL_FRAME_FFT_H

#include "base/report.h"
#include "tensor/dtype.h"

typedef struct {
    fftk_plan *plan;
    size_t size, bins, batch;
    size_t frame_bytes, spectrum_bytes; /* of one frame */
    size_t spectra_offset, work_offset, room_bytes;
    char *rooms;
} frame_fft;

typedef struct {
    char *frames;  /* (batch, size) samples */
    char *spectra; /* (batch, bins) complex numbers */
    void *work;
} frame_room;

/* The best batch for a long run of frames. */
size_t frame_fft_batch(size_t size);

/* A length from `least` up that transforms quickly. */
size_t frame_fft_good_size(size_t least);

/* About the bytes that a transform and its window need on one thread. */
size_t frame_fft_memory(dtype type, size_t size);

/* `type` is that of the samples, and an inverse is scaled. Release it after a failure too. */
bool frame_fft_create(frame_fft *fft, dtype type, size_t size, size_t batch,
                      fftk_direction direction, unsigned workers, report *problems);
void frame_fft_release(frame_fft *fft);

frame_room frame_fft_room(const frame_fft *fft, unsigned worker);

/* Always a whole batch, so that one algorithm gives each frame its bits. */
void frame_fft_run(const frame_fft *fft, const frame_room *room, const void *in, void *out);

#endif
