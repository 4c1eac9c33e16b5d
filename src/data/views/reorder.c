/* The tensor is cut into boxes that are long along both ends of its shape, so that reads and
 * writes both move long runs. Each box is turned round in memory. */
#include "data/views/reorder.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/group.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/stream.h"
#include "tensor/copy.h"

enum { MOST_BOX_BYTES = 4 << 20, LEAST_BOX_BYTES = 4 << 10, MOST_THREADS = 4 };

typedef struct {
    size_t rank;
    size_t start[MAX_RANK];
    size_t extent[MAX_RANK];
    size_t shape[MAX_RANK]; /* of the whole tensor, in C order */
    size_t axes[MAX_RANK];  /* those that the result has, in its order */
} box;

typedef struct {
    box first;
    group_share own; /* of the boxes */
    size_t size;
    size_t box_bytes;
    char *buffers; /* two boxes for each worker */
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
    for (size_t volume = 1; volume < total && 2 * volume <= most_elements;
         volume = product(part.extent, part.rank)) {
        const box written = as_written(&part);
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

static void turn_round(const box *part, char *to, const char *from, size_t size) {
    size_t to_strides[MAX_RANK];
    size_t from_strides[MAX_RANK];
    const box written = as_written(part);
    for (size_t axis = 0; axis < part->rank; axis++) {
        to_strides[part->axes[axis]] = product(written.extent + axis + 1, part->rank - axis - 1);
        from_strides[axis] = product(part->extent + axis + 1, part->rank - axis - 1);
    }
    copy_strided(to, to_strides, from, from_strides, part->rank, part->extent, size);
}

static void reverse_box(void *context, size_t number, unsigned worker) {
    reversal *job = context;
    box part = job->first;
    number += job->own.first;
    for (size_t axis = part.rank; axis-- > 0;) {
        const size_t count = size_ceil_div(part.shape[axis], part.extent[axis]);
        part.start[axis] = number % count * part.extent[axis];
        part.extent[axis] = size_min(part.extent[axis], part.shape[axis] - part.start[axis]);
        number /= count;
    }
    char *from = job->buffers + 2 * job->box_bytes * worker;
    char *to = from + job->box_bytes;
    const box written = as_written(&part);
    bool moved = !atomic_load(&job->failed) && move_runs(job, &part, from, false);
    if (moved) {
        turn_round(&part, to, from, job->size);
        moved = move_runs(job, &written, to, true);
    }
    if (!moved) {
        atomic_store(&job->failed, true);
    }
}

bool permute_tensor(const layout *tensor, const size_t *axes, const reorder_ends *ends,
                    const resources *limits) {
    const size_t most_bytes = size_min(MOST_BOX_BYTES, limits->memory / (8 * (size_t)MOST_THREADS));
    reversal job = {.size = dtype_size(tensor->type), .ends = ends};
    job.first = choose_box(tensor, axes, size_max(most_bytes, LEAST_BOX_BYTES) / job.size);
    job.box_bytes = size_round_up(product(job.first.extent, job.first.rank) * job.size, CACHE_LINE);
    size_t boxes = 1;
    for (size_t axis = 0; axis < job.first.rank; axis++) {
        boxes *= size_ceil_div(job.first.shape[axis], job.first.extent[axis]);
    }
    const size_t threads = size_min(size_min(size_max(limits->threads, 1), MOST_THREADS), boxes);
    job.buffers = memory_allocate(2 * job.box_bytes * threads);
    if (job.buffers == NULL) {
        return report_no_memory(limits->report);
    }
    job.own = group_own_share(limits->group, boxes);
    team_run((unsigned)threads, job.own.count, reverse_box, &job);
    free(job.buffers);
    return !atomic_load(&job.failed) && group_meet(limits->group, boxes, NULL);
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
