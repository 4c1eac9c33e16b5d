/* For the jobs that still write their own results, where an op gives a stream. */
#ifndef OPS_OLD_DELIVER_H
#define OPS_OLD_DELIVER_H

#include "data/run/rows.h"
#include "data/sink.h"

typedef struct {
    const char *path;
    sink_request request;
    bool as_json, for_terminal; /* of a table of results */
    stream **into;              /* or NULL: in place of a file, for the next job to read */
    const stream *signal;       /* or NULL: whose name and labels that gets */
} destination;

static inline storage_order old_order(const destination *target) {
    return target->into != NULL ? target->request.order : sink_file_order(&target->request);
}

bool old_sink_open(const destination *target, const layout *result, const resources *limits,
                   sink **opened);
bool old_produce(const destination *target, const layout *result, const resources *limits,
                 bool (*pour)(const void *context, sink *output), const void *context);
bool runner_write(const block_job *job, const layout *result, const destination *target,
                  const resources *limits);
bool rows_write(const row_job *job, const layout *result, size_t row_elements,
                const destination *target, const resources *limits);
bool stage_drain(stream *input, const destination *target);

typedef struct {
    bool (*fetch)(void *self, void *elements, size_t first, size_t count, size_t *got);
    void (*release)(void *self);
} old_methods;

bool source_wrap(stream **input, const stream *info, bool is_seekable, const old_methods *methods,
                 void *self, const resources *limits);

/* Gives a copy of a description another layout, and no label but a rate. */
void old_describe(stream *info, const layout *tensor, double rate);

#endif
