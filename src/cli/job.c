#include "cli/job.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/memo.h"
#include "cli/console.h"
#include "cli/folders.h"
#include "cli/host.h"
#include "cli/screen.h"
#include "data/files/output.h"
#include "data/files/overwrite.h"
#include "ops/every.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/several.h"

/* What the command writes, or NULL for a tensor. */
static const char *result_name(const invocation *call) {
    const output_kind kind = call->op->writes;
    if (kind <= WRITES_SIGNAL) {
        return NULL;
    }
    if (format_is_picture(call->format)) {
        return "a picture";
    }
    return kind == WRITES_PIXELS ? NULL : kind == WRITES_REPORT ? "a report" : "a table of results";
}

/* From here on, opening an input that the output may not replace fails the job. */
static bool guard_inputs(job_plan *plan) {
    const invocation *last = job_last(plan);
    overwrite *guard = arena_allocate(&plan->limits, 1, sizeof *guard);
    overwritten_file *files = arena_allocate(&plan->limits, MOST_OUTPUT_FILES, sizeof *files);
    if (guard == NULL || files == NULL) {
        return false;
    }
    *guard = (overwrite){.report = plan->limits.report,
                         .option = "--output",
                         .keeps_tables = call_keeps_tables(last),
                         .files = files};
    for (size_t i = 0; i < plan->count; i++) {
        const char *result = result_name(&plan->links[i]);
        guard->result = result != NULL ? result : guard->result;
    }
    plan->limits.overwrites = guard;
    const bool added = overwrite_add(guard, last->output, last->format);
    overwrite_sort(guard);
    return added;
}

static bool is_pipe(int number) {
    struct stat status;
    return fstat(number, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

static invocation describe_link(const chain *parsed, const arguments *link) {
    static const front_end front = {console_error, screen_measure, screen_guard};
    const general_options *general = &parsed->general;
    const bool is_last = link == chain_last(parsed);
    const bool prints = is_last && general->out_dir == NULL && output_is_standard(general->output);
    const op *which = link->op;
    return (invocation){
        .op = which,
        .kind = link->kind,
        .options = which->options != NULL ? options_of(&link->values, which->options) : NULL,
        .values = &link->values,
        .inputs = link->operands,
        .input_count = size_max(link->operand_count, 1),
        .front = &front,
        .output = is_last ? general->output : NULL,
        .is_last = is_last,
        .prints_to_screen = prints && isatty(STDOUT_FILENO),
        .writes_to_pipe = !is_last || (prints && is_pipe(STDOUT_FILENO)),
        .time_axis = NO_AXIS,
    };
}

static void destroy_tables(void *tables) {
    memo_destroy(tables);
}

/* A job that answers for many stretches or files sets up the same work each time. */
static bool prepare_to_repeat(const chain *parsed, job_plan *plan) {
    enum { IDLE_BYTES_EACH = 12 << 20, BUDGET_PARTS = 16 };
    bool repeats = parsed->general.out_dir != NULL;
    for (size_t i = 0; i < plan->count; i++) {
        repeats = repeats || several_are_given(&plan->links[i]) || every_is_asked(&plan->links[i]);
    }
    if (!repeats) {
        host_keep_chunks();
        return true;
    }
    const size_t idle_bytes = size_min((size_t)IDLE_BYTES_EACH * plan->limits.threads,
                                       plan->limits.memory / BUDGET_PARTS);
    host_keep_freed_memory(plan->limits.memory / BUDGET_PARTS / plan->limits.threads);
    plan->limits.tables = memo_create(idle_bytes);
    return (plan->limits.tables != NULL || report_no_memory(plan->limits.report)) &&
           arena_defer(&plan->limits, destroy_tables, plan->limits.tables);
}

bool job_prepare(const chain *parsed, const resources *limits, job_plan *plan) {
    const general_options *general = &parsed->general;
    *plan = (job_plan){parsed->count, arena_allocate(limits, parsed->count, sizeof *plan->links),
                       *limits};
    plan->limits.threads =
        host_fit_threads(general->threads != 0 ? (unsigned)general->threads : host_cpus(""));
    plan->limits.memory = general->memory != 0 ? general->memory : host_memory("") / 2;
    bool well = plan->links != NULL;
    for (size_t i = 0; well && i < plan->count; i++) {
        invocation *call = &plan->links[i];
        *call = describe_link(parsed, &parsed->links[i]);
        call->limits = plan->limits;
        const bool takes_folders =
            call->op->takes_many || call->op->joins_inputs || (i == 0 && general->out_dir != NULL);
        well = call_choose_format(call, call->is_last && general->out_dir != NULL) &&
               (!takes_folders || folders_expand(call, general->out_dir));
    }
    well = well && guard_inputs(plan) && prepare_to_repeat(parsed, plan);
    for (size_t i = 0; well && i < plan->count; i++) {
        plan->links[i].limits = plan->limits;
        well = call_read_like(&plan->links[i]);
    }
    return well;
}

static bool run_link(invocation *call) {
    const op *which = call->op;
    const bool has_several = several_are_given(call);
    if ((has_several || every_is_asked(call)) && format_is_picture(call->format)) {
        return call_fail(call, "%s a table; to draw it, add ': plot'",
                         has_several ? "several inputs make" : "--every makes");
    }
    if (which->open == NULL || (which->show != NULL && format_is_picture(call->format))) {
        return which->show(call);
    }
    stream *result = has_several ? several_open(call)
                                 : every_open(call, call->is_last && format_is_text(call->format));
    return result != NULL &&
           (call->is_last ? call_write(call, result) : call_hand_on(call, result, call + 1));
}

/* The links may all be at work at once, so each has an equal share of the budget. */
static bool run_links(const job_plan *plan, const char *const *input, const char *output,
                      resources limits, bool *differs) {
    invocation *links = arena_copy(&limits, plan->links, plan->count * sizeof *links);
    if (links == NULL) {
        return false;
    }
    invocation *last = &links[plan->count - 1];
    last->output = output;
    if (*input != NULL) {
        links->inputs = input;
        links->input_count = 1;
        links->folder_lengths = NULL;
        links->has_bad_input = false;
    }
    limits.memory /= plan->count;
    bool well = true;
    for (invocation *call = links; well && call <= last; call++) {
        call->limits = limits;
        well = run_link(call);
    }
    for (const invocation *call = links; well && call <= last; call++) {
        well = call_finish_inputs(call) && !call->has_bad_input;
    }
    if (differs != NULL) {
        *differs = last->differs;
    }
    return well;
}

bool job_run(const job_plan *plan, const char *input, const char *output, const resources *limits,
             bool *differs) {
    arena lasting = {NULL};
    resources own = *limits;
    own.arena = &lasting;
    const bool well = run_links(plan, &input, output, own, differs);
    arena_release(&lasting);
    return well;
}
