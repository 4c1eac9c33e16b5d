#include "jobs/transform/pass.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"

enum {
    PROGRESS_STEPS = 1 << 20,
    /* Many cores do not make a job of small blocks large: fewer already outrun the files. */
    SMALL_WORKER_BYTES = 2 << 20,
    SMALL_TEAM_BYTES = 16 << 20,
    /* Past this, threads share the work of two blocks rather than each holding one. */
    LARGE_TEAM_BYTES = 256 << 20,
};

typedef struct {
    _Alignas(CACHE_LINE) workspace space;
} worker_memory;

typedef struct {
    const pass *sweep;
    worker_memory *workers;
    char *buffers; /* two for each worker, in one piece so that they share huge pages */
    size_t buffer_bytes;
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

static pump_result read_block(void *context, size_t block, unsigned worker) {
    const running_pass *run = context;
    workspace *space = &run->workers[worker].space;
    space->data = run->buffers + 2 * run->buffer_bytes * worker;
    space->spare = space->data + run->buffer_bytes;
    return run->sweep->read(run->sweep->context, block, space);
}

static bool compute_block(void *context, size_t block, unsigned worker) {
    const running_pass *run = context;
    return run->sweep->compute(run->sweep->context, block, &run->workers[worker].space);
}

static bool write_block(void *context, size_t block, unsigned worker) {
    const running_pass *run = context;
    return run->sweep->write(run->sweep->context, block, &run->workers[worker].space);
}

typedef struct {
    unsigned workers, threads_each;
} team_size;

static team_size choose_team(const pass *sweep, const resources *limits) {
    const size_t each = size_max(sweep->worker_bytes, size_mul(2, sweep->buffer_bytes));
    const bool is_small = each <= SMALL_WORKER_BYTES;
    const size_t ample = size_max(2, (is_small ? SMALL_TEAM_BYTES : LARGE_TEAM_BYTES) / each);
    const size_t left = limits->memory - size_min(limits->memory, sweep->held_bytes);
    const size_t wanted = size_min(size_min(limits->threads, sweep->blocks), ample);
    const unsigned workers = (unsigned)size_max(1, size_min(wanted, left / each));
    return (team_size){workers, is_small && sweep->blocks > 1 ? 1 : limits->threads / workers};
}

static bool pump_blocks(running_pass *run, team_size team, const leg *ends) {
    const pass *sweep = run->sweep;
    for (unsigned worker = 0; worker < team.workers; worker++) {
        run->workers[worker].space = (workspace){
            .threads = team.threads_each, .plans = ends->plans, .report = ends->limits->report};
    }
    const pump_stages stages = {
        .read = read_block,
        .compute = sweep->compute == NULL ? NULL : compute_block,
        .write = write_block,
        .ordered_read = sweep->reads_inlet && !inlet_is_seekable(ends->in),
        .ordered_write = sweep->writes_outlet && !outlet_is_seekable(ends->out),
        .blocks = sweep->blocks,
        .context = run,
    };
    leg shown = *ends;
    report progress = {.progress = leg_progress, .context = &shown};
    const bool done = pump_run(&stages, &(resources){.threads = team.workers, .report = &progress});
    for (unsigned worker = 0; worker < team.workers; worker++) {
        free(run->workers[worker].space.scratch);
    }
    return done;
}

bool pass_run(const pass *sweep, const leg *ends) {
    const team_size team = choose_team(sweep, ends->limits);
    running_pass run = {sweep, .buffer_bytes = size_round_up(sweep->buffer_bytes, CACHE_LINE)};
    run.workers = memory_allocate(team.workers * sizeof *run.workers);
    run.buffers = memory_allocate(size_mul(2 * (size_t)team.workers, run.buffer_bytes));
    const bool done = run.workers != NULL && run.buffers != NULL
                          ? pump_blocks(&run, team, ends)
                          : report_no_memory(ends->limits->report);
    free(run.buffers);
    free(run.workers);
    return done;
}
