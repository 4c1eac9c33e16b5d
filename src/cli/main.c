#include <stdlib.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/catalog.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/prepare.h"
#include "cli/process.h"
#include "signal/plan_cache.h"

typedef enum { STATUS_OK, STATUS_DIFFERENT, STATUS_ERROR } exit_status;

static exit_status status_of(bool ok) {
    return ok ? STATUS_OK : STATUS_ERROR;
}

static progress_mode progress_for(const command *which, const settings *options) {
    if (options->quiet) {
        return PROGRESS_NEVER;
    }
    if (!prints_to_terminal(options)) {
        return PROGRESS_ALWAYS;
    }
    /* A tensor is printed as it is computed, where the bar would be. */
    return which->writes == WRITES_TENSOR ? PROGRESS_NEVER : PROGRESS_IF_BOUNDED;
}

static exit_status run_parsed(const command *which, const arguments *parsed, report *problems) {
    console_configure(!parsed->options.quiet, progress_for(which, &parsed->options));
    invocation call;
    if (!invocation_prepare(which, parsed, problems, &call)) {
        return STATUS_ERROR;
    }
    call.limits.plans = plan_cache_create();
    if (call.limits.plans == NULL) {
        return status_of(report_no_memory(problems));
    }
    const bool done = parsed->options.out_dir != NULL
                          ? batch_run(&call, parsed->operands, parsed->operand_count)
                          : which->run(&call);
    plan_cache_destroy(call.limits.plans);
    return done && call.differs ? STATUS_DIFFERENT : status_of(done);
}

/* argv[0] is the command's name. */
static exit_status run_command(int argc, char **argv, isa in_use, report *problems) {
    const command *which = catalog_find(argv[0], problems);
    if (which == NULL) {
        return STATUS_ERROR;
    }
    arguments parsed = {.operands = calloc((size_t)argc, sizeof *parsed.operands)};
    if (parsed.operands == NULL) {
        return status_of(report_no_memory(problems));
    }
    exit_status status = STATUS_OK;
    if (!arguments_parse(which, argc, argv, &parsed, problems)) {
        status = STATUS_ERROR;
    } else if (parsed.options.help) {
        help_command(which);
    } else if (parsed.options.version) {
        help_version(in_use);
    } else {
        status = run_parsed(which, &parsed, problems);
    }
    free(parsed.operands);
    return status;
}

/* `topic` is a command's name, or NULL. */
static bool show_help(const char *topic, report *problems) {
    if (topic == NULL) {
        help_overview();
        return true;
    }
    const command *which = catalog_find(topic, problems);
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
