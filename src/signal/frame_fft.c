#include "signal/frame_fft.h"

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "fft/estimate.h"

/* Short frames are faster with one in each vector lane. Longer ones fill the lanes by themselves,
 * and then stay in L1 from the window to the power. */
enum { LANE_BATCH = 16, LONGEST_BATCHED = 128 };

size_t frame_fft_batch(size_t size) {
    return size <= LONGEST_BATCHED ? LANE_BATCH : 1;
}

/* 4, 5, 6, 7 or 8 times a power of two. */
size_t frame_fft_good_size(size_t least) {
    size_t unit = 1;
    while (least / unit >= 8) {
        unit *= 2;
    }
    return size_round_up(least, unit);
}

static fftk_spec spec_of_rows(dtype type, const size_t shape[2], fftk_direction direction) {
    static const size_t last_axis = 1;
    const fftk_kind real_kind = direction == FFTK_FORWARD ? FFTK_R2C : FFTK_C2R;
    return (fftk_spec){
        .kind = type.is_complex ? FFTK_C2C : real_kind,
        .precision = dtype_precision(type),
        .direction = direction,
        .rank = 2,
        .shape = shape,
        .axis_count = 1,
        .axes = &last_axis,
    };
}

size_t frame_fft_memory(dtype type, size_t size, size_t batch) {
    const size_t shape[] = {batch, size};
    const fftk_spec spec = spec_of_rows(type, shape, FFTK_FORWARD);
    const size_t frames = 2 * shape[0] + 1; /* samples, spectra and the window */
    return size_add(plan_memory_estimate(&spec), size_mul(size, frames * dtype_size(type)));
}

bool frame_fft_create(frame_fft *fft, dtype type, size_t size, size_t batch,
                      fftk_direction direction, const resources *limits) {
    const fftk_precision precision = dtype_precision(type);
    *fft = (frame_fft){
        .size = size,
        .bins = type.is_complex ? size : size / 2 + 1,
        .batch = batch,
        .frame_bytes = size_mul(size, dtype_size(type)),
    };
    fft->spectrum_bytes = size_mul(fft->bins, dtype_size(dtype_working(precision, true)));
    const size_t needed = frame_fft_memory(type, size, batch);
    if (!budget_require(limits, needed, "frames of size %zu", size)) {
        return false;
    }
    const size_t shape[] = {batch, size};
    const fftk_spec spec = spec_of_rows(type, shape, direction);
    const fftk_status status = fftk_plan_create(&spec, &fft->plan);
    if (status != FFTK_OK) {
        return report_fail(limits->report, "frames of %zu samples: %s", size,
                           fftk_strerror(status));
    }
    fft->spectra_offset = size_round_up(size_mul(fft->batch, fft->frame_bytes), CACHE_LINE);
    fft->work_offset = size_round_up(
        size_add(fft->spectra_offset, size_mul(fft->batch, fft->spectrum_bytes)), CACHE_LINE);
    fft->room_bytes =
        size_round_up(size_add(fft->work_offset, fftk_work_size(fft->plan)), CACHE_LINE);
    fft->held_bytes = needed - size_min(needed, fft->room_bytes);
    return true;
}

void frame_fft_release(frame_fft *fft) {
    plan_set_aside(fft->plan);
}

frame_room frame_fft_room(const frame_fft *fft, void *memory) {
    char *room = memory;
    return (frame_room){room, room + fft->spectra_offset, room + fft->work_offset};
}

void frame_fft_run(const frame_fft *fft, const frame_room *room, const void *in, void *out) {
    (void)fftk_execute(fft->plan, in, out, room->work); /* cannot fail with its work given */
}
