#include "ops/transform/out_of_core/cosine_line.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "ops/transform/factors.h"
#include "ops/transform/out_of_core/cosine_edges.h"

/* Each edge is one of about so many traversals. */
enum { TRAVERSALS = 6, BLOCKS_IN_BUDGET = 16, LEAST_BLOCK_REALS = 64 };

typedef struct {
    const operation *line;
    operation core;
    size_t parts; /* of an element of the line; each has a core of its own */
    size_t real_bytes, core_bytes;
    size_t block_reals; /* even */
    spool *cores;
    root_table roots;
} cosine_job;

/* Makes `length` values, a block at a time: the reals of one part's core, or the line's output. */
typedef struct {
    const cosine_job *job;
    const portion *ends;
    line_edge edge;
    size_t length, part;
} edge_traversal;

typedef struct {
    size_t first, count;
} span;

static span block_span(const edge_traversal *run, size_t block) {
    const size_t first = block * run->job->block_reals;
    return (span){first, size_min(run->job->block_reals, run->length - first)};
}

/* How many of the places come before `bound`, in their own direction. */
static ptrdiff_t count_before(places at, ptrdiff_t count, size_t bound) {
    const ptrdiff_t gap =
        at.step > 0 ? (ptrdiff_t)bound - at.first : at.first + 1 - (ptrdiff_t)bound;
    const ptrdiff_t step = labs(at.step);
    return gap <= 0 ? 0 : gap >= count * step ? count : (gap + step - 1) / step;
}

/* The part of a strand whose places `at` lie in the block. */
static strand clip(strand whole, places at, span block) {
    const ptrdiff_t low = count_before(at, whole.count, block.first);
    const ptrdiff_t high = count_before(at, whole.count, block.first + block.count);
    const ptrdiff_t skipped = low < high ? low : high;
    whole.line.first += skipped * whole.line.step;
    whole.core.first += skipped * whole.core.step;
    whole.count = labs(high - low);
    return whole;
}

static span covered(places at, ptrdiff_t count) {
    const ptrdiff_t reach = (count - 1) * at.step;
    return (span){(size_t)(at.first + (reach < 0 ? reach : 0)), (size_t)labs(reach) + 1};
}

static void twiddle(const edge_traversal *run, char *reals, span held) {
    const line_edge *edge = &run->edge;
    const unit_roots w = {&run->job->roots, run->job->core.direction};
    if (edge->root_step != 0) {
        multiply_by_twiddles(run->job->core.type, reals, held.count / 2, &w,
                             edge->first_root + held.first / 2 * edge->root_step, edge->root_step);
    }
}

/* Where a real is, among those of the core or of one part of the line that a buffer holds. */
static char *real_at(const cosine_job *job, char *buffer, span held, places at, size_t parts,
                     size_t part) {
    return buffer + (((size_t)at.first - held.first) * parts + part) * job->real_bytes;
}

static pump_result gather_core(void *context, size_t block, workspace *space) {
    const edge_traversal *run = context;
    const cosine_job *job = run->job;
    const span made = block_span(run, block);
    memset(space->data, 0, made.count * job->real_bytes);
    for (size_t i = 0; i < run->edge.count; i++) {
        const strand piece = clip(run->edge.strands[i], run->edge.strands[i].core, made);
        if (piece.count == 0) {
            continue;
        }
        const span read = covered(piece.line, piece.count);
        if (!inlet_read_placed(run->ends->in, run->ends->in_first, &job->line->axes[0].before,
                               space->spare, read.first, read.count)) {
            return PUMP_FAILED;
        }
        scale_reals(job->line->type.part, real_at(job, space->data, made, piece.core, 1, 0),
                    piece.core.step,
                    real_at(job, space->spare, read, piece.line, job->parts, run->part),
                    piece.line.step * (ptrdiff_t)job->parts, (size_t)piece.count, piece.weight);
    }
    twiddle(run, space->data, made);
    return PUMP_BLOCK;
}

static bool write_core(void *context, size_t block, workspace *space) {
    const edge_traversal *run = context;
    const cosine_job *job = run->job;
    const span made = block_span(run, block);
    return spool_write_at(job->cores, space->data,
                          run->part * job->core_bytes + made.first * job->real_bytes,
                          made.count * job->real_bytes);
}

