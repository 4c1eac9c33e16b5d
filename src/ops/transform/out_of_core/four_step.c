#include "ops/transform/out_of_core/four_step.h"

#include <string.h>

#include "base/checked.h"
#include "ops/transform/factors.h"
#include "ops/transform/out_of_core/long_ends.h"

size_t four_step_elements(const four_step *job) {
    return job->plan.rows * job->plan.grid.columns;
}

size_t four_step_held_bytes(const four_step *job) {
    return grid_memory_bytes(&job->plan.grid) * (job->plan.chirped ? 2 : 1) +
           job->plan.row_plan_bytes;
}

size_t four_step_slab_bytes(const four_step *job) {
    return job->plan.slab_rows * job->plan.grid.columns * job->element_size;
}

slab four_step_slab(const four_step *job, size_t block) {
    const size_t row = block * job->plan.slab_rows;
    return (slab){row, size_min(job->plan.slab_rows, job->plan.rows - row), 0,
                  job->plan.grid.columns, job->element_size};
}

size_t slab_count_before(const slab *part, size_t end) {
    const size_t first = part->row * part->columns;
    return size_min(part->rows * part->columns, end - size_min(end, first));
}

/* One transform of a row or a column. Those of a convolution are unscaled, whichever way they go.
 */
static operation line_operation(const grid_traversal *run, size_t size) {
    const fftk_direction direction = run->direction;
    const operation *line = run->job->line;
    const fftk_norm unscaled = direction == FFTK_FORWARD ? FFTK_NORM_BACKWARD : FFTK_NORM_FORWARD;
    return (operation){.kind = FFTK_C2C,
                       .direction = direction,
                       .norm = run->job->plan.chirped ? unscaled : line->norm,
                       .type = line->type,
                       .rank = 1,
                       .axes = {operation_plain_axis(size)}};
}

static void twiddle(const grid_traversal *run, const slab *part, char *rows) {
    const four_step *job = run->job;
    const unit_roots w = {&job->twiddles, run->direction};
    for (size_t row = 0; row < part->rows; row++) {
        multiply_by_twiddles(job->line->type, rows + row * part->columns * job->element_size,
                             part->columns, &w, 0, part->row + row);
    }
}

pump_result four_step_read_samples(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const four_step *job = run->job;
    const slab part = four_step_slab(job, block);
    const size_t count = slab_count_before(&part, job->size);
    memset(space->data + count * job->element_size, 0,
           (part.rows * part.columns - count) * job->element_size);
    const size_t first = part.row * part.columns;
    return block_if(count == 0 ||
                    (job->plan.chirped
                         ? long_read_complex(job->line, run->ends, first, count, space)
                         : long_read(job->line, run->ends, space->data, first, count)));
}

pump_result four_step_get_slab(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const slab part = four_step_slab(run->job, block);
    return block_if(grid_get_slab(run->matrix, &part, space->data, space));
}

static bool put_slab(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const slab part = four_step_slab(run->job, block);
    return grid_put_slab(run->matrix, &part, space->data, space);
}

bool four_step_rows_onward(const grid_traversal *run, const slab *part, workspace *space) {
    const operation row = line_operation(run, part->columns);
    twiddle(run, part, space->data);
    return operation_apply(&row, part->rows, space);
}

bool four_step_transform_rows(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const slab part = four_step_slab(run->job, block);
    return four_step_rows_onward(run, &part, space);
}

bool four_step_rows_back(const grid_traversal *run, const slab *part, workspace *space) {
    const operation row = line_operation(run, part->columns);
    if (!operation_apply(&row, part->rows, space)) {
        return false;
    }
    twiddle(run, part, space->data);
    return true;
}

bool four_step_over_slabs(grid_traversal run, pump_result (*read)(void *, size_t, workspace *),
                          bool (*compute)(void *, size_t, workspace *), portion ends) {
    const long_plan *plan = &run.job->plan;
    const operation row = line_operation(&run, plan->grid.columns);
    run.ends = &ends;
    const traversal over = {
        .read = read,
        .compute = compute,
        .write = put_slab,
        .context = &run,
        .blocks = size_ceil_div(plan->rows, plan->slab_rows),
        .reads_inlet = read == four_step_read_samples,
        .buffer_bytes = four_step_slab_bytes(run.job),
        .worker_bytes = compute == NULL ? 0 : operation_memory(&row, plan->slab_rows),
        .held_bytes = four_step_held_bytes(run.job),
    };
    return traversal_run(&over, &ends);
}

static operation stripe_operation(const grid_traversal *run, size_t width) {
    const four_step *job = run->job;
    operation column = line_operation(run, job->plan.rows);
    if (long_is_folded(job->line, &job->plan)) {
        column.kind = job->line->kind;
        column.axes[0] = operation_halved_axis(column.kind, job->plan.rows);
    }
    return operation_across(&column, 1, width);
}

static pump_result get_stripe(void *context, size_t stripe, workspace *space) {
    const grid_traversal *run = context;
    const operation column = stripe_operation(run, 1);
    return block_if(grid_get_stripe(run->matrix, stripe, operation_input_bytes(&column), space));
}

static bool transform_stripe(void *context, size_t stripe, workspace *space) {
    const grid_traversal *run = context;
    const operation task = stripe_operation(run, grid_stripe_width(&run->matrix->shape, stripe));
    return operation_apply(&task, 1, space);
}

static bool put_stripe(void *context, size_t stripe, workspace *space) {
    const grid_traversal *run = context;
    const operation column = stripe_operation(run, 1);
    return grid_put_stripe(run->matrix, stripe, operation_output_bytes(&column), space);
}

bool four_step_over_stripes(grid_traversal run, portion ends) {
    const operation task = stripe_operation(&run, run.matrix->shape.width);
    const traversal over = {
        .read = get_stripe,
        .compute = transform_stripe,
        .write = put_stripe,
        .context = &run,
        .blocks = grid_stripes(&run.matrix->shape),
        .buffer_bytes = operation_peak_bytes(&task),
        .worker_bytes = operation_memory(&task, 1),
        .held_bytes = four_step_held_bytes(run.job),
    };
    return traversal_run(&over, &ends);
}
