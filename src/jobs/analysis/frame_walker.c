#include "jobs/analysis/frame_walker.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/pump.h"
#include "jobs/analysis/block_budget.h"
#include "tensor/copy.h"

/* Reflection reaches one sample beyond the frames, either way. */
enum { ROW_MARGIN = CACHE_LINE };

/* What a worker holds, from reading a block to writing it. */
typedef struct {
    frame_block block;
    char *interleaved;
    size_t first, end; /* the samples that were read */
} slot;

typedef struct {
    const frame_walk *walk;
    const frame_stages *stages;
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
    if (!check_length(walk)) {
        return false;
    }
    walk->frames = reader->length == LENGTH_UNKNOWN ? LENGTH_UNKNOWN
                                                    : framing_count(&walk->cut, reader->length);
    const size_t hop_bytes =
        size_mul(walk->cut.hop, size_mul(reader->signals, dtype_size(reader->type)));
    walk->block_frames =
        size_min(block_frames_for(size_add(hop_bytes, walk->frame_bytes)), walk->frames);
    walk->workers = block_workers(reader, walk->cut.size, slot_bytes(walk), walk->shared_bytes,
                                  size_ceil_div(walk->frames, walk->block_frames));
    return walk->workers > 0;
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

static bool is_live(const frame_walk *walk) {
    return walk->live && !walk->reader->seekable;
}

static size_t frames_to_read(const frame_walk *walk, size_t first) {
    if (!is_live(walk)) {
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
    if (!reader->seekable) {
        all->next_frame += block->count; /* as promised to the reader, even past the end */
    }
    block->length = reader->length;
    if (block->length != LENGTH_UNKNOWN) {
        const size_t frames = framing_count(&walk->cut, block->length);
        if (block->first >= frames) {
            return PUMP_END;
        }
        block->count = size_min(block->count, frames - block->first);
        own->end = size_max(own->first, size_min(own->end, block->length));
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
            const size_t image = framing_mirror(at, size_min(own->block.length, PTRDIFF_MAX));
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
        copy_transposed(sample_at(walk, &own->block, (ptrdiff_t)own->first),
                        own->block.row_bytes / dtype_size(reader->type), own->interleaved,
                        reader->signals, own->end - own->first, reader->signals,
                        dtype_size(reader->type));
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

bool walk_run(const frame_walk *walk, const frame_stages *stages) {
    resources limits = *walk->reader->limits;
    limits.threads = walk->workers;
    walker all = {
        .walk = walk,
        .stages = stages,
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
        .blocks =
            is_live(walk) ? SIZE_MAX : block_count(walk->reader, walk->frames, walk->block_frames),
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
