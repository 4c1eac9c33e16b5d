/* The tensor is cut into boxes that are long along both ends of its shape, so that reads and
 * writes both move long runs. Each box is read in sheets that stay in the cache, and those
 * are turned round into their places in it. */
#include "data/views/reorder.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/group.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/stream.h"
#include "data/views/stagger.h"
#include "tensor/copy.h"

enum {
    MOST_BOX_BYTES = 8 << 20,
    LEAST_BOX_BYTES = 4 << 10,
    SHEET_BYTES = 256 << 10,
    MOST_THREADS = 4
};

/* A box whose runs are all long need not outgrow the cache. */
enum { LONG_RUN_BYTES = 32 << 10 };

typedef struct {
    size_t rank;
    size_t start[MAX_RANK];
    size_t extent[MAX_RANK];
    size_t shape[MAX_RANK]; /* of the whole tensor, in C order */
    size_t axes[MAX_RANK];  /* those that the result has, in its order */
} box;

typedef struct {
    box whole;
    size_t box_extent[MAX_RANK], sheet_extent[MAX_RANK];
    group_share own; /* of the boxes */
    size_t size;
    size_t box_bytes, sheet_bytes;
    char *boxes, *sheets; /* one of each for each worker */
    const reorder_ends *ends;
    atomic_bool failed;
} reversal;

static size_t product(const size_t *lengths, size_t count) {
    size_t result = 1;
    for (size_t i = 0; i < count; i++) {
        result *= lengths[i];
    }
    return result;
}

static box as_written(const box *part) {
    box result = {.rank = part->rank};
    for (size_t axis = 0; axis < part->rank; axis++) {
        const size_t other = part->axes[axis];
        result.start[axis] = part->start[other];
        result.extent[axis] = part->extent[other];
        result.shape[axis] = part->shape[other];
    }
    return result;
}

/* The outermost axis that a contiguous run of the box extends along. */
static size_t run_axis(const box *part) {
    size_t axis = part->rank - 1;
    while (axis > 0 && part->extent[axis] == part->shape[axis]) {
        axis--;
    }
    return axis;
}

static size_t run_length(const box *part) {
    const size_t axis = run_axis(part);
    return product(part->extent + axis, part->rank - axis);
}

/* Axes of length 1 are left out. */
static box choose_box(const layout *tensor, const size_t *axes, size_t most_elements) {
    box part = {0};
    size_t numbers[MAX_RANK] = {0};
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] > 1) {
            numbers[axis] = part.rank;
            part.extent[part.rank] = 1;
            part.shape[part.rank++] = tensor->shape[axis];
        }
    }
    for (size_t axis = 0, kept = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axes[axis]] > 1) {
            part.axes[kept++] = numbers[axes[axis]];
        }
    }
    const size_t total = layout_elements(tensor);
    const size_t size = dtype_size(tensor->type);
    for (size_t volume = 1; volume < total && 2 * volume <= most_elements;
         volume = product(part.extent, part.rank)) {
        const box written = as_written(&part);
        if (volume * size >= SHEET_BYTES &&
            size_min(run_length(&part), run_length(&written)) * size >= LONG_RUN_BYTES) {
            break;
        }
        const size_t axis = run_length(&part) < run_length(&written)
                                ? run_axis(&part)
                                : part.axes[run_axis(&written)];
        part.extent[axis] = size_min(2 * part.extent[axis], part.shape[axis]);
    }
    return part;
}

static bool move_runs(const reversal *job, const box *part, char *elements, bool writing) {
    const size_t length = run_length(part);
    const size_t runs = product(part->extent, part->rank) / length;
    for (size_t run = 0; run < runs; run++) {
        size_t first = 0;
        size_t stride = 1;
        size_t rest = run * length;
        for (size_t axis = part->rank; axis-- > 0;) {
            first += (part->start[axis] + rest % part->extent[axis]) * stride;
            rest /= part->extent[axis];
            stride *= part->shape[axis];
        }
        const reorder_ends *ends = job->ends;
        char *at = elements + run * length * job->size;
        if (!(writing ? ends->write(ends->context, at, first, length)
                      : ends->read(ends->context, at, first, length))) {
            return false;
        }
    }
    return true;
}

/* The outer axes shrink first, which leaves the reads as long as they were. The axis that becomes
 * the innermost keeps enough to fill a cache line, or a tile of narrow elements. */
static void choose_sheet(const box *part, size_t most_elements, size_t size, size_t *extent) {
    memcpy(extent, part->extent, sizeof part->extent);
    for (size_t axis = 0; axis < part->rank; axis++) {
        const size_t least =
            axis == part->axes[part->rank - 1] ? CACHE_LINE / (size <= 2 ? 1 : size) : 1;
        while (product(extent, part->rank) > most_elements && extent[axis] >= 2 * least) {
            extent[axis] = size_round_up(size_ceil_div(extent[axis], 2), least);
        }
    }
}

static size_t count_parts(const box *whole, const size_t *extent) {
    size_t count = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        count *= size_ceil_div(whole->extent[axis], extent[axis]);
    }
    return count;
}

