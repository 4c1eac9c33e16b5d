/* A frame's circular convolution with a kernel of K samples is right from its K-th sample on. A
 * kernel of a few taps is applied directly instead. */
#include "signal/overlap_save.h"

#include <string.h>

#include "base/checked.h"
#include "tensor/multiply.h"

enum {
    MOST_DIRECT_TAPS = 32,
    SHORTEST_FRAME = 2048,
    CACHED_FRAME = 1 << 16, /* a longer frame costs more in cache misses than it saves in overlap */
    LONG_FRAME = 1 << 22,   /* and beyond this, memory matters more than either */
    FRAMES_HELD = 6,        /* by a worker: as samples and as results, each in up to two places */
};

size_t overlap_save_best_size(size_t taps) {
    size_t size = SHORTEST_FRAME;
    while (size / (size < CACHED_FRAME ? 8
                   : size < LONG_FRAME ? 4
                                       : 2) <
               taps &&
           size < SIZE_MAX / 4) {
        size *= 2;
    }
    return size;
}

/* The longest from `least` to `most` that transforms quickly, if any does. */
static size_t good_size_within(size_t least, size_t most) {
    static const unsigned multiples[] = {30, 28, 24, 20, 18, 16};
    size_t unit = 1;
    while (most / unit >= 32) {
        unit *= 2;
    }
    for (size_t i = 0; i < sizeof multiples / sizeof *multiples; i++) {
        const size_t size = multiples[i] * unit;
        if (size <= most && size >= least) {
            return size;
        }
    }
    return most;
}

overlap_save overlap_save_plan(dtype type, size_t taps, size_t results, size_t longest_hop) {
    const size_t overlap = taps - 1;
    const size_t longest = size_add(overlap, longest_hop);
    overlap_save plan = {.type = type,
                         .taps = taps,
                         .is_direct = taps <= MOST_DIRECT_TAPS && !type.is_complex,
                         .kernels = signal_kernels_for(dtype_precision(type))};
    if (plan.is_direct) {
        plan.size = size_min(size_min(results, SHORTEST_FRAME) + overlap, longest);
        plan.response_bytes = taps * dtype_size(type);
    } else {
        plan.size =
            size_min(overlap_save_best_size(taps), frame_fft_good_size(size_add(results, overlap)));
        plan.size = plan.size <= longest ? plan.size : good_size_within(taps, longest);
        plan.response_bytes = size_mul(type.is_complex ? plan.size : plan.size / 2 + 1,
                                       dtype_size((dtype){type.part, true}));
    }
    plan.hop = plan.size - overlap;
    return plan;
}

size_t overlap_save_memory(const overlap_save *plan) {
    return size_mul(frame_fft_memory(plan->type, plan->size, 1), 2);
}

size_t overlap_save_least_memory(const overlap_save *plan) {
    return size_add(overlap_save_memory(plan),
                    size_mul(plan->size, FRAMES_HELD * dtype_size(plan->type)));
}

bool overlap_save_create(overlap_save *plan, const resources *limits) {
    return plan->is_direct ||
           (frame_fft_create(&plan->forward, plan->type, plan->size, 1, FFTK_FORWARD, limits) &&
            frame_fft_create(&plan->inverse, plan->type, plan->size, 1, FFTK_INVERSE, limits));
}

void overlap_save_release(overlap_save *plan) {
    frame_fft_release(&plan->forward);
    frame_fft_release(&plan->inverse);
}

size_t overlap_save_room_bytes(const overlap_save *plan) {
    return plan->is_direct ? plan->response_bytes
                           : size_max(plan->forward.room_bytes, plan->inverse.room_bytes);
}

/* A response is the kernel's spectrum, or its taps in reverse. */
void overlap_save_respond(const overlap_save *plan, void *room, void *response) {
    const size_t size = dtype_size(plan->type);
    char *kernel = room;
    for (size_t tap = 0; plan->is_direct && tap < plan->taps; tap++) {
        memcpy((char *)response + tap * size, kernel + (plan->taps - 1 - tap) * size, size);
    }
    if (!plan->is_direct) {
        const frame_room parts = frame_fft_room(&plan->forward, room);
        memset(kernel + plan->taps * size, 0, (plan->size - plan->taps) * size);
        frame_fft_run(&plan->forward, &parts, kernel, response);
    }
}

void overlap_save_run(const overlap_save *plan, const void *response, const void *samples,
                      size_t count, void *room, void *results) {
    if (plan->is_direct) {
        plan->kernels->slide(results, samples, response, plan->taps, count);
        return;
    }
    const size_t size = dtype_size(plan->type);
    const frame_room parts = frame_fft_room(&plan->forward, room);
    for (size_t done = 0; done < count; done += plan->hop) {
        frame_fft_run(&plan->forward, &parts, (const char *)samples + done * size, parts.spectra);
        multiply((dtype){plan->type.part, true}, parts.spectra, parts.spectra, response,
                 plan->forward.bins);
        frame_fft_run(&plan->inverse, &parts, parts.spectra, parts.frames);
        memcpy((char *)results + done * size, parts.frames + (plan->taps - 1) * size,
               size_min(plan->hop, count - done) * size);
    }
}
