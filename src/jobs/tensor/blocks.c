#include "jobs/tensor/blocks.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/pump.h"

typedef struct {
    const block_job *job;
    bool seeks;
    bool follows;  /* a live pipe: a block is what has arrived */
    size_t next;   /* the item after those read in order */
    block *blocks; /* one for each worker */
    void (*gather)(void *context, const block *work);
    sink *output;
    size_t result_item_elements;
} block_run;

static bool is_read(const block_input *input) {
    return input->from != NULL && input->item_elements > 0;
}

static bool can_seek(const block_job *job) {
    bool seeks = true;
    for (size_t i = 0; i < BLOCK_INPUTS; i++) {
        seeks = seeks && (!is_read(&job->inputs[i]) || source_is_seekable(job->inputs[i].from));
    }
    return seeks;
}

static bool read_input(const block_run *run, size_t index, block *work) {
    const block_input *input = &run->job->inputs[index];
    const size_t count = work->count * input->item_elements;
    if (run->seeks) {
        return source_read_at(input->from, input->type, work->inputs[index],
                              work->first * input->item_elements, count);
    }
    size_t got = 0;
    const bool fine = source_read(input->from, input->type, work->inputs[index], count, &got);
    work->count = got / input->item_elements;
    return fine;
}

static size_t items_ready(const block_job *job) {
    size_t ready = SIZE_MAX;
    for (size_t i = 0; i < BLOCK_INPUTS; i++) {
        const block_input *input = &job->inputs[i];
        if (is_read(input)) {
            ready = size_min(ready, source_ready(input->from) / input->item_elements);
        }
    }
    return size_max(ready, 1);
}

static pump_result read_block(void *context, size_t number, unsigned worker) {
    block_run *run = context;
    const block_job *job = run->job;
    block *work = &run->blocks[worker];
    work->first = run->seeks ? number * job->block_items : run->next;
    work->count =
        size_min(job->block_items, run->follows ? items_ready(job) : job->items - work->first);
    work->result = work->inputs[0];
    for (size_t i = 0; i < BLOCK_INPUTS; i++) {
        if (is_read(&job->inputs[i]) && !read_input(run, i, work)) {
            return PUMP_FAILED;
        }
    }
    if (!run->seeks) {
        run->next += work->count;
    }
    return work->count > 0 ? PUMP_BLOCK : PUMP_END;
}

static bool compute_block(void *context, size_t number, unsigned worker) {
    (void)number;
    const block_run *run = context;
    return run->job->compute == NULL || run->job->compute(run->job->context, &run->blocks[worker]);
}

static bool deliver_block(void *context, size_t number, unsigned worker) {
    (void)number;
    const block_run *run = context;
    const block *work = &run->blocks[worker];
    if (run->output == NULL) {
        run->gather(run->job->context, work);
        return true;
    }
    const size_t count = work->count * run->result_item_elements;
    return sink_is_seekable(run->output)
               ? sink_write_at(run->output, work->result, work->first * run->result_item_elements,
                               count)
               : sink_write(run->output, work->result, count);
}

static size_t input_bytes(const block_job *job, size_t index) {
    const block_input *input = &job->inputs[index];
    const size_t elements = size_mul(size_min(job->block_items, job->items), input->item_elements);
    return is_read(input) ? size_round_up(size_mul(elements, dtype_size(input->type)), CACHE_LINE)
                          : 0;
}

static size_t worker_bytes(const block_job *job) {
    return size_add(size_add(input_bytes(job, 0), input_bytes(job, 1)),
                    size_round_up(job->scratch_bytes, CACHE_LINE));
}

static block carve_block(const block_job *job, char *memory) {
    char *second = memory + input_bytes(job, 0);
    return (block){.inputs = {memory, second}, .scratch = second + input_bytes(job, 1)};
}

static bool run_blocks(block_run *run, const resources *limits) {
    const block_job *job = run->job;
    run->seeks = can_seek(job);
    const pump_stages stages = {
        .read = read_block,
        .compute = compute_block,
        .write = deliver_block,
        .ordered_read = !run->seeks,
        .ordered_write = run->output == NULL || !sink_is_seekable(run->output),
        .blocks =
            job->items == LENGTH_UNKNOWN ? SIZE_MAX : size_ceil_div(job->items, job->block_items),
        .context = run,
    };
    const size_t bytes = size_max(worker_bytes(job), 1);
    const size_t affordable = size_min(limits->memory / 2 / bytes, stages.blocks);
    resources share = *limits;
    share.threads = (unsigned)size_max(size_min(limits->threads, affordable), 1);
    char *memory = memory_allocate(size_mul(share.threads, bytes));
    run->blocks = calloc(share.threads, sizeof *run->blocks);
    bool fine = (memory != NULL && run->blocks != NULL) || report_no_memory(limits->report);
    for (unsigned i = 0; fine && i < share.threads; i++) {
        run->blocks[i] = carve_block(job, memory + i * bytes);
    }
    fine = fine && pump_run(&stages, &share);
    free(run->blocks);
    free(memory);
    return fine;
}

bool blocks_gather(const block_job *job, void (*gather)(void *context, const block *work),
                   const resources *limits) {
    block_run run = {.job = job, .gather = gather};
    return run_blocks(&run, limits);
}

bool blocks_write(const block_job *job, const layout *result, size_t item_elements,
                  const char *path, const sink_request *request, const resources *limits) {
    block_run run = {.job = job,
                     .follows = job->items == LENGTH_UNKNOWN && request->format == FORMAT_RAW &&
                                !job->needs_full_blocks,
                     .result_item_elements = item_elements};
    if (!sink_open(path, request, result, limits, &run.output)) {
        return false;
    }
    if (item_elements > 0 && !run_blocks(&run, limits)) {
        sink_abandon(run.output);
        return false;
    }
    return sink_commit(run.output);
}
