#include "ops/transform/out_of_core/split.h"

#include "base/checked.h"

typedef struct {
    const operation *item;
    const split_plan *plan;
    operation outer, inner;
    grid matrix;
    size_t in_column_bytes, out_column_bytes;
} split_job;

typedef enum { ROWS_IN, ROWS_IN_PLACE, ROWS_OUT } row_way;

/* A traversal over rows. A long row that needs no work goes in several slabs. */
typedef struct {
    const split_job *job;
    const portion *ends;
    bool computes; /* does the inner axes, and reorders them if the plan says so */
    size_t rows, element_size;
    size_t slab_rows, slab_columns, slabs_in_row;
    bool ended; /* the stream held no further item */
} row_traversal;

typedef struct {
    const split_job *job;
    const portion *ends;
    bool computes, writes_outlet;
} stripe_traversal;

static slab slab_at(const row_traversal *rows, size_t block) {
    if (rows->slabs_in_row > 1 && rows->job->item->sharers > 1 && rows->job->plan->grid.in_memory) {
        /* Down the columns, so that a rank's run of slabs lies in or near its own stripes. */
        block = block % rows->rows * rows->slabs_in_row + block / rows->rows;
    }
    const size_t row = block / rows->slabs_in_row * rows->slab_rows;
    const size_t column = block % rows->slabs_in_row * rows->slab_columns;
    return (slab){row, size_min(rows->slab_rows, rows->rows - row), column,
                  size_min(rows->slab_columns, rows->job->plan->grid.columns - column),
                  rows->element_size};
}

static pump_result read_slab(void *context, size_t block, workspace *space) {
    row_traversal *rows = context;
    const slab part = slab_at(rows, block);
    const size_t length = operation_input_elements(&rows->job->inner);
    const size_t first = rows->ends->in_first + part.row * length + part.column;
    const size_t count = part.rows * (rows->computes ? length : part.columns);
    size_t got = 0;
    if (!inlet_read(rows->ends->in, space->data, first, count, &got)) {
        return PUMP_FAILED;
    }
    if (got < count) {
        rows->ended = true;
        return PUMP_END;
    }
    return PUMP_BLOCK;
}

static bool compute_slab(void *context, size_t block, workspace *space) {
    const row_traversal *rows = context;
    const operation *inner = &rows->job->inner;
    const size_t count = slab_at(rows, block).rows;
    if (!operation_apply(inner, count, space)) {
        return false;
    }
    if (rows->job->plan->reordered) {
        workspace_reorder(space, inner, count, rows->element_size);
    }
    return true;
}

static bool put_slab(void *context, size_t block, workspace *space) {
    const row_traversal *rows = context;
    const slab part = slab_at(rows, block);
    return grid_put_slab(&rows->job->matrix, &part, space->data, space);
}

static pump_result get_slab(void *context, size_t block, workspace *space) {
    const row_traversal *rows = context;
    const slab part = slab_at(rows, block);
    return block_if(grid_get_slab(&rows->job->matrix, &part, space->data, space));
}

static bool write_slab(void *context, size_t block, workspace *space) {
    const row_traversal *rows = context;
    const slab part = slab_at(rows, block);
    const size_t length = operation_output_elements(&rows->job->inner);
    const size_t first = rows->ends->out_first + part.row * length + part.column;
    const size_t count = part.rows * (rows->computes ? length : part.columns);
    return outlet_write(rows->ends->out, space->data, first, count);
}

static bool move_rows(const split_job *job, row_way way, const portion *ends, bool *ended) {
    const split_plan *plan = job->plan;
    const operation *outer = &job->outer;
    const bool loading = way == ROWS_IN;
    const bool has_work =
        !operation_is_idle(&job->inner) || (plan->reordered && job->inner.rank > 1);
    const bool computes = loading == plan->inner_first && has_work;
    row_traversal rows = {
        .job = job,
        .ends = ends,
        .computes = computes,
        .rows = loading ? operation_input_elements(outer) : operation_output_elements(outer),
        .element_size =
            dtype_size(loading ? operation_input_type(outer) : operation_output_type(outer)),
        .slab_columns = plan->grid.columns,
        .slabs_in_row = 1,
    };
    if (!computes && plan->grid.columns > plan->slab_bytes / rows.element_size) {
        const size_t count = plan->slab_bytes / rows.element_size / plan->grid.width;
        rows.slab_columns = size_max(1, count) * plan->grid.width;
        rows.slabs_in_row = size_ceil_div(plan->grid.columns, rows.slab_columns);
    }
    const size_t row_bytes =
        computes ? operation_peak_bytes(&job->inner) : rows.slab_columns * rows.element_size;
    rows.slab_rows = rows.slabs_in_row > 1 ? 1 : items_in_block(row_bytes, plan->slab_bytes);
    const traversal over = {
        .read = loading ? read_slab : get_slab,
        .compute = computes ? compute_slab : NULL,
        .write = way == ROWS_OUT ? write_slab : put_slab,
        .context = &rows,
        .blocks = size_ceil_div(rows.rows, rows.slab_rows) * rows.slabs_in_row,
        .reads_inlet = loading,
        .writes_outlet = way == ROWS_OUT,
        .buffer_bytes = rows.slab_rows * row_bytes,
        .worker_bytes = computes ? operation_memory(&job->inner, rows.slab_rows) : 0,
        .held_bytes = grid_memory_bytes(&plan->grid),
    };
    const bool done = traversal_run(&over, ends);
    *ended = rows.ended;
    return done;
}

