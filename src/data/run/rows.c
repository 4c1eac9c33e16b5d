#include "data/run/rows.h"

#include "base/arena.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/run/blocks.h"

typedef struct {
    const row_job *job;
    block_job run;
    size_t second_offset; /* of the second input, in a block's buffer */
    size_t result_elements;
} row_run;

static size_t row_bytes(const row_input *input) {
    return input->from == NULL ? 0 : size_mul(input->row_elements, dtype_size(input->type));
}

static row_block rows_of(const row_run *all, const job_block *work) {
    const footprint out = all->job->out;
    return (row_block){.first = work->first,
                       .count = work->count,
                       .inputs = {work->in, work->in + all->second_offset},
                       .out = out.each == 0 && out.fixed == 0 ? work->in : work->out,
                       .scratch = work->scratch,
                       .threads = work->threads};
}

static pump_result read_rows(void *context, job_block *work) {
    const row_run *all = context;
    const row_block rows = rows_of(all, work);
    for (size_t i = 0; i < ROW_INPUTS; i++) {
        const row_input *input = &all->job->inputs[i];
        if (row_bytes(input) == 0) {
            continue;
        }
        size_t got = work->count * input->row_elements;
        if (!(stream_is_seekable(input->from)
                  ? stream_read_at(input->from, input->type, rows.inputs[i],
                                   work->first * input->row_elements, got)
                  : stream_read(input->from, input->type, rows.inputs[i], got, &got))) {
            return PUMP_FAILED;
        }
        work->count = got / input->row_elements;
    }
    return work->count > 0 ? PUMP_BLOCK : PUMP_END;
}

static size_t rows_ready(void *context, size_t first) {
    (void)first;
    const row_job *job = ((const row_run *)context)->job;
    size_t ready = SIZE_MAX;
    for (size_t i = 0; i < ROW_INPUTS; i++) {
        const row_input *input = &job->inputs[i];
        if (row_bytes(input) > 0) {
            ready = size_min(ready, stream_ready(input->from) / input->row_elements);
        }
    }
    return ready;
}

static bool compute_rows(void *context, job_block *work) {
    const row_run *all = context;
    const row_block rows = rows_of(all, work);
    work->result = rows.out;
    work->result_first = work->first * all->result_elements;
    work->result_count = work->count * all->result_elements;
    return all->job->compute == NULL || all->job->compute(all->job->context, &rows);
}

static bool gather_rows(void *context, job_block *work) {
    const row_run *all = context;
    const row_block rows = rows_of(all, work);
    return all->job->gather(all->job->context, &rows);
}

static bool plan_rows(row_run *all, const resources *limits) {
    const row_job *job = all->job;
    const size_t first_bytes = row_bytes(&job->inputs[0]);
    const size_t second_bytes = row_bytes(&job->inputs[1]);
    const size_t widest = size_max(size_max(first_bytes, second_bytes), job->out.each);
    all->run = (block_job){
        .subject = job->subject,
        .units = job->rows,
        .block_units = job->block_rows != 0 ? job->block_rows : runner_block_units(widest, false),
        .in = {size_add(first_bytes, second_bytes), CACHE_LINE},
        .out = job->out,
        .scratch = job->scratch,
        .held_bytes = job->held_bytes,
        .shares_blocks = job->shares_blocks,
        .is_serial = job->is_serial,
        .read = read_rows,
        .compute = compute_rows,
        .write = job->gather == NULL ? NULL : gather_rows,
        .ordered_write = job->gather != NULL,
        .ready = job->is_serial || job->gather != NULL ? NULL : rows_ready,
        .context = all,
    };
    for (size_t i = 0; i < ROW_INPUTS; i++) {
        const row_input *input = &job->inputs[i];
        all->run.ordered_read |= row_bytes(input) > 0 && !stream_is_seekable(input->from);
    }
    all->second_offset =
        size_round_up(size_mul(size_min(all->run.block_units, job->rows), first_bytes), CACHE_LINE);
    return runner_plan(&all->run, limits);
}

bool rows_run(const row_job *job, const resources *limits) {
    row_run all = {.job = job};
    return plan_rows(&all, limits) && runner_run(&all.run, limits);
}

bool rows_pour(const row_job *job, size_t row_elements, sink *output, const resources *limits) {
    row_run all = {.job = job, .result_elements = row_elements};
    return plan_rows(&all, limits) && runner_pour(&all.run, output, limits);
}

static size_t first_result(const void *context, size_t row) {
    return size_mul(row, ((const row_run *)context)->result_elements);
}

bool rows_show(stream *self, const row_job *job, size_t row_elements) {
    row_run *all = arena_allocate(self->limits, 1, sizeof *all);
    if (all == NULL) {
        return false;
    }
    all->job = arena_copy(self->limits, job, sizeof *job);
    all->result_elements = row_elements;
    return all->job != NULL && plan_rows(all, self->limits) &&
           blocks_show(self, &all->run, first_result);
}
