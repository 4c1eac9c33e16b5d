#include "data/drain.h"

#include <stdlib.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/sink_losses.h"
#include "data/store.h"
#include "data/views/view.h"

bool stream_pour(stream *self, sink *output) {
    const layout *tensor = &self->layout;
    if (self->methods->pour != NULL && self->position == 0) {
        return layout_elements(tensor) == 0 || layout_slice_elements(tensor) == 0 ||
               self->methods->pour(self, output);
    }
    const row_job copy = {.inputs = {{self, tensor->type, 1}}, .rows = layout_elements(tensor)};
    return layout_slice_elements(tensor) == 0 || rows_pour(&copy, 1, output, self->limits);
}

/* Formats of signals have time as their last axis. */
static bool put_time_last(stream *self, const file_format *format) {
    const size_t time = labels_time_axis(&self->labels, self->layout.rank);
    return !format->has_time_last || time == NO_AXIS ||
           stream_move_axis(self, time, self->layout.rank - 1);
}

/* What can be read anywhere is brought into the file's order as it is read. The sink would have to
 * spool it first. */
static bool take_file_order(stream *self, const sink_request *request) {
    return self->access != ACCESS_ANYWHERE || self->limits->group != NULL ||
           !layout_order_matters(&self->layout) ||
           stream_reorder_later(self, sink_file_order(request));
}

bool stream_drain(stream *self, const char *path, const sink_request *request) {
    sink *output = NULL;
    return put_time_last(self, request->format) && take_file_order(self, request) &&
           sink_open(path, request, self, &output) &&
           sink_finish(output, stream_pour(self, output) && stream_finish(self));
}

bool stream_pour_through(stream *self, sink_function *put, void *context) {
    sink *output = NULL;
    const bool well = sink_open_function(put, context, self, &output) && stream_pour(self, output);
    if (well) {
        layout_settle(&self->layout, sink_received(output));
    }
    sink_abandon(output);
    return well;
}

typedef struct {
    sink_plan plan;
    sink_losses losses;
    atomic_size_t converted;
} conversion;

static bool fetch_converted(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    conversion *state = self->state;
    const sink_plan *plan = &state->plan;
    const size_t most = CHUNK_BYTES / dtype_size(plan->taken_as);
    char *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    *got = 0;
    for (size_t fetched = most; well && fetched == most && *got < count; *got += fetched) {
        well = stream_fetch(self->inner, self->inner->layout.type, chunk, first + *got,
                            size_min(count - *got, most), &fetched);
        if (well) {
            convert_losses losses = {0};
            sink_plan_convert(plan, plan->written,
                              (char *)elements + *got * dtype_size(plan->written), chunk, fetched,
                              &losses);
            sink_losses_add(&state->losses, plan, chunk, fetched, &losses);
        }
    }
    atomic_fetch_add(&state->converted, *got);
    free(chunk);
    return well;
}

static bool finish_converted(stream *self) {
    conversion *state = self->state;
    report *problems = self->limits->report;
    if (!sink_losses_check(&state->losses, &state->plan, self->name, atomic_load(&state->converted),
                           problems)) {
        return false;
    }
    sink_losses_warn(&state->losses, &state->plan, self->name, problems);
    return true;
}

static bool split_pairs(stream *self) {
    if (!stream_reorder(self, ORDER_C)) {
        return false;
    }
    layout tensor = self->layout;
    tensor.shape[tensor.rank++] = 2;
    if (!stream_unpair(self, &tensor)) {
        return false;
    }
    self->labels = self->inner->labels;
    return true;
}

bool stream_as_written(stream *self, const sink_request *request) {
    static const stream_methods methods = {.fetch = fetch_converted, .finish = finish_converted};
    const file_format *format = request->format;
    sink_plan plan;
    if (!sink_plan_make(self->name, request, self, &self->layout, &plan)) {
        return false;
    }
    if (request->part != PART_WHOLE || !dtype_equal(plan.written, self->layout.type)) {
        conversion *state = stream_wrap(self, &methods, sizeof *state);
        if (state == NULL) {
            return false;
        }
        state->plan = plan;
        self->layout.type = plan.written;
        self->labels = plan.labels;
    }
    for (axis_label *axis = self->labels.axes; axis < self->labels.axes + MAX_RANK; axis++) {
        axis->span = axis->per != 0 ? axis->span : 0; /* no file holds the mean of uneven steps */
    }
    self->origin = (stream_origin){format, format->name, plan.written, plan.order};
    return !plan.splits_pairs || !format->has_shape || split_pairs(self);
}
