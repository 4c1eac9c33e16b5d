#include "cli/screen.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const int guarded[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGXCPU,
                              SIGALRM, SIGUSR1, SIGUSR2, SIGTSTP};
enum { GUARDED = sizeof guarded / sizeof *guarded };

static struct sigaction earlier[GUARDED];
static const char *last_words;

terminal_view screen_measure(terminal_view view) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 && size.ws_row != 0) {
        view.columns = size.ws_col;
        view.rows = size.ws_row;
    }
    return view;
}

/* The signal then does what it did before. Only a stop comes back from that. */
static void leave_screen(int number) {
    const int saved_errno = errno;
    const ssize_t written = write(STDOUT_FILENO, last_words, strlen(last_words));
    (void)written; /* there is nowhere to tell of a failure */
    for (size_t i = 0; i < GUARDED; i++) {
        if (guarded[i] == number) {
            struct sigaction own;
            sigaction(number, &earlier[i], &own);
            (void)raise(number);
            sigaction(number, &own, NULL);
        }
    }
    errno = saved_errno;
}

void screen_guard(const char *farewell) {
    struct sigaction action = {.sa_handler = leave_screen, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    last_words = farewell != NULL ? farewell : last_words;
    for (size_t i = 0; i < GUARDED; i++) {
        if (farewell == NULL) {
            sigaction(guarded[i], &earlier[i], NULL);
        } else if (sigaction(guarded[i], NULL, &earlier[i]) == 0 &&
                   earlier[i].sa_handler != SIG_IGN) {
            sigaction(guarded[i], &action, NULL);
        }
    }
}
