/* The transform of a fixed batch of frames. Many threads may run it, each in a room of its own. */
#ifndef SIGNAL_FRAME_FFT_H
#define SIGNAL_FRAME_FFT_H

#include "base/resources.h"
#include "tensor/dtype.h"

typedef struct {
    fftk_plan *plan;
    size_t size, bins, batch;
    size_t frame_bytes, spectrum_bytes; /* of one frame */
    size_t spectra_offset, work_offset;
    size_t room_bytes; /* whole cache lines, for each thread */
    size_t held_bytes; /* about what the plan and a window take */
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

/* `type` is that of the samples, and an inverse is scaled. A size that is beyond the budget is
 * refused at once. Release it after a failure too. */
bool frame_fft_create(frame_fft *fft, dtype type, size_t size, size_t batch,
                      fftk_direction direction, const resources *limits);
void frame_fft_release(frame_fft *fft);

/* About the bytes that a transform of that size needs on one thread, in all. */
size_t frame_fft_memory(dtype type, size_t size, size_t batch);

/* Divides room_bytes of memory, which is aligned to a cache line. */
frame_room frame_fft_room(const frame_fft *fft, void *memory);

/* Always a whole batch, so that one algorithm gives each frame its bits. */
void frame_fft_run(const frame_fft *fft, const frame_room *room, const void *in, void *out);

#endif
