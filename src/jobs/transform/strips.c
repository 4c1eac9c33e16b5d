#include "jobs/transform/strips.h"

#include "base/checked.h"

typedef struct {
    const recipe *item;
    const strips_plan *plan;
    recipe outer, inner;
    grid matrix;
    size_t in_column_bytes, out_column_bytes;
} strips;

typedef enum { ROWS_IN, ROWS_IN_PLACE, ROWS_OUT } row_way;

/* A pass over rows. A long row that needs no work goes in several bands. */
typedef struct {
    const strips *job;
    const leg *ends;
    bool computes; /* does the inner axes, and turns them if the plan says so */
    size_t rows, element_size;
    size_t band_rows, band_columns, bands_in_row;
    bool ended; /* the stream held no further item */
} row_pass;

typedef struct {
    const strips *job;
    const leg *ends;
    bool computes, writes_outlet;
} strip_pass;

static band band_at(const row_pass *rows, size_t block) {
    const size_t row = block / rows->bands_in_row * rows->band_rows;
    const size_t column = block % rows->bands_in_row * rows->band_columns;
    return (band){row, size_min(rows->band_rows, rows->rows - row), column,
                  size_min(rows->band_columns, rows->job->plan->grid.columns - column),
                  rows->element_size};
}

static pump_result read_band(void *context, size_t block, workspace *space) {
    row_pass *rows = context;
    const band part = band_at(rows, block);
    const size_t length = recipe_input_elements(&rows->job->inner);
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

static bool compute_band(void *context, size_t block, workspace *space) {
    const row_pass *rows = context;
    const recipe *inner = &rows->job->inner;
    const size_t count = band_at(rows, block).rows;
    if (!step_apply(inner, count, space)) {
        return false;
    }
    if (rows->job->plan->turned) {
        workspace_turn(space, inner, count, rows->element_size);
    }
    return true;
}

static bool put_band(void *context, size_t block, workspace *space) {
    const row_pass *rows = context;
    const band part = band_at(rows, block);
    return grid_put_band(&rows->job->matrix, &part, space->data, space);
}

static pump_result get_band(void *context, size_t block, workspace *space) {
    const row_pass *rows = context;
    const band part = band_at(rows, block);
    return block_if(grid_get_band(&rows->job->matrix, &part, space->data, space));
}

static bool write_band(void *context, size_t block, workspace *space) {
    const row_pass *rows = context;
    const band part = band_at(rows, block);
    const size_t length = recipe_output_elements(&rows->job->inner);
    const size_t first = rows->ends->out_first + part.row * length + part.column;
    const size_t count = part.rows * (rows->computes ? length : part.columns);
    return outlet_write(rows->ends->out, space->data, first, count);
}

static bool move_rows(const strips *job, row_way way, const leg *ends, bool *ended) {
    const strips_plan *plan = job->plan;
    const recipe *outer = &job->outer;
    const bool loading = way == ROWS_IN;
    const bool has_work = !recipe_is_idle(&job->inner) || (plan->turned && job->inner.rank > 1);
    const bool computes = loading == plan->inner_first && has_work;
    row_pass rows = {
        .job = job,
        .ends = ends,
        .computes = computes,
        .rows = loading ? recipe_input_elements(outer) : recipe_output_elements(outer),
        .element_size = dtype_size(loading ? recipe_input_type(outer) : recipe_output_type(outer)),
        .band_columns = plan->grid.columns,
        .bands_in_row = 1,
    };
    if (!computes && plan->grid.columns > plan->band_bytes / rows.element_size) {
        const size_t count = plan->band_bytes / rows.element_size / plan->grid.width;
        rows.band_columns = size_max(1, count) * plan->grid.width;
        rows.bands_in_row = size_ceil_div(plan->grid.columns, rows.band_columns);
    }
    const size_t row_bytes =
        computes ? recipe_peak_bytes(&job->inner) : rows.band_columns * rows.element_size;
    rows.band_rows = rows.bands_in_row > 1 ? 1 : items_in_block(row_bytes, plan->band_bytes);
    const pass sweep = {
        .read = loading ? read_band : get_band,
        .compute = computes ? compute_band : NULL,
        .write = way == ROWS_OUT ? write_band : put_band,
        .context = &rows,
        .blocks = size_ceil_div(rows.rows, rows.band_rows) * rows.bands_in_row,
        .reads_inlet = loading,
        .writes_outlet = way == ROWS_OUT,
        .buffer_bytes = rows.band_rows * row_bytes,
        .worker_bytes = computes ? step_memory(&job->inner, rows.band_rows) : 0,
        .held_bytes = grid_memory_bytes(&plan->grid),
    };
    const bool done = pass_run(&sweep, ends);
    *ended = rows.ended;
    return done;
}

static pump_result get_strip(void *context, size_t strip, workspace *space) {
    const strip_pass *run = context;
    const strips *job = run->job;
    const size_t column_bytes = run->computes ? job->in_column_bytes : job->out_column_bytes;
    return block_if(grid_get_strip(&job->matrix, strip, column_bytes, space));
}

static bool compute_strip(void *context, size_t strip, workspace *space) {
    const strip_pass *run = context;
    const strips_plan *plan = run->job->plan;
    const size_t width = grid_strip_width(&plan->grid, strip);
    const recipe step = recipe_across(run->job->item, plan->split, width);
    if (run->computes && !step_apply(&step, 1, space)) {
        return false;
    }
    if (run->writes_outlet) {
        workspace_turn(space, &step, 1, dtype_size(recipe_output_type(&step)));
    }
    return true;
}

static bool put_strip(void *context, size_t strip, workspace *space) {
    const strip_pass *run = context;
    const strips *job = run->job;
    if (!run->writes_outlet) {
        return grid_put_strip(&job->matrix, strip, job->out_column_bytes, space);
    }
    const grid_shape *shape = &job->plan->grid;
    const size_t length = recipe_output_elements(&job->outer);
    return outlet_write(run->ends->out, space->data,
                        run->ends->out_first + strip * shape->width * length,
                        grid_strip_width(shape, strip) * length);
}

static bool move_strips(strip_pass run) {
    const strips *job = run.job;
    const grid_shape *shape = &job->plan->grid;
    const recipe step = recipe_across(job->item, job->plan->split, shape->width);
    const pass sweep = {
        .read = get_strip,
        .compute = compute_strip,
        .write = put_strip,
        .context = &run,
        .blocks = grid_strips(shape),
        .writes_outlet = run.writes_outlet,
        .buffer_bytes = recipe_peak_bytes(&step),
        .worker_bytes = step_memory(&step, 1),
        .held_bytes = grid_memory_bytes(shape),
    };
    return pass_run(&sweep, run.ends);
}

static bool transform_long_columns(const strips *job, const leg *ends) {
    const grid_shape *shape = &job->plan->grid;
    for (size_t column = 0; column < shape->columns; column++) {
        const grid_slot at = grid_find_slot(&job->matrix, column);
        inlet in = {recipe_input_type(&job->outer), .file = at.file, .file_offset = at.offset};
        const outlet out = {recipe_output_type(&job->outer), .file = at.file,
                            .file_offset = at.offset};
        leg part = leg_item(ends, &job->outer, column, shape->columns);
        part.in = &in;
        part.in_first = 0;
        if (!job->plan->turned) {
            part.out = &out;
            part.out_first = 0;
        }
        if (!long_run(&job->outer, &job->plan->column, 1, &part)) {
            return false;
        }
    }
    return true;
}

static bool run_item(const strips *job, const leg *ends, bool *ended) {
    const strips_plan *plan = job->plan;
    const size_t passes = !plan->turned ? 3 : plan->inner_first ? 2 : 4;
    const leg shares[] = {leg_share(ends, 0, passes), leg_share(ends, 1, passes),
                          leg_share(ends, 2, passes), leg_share(ends, 3, passes)};
    if (!move_rows(job, ROWS_IN, &shares[0], ended)) {
        return false;
    }
    if (*ended) {
        return true;
    }
    const strip_pass across = {job, &shares[1], .computes = true,
                               .writes_outlet = plan->turned && plan->inner_first};
    if (!(plan->long_columns ? transform_long_columns(job, across.ends) : move_strips(across))) {
        return false;
    }
    if (!plan->turned) {
        return move_rows(job, ROWS_OUT, &shares[2], ended);
    }
    return across.writes_outlet ||
           (move_rows(job, ROWS_IN_PLACE, &shares[2], ended) &&
            move_strips((strip_pass){job, &shares[3], .writes_outlet = true}));
}

bool strips_run(const recipe *item, const strips_plan *plan, size_t items, const leg *ends) {
    strips job = {.item = item,
                  .plan = plan,
                  .outer = recipe_part(item, 0, plan->split),
                  .inner = recipe_part(item, plan->split, item->rank)};
    const recipe *outer = &job.outer;
    job.in_column_bytes = recipe_input_elements(outer) * dtype_size(recipe_input_type(outer));
    job.out_column_bytes = recipe_output_elements(outer) * dtype_size(recipe_output_type(outer));
    bool done = grid_open(&job.matrix, &plan->grid, ends->limits);
    bool ended = false;
    for (size_t index = 0; done && !ended && index < items; index++) {
        const leg part = leg_item(ends, item, index, items);
        done = run_item(&job, &part, &ended);
    }
    grid_close(&job.matrix);
    return done;
}
