#include "ops/transform/out_of_core/folded.h"

#include <string.h>

#include "base/checked.h"
#include "ops/transform/factors.h"
#include "ops/transform/out_of_core/long_ends.h"
#include "tensor/copy.h"

/* So many columns are transposed at a time, which keeps them in cache. */
enum { COLUMNS_AT_ONCE = 16 };

/* The job as the traversals over slabs see it: before the columns are transformed, and after. */
static four_step with_real_rows(const four_step *job) {
    four_step view = *job;
    view.element_size /= 2;
    view.plan.slab_rows = size_min(2 * job->plan.slab_rows, job->plan.rows);
    return view;
}

static four_step with_half_the_rows(const four_step *job) {
    four_step view = *job;
    view.plan.rows = job->plan.rows / 2 + 1;
    return view;
}

/* Column c goes to place 2c, and the conjugate of column C − 1 − c beside it; or back again. */
static void fold_rows(const four_step *job, const slab *part, workspace *space) {
    const dtype type = job->line->type;
    const size_t size = job->element_size;
    const size_t columns = part->columns;
    for (size_t row = 0; row < part->rows; row++) {
        char *const to = space->spare + row * columns * size;
        const char *from = space->data + row * columns * size;
        const size_t last = (columns - 1) * size;
        if (job->line->kind == FFTK_R2C) {
            copy_complex(type, to, 2, from, 1, (columns + 1) / 2, false);
            copy_complex(type, to + size, 2, from + last, -1, columns / 2, true);
        } else {
            copy_complex(type, to, 1, from, 2, (columns + 1) / 2, false);
            copy_complex(type, to + last, -1, from + size, 2, columns / 2, true);
        }
    }
    workspace_swap(space);
}

static bool transform_and_fold(const grid_traversal *run, const slab *rows, workspace *space) {
    if (run->job->line->kind == FFTK_C2R) {
        fold_rows(run->job, rows, space);
        return four_step_rows_back(run, rows, space);
    }
    if (!four_step_rows_onward(run, rows, space)) {
        return false;
    }
    fold_rows(run->job, rows, space);
    return true;
}

/* A few rows at a time go to the spare buffer and come back to their place, all in cache. */
static bool transform_rows(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const slab whole = four_step_slab(run->job, block);
    const size_t row_bytes = whole.columns * whole.element_size;
    const size_t at_once = items_in_block(row_bytes, BLOCK_BYTES);
    char *const data = space->data;
    bool done = true;
    for (size_t row = 0; done && row < whole.rows; row += at_once) {
        slab rows = whole;
        rows.row += row;
        rows.rows = size_min(at_once, whole.rows - row);
        space->data = data + row * row_bytes;
        done = transform_and_fold(run, &rows, space);
    }
    space->data = data;
    return done;
}

/* Of a full stripe. The bin after them is in that stripe too, at the top of its last column. */
static size_t stripe_bins(const four_step *job) {
    return job->plan.grid.width / 2 * job->plan.rows;
}

static size_t stripe_bytes(const four_step *job) {
    return job->plan.grid.width * job->plan.grid.column_bytes;
}

/* Moves a stripe between the grid's order and that of its bins, from the data to the spare buffer.
 * An even column runs up the bins from a multiple of R, and an odd one down from the next. */
static bool reorder_stripe(const four_step *job, size_t stripe, workspace *space) {
    const dtype type = job->line->type;
    const bool to_bins = job->line->kind == FFTK_R2C;
    const size_t size = job->element_size;
    const size_t height = job->plan.rows / 2 + 1;
    const size_t width = grid_stripe_width(&job->plan.grid, stripe);
    if (!workspace_reserve(space, size_min(COLUMNS_AT_ONCE, width) * height * size)) {
        return false;
    }
    char *const columns = space->scratch;
    for (size_t first = 0; first < width; first += COLUMNS_AT_ONCE) {
        const size_t count = size_min(COLUMNS_AT_ONCE, width - first);
        if (to_bins) {
            copy_transposed(columns, height, space->data + first * size, width, height, count,
                            size);
        }
        for (size_t i = 0; i < count; i++) {
            char *const column = columns + i * height * size;
            const size_t top = (first + i + 1) / 2 * job->plan.rows * size;
            const ptrdiff_t step = i % 2 == 0 ? 1 : -1;
            if (to_bins) {
                copy_complex(type, space->spare + top, step, column, 1, height, false);
            } else {
                copy_complex(type, column, 1, space->data + top, step, height, false);
            }
        }
        if (!to_bins) {
            copy_transposed(space->spare + first * size, width, columns, height, count, height,
                            size);
        }
    }
    workspace_swap(space);
    return true;
}

