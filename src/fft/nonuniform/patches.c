/* Between the points and the grid, through the patch of each tile.
 *
 * Patches overlap, so the order in which they are added decides the last bits. It is fixed. The
 * tiles at one place along the first axis are a *slab*. Slabs that lie far enough apart have one
 * *colour*. The colours follow each other, and within a slab so do the pieces of its tiles. Threads
 * take separate slabs. They share a crowded one by filling a few patches at once, which are then
 * added in their order. */
#include <string.h>

#include "base/checked.h"
#include "fft/nonuniform/plan.h"

enum { PATCHES_A_THREAD = 3, MOST_PATCHES = 64, GATHERED_TOGETHER = 1024 };

/* The work on one chunk. */
typedef struct {
    const fftk_nufft_plan *plan;
    char *values, *grid, *work;
    size_t base;
    const uint32_t *starts;
    size_t first_slab, slab_step; /* the colour in hand */
    size_t crowd;                 /* the points of a slab that one thread is not given */
} chunk_job;

typedef struct {
    size_t tile, first, end;
} piece;

static size_t patches_at_once(const fftk_nufft_plan *plan) {
    const size_t threads = plan->threads.count;
    return threads > 1 ? size_max(size_min(PATCHES_A_THREAD * threads, MOST_PATCHES), threads) : 1;
}

/* Each worker has a spare patch, and those that are added to the grid follow. */
size_t patches_work_bytes(const fftk_nufft_plan *plan) {
    return size_mul(plan->threads.count + patches_at_once(plan), plan->map.geometry.patch_bytes);
}

static char *patch_at(const chunk_job *job, size_t number) {
    return job->work + number * job->plan->map.geometry.patch_bytes;
}

static point_list points_of(const chunk_job *job, size_t first, size_t end) {
    return (point_list){job->base, job->plan->order.indices + job->base + first, end - first};
}

static void turn_to_chunk(chunk_job *job, size_t chunk) {
    const point_order *order = &job->plan->order;
    job->base = size_min(chunk * order->chunk_length, order->count);
    job->starts = order->starts + chunk * (job->plan->map.geometry.tiles + 1);
}

/* Moves on to the next piece that ends by `end`, if there is one. */
static bool next_piece(const chunk_job *job, piece *at, size_t longest, size_t end) {
    at->first = at->end;
    if (at->first >= end) {
        return false;
    }
    while (job->starts[at->tile + 1] <= at->first) {
        at->tile++;
    }
    at->end = size_min(size_min(job->starts[at->tile + 1], end), size_add(at->first, longest));
    return true;
}

static void gather_range(const void *context, size_t first, size_t end, unsigned worker) {
    const chunk_job *job = context;
    const fftk_nufft_plan *plan = job->plan;
    piece at = {.end = first};
    for (size_t above = plan->map.geometry.tiles; at.tile + 1 < above;) {
        const size_t middle = (at.tile + above) / 2;
        *(job->starts[middle] <= first ? &at.tile : &above) = middle;
    }
    while (next_piece(job, &at, SIZE_MAX, end)) {
        plan->kernels->load_patch(&plan->map.geometry, at.tile, job->grid, patch_at(job, worker));
        plan->kernels->gather(&plan->map, points_of(job, at.first, at.end), patch_at(job, worker),
                              job->values);
    }
}

void patches_gather(const fftk_nufft_plan *plan, const void *grid, void *values, void *work) {
    chunk_job job = {plan, values, (char *)grid, .work = work};
    for (size_t chunk = 0; chunk < plan->order.chunks; chunk++) {
        turn_to_chunk(&job, chunk);
        ranges_run(plan->threads, job.starts[plan->map.geometry.tiles], GATHERED_TOGETHER,
                   gather_range, &job);
    }
}

static void fill_patch(const chunk_job *job, piece at, char *patch, unsigned worker) {
    const fftk_nufft_plan *plan = job->plan;
    const size_t bytes = plan->map.geometry.patch_bytes;
    const size_t run = plan->order.run_length;
    char *part = memset(patch, 0, bytes);
    for (size_t first = at.first; first < at.end; first += run) {
        if (first == at.first + run) {
            part = memset(patch_at(job, worker), 0, bytes);
        }
        plan->kernels->spread(&plan->map, points_of(job, first, size_min(first + run, at.end)),
                              job->values, part);
        if (part != patch) {
            plan->kernels->carry(patch, part, bytes);
        }
    }
}

