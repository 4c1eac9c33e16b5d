#include "jobs/frame_walker.h"

#include <stdlib.h>
#include <string.h>

#include "fft/checked.h"
#include "fft/memory.h"
#include "io/pump.h"
#include "signal/kernels.h"

enum {
    BLOCK_BYTES = 256 << 10,    /* stays in L2, and is worth a system call */
    LONG_BLOCK_BYTES = 2 << 20, /* long frames leave the cache, rather than reread their overlap */
    ROUND_FRAMES = 16,          /* whole batches for the transform */
    MOST_FRAMES = 256,          /* a sum of as many in single precision loses no digit that shows */
    TEAM_BYTES = 32 << 20,      /* many cores do not make a streaming job large… */
    FEWEST_WORKERS_BY_SIZE = 4, /* …and long frames do not make it serial */
    TRANSFORM_FRAMES = 5,       /* about what the transform of a frame needs, in frames */
    ROW_MARGIN = CACHE_LINE     /* reflection reaches one sample beyond the frames, either way */
};

/* What a worker holds, from reading a block to writing it. */
typedef struct {
    frame_block block;
    char *interleaved;
    size_t first, end; /* the samples that were read */
    size_t length;     /* of the signals, as known then */
} slot;

typedef struct {
    const frame_walk *walk;
    const frame_stages *stages;
    const signal_kernels *kernels;
    slot *slots;
    size_t next_frame; /* of a stream */
} walker;

static size_t row_bytes(const frame_walk *walk) {
    const size_t bytes =
        size_mul(framing_span(&walk->cut, walk->block_frames), dtype_size(walk->reader->type));
    return size_round_up(size_add(bytes, 2 * (size_t)ROW_MARGIN), CACHE_LINE);
}

static size_t rows_bytes(const frame_walk *walk) {
    return size_mul(walk->reader->signals, row_bytes(walk));
}

/* Interleaved samples are spent before the caller's stages start, so they share the scratch. */
static size_t slot_bytes(const frame_walk *walk) {
    const size_t scratch =
        size_add(size_mul(walk->block_frames, walk->frame_bytes), walk->block_bytes);
    const size_t shared = size_max(scratch, walk->reader->interleaved ? rows_bytes(walk) : 0);
    return size_round_up(size_add(rows_bytes(walk), shared), CACHE_LINE);
}

static size_t choose_block_frames(const frame_walk *walk) {
    const size_t step = size_mul(walk->reader->signals, dtype_size(walk->reader->type));
    const size_t each = size_max(1, size_add(size_mul(walk->cut.hop, step), walk->frame_bytes));
    if (BLOCK_BYTES / each >= ROUND_FRAMES) {
        return size_min(BLOCK_BYTES / each / ROUND_FRAMES * ROUND_FRAMES, MOST_FRAMES);
    }
    return size_max(1, size_min(LONG_BLOCK_BYTES / each, ROUND_FRAMES));
}

static bool check_length(frame_walk *walk) {
    const framing *cut = &walk->cut;
    const size_t padding = size_add(cut->before, cut->after);
    const size_t least = cut->size > padding ? cut->size - padding : 1;
    size_t length = 0;
    if (!signal_reader_measure(walk->reader, least, &length)) {
        return false;
    }
    return length == least || report_fail(walk->reader->limits->report,
                                          "%s: %zu samples are too few for a frame of --size %zu",
                                          walk->reader->name, length, cut->size);
}

bool walk_plan(frame_walk *walk) {
    const signal_reader *reader = walk->reader;
    const resources *limits = reader->limits;
    if (!check_length(walk)) {
        return false;
    }
    walk->frames = reader->length == LENGTH_UNKNOWN ? LENGTH_UNKNOWN
                                                    : framing_count(&walk->cut, reader->length);
    walk->block_frames = size_min(choose_block_frames(walk), walk->frames);
    const size_t each = size_add(
        slot_bytes(walk), size_mul(walk->cut.size, TRANSFORM_FRAMES * dtype_size(reader->type)));
    if (each > size_max(limits->memory, LONG_BLOCK_BYTES * (size_t)4)) {
        return report_fail(limits->report,
                           "%s: frames of %zu samples need more than the memory budget; lower "
                           "--size or raise --memory",
                           reader->name, walk->cut.size);
    }
    size_t workers = size_min(limits->threads, size_ceil_div(walk->frames, walk->block_frames));
    workers = size_min(workers, size_max(TEAM_BYTES / each, FEWEST_WORKERS_BY_SIZE));
    walk->workers = (unsigned)size_max(1, size_min(workers, limits->memory / each));
    return true;
}

/* Where a frame starts in the padded signal. */
static size_t padded_start(const framing *cut, size_t frame) {
    return size_min(size_mul(frame, cut->hop), PTRDIFF_MAX);
}

static size_t first_needed(const framing *cut, size_t frame) {
    const size_t lead = cut->before + (cut->reflect ? 1 : 0);
    return size_max(padded_start(cut, frame), lead) - lead;
}

static size_t end_needed(const framing *cut, size_t frame, size_t count) {
    const size_t end = padded_start(cut, frame) + framing_span(cut, count);
    return size_max(end, cut->reflect ? 2 * cut->before + 1 : cut->before) - cut->before;
}

/* Where a sample of the first signal stands in the block's rows. */
static char *sample_at(const frame_walk *walk, const frame_block *block, ptrdiff_t sample) {
    const ptrdiff_t start =
        (ptrdiff_t)padded_start(&walk->cut, block->first) - (ptrdiff_t)walk->cut.before;
    return block->rows + (sample - start) * (ptrdiff_t)dtype_size(walk->reader->type);
}

