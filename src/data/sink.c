#include "data/sink.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/group.h"
#include "data/files/output.h"
#include "data/files/spool.h"
#include "data/sink_losses.h"
#include "data/sink_plan.h"
#include "data/stream.h"
#include "data/views/reorder.h"
#include "data/writer.h"

/* Up to this many interleaved signals go straight to their places in a seekable file. */
enum { FEW_SIGNALS = 16 };

struct sink {
    sink_plan plan;
    layout delivered;
    resources limits;
    const char *name;
    const stream *source;
    output_file *output;      /* NULL for a sink that is a function */
    output_file *description; /* the second file of a pair, or NULL */
    writer *writer;           /* NULL while the file's layout waits for the end of a stream */
    spool *parked;            /* converted elements in the delivered order, until the commit */
    bool scatters;
    size_t appended;
    atomic_size_t received;
    sink_losses losses;
};

static bool open_writer(sink *output) {
    const writer model = {.layout = sink_plan_layout(&output->plan, &output->delivered),
                          .delivered = output->delivered,
                          .labels = &output->plan.labels,
                          .splits_pairs = output->plan.splits_pairs,
                          .request = &output->plan.request,
                          .output = output->output,
                          .limits = &output->limits};
    return model.request->format->create(&model, &output->writer);
}

static bool format_waits(const sink *output) {
    const file_format *format = output->plan.request.format;
    const layout tensor = sink_plan_layout(&output->plan, &output->delivered);
    return format->waits_for_length != NULL && format->waits_for_length(&tensor);
}

static bool changes_order(const sink *output) {
    return output->delivered.order != output->plan.order &&
           layout_order_matters(&output->delivered);
}

static bool choose_route(sink *output) {
    const layout *delivered = &output->delivered;
    if (!layout_is_known(delivered)) {
        const bool is_image = (output->plan.request.format->family & FAMILY_IMAGE) != 0;
        const bool waits = is_image ||
                           (delivered->rank > 1 && delivered->order != output->plan.order) ||
                           format_waits(output);
        return waits ? spool_open(0, &output->limits, &output->parked) : open_writer(output);
    }
    const size_t bytes = size_mul(layout_elements(delivered), dtype_size(output->plan.written));
    if (bytes > PTRDIFF_MAX) {
        return report_fail(output->limits.report, "%s: the shape %s is too large", output->name,
                           layout_shape_text(delivered).text);
    }
    if (!open_writer(output)) {
        return false;
    }
    if (!changes_order(output)) {
        return true;
    }
    output->scatters = output->writer->is_seekable && delivered->rank == 2 &&
                       layout_slice_elements(delivered) <= FEW_SIGNALS;
    return output->scatters || spool_open(bytes, &output->limits, &output->parked);
}

static bool open_files(sink *output, const char *path) {
    report *problems = output->limits.report;
    const file_format *format = output->plan.request.format;
    if (output->limits.group != NULL) {
        return output_open_shared(path, &output->limits, &output->output);
    }
    if (format->family != FAMILY_PAIR) {
        return output_open(path, problems, &output->output);
    }
    if (output_is_standard(path)) {
        return report_fail(problems, "--to %s writes two files; name one with --output",
                           format->name);
    }
    char *data = pair_path(path, format, PAIR_DATA);
    char *description = pair_path(path, format, PAIR_DESCRIPTION);
    const bool opened = data == NULL || description == NULL
                            ? report_no_memory(problems)
                            : (format->may_replace_description == NULL ||
                               format->may_replace_description(description, &output->limits)) &&
                                  output_open(data, problems, &output->output) &&
                                  output_open(description, problems, &output->description);
    free(data);
    free(description);
    return opened;
}

/* NULL if there is no memory. */
static sink *create(const char *name, const stream *source) {
    sink *output = calloc(1, sizeof *output);
    if (output == NULL) {
        (void)report_no_memory(source->limits->report);
        return NULL;
    }
    output->delivered = source->layout;
    output->limits = *source->limits;
    output->name = name;
    output->source = source;
    return output;
}

bool sink_open(const char *path, const sink_request *request, const stream *source, sink **opened) {
    sink *output = create(path_is_standard(path) ? "standard output" : path, source);
    if (output == NULL ||
        !sink_plan_make(output->name, request, source, &source->layout, &output->plan) ||
        !open_files(output, path) || !choose_route(output)) {
        sink_abandon(output);
        return false;
    }
    *opened = output;
    return true;
}

