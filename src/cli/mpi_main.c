/* fftk-mpi: the transform commands, on all the ranks that mpirun has started. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/catalog.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/prepare.h"
#include "cli/process.h"
#include "cli/values.h"
#include "io/files/output.h"
#include "mpi/world.h"
#include "signal/plan_cache.h"

enum { STATUS_ERROR = 2 };

static const char usage[] =
    "fftk-mpi: one transform over several machines\n\n"
    "Usage: mpirun -n RANKS fftk-mpi COMMAND [OPTION...] INPUT -o OUTPUT\n\n"
    "COMMAND is one of fftk's Fourier, cosine or sine transforms, or fftshift or\n"
    "ifftshift. 'fftk COMMAND --help' lists its options. INPUT and OUTPUT are .npy or\n"
    "raw files that all ranks can reach. --threads and --memory count for each rank.\n"
    "'man fftk-mpi' is the manual.\n"
    "\nExample:\n"
    "  mpirun -n 64 fftk-mpi fftn volume.npy -o spectrum.npy";

extern const command fft_command, fftshift_command;

static bool check_command(const command *which, report *problems) {
    return which->run == fft_command.run || which->run == fftshift_command.run ||
           report_fail(problems, "%s: fftk-mpi has only the transforms and the shifts; use fftk",
                       which->name);
}

static bool check_files(const arguments *parsed, report *problems) {
    const settings *options = &parsed->options;
    if (options->out_dir != NULL) {
        return report_fail(problems, "--out-dir does not apply to fftk-mpi; give --output");
    }
    const char *unnamed = NULL;
    if (parsed->operand_count == 0 || path_is_standard(parsed->operands[0])) {
        unnamed = "INPUT";
    } else if (output_is_standard(options->output)) {
        unnamed = "--output";
    } else if (options->grad != NULL && path_is_standard(options->grad)) {
        unnamed = "--grad";
    } else if (options->like != NULL && path_is_standard(options->like)) {
        unnamed = "--like";
    }
    return unnamed == NULL ||
           report_fail(problems, "%s must name a file that all ranks can reach", unnamed);
}

static bool check_format(const invocation *call) {
    const char *to = call->options->to;
    return format_is_written(call->format, FAMILY_ARRAY) ||
           report_fail(call->limits.report, "%s%s: fftk-mpi writes only .npy and raw files",
                       to != NULL ? "--to " : "", to != NULL ? to : call->output);
}

/* What the options leave open is a share of the machine. */
static bool share_machine(world *all, invocation *call) {
    const size_t neighbours = world_neighbours(all);
    if (neighbours == 0) {
        return false;
    }
    resources *limits = &call->limits;
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    if (!given(call, OPTION_THREADS) && cpus > 0) {
        limits->threads =
            (unsigned)size_min(limits->threads, size_max((size_t)cpus / neighbours, 1));
    }
    if (!given(call, OPTION_MEMORY)) {
        limits->memory /= neighbours;
    }
    return true;
}

static bool run_parsed(world *all, const command *which, const arguments *parsed,
                       report *problems) {
    const bool speaks = group_leads(world_group(all)) && !parsed->options.quiet;
    console_configure(speaks, speaks ? PROGRESS_ALWAYS : PROGRESS_NEVER);
    invocation call;
    if (!check_files(parsed, problems) || !invocation_prepare(which, parsed, problems, &call) ||
        !check_format(&call) || !share_machine(all, &call)) {
        return false;
    }
    char *output = strdup(call.output);
    call.limits.plans = plan_cache_create();
    const bool done =
        output == NULL || call.limits.plans == NULL
            ? report_no_memory(problems)
            : world_share_limits(all, dirname(output), &call.limits) && which->run(&call);
    plan_cache_destroy(call.limits.plans);
    free(output);
    return done;
}

static bool describe(world *all, bool version, isa in_use) {
    if (group_leads(world_group(all))) {
        version ? help_version(in_use) : (void)puts(usage);
    }
    return true;
}

static bool dispatch(world *all, int argc, char **argv, report *problems) {
    isa in_use = ISA_SCALAR;
    if (!process_select_isa(&in_use, problems)) {
        return false;
    }
    if (argc < 2) {
        return report_fail(problems, "no command given; see 'fftk-mpi --help'");
    }
    const bool version = strcmp(argv[1], "--version") == 0;
    if (version || help_is_asked(argv[1])) {
        return describe(all, version, in_use);
    }
    const command *which = catalog_find(argv[1], problems);
    if (which == NULL || !check_command(which, problems)) {
        return false;
    }
    arguments parsed = {.operands = calloc((size_t)argc, sizeof *parsed.operands)};
    if (parsed.operands == NULL) {
        return report_no_memory(problems);
    }
    const settings *options = &parsed.options;
    const bool done =
        arguments_parse(which, argc - 1, argv + 1, &parsed, problems) &&
        (options->help || options->version ? describe(all, !options->help, in_use)
                                           : run_parsed(all, which, &parsed, problems));
    free(parsed.operands);
    return done;
}

static bool read_message_limit(size_t *bytes, report *problems) {
    const char *text = getenv("FFTK_MPI_MESSAGE");
    settings parsed = {.memory = SIZE_MAX};
    report ignored = {0};
    if (text != NULL && !value_store(&option_table[OPTION_MEMORY], text, &parsed, &ignored)) {
        return report_fail(problems, "FFTK_MPI_MESSAGE: '%s' is not a size such as 64K", text);
    }
    *bytes = parsed.memory;
    return true;
}

int main(int argc, char **argv) {
    report problems = {.warn = console_warn, .progress = console_progress};
    size_t message_bytes = SIZE_MAX;
    const bool ready = process_begin(&problems) && read_message_limit(&message_bytes, &problems);
    world *all = world_join(message_bytes, &problems);
    if (all == NULL) {
        console_error(NULL, problems.cause);
        return STATUS_ERROR;
    }
    const bool done = ready && dispatch(all, argc, argv, &problems) &&
                      (fflush(stdout) == 0 || report_errno(&problems, "standard output"));
    const world_verdict verdict = world_conclude(all, done);
    console_clear();
    if (verdict == WORLD_FAILED_HERE) {
        console_error(NULL, problems.cause);
    }
    world_leave(all);
    return verdict == WORLD_SUCCEEDED ? EXIT_SUCCESS : STATUS_ERROR;
}
