#include "cli/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/team.h"
#include "cli/console.h"
#include "data/files/temporary.h"

static temporary_list temporaries = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Dying of the same signal lets the shell see what happened. */
static void end_by_signal(int number) {
    temporary_remove_all(&temporaries);
    console_clear();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void handle_signals(void) {
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
    struct sigaction action = {.sa_handler = end_by_signal};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        /* What nohup or the shell ignored stays ignored, but a closed pipe always ends the job. */
        struct sigaction inherited;
        if (fatal[i] == SIGPIPE ||
            (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)) {
            sigaction(fatal[i], &action, NULL);
        }
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* the write fails instead, and is reported */
    (void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, ffmpeg's status is lost */
}

/* A file must not land on the number of a closed standard stream. Opened the wrong way round, the
 * stand-in fails as the closed stream would. */
static bool reserve_standard_streams(report *problems) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) == -1 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream) {
            return report_errno(problems, "/dev/null");
        }
    }
    return true;
}

/* Kernels are picked for every row, and getenv searches from the start. So the variable is made to
 * exist and to stand first, or a large environment would slow a job down. */
static void hasten_isa_lookup(void) {
    static const char prefix[] = "FFTK_ISA=";
    (void)setenv("FFTK_ISA", "", 0); /* without it, the search is only longer */
    for (char **entry = environ; entry != NULL && *entry != NULL; entry++) {
        if (strncmp(*entry, prefix, sizeof prefix - 1) == 0) {
            char *found = *entry;
            *entry = environ[0];
            environ[0] = found;
            return;
        }
    }
}

bool process_begin(report *problems) {
    problems->temporaries = &temporaries;
    handle_signals();
    hasten_isa_lookup();
    team_hold(); /* a job may run many teams, one after another */
    return reserve_standard_streams(problems);
}

bool process_select_isa(isa *in_use, report *problems) {
    return isa_select(in_use) ||
           report_fail(problems,
                       "FFTK_ISA: '%s' is not an instruction set of this CPU, whose widest is %s",
                       getenv("FFTK_ISA"), isa_name(*in_use));
}

bool process_end(report *problems) {
    const bool failed_before = ferror(stdout) != 0;
    return (fclose(stdout) == 0 && !failed_before) || report_errno(problems, "standard output");
}
