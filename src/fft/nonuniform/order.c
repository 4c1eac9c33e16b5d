/* Sorting the points by tile: a stable counting sort, so threads do not change the order. */
#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/nonuniform/plan.h"

enum {
    SHORTEST_CHUNK = 1 << 17,
    LONGEST_CHUNK = 1 << 30,
    SHORTEST_PIECE = 4096,
    MOST_PIECES = 256, /* of one tile: each is rounded as it is added to the grid */
    SHORTEST_RUN = 128,
};

/* Threads share a chunk, as long as their counts are small beside it. */
static size_t parts_of_chunk(const fftk_nufft_plan *plan) {
    const size_t worthwhile = plan->order.chunk_length / (4 * plan->map.geometry.tiles + 4096);
    return size_max(size_min(plan->threads.count, worthwhile), 1);
}

static size_t index_bytes(const point_order *order) {
    return size_mul(size_add(order->count, POINTS_AHEAD), sizeof *order->indices);
}

/* In whole lines, so that threads do not count in the same one. */
static size_t row_length(const fftk_nufft_plan *plan) {
    return size_round_up(plan->map.geometry.tiles + 1, CACHE_LINE / sizeof(uint32_t));
}

static size_t starts_bytes(const fftk_nufft_plan *plan) {
    return size_mul(plan->order.chunks, (plan->map.geometry.tiles + 1) * sizeof(uint32_t));
}

static size_t scratch_bytes(const fftk_nufft_plan *plan) {
    const size_t counts = parts_of_chunk(plan) * row_length(plan);
    return (counts + plan->order.chunk_length + POINT_BLOCK) * sizeof(uint32_t);
}

size_t order_measure(fftk_nufft_plan *plan, size_t count, double tolerance) {
    const grid_geometry *geometry = &plan->map.geometry;
    const size_t piece = size_max(count / MOST_PIECES, SHORTEST_PIECE);
    const size_t longest = size_max(size_max(2 * geometry->cells, 8 * piece), SHORTEST_CHUNK);
    const size_t chunks = size_max(size_ceil_div(count, size_min(longest, LONGEST_CHUNK)), 1);
    /* Equal terms round alike, so the error of their sum grows as fast as their number. */
    const double rounding = geometry->cell_bytes == 2 * sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
    const size_t run = (size_t)fmin(4 * tolerance / rounding, (double)piece);
    plan->order =
        (point_order){.count = count,
                      .chunks = chunks,
                      .chunk_length = size_ceil_div(count, chunks),
                      .piece_length = piece,
                      .run_length = size_round_up(size_max(run, SHORTEST_RUN), POINT_BLOCK)};
    return size_add(size_add(memory_footprint(index_bytes(&plan->order)), starts_bytes(plan)),
                    memory_footprint(scratch_bytes(plan)));
}

/* The work on one chunk. */
typedef struct {
    const fftk_nufft_plan *plan;
    size_t base, length;
    size_t parts, part_length;
    uint32_t *counts; /* a row for each part: first how many, and then where the next goes */
    uint32_t *tiles;  /* of each point */
    atomic_bool *has_failed;
} sorting;

static void count_parts(const void *context, size_t part, size_t end_part, unsigned worker) {
    (void)worker;
    const sorting *job = context;
    for (; part < end_part; part++) {
        const size_t end = size_min((part + 1) * job->part_length, job->length);
        uint32_t *counts = job->counts + part * row_length(job->plan);
        memset(counts, 0, row_length(job->plan) * sizeof *counts);
        for (size_t first = part * job->part_length; first < end; first += POINT_BLOCK) {
            const size_t count = size_min(end - first, POINT_BLOCK);
            uint32_t *tiles = job->tiles + first;
            if (!job->plan->kernels->find_tiles(&job->plan->map, job->base + first, count, tiles)) {
                atomic_store(job->has_failed, true);
                return;
            }
            for (size_t i = 0; i < count; i++) {
                counts[tiles[i]]++;
            }
        }
    }
}

static void counts_to_starts(const sorting *job, uint32_t *starts) {
    const size_t row = row_length(job->plan);
    uint32_t start = 0;
    for (size_t tile = 0; tile <= job->plan->map.geometry.tiles; tile++) {
        starts[tile] = start;
        for (size_t part = 0; part < job->parts; part++) {
            uint32_t *count = &job->counts[part * row + tile];
            start += *count;
            *count = start - *count;
        }
    }
}

static void place_parts(const void *context, size_t part, size_t end_part, unsigned worker) {
    (void)worker;
    const sorting *job = context;
    uint32_t *indices = job->plan->order.indices + job->base;
    const uint32_t *tiles = job->tiles;
    for (; part < end_part; part++) {
        const size_t end = size_min((part + 1) * job->part_length, job->length);
        uint32_t *next = job->counts + part * row_length(job->plan);
        for (size_t i = part * job->part_length; i < end; i++) {
            indices[next[tiles[i]]++] = (uint32_t)i;
        }
    }
}

fftk_status order_sort(fftk_nufft_plan *plan) {
    point_order *order = &plan->order;
    atomic_bool has_failed = false;
    sorting job = {plan, .parts = parts_of_chunk(plan), .has_failed = &has_failed};
    order->indices = memory_allocate(index_bytes(order));
    order->starts = malloc(starts_bytes(plan));
    job.counts = memory_allocate(scratch_bytes(plan));
    if (order->indices == NULL || order->starts == NULL || job.counts == NULL) {
        free(job.counts);
        return FFTK_NO_MEMORY;
    }
    memset(order->indices + order->count, 0, POINTS_AHEAD * sizeof *order->indices);
    job.tiles = job.counts + job.parts * row_length(plan);
    job.part_length = size_round_up(size_ceil_div(order->chunk_length, job.parts), POINT_BLOCK);
    for (size_t chunk = 0; chunk < order->chunks && !has_failed; chunk++) {
        job.base = size_min(chunk * order->chunk_length, order->count);
        job.length = size_min(order->chunk_length, order->count - job.base);
        ranges_run(plan->threads, job.parts, 1, count_parts, &job);
        if (!has_failed) {
            counts_to_starts(&job, order->starts + chunk * (plan->map.geometry.tiles + 1));
            ranges_run(plan->threads, job.parts, 1, place_parts, &job);
        }
    }
    free(job.counts);
    return has_failed ? FFTK_INVALID_ARGUMENT : FFTK_OK;
}
