/* Sorting the points by tile: a stable counting sort, so threads do not change the order. It finds
 * each point's tile twice, which is quicker than keeping it. */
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
    const size_t wanted =
        plan->order.chunks < (size_t)4 * plan->threads.count ? plan->threads.count : 1;
    return size_max(size_min(wanted, worthwhile), 1);
}

static size_t index_bytes(const point_order *order) {
    return size_mul(size_add(order->count, POINTS_AHEAD), sizeof *order->indices);
}

static size_t table_bytes(const fftk_nufft_plan *plan, size_t parts) {
    return size_mul(plan->order.chunks * parts, (plan->map.geometry.tiles + 1) * sizeof(uint32_t));
}

size_t order_measure(fftk_nufft_plan *plan, size_t count, double tolerance) {
    const grid_geometry *geometry = &plan->map.geometry;
    const size_t piece = size_max(count / MOST_PIECES, SHORTEST_PIECE);
    const size_t longest = size_max(size_max(3 * geometry->cells, 8 * piece), SHORTEST_CHUNK);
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
    return size_add(memory_footprint(index_bytes(&plan->order)),
                    table_bytes(plan, parts_of_chunk(plan) + 1));
}

typedef struct {
    const fftk_nufft_plan *plan;
    size_t parts;
    uint32_t *counts; /* [chunk][part][tiles + 1]: first how many, and then where the next goes */
    bool places;
    atomic_bool *has_failed;
} sorting;

static void sweep_parts(const void *context, size_t task, size_t end_task, unsigned worker) {
    (void)worker;
    const sorting *job = context;
    const point_map *map = &job->plan->map;
    const point_order *order = &job->plan->order;
    for (; task < end_task; task++) {
        const size_t base = size_min(task / job->parts * order->chunk_length, order->count);
        const size_t length = size_min(order->chunk_length, order->count - base);
        const size_t part_length = size_ceil_div(length, job->parts);
        const size_t end = size_min((task % job->parts + 1) * part_length, length);
        uint32_t *counts = job->counts + task * (map->geometry.tiles + 1);
        uint32_t *indices = order->indices + base;
        for (size_t first = task % job->parts * part_length; first < end; first += POINT_BLOCK) {
            const size_t count = size_min(end - first, POINT_BLOCK);
            uint32_t tiles[POINT_BLOCK];
            if (!job->plan->kernels->find_tiles(map, base + first, count, tiles)) {
                atomic_store(job->has_failed, true);
                return;
            }
            if (job->places) {
                for (size_t i = 0; i < count; i++) {
                    indices[counts[tiles[i]]++] = (uint32_t)(first + i);
                }
            } else {
                for (size_t i = 0; i < count; i++) {
                    counts[tiles[i]]++;
                }
            }
        }
    }
}

static void counts_to_starts(const sorting *job) {
    const size_t row = job->plan->map.geometry.tiles + 1;
    for (size_t chunk = 0; chunk < job->plan->order.chunks; chunk++) {
        uint32_t start = 0;
        for (size_t tile = 0; tile < row; tile++) {
            job->plan->order.starts[chunk * row + tile] = start;
            for (size_t part = 0; part < job->parts; part++) {
                uint32_t *count = &job->counts[(chunk * job->parts + part) * row + tile];
                start += *count;
                *count = start - *count;
            }
        }
    }
}

fftk_status order_sort(fftk_nufft_plan *plan) {
    point_order *order = &plan->order;
    atomic_bool has_failed = false;
    sorting job = {plan, parts_of_chunk(plan), .has_failed = &has_failed};
    order->indices = memory_allocate(index_bytes(order));
    order->starts = malloc(table_bytes(plan, 1));
    job.counts = malloc(table_bytes(plan, job.parts));
    if (order->indices == NULL || order->starts == NULL || job.counts == NULL) {
        free(job.counts);
        return FFTK_NO_MEMORY;
    }
    memset(job.counts, 0, table_bytes(plan, job.parts));
    memset(order->indices + order->count, 0, POINTS_AHEAD * sizeof *order->indices);
    ranges_run(plan->threads, order->chunks * job.parts, 1, sweep_parts, &job);
    if (!has_failed) {
        counts_to_starts(&job);
        job.places = true;
        ranges_run(plan->threads, order->chunks * job.parts, 1, sweep_parts, &job);
    }
    free(job.counts);
    return has_failed ? FFTK_INVALID_ARGUMENT : FFTK_OK;
}
