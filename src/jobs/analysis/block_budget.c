#include "jobs/analysis/block_budget.h"

#include "base/checked.h"
#include "signal/frame_fft.h"

enum {
    BLOCK_BYTES = 256 << 10,    /* stays in L2, and is worth a system call */
    LONG_BLOCK_BYTES = 2 << 20, /* long frames leave the cache, rather than reread their overlap */
    ROUND_FRAMES = 16,          /* whole batches for the transform */
    MOST_FRAMES = 256,          /* few enough to sum in single precision */
    ALWAYS_GRANTED = 8 << 20,   /* whatever the budget: the program itself is as large */
    TEAM_BYTES = 32 << 20,      /* many cores do not make a streaming job large… */
    SMALL_TEAM = 4,             /* …and long frames do not make it serial */
};

size_t block_frames_for(size_t frame_bytes) {
    const size_t each = size_max(frame_bytes, 1);
    if (BLOCK_BYTES / each >= ROUND_FRAMES) {
        return size_min(BLOCK_BYTES / each / ROUND_FRAMES * ROUND_FRAMES, MOST_FRAMES);
    }
    return size_max(1, size_min(LONG_BLOCK_BYTES / each, ROUND_FRAMES));
}

unsigned block_workers(const signal_reader *reader, size_t size, size_t bytes, size_t shared_bytes,
                       size_t blocks) {
    const resources *limits = reader->limits;
    const size_t budget = size_max(limits->memory, ALWAYS_GRANTED);
    const size_t each = size_add(bytes, frame_fft_memory(reader->type, size));
    const size_t least = size_add(each, shared_bytes);
    if (least > budget) {
        report_record(limits->report,
                      "%s: frames of size %zu%s need %zu MiB, which is more than --memory allows",
                      reader->name, size, reader->signals > 1 ? " for all its signals" : "",
                      size_ceil_div(least, 1 << 20));
        return 0;
    }
    const size_t affordable =
        size_min((budget - shared_bytes) / each, size_max(TEAM_BYTES / each, SMALL_TEAM));
    return (unsigned)size_max(1, size_min(size_min(limits->threads, blocks), affordable));
}

size_t block_count(const signal_reader *reader, size_t frames, size_t block_frames) {
    if (frames == LENGTH_UNKNOWN) {
        return SIZE_MAX;
    }
    /* One read more takes a stream to its end, where it may turn out to be short. */
    return size_ceil_div(frames, block_frames) + (reader->seekable ? 0 : 1);
}
