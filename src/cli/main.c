#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "cli/batch.h"
#include "cli/catalog.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/job.h"
#include "cli/process.h"

typedef enum { STATUS_OK, STATUS_DIFFERENT, STATUS_ERROR } exit_status;

static exit_status status_of(bool ok) {
    return ok ? STATUS_OK : STATUS_ERROR;
}

static progress_mode progress_for(const invocation *last, const general_options *general) {
    if (general->quiet) {
        return PROGRESS_NEVER;
    }
    if (!last->prints_to_screen) {
        return PROGRESS_ALWAYS;
    }
    /* A tensor is printed as it is computed, where the bar would be. */
    return last->op->writes <= WRITES_SIGNAL ? PROGRESS_NEVER : PROGRESS_IF_BOUNDED;
}

static exit_status run_chain(const chain *parsed, const resources *limits) {
    const general_options *general = &parsed->general;
    job_plan plan;
    console_configure(!general->quiet, PROGRESS_NEVER);
    if (!job_prepare(parsed, limits, &plan)) {
        return STATUS_ERROR;
    }
    console_configure(!general->quiet, progress_for(job_last(&plan), general));
    bool differs = false;
    const bool done = general->out_dir != NULL
                          ? batch_run(&plan, general->out_dir, &differs)
                          : job_run(&plan, NULL, general->output, &plan.limits, &differs);
    return done && differs ? STATUS_DIFFERENT : status_of(done);
}

/* argv[0] is the first command's name. */
static exit_status run_command(int argc, char **argv, isa in_use, report *problems) {
    arena lasting = {NULL};
    const resources limits = {.report = problems, .arena = &lasting};
    chain parsed;
    exit_status status = STATUS_OK;
    if (!chain_parse(argc, argv, &limits, &parsed)) {
        status = STATUS_ERROR;
    } else if (parsed.general.help) {
        help_command(parsed.topic);
    } else if (parsed.general.version) {
        help_version(in_use);
    } else {
        status = run_chain(&parsed, &limits);
    }
    arena_release(&lasting);
    return status;
}

/* `topic` is a command's name, or NULL. */
static bool show_help(const char *topic, report *problems) {
    if (topic == NULL) {
        help_overview();
        return true;
    }
    const op *which = catalog_find(topic, problems);
    if (which != NULL) {
        help_command(which);
    }
    return which != NULL;
}

static exit_status dispatch(int argc, char **argv, report *problems) {
    isa in_use = ISA_SCALAR;
    if (!process_select_isa(&in_use, problems)) {
        return STATUS_ERROR;
    }
    if (argc < 2) {
        return status_of(report_fail(problems, "no command given; 'fftk --help' lists them"));
    }
    const char *first = argv[1];
    if (help_is_asked(first)) {
        return status_of(show_help(argv[2], problems));
    }
    if (strcmp(first, "--version") == 0) {
        help_version(in_use);
        return STATUS_OK;
    }
    if (strcmp(first, "--completion") == 0) {
        return status_of(completion_print(argc > 2 ? argv[2] : "", problems));
    }
    return run_command(argc - 1, argv + 1, in_use, problems);
}

int main(int argc, char **argv) {
    report problems = {.warn = console_warn, .progress = console_progress};
    exit_status status = process_begin(&problems) ? dispatch(argc, argv, &problems) : STATUS_ERROR;
    console_clear();
    if (status != STATUS_ERROR && !process_end(&problems)) {
        status = STATUS_ERROR;
    }
    if (status == STATUS_ERROR && atomic_load(&problems.failed)) {
        console_error(NULL, problems.cause);
    }
    return (int)status;
}