/* The last bin may need a block of its own. */
static bool fetch_bins(const void *context, size_t block, workspace *space) {
    const four_step *job = context;
    const size_t stripe = size_min(block, grid_stripes(&job->plan.grid) - 1);
    if (!grid_get_stripe(&job->samples, stripe, job->plan.grid.column_bytes, space) ||
        !reorder_stripe(job, stripe, space)) {
        return false;
    }
    if (stripe < block) {
        memcpy(space->data, space->data + stripe_bins(job) * job->element_size, job->element_size);
    }
    return true;
}

static pump_result read_bins(void *context, size_t stripe, workspace *space) {
    const grid_traversal *run = context;
    const four_step *job = run->job;
    const size_t first = stripe * stripe_bins(job);
    const size_t count = size_min(stripe_bins(job), job->size / 2 - first) + 1;
    return block_if(long_read_bins(job->line, run->ends, space->data, first, count) &&
                    reorder_stripe(job, stripe, space));
}

static bool put_bins(void *context, size_t stripe, workspace *space) {
    const grid *matrix = ((const grid_traversal *)context)->matrix;
    return grid_put_stripe(matrix, stripe, matrix->shape.column_bytes, space);
}

static bool load_bins(grid_traversal run, portion ends) {
    run.ends = &ends;
    const traversal over = {
        .read = read_bins,
        .write = put_bins,
        .context = &run,
        .blocks = grid_stripes(&run.matrix->shape),
        .reads_inlet = true,
        .buffer_bytes = stripe_bytes(run.job),
        .held_bytes = four_step_held_bytes(run.job),
    };
    return traversal_run(&over, &ends);
}

static bool fetch_samples(const void *context, size_t block, workspace *space) {
    const four_step *job = context;
    const slab part = four_step_slab(job, block);
    return grid_get_slab(&job->samples, &part, space->data, space);
}

bool folded_run(const four_step *job, const portion *ends) {
    const four_step real = with_real_rows(job);
    const four_step half = with_half_the_rows(job);
    const fftk_direction direction = job->line->direction;
    const grid_traversal stripes = {job, &job->samples, .direction = direction};
    const grid_traversal real_rows = {&real, &job->samples, .direction = direction};
    const grid_traversal half_rows = {&half, &job->samples, .direction = direction};
    portion shares[FOUR_STEP_TRAVERSALS];
    for (size_t i = 0; i < FOUR_STEP_TRAVERSALS; i++) {
        shares[i] = portion_share(ends, i, FOUR_STEP_TRAVERSALS);
    }
    if (job->line->kind == FFTK_R2C) {
        const long_result bins = {fetch_bins, job, stripe_bins(job), stripe_bytes(job),
                                  four_step_held_bytes(job)};
        return four_step_over_slabs(real_rows, four_step_read_samples, NULL, shares[0]) &&
               four_step_over_stripes(stripes, shares[1]) &&
               four_step_over_slabs(half_rows, four_step_get_slab, transform_rows, shares[2]) &&
               long_write(job->line, &bins, &shares[3]);
    }
    const long_result samples = {fetch_samples, &real, real.plan.slab_rows * job->plan.grid.columns,
                                 four_step_slab_bytes(&real), four_step_held_bytes(job)};
    return load_bins(stripes, shares[0]) &&
           four_step_over_slabs(half_rows, four_step_get_slab, transform_rows, shares[1]) &&
           four_step_over_stripes(stripes, shares[2]) &&
           long_write(job->line, &samples, &shares[3]);
}
