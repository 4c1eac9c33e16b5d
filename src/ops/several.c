#include "ops/several.h"

#include "base/arena.h"
#include "base/text.h"
#include "ops/every.h"
#include "ops/inputs.h"
#include "ops/table_join.h"
#include "ops/trials.h"

typedef struct {
    invocation *call;
    table_join *rows;
} survey;

bool several_are_given(const invocation *call) {
    return call->op->joins_inputs && (call->input_count > 1 || call->folder_lengths != NULL);
}

static stream *open_file(trial *own) {
    own->call.inputs += own->index;
    own->call.input_count = 1;
    return every_open(&own->call, false);
}

static void pass_warning(const trial *own, const char *line) {
    report_warn(((const survey *)own->context)->call->limits.report, "%s", line);
}

static void add_file(const trial *own, stream *table) {
    const survey *all = own->context;
    report *outer = all->call->limits.report;
    const report *problems = own->call.limits.report;
    if (table == NULL && !problems->is_unanswered) {
        own->call.front->complain(*own->call.inputs, problems->cause);
        all->call->has_bad_input = true;
    } else if (!table_join_add(all->rows, (double)own->index + 1, table)) {
        report_record(outer, "%s", problems->cause);
    } else if (table == NULL) {
        report_warn(outer, "%s", problems->cause);
    }
    report_progress(outer, own->index + 1, all->call->input_count);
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
    const char *const *names = printable_names(call);
    survey all = {call, table_join_create(limits, "file", NULL)};
    const invocation model = *call; /* which no trial changes while others copy it */
    const trials_job job = {call->input_count, open_file, pass_warning, add_file, &all};
    if (names == NULL || all.rows == NULL || !trials_run(&model, &job) || all.rows->rows == 0) {
        return NULL;
    }
    return all.rows->columns > 1 ? table_join_finish(all.rows, "the inputs", names)
                                 : call_failure(call, "none of the inputs has an answer");
}
