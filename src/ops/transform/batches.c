#include "ops/transform/batches.h"

#include <stdlib.h>

#include "base/checked.h"
#include "data/run/blocks.h"

enum { PIECE_BYTES = 2 << 20 };

typedef struct {
    const operation *item;
    const portion *ends;
    size_t items, per_block;
} batches;

/* A large block, whose threads share its reading and writing too. */
typedef struct {
    const portion *ends;
    char *elements;
    size_t first, count, element_size;
    const sink *to_allocate; /* may be NULL */
} shared_block;

static pump_result move_piece(const shared_block *whole, size_t piece, bool reading) {
    const size_t length = PIECE_BYTES / whole->element_size;
    const size_t first = whole->first + piece * length;
    const size_t count = size_min(length, whole->count - piece * length);
    char *const elements = whole->elements + piece * length * whole->element_size;
    size_t got = 0;
    return block_if(reading ? inlet_read(whole->ends->in, elements, first, count, &got)
                            : outlet_write(whole->ends->out, elements, first, count));
}

/* Writes to one file go one at a time, so a lone block would leave all threads but one idle at the
 * end. One of them does the slow half of that work now, while the others read. */
static pump_result read_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    const shared_block *whole = context;
    if (piece == 0 && whole->to_allocate != NULL) {
        sink_allocate(whole->to_allocate);
    }
    return move_piece(whole, piece, true);
}

static pump_result write_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    return move_piece(context, piece, false);
}

/* The pieces of a lone block are all the progress that there is to show. */
static bool move_in_pieces(const batches *job, shared_block whole, bool reading, unsigned threads) {
    const bool seeks =
        reading ? inlet_is_seekable(job->ends->in) : outlet_is_seekable(job->ends->out);
    const pump_job task = {
        .read = reading ? read_piece : write_piece,
        .blocks = size_ceil_div(whole.count, PIECE_BYTES / whole.element_size),
        .context = &whole,
    };
    portion shown = portion_share(job->ends, reading ? 0 : 2, 3);
    const bool is_shown = job->items == 1 && job->ends->progress_share != 0;
    report progress = {.progress = is_shown ? portion_progress : NULL, .context = &shown};
    return pump_run(&task, &(resources){.threads = seeks ? threads : 1, .report = &progress});
}

static pump_result read_items(void *context, size_t block, workspace *space) {
    const batches *job = context;
    inlet *in = job->ends->in;
    const size_t length = operation_input_elements(job->item);
    const size_t first = job->ends->in_first + block * job->per_block * length;
    space->items = size_min(job->per_block, job->items - block * job->per_block);
    const bool allocates = job->items == 1 && space->threads > 1 && inlet_is_seekable(in);
    const shared_block whole = {job->ends,
                                space->data,
                                first,
                                space->items * length,
                                dtype_size(in->type),
                                allocates ? job->ends->out->output : NULL};
    if (job->items != LENGTH_UNKNOWN && whole.count * whole.element_size > PIECE_BYTES) {
        return block_if(move_in_pieces(job, whole, true, space->threads));
    }
    size_t got = 0;
    if (!inlet_read(in, space->data, first, whole.count, &got)) {
        return PUMP_FAILED;
    }
    space->items = got / length;
    return space->items == 0 ? PUMP_END : PUMP_BLOCK;
}

static bool compute_items(void *context, size_t block, workspace *space) {
    (void)block;
    return operation_apply(((const batches *)context)->item, space->items, space);
}

static bool write_items(void *context, size_t block, workspace *space) {
    const batches *job = context;
    const outlet *out = job->ends->out;
    const size_t length = operation_output_elements(job->item);
    const size_t first = job->ends->out_first + block * job->per_block * length;
    const shared_block whole = {
        job->ends, space->data, first, space->items * length, dtype_size(out->type), NULL};
    if (whole.count * whole.element_size > PIECE_BYTES) {
        return move_in_pieces(job, whole, false, space->threads);
    }
    return outlet_write(out, space->data, first, whole.count);
}

static size_t items_per_block(const operation *item, size_t items) {
    return size_min(items, items_in_block(operation_peak_bytes(item), BLOCK_BYTES));
}

