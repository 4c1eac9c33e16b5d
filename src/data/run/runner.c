#include "data/run/runner.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memo.h"
#include "base/memory.h"

enum {
    LONG_BLOCK_BYTES = 2 << 20,
    ROUND_UNITS = 16, /* fills the lanes of the widest vector */
};

typedef struct {
    _Alignas(CACHE_LINE) job_block work;
} slot;

typedef struct {
    const block_job *job;
    sink *output;
    slot *slots;
    bool is_live; /* a block is what has arrived */
    size_t next;  /* the unit after those read in order */
} running_job;

size_t runner_block_units(size_t unit_bytes, bool overlap) {
    const size_t each = size_max(unit_bytes, 1);
    const size_t units = BLOCK_BYTES / each;
    if (units >= ROUND_UNITS) {
        return units - units % ROUND_UNITS;
    }
    return size_max(1, overlap ? size_min(LONG_BLOCK_BYTES / each, ROUND_UNITS) : units);
}

static size_t buffer_bytes(const block_job *job, footprint size) {
    const size_t units = size_min(job->block_units, job->units);
    return size_round_up(size_add(size_mul(units, size.each), size.fixed), CACHE_LINE);
}

static size_t slot_bytes(const block_job *job) {
    return size_add(size_add(buffer_bytes(job, job->in), buffer_bytes(job, job->out)),
                    buffer_bytes(job, job->scratch));
}

size_t runner_least_bytes(const block_job *job) {
    return size_add(size_add(slot_bytes(job), job->worker_bytes), job->held_bytes);
}

static size_t count_blocks(const block_job *job) {
    return job->units == LENGTH_UNKNOWN ? SIZE_MAX : size_ceil_div(job->units, job->block_units);
}

bool runner_plan(block_job *job, const resources *limits) {
    if (job->block_units == 0) {
        job->block_units = runner_block_units(size_max(job->in.each, job->out.each), false);
    }
    job->team = budget_team(limits, job->held_bytes, size_add(slot_bytes(job), job->worker_bytes),
                            job->is_serial ? 1 : count_blocks(job), job->shares_blocks);
    return job->subject == NULL ||
           budget_require(limits, runner_least_bytes(job), "%s", job->subject);
}

static void carve(const block_job *job, char *memory, job_block *work) {
    work->in = memory;
    work->out = work->in + buffer_bytes(job, job->in);
    work->scratch = work->out + buffer_bytes(job, job->out);
    work->threads = job->team.threads_each;
}

/* Short blocks come by the handful, so none is rounded up to a huge page. */
bool runner_equip(const block_job *job, job_block *work, report *problems) {
    const size_t bytes = size_max(slot_bytes(job), CACHE_LINE);
    char *memory =
        bytes < LONG_BLOCK_BYTES ? aligned_alloc(CACHE_LINE, bytes) : memory_allocate(bytes);
    if (memory == NULL) {
        return report_no_memory(problems);
    }
    carve(job, memory, work);
    return true;
}

static pump_result read_block(void *context, size_t number, unsigned worker) {
    running_job *run = context;
    const block_job *job = run->job;
    job_block *work = &run->slots[worker].work;
    work->first = run->is_live ? run->next : number * job->block_units;
    if (work->first >= job->units) {
        return PUMP_END;
    }
    work->count = size_min(job->block_units, job->units - work->first);
    if (run->is_live) {
        work->count = size_min(work->count, size_max(job->ready(job->context, work->first), 1));
        run->next += work->count;
    }
    return job->read(job->context, work);
}

static bool compute_block(void *context, size_t number, unsigned worker) {
    (void)number;
    const running_job *run = context;
    return run->job->compute(run->job->context, &run->slots[worker].work);
}

static bool write_block(void *context, size_t number, unsigned worker) {
    (void)number;
    const running_job *run = context;
    job_block *work = &run->slots[worker].work;
    if (run->job->write != NULL && !run->job->write(run->job->context, work)) {
        return false;
    }
    return run->output == NULL ||
           sink_write_at(run->output, work->result, work->result_first, work->result_count);
}

/* The buffers of all workers are one piece, so that they share huge pages. */
bool runner_pour(const block_job *job, sink *output, const resources *limits) {
    const unsigned workers = job->team.workers;
    const bool appends = output != NULL && !sink_is_seekable(output);
    running_job run = {.job = job,
                       .output = output,
                       .slots = memory_allocate(workers * sizeof(slot)),
                       .is_live =
                           job->ready != NULL && job->ordered_read && (output == NULL || appends)};
    char *memory = memo_borrow_room(limits->tables, size_mul(workers, slot_bytes(job)));
    bool well = (run.slots != NULL && memory != NULL) || report_no_memory(limits->report);
    for (unsigned worker = 0; well && worker < workers; worker++) {
        run.slots[worker].work = (job_block){.worker = worker};
        carve(job, memory + worker * slot_bytes(job), &run.slots[worker].work);
    }
    if (well && output != NULL) {
        sink_allocate_on_disk(output);
    }
    const pump_job task = {
        .read = read_block,
        .compute = job->compute == NULL ? NULL : compute_block,
        .write = job->write == NULL && output == NULL ? NULL : write_block,
        .ordered_read = job->ordered_read,
        .ordered_write = job->ordered_write || appends,
        .blocks = run.is_live ? SIZE_MAX : count_blocks(job),
        .context = &run,
    };
    resources team = *limits;
    team.threads = workers;
    team.report = job->progress != NULL ? job->progress : limits->report;
    well = well && pump_run(&task, &team);
    memo_return(memory);
    free(run.slots);
    return well;
}

bool runner_run(const block_job *job, const resources *limits) {
    return runner_pour(job, NULL, limits);
}
