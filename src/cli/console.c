#include "cli/console.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/progress.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool shows_warnings;
static progress_mode shows_progress;
static progress_meter meter;
static atomic_bool bar_is_drawn;

static double seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void console_configure(bool warnings, progress_mode progress) {
    shows_warnings = warnings;
    shows_progress = isatty(STDERR_FILENO) ? progress : PROGRESS_NEVER;
    meter = progress_start(seconds_now());
}

void console_clear(void) {
    static const char erase[] = "\r\033[K";
    if (atomic_exchange(&bar_is_drawn, false)) {
        const ssize_t written = write(STDERR_FILENO, erase, sizeof erase - 1);
        (void)written; /* there is nowhere to tell of a failure */
    }
}

static void print_message(const char *kind, const char *subject, const char *line) {
    report named = {0}; /* keeps a file's name to one line */
    if (subject != NULL && strncmp(line, subject, strlen(subject)) != 0) {
        report_record(&named, "%s: %s", subject, line);
        line = named.cause;
    }
    pthread_mutex_lock(&lock);
    console_clear();
    (void)fprintf(stderr, "fftk: %s%s\n", kind, line);
    pthread_mutex_unlock(&lock);
}

void console_error(const char *subject, const char *line) {
    print_message("", subject, line);
}

void console_warn(void *subject, const char *line) {
    if (shows_warnings) {
        print_message("warning: ", subject, line);
    }
}

static bool is_in_background(void) {
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void console_progress(void *unused, size_t done, size_t total) {
    (void)unused;
    if (shows_progress == PROGRESS_NEVER ||
        (shows_progress == PROGRESS_IF_BOUNDED && total == SIZE_MAX)) {
        return;
    }
    char line[PROGRESS_LINE_BYTES];
    pthread_mutex_lock(&lock);
    const bool is_due = progress_update(&meter, seconds_now(), done, total, line);
    if (done >= total) {
        console_clear();
    } else if (is_due && !is_in_background()) {
        atomic_store(&bar_is_drawn, true);
        (void)fprintf(stderr, "\rfftk: %s\033[K", line);
    }
    pthread_mutex_unlock(&lock);
}
