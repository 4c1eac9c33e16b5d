#include "ops/transform/traversal.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/checked.h"
#include "base/group.h"
#include "base/memory.h"

enum { PROGRESS_STEPS = 1 << 20, TIGHT_BUFFERS = 16 };

typedef struct {
    _Alignas(CACHE_LINE) workspace space;
} worker_memory;

typedef struct {
    const traversal *over;
    size_t first_block;
    worker_memory *workers;
} running_traversal;

size_t items_in_block(size_t item_bytes, size_t bytes) {
    const size_t items = size_max(1, bytes / item_bytes);
    return items < WIDEST_VECTOR ? items : items - items % WIDEST_VECTOR;
}

portion portion_share(const portion *whole, size_t index, size_t count) {
    portion part = *whole;
    part.progress_share = count == LENGTH_UNKNOWN ? 0 : whole->progress_share / (double)count;
    part.progress_before += part.progress_share * (double)index;
    return part;
}

portion portion_item(const portion *whole, const operation *item, size_t index, size_t count) {
    portion part = portion_share(whole, index, count);
    part.in_first += index * operation_input_elements(item);
    part.out_first += index * operation_output_elements(item);
    return part;
}

void portion_progress(void *part, size_t done, size_t total) {
    const portion *ends = part;
    if (total == SIZE_MAX || ends->progress_share == 0) {
        report_progress(ends->limits->report, done, SIZE_MAX);
        return;
    }
    const double share =
        ends->progress_before + ends->progress_share * (double)done / (double)total;
    report_progress(ends->limits->report, (size_t)(share * PROGRESS_STEPS + 0.5), PROGRESS_STEPS);
}

static pump_result read_block(void *context, job_block *work) {
    const running_traversal *run = context;
    workspace *space = &run->workers[work->worker].space;
    space->data = work->in;
    space->spare = work->out;
    return run->over->read(run->over->context, run->first_block + work->first, space);
}

static bool compute_block(void *context, job_block *work) {
    const running_traversal *run = context;
    return run->over->compute(run->over->context, run->first_block + work->first,
                              &run->workers[work->worker].space);
}

static bool write_block(void *context, job_block *work) {
    const running_traversal *run = context;
    return run->over->write(run->over->context, run->first_block + work->first,
                            &run->workers[work->worker].space);
}

/* glibc keeps freed buffers in its heap, where those of the next traversal seldom fit, since they
 * differ in size and must be aligned. A tight budget has no room for both. */
static void return_buffers(const traversal *over, const resources *limits) {
    if (over->buffer_bytes > size_max(BLOCK_BYTES, limits->memory / TIGHT_BUFFERS)) {
#ifdef __GLIBC__
        (void)malloc_trim(0);
#endif
    }
}

bool traversal_run(const traversal *over, const portion *ends) {
    portion shown = *ends;
    report progress = {.progress = portion_progress, .context = &shown};
    const group_share own = group_own_share(ends->limits->group, over->blocks);
    running_traversal run = {over, own.first, NULL};
    block_job job = {
        .units = own.count,
        .block_units = 1,
        .in = {0, over->buffer_bytes},
        .out = {0, over->buffer_bytes},
        .held_bytes = over->held_bytes,
        .worker_bytes =
            over->worker_bytes - size_min(over->worker_bytes, size_mul(2, over->buffer_bytes)),
        .shares_blocks = true,
        .read = read_block,
        .compute = over->compute == NULL ? NULL : compute_block,
        .write = write_block,
        .ordered_read = over->reads_inlet && !inlet_is_seekable(ends->in),
        .ordered_write = over->writes_outlet && !outlet_is_seekable(ends->out),
        .context = &run,
        .progress = &progress,
    };
    (void)runner_plan(&job, ends->limits); /* the route has checked the budget */
    run.workers = memory_allocate(job.team.workers * sizeof *run.workers);
    if (run.workers == NULL) {
        return report_no_memory(ends->limits->report);
    }
    for (unsigned worker = 0; worker < job.team.workers; worker++) {
        run.workers[worker].space =
            (workspace){.threads = job.team.threads_each, .report = ends->limits->report};
    }
    const bool done = runner_run(&job, ends->limits);
    for (unsigned worker = 0; worker < job.team.workers; worker++) {
        free(run.workers[worker].space.scratch);
    }
    free(run.workers);
    return_buffers(over, ends->limits);
    return done && group_meet(ends->limits->group, over->blocks, NULL);
}
