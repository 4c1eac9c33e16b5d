#include "jobs/transform/pass.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"

enum { PROGRESS_STEPS = 1 << 20 };

typedef struct {
    _Alignas(CACHE_LINE) workspace space;
} worker_memory;

typedef struct {
    const pass *sweep;
    worker_memory *workers;
} running_pass;

size_t items_in_block(size_t item_bytes, size_t bytes) {
    const size_t items = size_max(1, bytes / item_bytes);
    return items < WIDEST_VECTOR ? items : items - items % WIDEST_VECTOR;
}

leg leg_share(const leg *whole, size_t index, size_t count) {
    leg part = *whole;
    part.progress_share = count == LENGTH_UNKNOWN ? 0 : whole->progress_share / (double)count;
    part.progress_before += part.progress_share * (double)index;
    return part;
}

leg leg_item(const leg *whole, const recipe *item, size_t index, size_t count) {
    leg part = leg_share(whole, index, count);
    part.in_first += index * recipe_input_elements(item);
    part.out_first += index * recipe_output_elements(item);
    return part;
}

void leg_progress(void *stretch, size_t done, size_t total) {
    const leg *ends = stretch;
    if (total == SIZE_MAX || ends->progress_share == 0) {
        report_progress(ends->limits->report, done, SIZE_MAX);
        return;
    }
    const double part = ends->progress_before + ends->progress_share * (double)done / (double)total;
    report_progress(ends->limits->report, (size_t)(part * PROGRESS_STEPS + 0.5), PROGRESS_STEPS);
}

static pump_result read_block(void *context, job_block *work) {
    const running_pass *run = context;
    workspace *space = &run->workers[work->worker].space;
    space->data = work->in;
    space->spare = work->out;
    return run->sweep->read(run->sweep->context, work->first, space);
}

static bool compute_block(void *context, job_block *work) {
    const running_pass *run = context;
    return run->sweep->compute(run->sweep->context, work->first, &run->workers[work->worker].space);
}

static bool write_block(void *context, job_block *work) {
    const running_pass *run = context;
    return run->sweep->write(run->sweep->context, work->first, &run->workers[work->worker].space);
}

bool pass_run(const pass *sweep, const leg *ends) {
    leg shown = *ends;
    report progress = {.progress = leg_progress, .context = &shown};
    running_pass run = {sweep, NULL};
    block_job job = {
        .units = sweep->blocks,
        .block_units = 1,
        .in = {0, sweep->buffer_bytes},
        .out = {0, sweep->buffer_bytes},
        .held_bytes = sweep->held_bytes,
        .worker_bytes =
            sweep->worker_bytes - size_min(sweep->worker_bytes, size_mul(2, sweep->buffer_bytes)),
        .shares_blocks = true,
        .read = read_block,
        .compute = sweep->compute == NULL ? NULL : compute_block,
        .write = write_block,
        .ordered_read = sweep->reads_inlet && !inlet_is_seekable(ends->in),
        .ordered_write = sweep->writes_outlet && !outlet_is_seekable(ends->out),
        .context = &run,
        .progress = &progress,
    };
    (void)runner_plan(&job, ends->limits); /* the route has checked the budget */
    run.workers = memory_allocate(job.team.workers * sizeof *run.workers);
    if (run.workers == NULL) {
        return report_no_memory(ends->limits->report);
    }
    for (unsigned worker = 0; worker < job.team.workers; worker++) {
        run.workers[worker].space = (workspace){
            .threads = job.team.threads_each, .plans = ends->plans, .report = ends->limits->report};
    }
    const bool done = runner_run(&job, ends->limits);
    for (unsigned worker = 0; worker < job.team.workers; worker++) {
        free(run.workers[worker].space.scratch);
    }
    free(run.workers);
    return done;
}
