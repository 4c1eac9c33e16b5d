#include "ops/several.h"

#include "base/arena.h"
#include "base/checked.h"
#include "base/team.h"
#include "base/text.h"
#include "base/turns.h"
#include "data/store.h"
#include "ops/every.h"
#include "ops/inputs.h"
#include "ops/table_join.h"

enum { MOST_WORKERS = 16, LEAST_WORKER_BYTES = 64 << 20 };

typedef struct {
    invocation *call;
    unsigned workers;
    table_join *rows;
    turns order;
    bool has_bad_input;
} survey;

bool several_are_given(const invocation *call) {
    return call->op->joins_inputs && (call->input_count > 1 || call->folder_lengths != NULL);
}

static void pass_warning(void *outer, const char *line) {
    report_warn(outer, "%s", line);
}

static void measure_file(void *context, size_t index, unsigned worker) {
    (void)worker;
    survey *all = context;
    report *outer = all->call->limits.report;
    report problems = {.warn = pass_warning, .context = outer, .temporaries = outer->temporaries};
    arena lasting = {NULL};
    invocation part = *all->call;
    part.inputs += index;
    part.input_count = 1;
    part.limits.report = &problems;
    part.limits.arena = &lasting;
    part.limits.threads /= all->workers;
    part.limits.memory /= all->workers;
    stream *table = atomic_load(&outer->failed) ? NULL : every_open(&part, false);
    const bool is_answered = table != NULL && stream_settle(table) && call_finish_inputs(&part);

    turns_wait(&all->order, index);
    if (!atomic_load(&outer->failed)) {
        if (!is_answered && !problems.is_unanswered) {
            part.front->complain(*part.inputs, problems.cause);
            all->has_bad_input = true;
        } else if (!table_join_add(all->rows, (double)index + 1, is_answered ? table : NULL)) {
            report_record(outer, "%s", problems.cause);
        } else if (!is_answered) {
            report_warn(outer, "%s", problems.cause);
        }
        report_progress(outer, index + 1, all->call->input_count);
    }
    turns_pass(&all->order);
    arena_release(&lasting);
}

/* A name may hold anything, but must not break a line or command a terminal. */
static const char *const *printable_names(const invocation *call) {
    char **names = (char **)arena_allocate(&call->limits, call->input_count, sizeof *names);
    for (size_t i = 0; names != NULL && i < call->input_count; i++) {
        names[i] = arena_text(&call->limits, "%s", call->inputs[i]);
        if (names[i] == NULL) {
            return NULL;
        }
        text_mask(names[i]);
    }
    return (const char *const *)names;
}

stream *several_open(invocation *call) {
    const resources *limits = &call->limits;
    if (call->previous != NULL) {
        return call_failure(call, "%s takes several inputs only as the first link of a chain",
                            call->op->name);
    }
    const size_t most = size_min(MOST_WORKERS, size_max(limits->memory / LEAST_WORKER_BYTES, 1));
    const char *const *names = printable_names(call);
    survey all = {.call = call,
                  .workers = (unsigned)size_min(size_min(limits->threads, call->input_count), most),
                  .rows = table_join_create(limits, "file", NULL),
                  .order = TURNS_AT_START};
    if (names == NULL || all.rows == NULL) {
        return NULL;
    }
    team_run(all.workers, call->input_count, measure_file, &all);
    turns_destroy(&all.order);
    call->has_bad_input = call->has_bad_input || all.has_bad_input;
    if (atomic_load(&limits->report->failed) || all.rows->rows == 0) {
        return NULL;
    }
    return all.rows->columns > 1 ? table_join_finish(all.rows, "the inputs", names)
                                 : call_failure(call, "none of the inputs has an answer");
}