typedef struct {
    writer base;
    sink_function *put;
    void *context;
} function_writer;

static bool call_function(writer *base, const void *elements, size_t first, size_t count) {
    const function_writer *self = (function_writer *)base;
    return self->put(self->context, elements, first, count);
}

bool sink_open_function(sink_function *put, void *context, const stream *source, sink **opened) {
    const layout *tensor = &source->layout;
    const writer model = {.put = call_function, .is_seekable = true, .limits = source->limits};
    sink *output = create(source->name, source);
    function_writer *own =
        output == NULL ? NULL : writer_create(&model, sizeof *own, &output->writer);
    if (own == NULL) {
        sink_abandon(output);
        return false;
    }
    own->put = put;
    own->context = context;
    output->plan.request.format = &no_format;
    output->plan.taken_as = output->plan.written = tensor->type;
    output->plan.order = tensor->order;
    *opened = output;
    return true;
}

size_t sink_received(const sink *output) {
    return atomic_load(&output->received);
}

bool sink_check_room(const sink *output, size_t spool_bytes) {
    const size_t bytes =
        !layout_is_known(&output->delivered)
            ? 0
            : layout_elements(&output->delivered) * dtype_size(output->plan.written);
    const size_t spools = output->parked == NULL                                  ? 0
                          : output->writer != NULL && output->writer->is_seekable ? 1
                                                                                  : 2;
    const size_t copies =
        spools + (output->output != NULL && output_shares_spool_disk(output->output));
    return spool_check_room(size_add(spool_bytes, size_mul(copies, bytes)), &output->limits);
}

void sink_allocate(const sink *output) {
    if (output->output != NULL) {
        output_allocate(output->output);
    }
}

void sink_allocate_on_disk(const sink *output) {
    if (output->output != NULL) {
        output_allocate_on_disk(output->output);
    }
}

bool sink_is_seekable(const sink *output) {
    return layout_is_known(&output->delivered) &&
           (output->parked != NULL || output->writer->is_seekable);
}

bool sink_make_seekable(sink *output) {
    const size_t bytes = layout_elements(&output->delivered) * dtype_size(output->plan.written);
    return sink_is_seekable(output) || spool_open(bytes, &output->limits, &output->parked);
}

static bool put(void *context, const void *elements, size_t first, size_t count) {
    const sink *output = context;
    const size_t parts = output->plan.splits_pairs ? 2 : 1;
    return output->writer->put(output->writer, elements, first * parts, count * parts);
}

static bool scatter(sink *output, const void *elements, size_t first, size_t count) {
    layout rows = output->delivered;
    rows.type = output->plan.written;
    rows.order = output->plan.order;
    return reorder_stretch(&rows, &(reorder_ends){NULL, put, output}, (void *)elements, first,
                           count, output->limits.report);
}

static bool route(sink *output, const void *elements, size_t first, size_t count) {
    const size_t size = dtype_size(output->plan.written);
    if (output->parked != NULL) {
        return spool_write_at(output->parked, elements, first * size, count * size);
    }
    return output->scatters ? scatter(output, elements, first, count)
                            : put(output, elements, first, count);
}

bool sink_write_at(sink *output, const void *elements, size_t first, size_t count) {
    const sink_plan *plan = &output->plan;
    if (size_add(first, count) > layout_elements(&output->delivered)) {
        return report_fail(output->limits.report, "internal error: a write past the tensor's end");
    }
    atomic_fetch_add(&output->received, count);
    if (plan->request.part == PART_WHOLE && dtype_equal(plan->written, plan->taken_as)) {
        return count == 0 || route(output, elements, first, count);
    }
    char *chunk = stream_chunk(&output->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t done = 0, step = 0; well && done < count; done += step) {
        step = size_min(count - done, CHUNK_BYTES / dtype_size(plan->written));
        const char *from = (const char *)elements + done * dtype_size(plan->taken_as);
        convert_losses losses = {0};
        sink_plan_convert(plan, plan->written, chunk, from, step, &losses);
        sink_losses_add(&output->losses, plan, from, step, &losses);
        well = route(output, chunk, first + done, step);
    }
    free(chunk);
    return well;
}

