/* Convolution of a long signal with a kernel, a frame at a time. Frames overlap by one sample less
 * than the kernel's length, and each gives the `hop` results that lie wholly inside it. */
#ifndef SIGNAL_OVERLAP_SAVE_H
#define SIGNAL_OVERLAP_SAVE_H

#include "signal/frame_fft.h"
#include "signal/kernels.h"

typedef struct {
    dtype type; /* of the samples, the kernel and the results */
    size_t taps;
    size_t size, hop;        /* of the frames */
    size_t parts, part_taps; /* of the kernel */
    size_t transform_size;
    bool is_direct;
    size_t response_bytes; /* of a kernel in the form in which it is applied */

    const signal_kernels *kernels;
    frame_fft forward, inverse;
} overlap_save;

/* The frame that is fastest on a long signal. */
size_t overlap_save_best_size(size_t taps);

/* Chooses the frames for up to `results` results, with a hop of at most `longest_hop`, which is
 * not 0. It allocates nothing. */
overlap_save overlap_save_plan(dtype type, size_t taps, size_t results, size_t longest_hop);

/* Divides a very long kernel into parts, so that the transforms stay small. That is slower, and the
 * hop may shrink. */
void overlap_save_divide(overlap_save *plan);

/* About the bytes that one thread needs, beside the responses. The second adds its buffers of
 * samples and results. */
size_t overlap_save_memory(const overlap_save *plan);
size_t overlap_save_least_memory(const overlap_save *plan);

/* Release it after a failure too. */
bool overlap_save_create(overlap_save *plan, const resources *limits);
void overlap_save_release(overlap_save *plan);

/* For each thread. A room is aligned to a cache line. */
size_t overlap_save_room_bytes(const overlap_save *plan);

/* Turns a kernel of `type` into its response. One that is undivided and of the plan's type may be
 * the start of the room. */
void overlap_save_respond(const overlap_save *plan, const void *kernel, dtype type, void *room,
                          void *response);

/* Writes the first `count` results of the frames that start at `samples`. It stops, and gives
 * false, if one is too large for the type. */
bool overlap_save_run(const overlap_save *plan, const void *response, const void *samples,
                      size_t count, void *room, void *results);

#endif
