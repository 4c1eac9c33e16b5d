#include "ops/old/deliver.h"

#include "data/drain.h"
#include "data/store.h"
#include "formats/catalog.h"

static stream *describe(const destination *target, const layout *result, const resources *limits) {
    const stream *signal = target->signal;
    stream *made = stream_create(signal != NULL ? signal->name : "an intermediate result", limits);
    if (made != NULL) {
        made->layout = *result;
    }
    if (made != NULL && signal != NULL && signal->layout.rank == result->rank) {
        made->labels = signal->labels;
        made->origin = signal->origin;
    }
    return made;
}

bool old_sink_open(const destination *target, const layout *result, const resources *limits,
                   sink **opened) {
    const stream *made = describe(target, result, limits);
    return made != NULL && sink_open(target->path, &target->request, made, opened);
}

typedef struct {
    bool (*pour)(const void *context, sink *output);
    const void *context;
} producer;

static bool pour_produced(stream *self, sink *output) {
    const producer *job = self->state;
    return job->pour(job->context, output);
}

bool stage_drain(stream *input, const destination *target) {
    if (target->into == NULL) {
        return stream_drain(input, target->path, &target->request);
    }
    *target->into = input;
    const sink_request part = {.format = &npy_format, .part = target->request.part};
    return stream_settle(input) && (part.part == PART_WHOLE || stream_as_written(input, &part));
}

bool old_produce(const destination *target, const layout *result, const resources *limits,
                 bool (*pour)(const void *context, sink *output), const void *context) {
    static const stream_methods methods = {.pour = pour_produced};
    stream *made = describe(target, result, limits);
    producer *job = made == NULL ? NULL : stream_wrap(made, &methods, sizeof *job);
    if (job == NULL) {
        return false;
    }
    *job = (producer){pour, context};
    made->access = ACCESS_POURED;
    return stage_drain(made, target);
}

typedef struct {
    const block_job *blocks;
    const row_job *rows;
    size_t row_elements;
    const resources *limits;
} old_job;

static bool pour_job(const void *context, sink *output) {
    const old_job *job = context;
    return job->blocks != NULL ? runner_pour(job->blocks, output, job->limits)
                               : rows_pour(job->rows, job->row_elements, output, job->limits);
}

bool runner_write(const block_job *job, const layout *result, const destination *target,
                  const resources *limits) {
    return old_produce(target, result, limits, pour_job, &(old_job){job, NULL, 0, limits});
}

bool rows_write(const row_job *job, const layout *result, size_t row_elements,
                const destination *target, const resources *limits) {
    return old_produce(target, result, limits, pour_job,
                       &(old_job){NULL, job, row_elements, limits});
}

typedef struct {
    const old_methods *methods;
    void *self;
} old_state;

static bool fetch_old(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const old_state *old = self->state;
    return old->methods->fetch(old->self, elements, first, count, got);
}

static void release_old(void *state) {
    const old_state *old = state;
    if (old->methods->release != NULL) {
        old->methods->release(old->self);
    }
}

bool source_wrap(stream **input, const stream *info, bool is_seekable, const old_methods *methods,
                 void *self, const resources *limits) {
    static const stream_methods adapted = {.fetch = fetch_old, .release = release_old};
    old_state old = {methods, self};
    stream *made = stream_create(info->name, limits);
    old_state *state = made == NULL ? NULL : stream_wrap(made, &adapted, sizeof *state);
    if (state == NULL) {
        release_old(&old);
        return false;
    }
    *state = old;
    made->layout = info->layout;
    made->labels = info->labels;
    made->origin = info->origin;
    made->access = is_seekable ? ACCESS_ANYWHERE : ACCESS_IN_ORDER;
    stream *wrapped = *input;
    *input = made;
    return wrapped == NULL || stream_keep(made, wrapped);
}

void old_describe(stream *info, const layout *tensor, double rate) {
    const axis_label time = info->labels.axes[info->layout.rank - 1];
    info->layout = *tensor;
    info->labels = (tensor_labels){0};
    info->labels.axes[tensor->rank - 1] = axis_rate(&time) == rate ? time : axis_of_time(rate);
}
