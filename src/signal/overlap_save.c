/* A frame's circular convolution with a kernel of K samples is right from its K-th sample on. A
 * kernel of a few taps is applied directly instead. One that is in parts is a sum of such
 * convolutions, each of its own stretch of the frame, and they share the inverse transform. */
#include "signal/overlap_save.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "signal/scaling.h"
#include "tensor/arithmetic.h"
#include "tensor/convert.h"
#include "tensor/overflow.h"

enum {
    MOST_DIRECT_TAPS = 32,
    SHORTEST_FRAME = 2048,
    CACHED_FRAME = 1 << 16, /* a longer frame costs more in cache misses than it saves in overlap */
    LONG_FRAME = 1 << 22,   /* and beyond this, memory matters more than either */
    EXPONENT_BYTES = CACHE_LINE, /* after the spectra of a response, which so stay aligned */
    FRAMES_HELD = 6, /* by a worker: as samples and as results, each in up to two places */
    PART_TRANSFORM_BYTES = 2 << 20,
    HUGE_KERNEL_BYTES = 11 << 20, /* leaves room for only half of that */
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

static size_t spectrum_bytes(dtype type, size_t size) {
    return size_mul(type.is_complex ? size : size / 2 + 1, dtype_size((dtype){type.part, true}));
}

overlap_save overlap_save_plan(dtype type, size_t taps, size_t results, size_t longest_hop) {
    const size_t overlap = taps - 1;
    const size_t longest = size_add(overlap, longest_hop);
    overlap_save plan = {.type = type,
                         .taps = taps,
                         .parts = 1,
                         .part_taps = taps,
                         .is_direct = taps <= MOST_DIRECT_TAPS && !type.is_complex,
                         .kernels = signal_kernels_for(dtype_precision(type))};
    if (plan.is_direct) {
        plan.size = size_min(size_min(results, SHORTEST_FRAME) + overlap, longest);
        plan.response_bytes = taps * dtype_size(type);
    } else {
        plan.size =
            size_min(overlap_save_best_size(taps), frame_fft_good_size(size_add(results, overlap)));
        plan.size = plan.size <= longest ? plan.size : good_size_within(taps, longest);
        plan.response_bytes = size_add(spectrum_bytes(type, plan.size), EXPONENT_BYTES);
    }
    plan.hop = plan.size - overlap;
    plan.transform_size = plan.size;
    return plan;
}

/* Shorter parts would be quicker, but their spectra would take more room. */
void overlap_save_divide(overlap_save *plan) {
    const bool is_huge = size_mul(plan->taps, dtype_size(plan->type)) > HUGE_KERNEL_BYTES;
    const size_t size = PART_TRANSFORM_BYTES / dtype_size(plan->type) / (is_huge ? 2 : 1);
    if (plan->size <= size || plan->taps <= size / 4) {
        return;
    }
    plan->transform_size = size;
    plan->parts = size_ceil_div(plan->taps, size / 4 * 3);
    plan->hop = size_min(plan->hop, size + 1 - size_ceil_div(plan->taps, plan->parts));
    plan->part_taps = size + 1 - plan->hop;
    plan->parts = size_ceil_div(plan->taps, plan->part_taps);
    plan->size = plan->taps - 1 + plan->hop;
    plan->response_bytes =
        size_add(size_mul(plan->parts, spectrum_bytes(plan->type, size)), EXPONENT_BYTES);
}

size_t overlap_save_memory(const overlap_save *plan) {
    return size_mul(frame_fft_memory(plan->type, plan->transform_size, 1), 2);
}

size_t overlap_save_least_memory(const overlap_save *plan) {
    return size_add(overlap_save_memory(plan),
                    size_mul(plan->size, FRAMES_HELD * dtype_size(plan->type)));
}

bool overlap_save_create(overlap_save *plan, const resources *limits) {
    const size_t size = plan->transform_size;
    return plan->is_direct ||
           (frame_fft_create(&plan->forward, plan->type, size, 1, FFTK_FORWARD, limits) &&
            frame_fft_create(&plan->inverse, plan->type, size, 1, FFTK_INVERSE, limits));
}

void overlap_save_release(overlap_save *plan) {
    frame_fft_release(&plan->forward);
    frame_fft_release(&plan->inverse);
}

static size_t transform_room_bytes(const overlap_save *plan) {
    return size_max(plan->forward.room_bytes, plan->inverse.room_bytes);
}

/* The spectrum of a part stands after the room of the transforms. */
size_t overlap_save_room_bytes(const overlap_save *plan) {
    const size_t part_bytes = size_round_up(plan->forward.spectrum_bytes, CACHE_LINE);
    return plan->is_direct ? plan->response_bytes
                           : transform_room_bytes(plan) + (plan->parts > 1 ? part_bytes : 0);
}

/* Parts are equally long, so the last one starts early, with zeros for the taps that it repeats. */
static size_t part_end(const overlap_save *plan, size_t part) {
    return size_min((part + 1) * plan->part_taps, plan->taps);
}

/* A response is the kernel's taps in reverse, or else the spectra of its parts, divided by a power
 * of two if they would overflow, and then the exponent of that. */
void overlap_save_respond(const overlap_save *plan, const void *kernel, dtype type, void *room,
                          void *response) {
    const size_t size = dtype_size(plan->type);
    const char *taps = kernel;
    if (plan->is_direct) {
        for (size_t tap = 0; tap < plan->taps; tap++) {
            convert(plan->type, (char *)response + tap * size, type,
                    taps + (plan->taps - 1 - tap) * dtype_size(type), 1, NULL);
        }
        return;
    }
    const int exponent = scaling_excess(plan->type, scaling_peak(type, kernel, plan->taps),
                                        2 * scaling_growth(plan->size));
    memcpy((char *)response + plan->response_bytes - EXPONENT_BYTES, &exponent, sizeof exponent);
    for (size_t part = 0; part < plan->parts; part++) {
        const frame_room place = frame_fft_room(&plan->forward, room);
        const size_t first = part * plan->part_taps;
        const size_t count = part_end(plan, part) - first;
        if (kernel != room) {
            memset(place.frames, 0, (plan->part_taps - count) * size);
            convert(plan->type, place.frames + (plan->part_taps - count) * size, type,
                    taps + first * dtype_size(type), count, NULL);
        }
        scaling_apply(plan->type, place.frames, place.frames, plan->part_taps, -exponent);
        memset(place.frames + plan->part_taps * size, 0, (plan->hop - 1) * size);
        frame_fft_run(&plan->forward, &place, place.frames,
                      (char *)response + part * plan->forward.spectrum_bytes);
    }
}

static size_t reals_in(const overlap_save *plan, size_t count) {
    return plan->type.is_complex ? 2 * count : count;
}

/* Of the frame times 2^exponent. The results are at the end of the room's frame. */
static void convolve_frame(const overlap_save *plan, const char *response, const char *frame,
                           int exponent, char *room) {
    const frame_fft *forward = &plan->forward;
    const frame_room place = frame_fft_room(forward, room);
    for (size_t part = 0; part < plan->parts; part++) {
        const char *samples = frame + (plan->taps - part_end(plan, part)) * dtype_size(plan->type);
        char *bins = part == 0 ? place.spectra : room + transform_room_bytes(plan);
        if (exponent != 0) {
            plan->kernels->scale(place.frames, samples, reals_in(plan, forward->size), exponent);
        }
        frame_fft_run(forward, &place, exponent != 0 ? place.frames : samples, bins);
        multiply((dtype){plan->type.part, true}, bins, bins,
                 response + part * forward->spectrum_bytes, forward->bins);
        if (part > 0) {
            plan->kernels->add(place.spectra, bins, 2 * forward->bins);
        }
    }
    frame_fft_run(&plan->inverse, &place, place.spectra, place.frames);
}

/* Gives whether the type holds them. */
static bool scale_back(const overlap_save *plan, void *results, size_t count, int exponent) {
    if (exponent == 0) {
        return true;
    }
    overflow_forget();
    scaling_apply(plan->type, results, results, count, exponent);
    return !overflow_happened();
}

/* The sums on the way are up to size² times the result, and may overflow where it would not. Such
 * a frame is done again, divided by a power of two. */
static bool run_frame(const overlap_save *plan, const void *response, const void *frame,
                      size_t count, char *room, void *results) {
    const char *made = room + (plan->part_taps - 1) * dtype_size(plan->type);
    int exponent = 0;
    memcpy(&exponent, (const char *)response + plan->response_bytes - EXPONENT_BYTES,
           sizeof exponent);
    overflow_forget();
    convolve_frame(plan, response, frame, 0, room);
    if (overflow_happened()) {
        const double peak = scaling_peak(plan->type, frame, plan->size);
        if (isnormal(peak)) {
            const int own = ilogb(peak) + 2 * ilogb((double)plan->size) + 4;
            convolve_frame(plan, response, frame, -own, room);
            exponent += own;
        }
    }
    memcpy(results, made, count * dtype_size(plan->type));
    return scale_back(plan, results, count, exponent);
}

/* If a sum overflows, the taps are scaled until their magnitudes add up to less than 1. */
static bool run_directly(const overlap_save *plan, const void *taps, const void *samples,
                         size_t count, void *room, void *results) {
    overflow_forget();
    plan->kernels->slide(results, samples, taps, plan->taps, count);
    const double peak = overflow_happened() ? scaling_peak(plan->type, taps, plan->taps) : 0;
    if (!isnormal(peak)) {
        return true;
    }
    const int exponent = ilogb(peak) + 2 + scaling_growth(plan->taps);
    scaling_apply(plan->type, room, taps, plan->taps, -exponent);
    plan->kernels->slide(results, samples, room, plan->taps, count);
    return scale_back(plan, results, count, exponent);
}

bool overlap_save_run(const overlap_save *plan, const void *response, const void *samples,
                      size_t count, void *room, void *results) {
    if (plan->is_direct) {
        return run_directly(plan, response, samples, count, room, results);
    }
    const size_t size = dtype_size(plan->type);
    bool fits = true;
    for (size_t done = 0; fits && done < count; done += plan->hop) {
        fits = run_frame(plan, response, (const char *)samples + done * size,
                         size_min(plan->hop, count - done), room, (char *)results + done * size);
    }
    return fits;
}