/* All the points of a slab, from its first tile. */
static piece slab_at(const chunk_job *job, size_t slab) {
    const grid_geometry *geometry = &job->plan->map.geometry;
    const size_t tiles = geometry->tiles / geometry->axes[first_axis(geometry)].tiles;
    return (piece){slab * tiles, job->starts[slab * tiles], job->starts[(slab + 1) * tiles]};
}

static void spread_slabs(const void *context, size_t first, size_t end, unsigned worker) {
    const chunk_job *job = context;
    const fftk_nufft_plan *plan = job->plan;
    char *patch = patch_at(job, plan->threads.count + worker);
    for (; first < end; first++) {
        const piece slab = slab_at(job, job->first_slab + first * job->slab_step);
        piece at = {slab.tile, .end = slab.first};
        while (slab.end - slab.first < job->crowd &&
               next_piece(job, &at, plan->order.piece_length, slab.end)) {
            fill_patch(job, at, patch, worker);
            plan->kernels->add_patch(&plan->map.geometry, at.tile, patch, job->grid);
        }
    }
}

typedef struct {
    const chunk_job *job;
    piece pieces[MOST_PATCHES];
} wave;

static void fill_patches(const void *context, size_t first, size_t end, unsigned worker) {
    const wave *some = context;
    for (; first < end; first++) {
        fill_patch(some->job, some->pieces[first],
                   patch_at(some->job, some->job->plan->threads.count + first), worker);
    }
}

static void share_slab(const chunk_job *job, piece slab) {
    const fftk_nufft_plan *plan = job->plan;
    const size_t most = size_min(patches_at_once(plan), MOST_PATCHES);
    wave some = {.job = job};
    for (piece at = {slab.tile, .end = slab.first}; at.end < slab.end;) {
        size_t count = 0;
        while (count < most && next_piece(job, &at, plan->order.piece_length, slab.end)) {
            some.pieces[count++] = at;
        }
        ranges_run(plan->threads, count, 1, fill_patches, &some);
        for (size_t i = 0; i < count; i++) {
            plan->kernels->add_patch(&plan->map.geometry, some.pieces[i].tile,
                                     patch_at(job, plan->threads.count + i), job->grid);
        }
    }
}

static void spread_colour(chunk_job *job, size_t first, size_t step, size_t end) {
    const workers threads = job->plan->threads;
    size_t points = 0;
    for (size_t slab = first; slab < end; slab += step) {
        points += slab_at(job, slab).end - slab_at(job, slab).first;
    }
    if (points == 0) {
        return;
    }
    job->first_slab = first;
    job->slab_step = step;
    job->crowd = (points + points / 4) / threads.count + 1;
    ranges_run(threads, size_ceil_div(end - first, step), 1, spread_slabs, job);
    for (size_t slab = first; slab < end; slab += step) {
        const piece all = slab_at(job, slab);
        if (all.end - all.first >= job->crowd) {
            share_slab(job, all);
        }
    }
}

static void clear_lines(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    memset(((const chunk_job *)context)->grid + first, 0, end - first);
}

void patches_spread(const fftk_nufft_plan *plan, const void *values, void *grid, void *work) {
    const grid_geometry *geometry = &plan->map.geometry;
    const grid_axis *axis = &geometry->axes[first_axis(geometry)];
    const size_t colours = 1 + size_ceil_div(axis->margin, (size_t)1 << axis->tile_bits);
    /* A slab whose patches wrap round to the first is a colour of its own. */
    const size_t inner = (axis->cells - size_min(axis->margin, axis->cells)) >> axis->tile_bits;
    chunk_job job = {plan, (char *)values, grid, .work = work};
    ranges_run(plan->threads, geometry->grid_bytes, 1 << 18, clear_lines, &job);
    for (size_t chunk = 0; chunk < plan->order.chunks; chunk++) {
        turn_to_chunk(&job, chunk);
        for (size_t colour = 0; colour < colours; colour++) {
            spread_colour(&job, colour, colours, inner);
        }
        for (size_t slab = inner; slab < axis->tiles; slab++) {
            spread_colour(&job, slab, 1, slab + 1);
        }
    }
}