static bool gather_strand(const edge_traversal *run, const strand *piece, size_t part, span made,
                          workspace *space) {
    const cosine_job *job = run->job;
    span read = covered(piece->core, piece->count);
    if (run->edge.root_step != 0) {
        read = (span){read.first - read.first % 2, size_round_up(read.first % 2 + read.count, 2)};
    }
    if (!spool_read_at(job->cores, space->spare,
                       part * job->core_bytes + read.first * job->real_bytes,
                       read.count * job->real_bytes)) {
        return false;
    }
    twiddle(run, space->spare, read);
    scale_reals(job->line->type.part,
                real_at(job, space->data, made, piece->line, job->parts, part),
                piece->line.step * (ptrdiff_t)job->parts,
                real_at(job, space->spare, read, piece->core, 1, 0), piece->core.step,
                (size_t)piece->count, piece->weight);
    return true;
}

static pump_result gather_output(void *context, size_t block, workspace *space) {
    const edge_traversal *run = context;
    const span made = block_span(run, block);
    bool done = true;
    memset(space->data, 0, made.count * dtype_size(run->job->line->type));
    for (size_t i = 0; i < run->edge.count; i++) {
        const strand piece = clip(run->edge.strands[i], run->edge.strands[i].line, made);
        for (size_t part = 0; done && piece.count > 0 && part < run->job->parts; part++) {
            done = gather_strand(run, &piece, part, made, space);
        }
    }
    return block_if(done);
}

static bool write_output(void *context, size_t block, workspace *space) {
    const edge_traversal *run = context;
    const span made = block_span(run, block);
    return outlet_write(run->ends->out, space->data, run->ends->out_first + made.first, made.count);
}

static bool traverse_edge(const cosine_job *job, bool is_exit, size_t part, portion ends) {
    const size_t core_reals = operation_input_elements(&job->core) *
                              (operation_input_type(&job->core).is_complex ? 2 : 1);
    edge_traversal run = {job, &ends, cosine_edge_of(job->line, is_exit),
                          is_exit ? operation_output_elements(job->line) : core_reals, part};
    const traversal over = {
        .read = is_exit ? gather_output : gather_core,
        .write = is_exit ? write_output : write_core,
        .context = &run,
        .blocks = size_ceil_div(run.length, job->block_reals),
        .writes_outlet = is_exit,
        .buffer_bytes = LONGEST_STEP * job->block_reals * dtype_size(job->line->type),
    };
    return traversal_run(&over, &ends);
}

static bool transform_part(const cosine_job *job, const long_plan *plan, size_t part,
                           portion ends) {
    const size_t offset = part * job->core_bytes;
    inlet in = {operation_input_type(&job->core), .file = job->cores, .file_offset = offset};
    const outlet out = {operation_output_type(&job->core), .file = job->cores,
                        .file_offset = offset};
    const portion entry = portion_share(&ends, 0, TRAVERSALS - 1);
    const portion core = {ends.limits, &in, &out,
                          .progress_before = entry.progress_before + entry.progress_share,
                          .progress_share = ends.progress_share - entry.progress_share};
    return traverse_edge(job, false, part, entry) && long_run(&job->core, plan, 1, &core);
}

static bool transform_line(const cosine_job *job, const long_plan *plan, portion ends) {
    const portion last = portion_share(&ends, TRAVERSALS - 1, TRAVERSALS);
    ends.progress_share -= last.progress_share;
    for (size_t part = 0; part < job->parts; part++) {
        if (!transform_part(job, plan, part, portion_share(&ends, part, job->parts))) {
            return false;
        }
    }
    return traverse_edge(job, true, 0, last);
}

bool cosine_line_run(const operation *line, const long_plan *plan, size_t lines,
                     const portion *ends) {
    const resources *limits = ends->limits;
    const size_t block_bytes = size_min(BLOCK_BYTES, limits->memory / BLOCKS_IN_BUDGET);
    cosine_job job = {
        .line = line,
        .core = cosine_core(line),
        .parts = line->type.is_complex ? 2 : 1,
        .real_bytes = dtype_size((dtype){line->type.part, false}),
        .block_reals = size_max(LEAST_BLOCK_REALS, block_bytes / dtype_size(line->type) / 2 * 2),
    };
    job.core_bytes = plan->core_bytes / job.parts;
    bool done = (roots_create(&job.roots, ROOTS_PER_POINT * line->axes[0].size) ||
                 report_no_memory(limits->report)) &&
                spool_open(plan->core_bytes, limits, &job.cores);
    for (size_t index = 0; done && index < lines; index++) {
        done = transform_line(&job, plan, portion_item(ends, line, index, lines));
    }
    spool_close(job.cores);
    roots_destroy(&job.roots);
    return done;
}