bool batches_run(const operation *item, size_t items, const portion *ends) {
    const size_t item_bytes = operation_peak_bytes(item);
    batches job = {item, ends, items, items_per_block(item, items)};
    const traversal over = {
        .read = read_items,
        .compute = compute_items,
        .write = write_items,
        .context = &job,
        .blocks = items == LENGTH_UNKNOWN ? SIZE_MAX : size_ceil_div(items, job.per_block),
        .reads_inlet = true,
        .writes_outlet = true,
        .buffer_bytes = job.per_block * item_bytes,
        .worker_bytes = operation_memory(item, job.per_block),
    };
    return traversal_run(&over, ends);
}

typedef struct {
    batches job;
    portion ends;
    block_job blocks;
    workspace spaces[]; /* one for each worker */
} shown_batches;

static pump_result make_block(void *context, job_block *work) {
    shown_batches *all = context;
    workspace *space = &all->spaces[work->worker];
    space->data = work->in;
    space->spare = work->out;
    const pump_result read = read_items(&all->job, work->first / all->job.per_block, space);
    if (read != PUMP_BLOCK) {
        return read;
    }
    const size_t length = operation_output_elements(all->job.item);
    const bool is_last = work->first + space->items == all->job.items;
    const bool well = (!is_last || inlet_read_rest(all->ends.in)) &&
                      operation_apply(all->job.item, space->items, space) &&
                      outlet_prepare(all->ends.out, space->data, space->items * length);
    work->result = space->data;
    work->result_first = work->first * length;
    work->result_count = space->items * length;
    return block_if(well);
}

static size_t first_result(const void *context, size_t item) {
    return size_mul(item, operation_output_elements(((const shown_batches *)context)->job.item));
}

static void release_spaces(void *state) {
    const shown_batches *all = state;
    for (unsigned worker = 0; worker < all->blocks.team.workers; worker++) {
        free(all->spaces[worker].scratch);
    }
}

static void plan_blocks(shown_batches *all) {
    const batches *job = &all->job;
    const size_t item_bytes = operation_peak_bytes(job->item);
    all->blocks = (block_job){
        .units = job->items,
        .block_units = job->per_block,
        .in.each = item_bytes,
        .out.each = item_bytes,
        .worker_bytes =
            operation_memory(job->item, job->per_block) - 2 * job->per_block * item_bytes,
        .shares_blocks = true,
        .read = make_block,
        .context = all,
    };
    (void)runner_plan(&all->blocks, all->ends.limits); /* the route has checked the budget */

    /* A reader that went to and fro among large items would have them computed again and again. */
    const bool are_too_many = item_bytes > PIECE_BYTES && job->items > all->blocks.team.workers;
    if (are_too_many || !inlet_is_seekable(all->ends.in)) {
        all->blocks.ordered_read = all->blocks.is_serial = true;
        all->blocks.shares_blocks = item_bytes > BLOCK_BYTES;
        (void)runner_plan(&all->blocks, all->ends.limits);
    }
}

bool batches_show(stream *self, const operation *item, size_t items, const portion *ends) {
    static const stream_methods methods = {.release = release_spaces};
    self->access = ACCESS_IN_ORDER; /* so that it is not settled */
    shown_batches *all =
        stream_wrap(self, &methods, sizeof *all + ends->limits->threads * sizeof(workspace));
    if (all == NULL) {
        return false;
    }
    all->ends = *ends;
    all->job = (batches){item, &all->ends, items, items_per_block(item, items)};
    plan_blocks(all);
    for (unsigned worker = 0; worker < all->blocks.team.workers; worker++) {
        all->spaces[worker] =
            (workspace){.threads = all->blocks.team.threads_each, .report = ends->limits->report};
    }
    return blocks_show(self, &all->blocks, first_result);
}

size_t batches_ready(const operation *item, size_t items, const inlet *in, size_t position) {
    const size_t arrived = stream_ready(in->input);
    const size_t count = items_per_block(item, items);
    const size_t taken = count * (in->period != 0 ? in->period : operation_input_elements(item));
    const size_t made = count * operation_output_elements(item);
    return arrived == SIZE_MAX ? SIZE_MAX
                               : size_add(size_round_up(position, made) - position,
                                          size_mul(arrived / taken, made));
}