static pump_result get_stripe(void *context, size_t stripe, workspace *space) {
    const stripe_traversal *run = context;
    const split_job *job = run->job;
    const size_t column_bytes = run->computes ? job->in_column_bytes : job->out_column_bytes;
    return block_if(grid_get_stripe(&job->matrix, stripe, column_bytes, space));
}

static bool compute_stripe(void *context, size_t stripe, workspace *space) {
    const stripe_traversal *run = context;
    const split_plan *plan = run->job->plan;
    const size_t width = grid_stripe_width(&plan->grid, stripe);
    const operation task = operation_across(run->job->item, plan->first_inner, width);
    if (run->computes && !operation_apply(&task, 1, space)) {
        return false;
    }
    if (run->writes_outlet) {
        workspace_reorder(space, &task, 1, dtype_size(operation_output_type(&task)));
    }
    return true;
}

static bool put_stripe(void *context, size_t stripe, workspace *space) {
    const stripe_traversal *run = context;
    const split_job *job = run->job;
    if (!run->writes_outlet) {
        return grid_put_stripe(&job->matrix, stripe, job->out_column_bytes, space);
    }
    const grid_shape *shape = &job->plan->grid;
    const size_t length = operation_output_elements(&job->outer);
    return outlet_write(run->ends->out, space->data,
                        run->ends->out_first + stripe * shape->width * length,
                        grid_stripe_width(shape, stripe) * length);
}

static bool move_stripes(stripe_traversal run) {
    const split_job *job = run.job;
    const grid_shape *shape = &job->plan->grid;
    const operation task = operation_across(job->item, job->plan->first_inner, shape->width);
    const traversal over = {
        .read = get_stripe,
        .compute = compute_stripe,
        .write = put_stripe,
        .context = &run,
        .blocks = grid_stripes(shape),
        .writes_outlet = run.writes_outlet,
        .buffer_bytes = operation_peak_bytes(&task),
        .worker_bytes = operation_memory(&task, 1),
        .held_bytes = grid_memory_bytes(shape),
    };
    return traversal_run(&over, run.ends);
}

static bool transform_long_columns(const split_job *job, const portion *ends) {
    const grid_shape *shape = &job->plan->grid;
    for (size_t column = 0; column < shape->columns; column++) {
        const grid_slot at = grid_find_slot(&job->matrix, column);
        inlet in = {operation_input_type(&job->outer), .file = at.file, .file_offset = at.offset};
        const outlet out = {operation_output_type(&job->outer), .file = at.file,
                            .file_offset = at.offset};
        portion part = portion_item(ends, &job->outer, column, shape->columns);
        part.in = &in;
        part.in_first = 0;
        if (!job->plan->reordered) {
            part.out = &out;
            part.out_first = 0;
        }
        if (!long_run(&job->outer, &job->plan->column, 1, &part)) {
            return false;
        }
    }
    return true;
}

static bool run_item(const split_job *job, const portion *ends, bool *ended) {
    const split_plan *plan = job->plan;
    const size_t traversals = !plan->reordered ? 3 : plan->inner_first ? 2 : 4;
    const portion shares[] = {
        portion_share(ends, 0, traversals), portion_share(ends, 1, traversals),
        portion_share(ends, 2, traversals), portion_share(ends, 3, traversals)};
    if (!move_rows(job, ROWS_IN, &shares[0], ended)) {
        return false;
    }
    if (*ended) {
        return true;
    }
    const stripe_traversal across = {job, &shares[1], .computes = true,
                                     .writes_outlet = plan->reordered && plan->inner_first};
    if (!(plan->long_columns ? transform_long_columns(job, across.ends) : move_stripes(across))) {
        return false;
    }
    if (!plan->reordered) {
        return move_rows(job, ROWS_OUT, &shares[2], ended);
    }
    return across.writes_outlet ||
           (move_rows(job, ROWS_IN_PLACE, &shares[2], ended) &&
            move_stripes((stripe_traversal){job, &shares[3], .writes_outlet = true}));
}

bool split_run(const operation *item, const split_plan *plan, size_t items, const portion *ends) {
    split_job job = {.item = item,
                     .plan = plan,
                     .outer = operation_part(item, 0, plan->first_inner),
                     .inner = operation_part(item, plan->first_inner, item->rank)};
    job.in_column_bytes = operation_input_bytes(&job.outer);
    job.out_column_bytes = operation_output_bytes(&job.outer);
    bool done = grid_open(&job.matrix, &plan->grid, ends->limits);
    bool ended = false;
    for (size_t index = 0; done && !ended && index < items; index++) {
        const portion part = portion_item(ends, item, index, items);
        done = run_item(&job, &part, &ended);
    }
    grid_close(&job.matrix);
    return done;
}