static box part_of(const box *whole, const size_t *extent, size_t number) {
    box part = *whole;
    for (size_t axis = part.rank; axis-- > 0;) {
        const size_t count = size_ceil_div(whole->extent[axis], extent[axis]);
        const size_t skipped = number % count * extent[axis];
        part.start[axis] += skipped;
        part.extent[axis] = size_min(extent[axis], whole->extent[axis] - skipped);
        number /= count;
    }
    return part;
}

static void turn_round(const box *part, char *to, const box *sheet, const char *from, size_t size) {
    size_t to_strides[MAX_RANK];
    size_t from_strides[MAX_RANK];
    const box written = as_written(part);
    for (size_t place = 0; place < part->rank; place++) {
        const size_t axis = part->axes[place];
        to_strides[axis] = product(written.extent + place + 1, part->rank - place - 1);
        from_strides[axis] = product(sheet->extent + axis + 1, part->rank - axis - 1);
        to += (sheet->start[axis] - part->start[axis]) * to_strides[axis] * size;
    }
    copy_strided(to, to_strides, from, from_strides, part->rank, sheet->extent, size);
}

static void move_box(void *context, size_t number, unsigned worker) {
    reversal *job = context;
    const box part = part_of(&job->whole, job->box_extent, job->own.first + number);
    const box written = as_written(&part);
    char *to = job->boxes + job->box_bytes * worker;
    char *from = job->sheets + job->sheet_bytes * worker;
    bool moved = !atomic_load(&job->failed);
    for (size_t i = 0; moved && i < count_parts(&part, job->sheet_extent); i++) {
        const box sheet = part_of(&part, job->sheet_extent, i);
        moved = move_runs(job, &sheet, from, false);
        if (moved) {
            turn_round(&part, to, &sheet, from, job->size);
        }
    }
    if (!moved || !move_runs(job, &written, to, true)) {
        atomic_store(&job->failed, true);
    }
}

bool permute_tensor(const layout *tensor, const size_t *axes, const reorder_ends *ends,
                    const resources *limits) {
    const size_t most_bytes = size_min(MOST_BOX_BYTES, limits->memory / (8 * (size_t)MOST_THREADS));
    reversal job = {.size = dtype_size(tensor->type), .ends = ends};
    job.whole = choose_box(tensor, axes, size_max(most_bytes, LEAST_BOX_BYTES) / job.size);
    const size_t rank = job.whole.rank;
    const stored_matrix matrix = {job.whole.shape[0], job.whole.shape[1], job.size};
    if (rank == 2 && job.whole.axes[0] == 1 && stagger_suits(&matrix, limits)) {
        return stagger_transpose(&matrix, ends, limits);
    }
    choose_sheet(&job.whole, SHEET_BYTES / job.size, job.size, job.sheet_extent);
    memcpy(job.box_extent, job.whole.extent, sizeof job.box_extent);
    memcpy(job.whole.extent, job.whole.shape, sizeof job.box_extent);
    job.box_bytes = size_round_up(product(job.box_extent, rank) * job.size, CACHE_LINE);
    job.sheet_bytes = size_round_up(product(job.sheet_extent, rank) * job.size, CACHE_LINE);
    const size_t boxes = count_parts(&job.whole, job.box_extent);
    const size_t threads = size_min(size_min(size_max(limits->threads, 1), MOST_THREADS), boxes);
    job.boxes = memory_allocate(job.box_bytes * threads);
    job.sheets = memory_allocate(job.sheet_bytes * threads);
    const bool well = (job.boxes != NULL && job.sheets != NULL) || report_no_memory(limits->report);
    job.own = group_own_share(limits->group, boxes);
    if (well) {
        team_run((unsigned)threads, job.own.count, move_box, &job);
    }
    free(job.boxes);
    free(job.sheets);
    return well && !atomic_load(&job.failed) && group_meet(limits->group, boxes, NULL);
}

bool reorder_tensor(const layout *tensor, const reorder_ends *ends, const resources *limits) {
    const layout stored = layout_stored(tensor);
    size_t reversed[MAX_RANK] = {0};
    for (size_t axis = 0; axis < stored.rank; axis++) {
        reversed[axis] = stored.rank - 1 - axis;
    }
    return permute_tensor(&stored, reversed, ends, limits);
}

bool reorder_stretch(const layout *rows, const reorder_ends *ends, void *elements, size_t first,
                     size_t count, report *problems) {
    const size_t size = dtype_size(rows->type);
    const size_t length = layout_slice_elements(rows);
    const size_t height = size_max(layout_elements(rows) / length, 1);
    char *chunk = malloc(CHUNK_BYTES);
    bool well = chunk != NULL || report_no_memory(problems);
    for (size_t done = 0, step = 0; well && done < count; done += step) {
        step = size_min(count - done, height * (CHUNK_BYTES / size));
        for (size_t i = 0; well && i < size_min(height, step); i++) {
            const size_t at = first + done + i;
            const size_t place = at % height * length + at / height;
            const size_t run = size_ceil_div(step - i, height);
            char *spaced = (char *)elements + (done + i) * size;
            if (ends->read != NULL) {
                well = ends->read(ends->context, chunk, place, run);
                copy_spaced(spaced, height, chunk, 1, well ? run : 0, size);
            } else {
                copy_spaced(chunk, 1, spaced, height, run, size);
                well = ends->write(ends->context, chunk, place, run);
            }
        }
    }
    free(chunk);
    return well;
}
