/* fftk-mpi: the transform commands, on all the ranks that mpirun has started. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/job.h"
#include "cli/process.h"
#include "cli/values.h"
#include "data/files/output.h"
#include "mpi/world.h"
#include "ops/outputs.h"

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

static bool check_command(const chain *parsed, report *problems) {
    const op *which = parsed->links->op;
    if (parsed->count > 1) {
        return report_fail(problems, "fftk-mpi runs one command, and no chain; use fftk");
    }
    return which->is_shared ||
           report_fail(problems, "%s: fftk-mpi has only the transforms and the shifts; use fftk",
                       which->name);
}

static bool check_files(const chain *parsed, report *problems) {
    const arguments *link = parsed->links;
    const option_row *piped = arguments_standard_option(link);
    if (parsed->general.out_dir != NULL) {
        return report_fail(problems, "--out-dir does not apply to fftk-mpi; give --output");
    }
    const char *unnamed = path_is_standard(link->operands[0])          ? "INPUT"
                          : output_is_standard(parsed->general.output) ? "--output"
                          : piped != NULL                              ? piped->name
                                                                       : NULL;
    return unnamed == NULL ||
           report_fail(problems, "%s%s must name a file that all ranks can reach",
                       piped != NULL && unnamed == piped->name ? "--" : "", unnamed);
}

static bool check_format(const invocation *call) {
    const char *to = call_output_options(call)->to;
    return call->format->is_shared ||
           call_fail(call, "%s%s: fftk-mpi writes only .npy and raw files",
                     to != NULL ? "--to " : "", to != NULL ? to : call->output);
}

/* What the options leave open is a share of the machine. */
static bool share_machine(world *all, const general_options *general, resources *limits) {
    const size_t neighbours = world_neighbours(all);
    if (neighbours == 0) {
        return false;
    }
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    if (general->threads == 0 && cpus > 0) {
        limits->threads =
            (unsigned)size_min(limits->threads, size_max((size_t)cpus / neighbours, 1));
    }
    if (general->memory == 0) {
        limits->memory /= neighbours;
    }
    return true;
}

static bool run_chain(world *all, const chain *parsed, const resources *limits) {
    const general_options *general = &parsed->general;
    const bool speaks = group_leads(world_group(all)) && !general->quiet;
    console_configure(speaks, speaks ? PROGRESS_ALWAYS : PROGRESS_NEVER);
    job_plan plan;
    if (!check_command(parsed, limits->report) || !check_files(parsed, limits->report) ||
        !job_prepare(parsed, limits, &plan) || !check_format(job_last(&plan)) ||
        !share_machine(all, general, &plan.limits)) {
        return false;
    }
    char *output = arena_text(limits, "%s", general->output);
    return output != NULL && world_share_limits(all, dirname(output), &plan.limits) &&
           job_run(&plan, NULL, general->output, &plan.limits, NULL);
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
    arena lasting = {NULL};
    const resources limits = {.report = problems, .arena = &lasting};
    chain parsed;
    const bool done =
        chain_parse(argc - 1, argv + 1, &limits, &parsed) &&
        (parsed.general.help || parsed.general.version ? describe(all, !parsed.general.help, in_use)
                                                       : run_chain(all, &parsed, &limits));
    arena_release(&lasting);
    return done;
}

static bool read_message_limit(size_t *bytes, report *problems) {
    const char *text = getenv("FFTK_MPI_MESSAGE");
    const option_row size = {.name = "", .kind = VALUE_BYTES, .sign = SIGN_POSITIVE};
    report ignored = {0};
    return text == NULL || value_store(&size, text, bytes, &ignored) ||
           report_fail(problems, "FFTK_MPI_MESSAGE: '%s' is not a size such as 64K", text);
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