bool sink_write(sink *output, const void *elements, size_t count) {
    const size_t first = output->appended;
    output->appended += count;
    return sink_write_at(output, elements, first, count);
}

typedef struct {
    sink *output;
    const spool *from;
} unparking;

static bool read_parked(void *context, void *elements, size_t first, size_t count) {
    const unparking *job = context;
    const size_t size = dtype_size(job->output->plan.written);
    return spool_read_at(job->from, elements, first * size, count * size);
}

static bool write_parked(void *context, const void *elements, size_t first, size_t count) {
    return route(((unparking *)context)->output, elements, first, count);
}

static bool copy_parked(unparking *job) {
    char *chunk = stream_chunk(&job->output->limits, CHUNK_BYTES);
    const size_t total = layout_elements(&job->output->delivered);
    bool well = chunk != NULL;
    for (size_t done = 0, step = 0; well && done < total; done += step) {
        step = size_min(total - done, CHUNK_BYTES / dtype_size(job->output->plan.written));
        well = read_parked(job, chunk, done, step) && write_parked(job, chunk, done, step);
    }
    free(chunk);
    return well;
}

/* Empties the parked spool into the writer or, to reverse it for a writer that cannot seek, into
 * a new one. */
static bool unpark(sink *output, bool reverses) {
    spool *from = output->parked;
    unparking job = {output, from};
    layout tensor = output->delivered;
    tensor.type = output->plan.written;
    output->parked = NULL;
    const bool moved =
        !reverses ? copy_parked(&job)
                  : (output->writer->is_seekable ||
                     spool_open(spool_size(from), &output->limits, &output->parked)) &&
                        reorder_tensor(&tensor, &(reorder_ends){read_parked, write_parked, &job},
                                       &output->limits);
    spool_close(from);
    return moved;
}

static bool complete(sink *output) {
    const size_t received = atomic_load(&output->received);
    const char *name = output->name;
    layout_settle(&output->delivered, received);
    if (received != layout_elements(&output->delivered)) {
        return report_fail(output->limits.report, "%s: internal error: %zu elements for shape %s",
                           name, received, layout_shape_text(&output->delivered).text);
    }
    if (output->writer == NULL) {
        const sink_request request = output->plan.request; /* checked again, with the whole shape */
        if (!sink_plan_make(name, &request, output->source, &output->delivered, &output->plan) ||
            !open_writer(output)) {
            return false;
        }
    }
    if ((changes_order(output) && output->parked != NULL && !unpark(output, true)) ||
        (output->parked != NULL && !unpark(output, false))) {
        return false;
    }
    output->writer->layout = sink_plan_layout(&output->plan, &output->delivered);
    return output->writer->finish(output->writer) &&
           (output->description == NULL ||
            output->plan.request.format->describe(output->writer, output->description));
}

/* Each rank of a group has counted its own elements. */
static bool add_up_counts(sink *output) {
    size_t sums[MOST_SUMS] = {output->received, output->losses.lost, output->losses.gross};
    const bool met = group_meet(output->limits.group, 0, sums);
    output->received = sums[0];
    output->losses.lost = sums[1];
    output->losses.gross = sums[2];
    return met;
}

bool sink_commit(sink *output) {
    report *problems = output->limits.report;
    bool done = add_up_counts(output) &&
                sink_losses_check(&output->losses, &output->plan, output->name,
                                  atomic_load(&output->received), problems) &&
                complete(output) && group_meet(output->limits.group, 0, NULL);
    if (done) {
        sink_losses_warn(&output->losses, &output->plan, output->name, problems);
        done = output->description != NULL
                   ? output_commit_both(output->output, output->description)
                   : output->output == NULL || output_commit(output->output);
        output->output = output->description = NULL;
    }
    sink_abandon(output);
    return done;
}

bool sink_finish(sink *output, bool well) {
    if (well) {
        return sink_commit(output);
    }
    sink_abandon(output);
    return false;
}

void sink_abandon(sink *output) {
    if (output != NULL) {
        writer_close(output->writer);
        spool_close(output->parked);
        output_abandon(output->output);
        output_abandon(output->description);
        free(output);
    }
}
