#include "jobs/transform/pass.h"

#include <stdlib.h>

#include "fft/checked.h"
#include "fft/memory.h"

enum {
    PROGRESS_STEPS = 1 << 20,
    /* Past this, threads share the work of two blocks rather than each holding one. */
    AMPLE_WORKER_BYTES = 256 << 20,
};

typedef struct {
    _Alignas(CACHE_LINE) workspace space;
    char *buffers; /* made on first use, by the thread that will use them */
} worker_memory;

typedef struct {
    const pass *sweep;
    worker_memory *workers;
} running_pass;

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
    worker_memory *memory = &run->workers[worker];
    const size_t bytes = size_round_up(run->sweep->buffer_bytes, CACHE_LINE);
    if (memory->buffers == NULL) {
        memory->buffers = memory_allocate(size_mul(2, bytes));
        if (memory->buffers == NULL) {
            return block_if(report_no_memory(memory->space.report));
        }
    }
    memory->space.data = memory->buffers;
    memory->space.spare = memory->buffers + bytes;
    return run->sweep->read(run->sweep->context, block, &memory->space);
}

static bool compute_block(void *context, size_t block, unsigned worker) {
    const running_pass *run = context;
    return run->sweep->compute(run->sweep->context, block, &run->workers[worker].space);
}

static bool write_block(void *context, size_t block, unsigned worker) {
    const running_pass *run = context;
    return run->sweep->write(run->sweep->context, block, &run->workers[worker].space);
}

static unsigned count_workers(const pass *sweep, const resources *limits) {
    const size_t each = size_max(sweep->worker_bytes, size_mul(2, sweep->buffer_bytes));
    const size_t left = limits->memory - size_min(limits->memory, sweep->held_bytes);
    const size_t wanted = size_min(limits->threads, size_max(2, AMPLE_WORKER_BYTES / each));
    return (unsigned)size_max(1, size_min(size_min(wanted, sweep->blocks), left / each));
}

bool pass_run(const pass *sweep, const leg *ends) {
    const resources *limits = ends->limits;
    const unsigned count = count_workers(sweep, limits);
    running_pass run = {sweep, memory_allocate(count * sizeof *run.workers)};
    if (run.workers == NULL) {
        return report_no_memory(limits->report);
    }
    for (unsigned worker = 0; worker < count; worker++) {
        run.workers[worker] = (worker_memory){.space = {.threads = limits->threads / count,
                                                        .plans = ends->plans,
                                                        .report = limits->report}};
    }
    const pump_stages stages = {
        .read = read_block,
        .compute = sweep->compute == NULL ? NULL : compute_block,
        .write = write_block,
        .ordered_read = sweep->reads_inlet && !inlet_is_seekable(ends->in),
        .ordered_write = sweep->writes_outlet && !outlet_is_seekable(ends->out),
        .blocks = sweep->blocks,
        .context = &run,
    };
    leg shown = *ends;
    report progress = {.progress = leg_progress, .context = &shown};
    const bool done = pump_run(&stages, &(resources){.threads = count, .report = &progress});
    for (unsigned worker = 0; worker < count; worker++) {
        free(run.workers[worker].buffers);
        free(run.workers[worker].space.scratch);
    }
    free(run.workers);
    return done;
}
