#include "ops/transform/batches.h"

#include "base/checked.h"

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
    report progress = {.progress = job->items == 1 ? portion_progress : NULL, .context = &shown};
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

bool batches_run(const operation *item, size_t items, const portion *ends) {
    const size_t item_bytes = operation_peak_bytes(item);
    batches job = {item, ends, items, size_min(items, items_in_block(item_bytes, BLOCK_BYTES))};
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