static size_t frames_to_read(const frame_walk *walk, size_t first) {
    if (!walk->live || walk->reader->seekable) {
        return walk->block_frames;
    }
    framing so_far = walk->cut;
    so_far.after = 0;
    const size_t whole = framing_count(&so_far, signal_reader_arrived(walk->reader));
    return size_min(size_max(whole, first + 1) - first, walk->block_frames);
}

static pump_result read_block(void *context, size_t index, unsigned worker) {
    walker *all = context;
    const frame_walk *walk = all->walk;
    signal_reader *reader = walk->reader;
    slot *own = &all->slots[worker];
    frame_block *block = &own->block;

    block->first = reader->seekable ? index * walk->block_frames : all->next_frame;
    block->count = frames_to_read(walk, block->first);
    own->first = first_needed(&walk->cut, block->first);
    own->end = end_needed(&walk->cut, block->first, block->count);
    char *samples =
        reader->interleaved ? own->interleaved : sample_at(walk, block, (ptrdiff_t)own->first);
    if (!signal_reader_fetch(reader, own->first, own->end,
                             first_needed(&walk->cut, block->first + block->count), samples,
                             block->row_bytes / dtype_size(reader->type))) {
        return PUMP_FAILED;
    }
    own->length = reader->length;
    if (own->length != LENGTH_UNKNOWN) {
        const size_t frames = framing_count(&walk->cut, own->length);
        if (block->first >= frames) {
            return PUMP_END;
        }
        block->count = size_min(block->count, frames - block->first);
        own->end = size_max(own->first, size_min(own->end, own->length));
    }
    if (!reader->seekable) {
        all->next_frame += block->count;
    }
    return PUMP_BLOCK;
}

static void pad_range(const frame_walk *walk, const slot *own, ptrdiff_t first, ptrdiff_t end) {
    const size_t size = dtype_size(walk->reader->type);
    for (size_t signal = 0; first < end && signal < walk->reader->signals; signal++) {
        const size_t row = signal * own->block.row_bytes;
        char *to = sample_at(walk, &own->block, first) + row;
        if (!walk->cut.reflect) {
            memset(to, 0, (size_t)(end - first) * size);
            continue;
        }
        for (ptrdiff_t at = first; at < end; at++, to += size) {
            const size_t image = framing_mirror(at, size_min(own->length, PTRDIFF_MAX));
            memcpy(to, sample_at(walk, &own->block, (ptrdiff_t)image) + row, size);
        }
    }
}

static bool compute_block(void *context, size_t index, unsigned worker) {
    const walker *all = context;
    const frame_walk *walk = all->walk;
    const signal_reader *reader = walk->reader;
    const slot *own = &all->slots[worker];
    (void)index;

    if (reader->interleaved) {
        all->kernels->split(sample_at(walk, &own->block, (ptrdiff_t)own->first),
                            own->block.row_bytes / dtype_size(reader->type), own->interleaved,
                            own->end - own->first, reader->signals,
                            reader->type.is_complex ? 2 : 1);
    }
    const ptrdiff_t start =
        (ptrdiff_t)padded_start(&walk->cut, own->block.first) - (ptrdiff_t)walk->cut.before;
    const ptrdiff_t end = start + (ptrdiff_t)framing_span(&walk->cut, own->block.count);
    pad_range(walk, own, start, end < 0 ? end : 0);
    pad_range(walk, own, (ptrdiff_t)own->end, end);
    return all->stages->compute(all->stages->context, &own->block);
}

static bool write_block(void *context, size_t index, unsigned worker) {
    const walker *all = context;
    (void)index;
    return all->stages->write(all->stages->context, &all->slots[worker].block);
}

static size_t count_blocks(const frame_walk *walk) {
    if (walk->reader->seekable) {
        return size_ceil_div(walk->frames, walk->block_frames);
    }
    /* One read more takes a stream to its end, where it may turn out to be short. */
    return walk->live || walk->frames == LENGTH_UNKNOWN
               ? SIZE_MAX
               : size_ceil_div(walk->frames, walk->block_frames) + 1;
}

bool walk_run(const frame_walk *walk, const frame_stages *stages) {
    resources limits = *walk->reader->limits;
    limits.threads = walk->workers;
    walker all = {
        .walk = walk,
        .stages = stages,
        .kernels = signal_kernels_for(dtype_precision(walk->reader->type)),
        .slots = calloc(walk->workers, sizeof(slot)),
    };
    char *memory = memory_allocate(size_mul(walk->workers, slot_bytes(walk)));
    bool ok = (all.slots != NULL && memory != NULL) || report_no_memory(limits.report);
    for (unsigned worker = 0; ok && worker < walk->workers; worker++) {
        char *rows = memory + worker * slot_bytes(walk);
        all.slots[worker].interleaved = rows + rows_bytes(walk);
        all.slots[worker].block = (frame_block){.worker = worker,
                                                .scratch = rows + rows_bytes(walk),
                                                .reader = walk->reader,
                                                .rows = rows + ROW_MARGIN,
                                                .row_bytes = row_bytes(walk)};
    }
    const pump_stages pump = {
        .read = read_block,
        .compute = compute_block,
        .write = stages->write == NULL ? NULL : write_block,
        .ordered_read = !walk->reader->seekable,
        .ordered_write = stages->ordered_write,
        .blocks = count_blocks(walk),
        .context = &all,
    };
    ok = ok && (walk->reader->signals == 0 || pump_run(&pump, &limits));
    free(memory);
    free(all.slots);
    return ok;
}

const void *frame_block_samples(const frame_block *block, storage_order order, size_t signal) {
    return block->rows + signal_reader_place(block->reader, order, signal) * block->row_bytes;
}
