/* Standard error: messages and the progress bar. Any thread may call these. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/report.h"

typedef enum {
    PROGRESS_NEVER,
    PROGRESS_IF_BOUNDED, /* only where its end can be seen, as the result goes to the terminal */
    PROGRESS_ALWAYS,
} progress_mode;

/* Before any thread starts. */
void console_configure(bool warnings, progress_mode progress);

/* `subject`, which may be NULL, is a file name to put before a line that does not start with it. */
void console_error(const char *subject, const char *line);

/* The two callbacks of a report. The context of a warning is its subject. */
void console_warn(void *subject, const char *line);
void console_progress(void *unused, size_t done, size_t total);

/* Erases the bar. Safe in a signal handler. */
void console_clear(void);

#endif
