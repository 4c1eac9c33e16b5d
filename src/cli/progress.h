/* When to draw the progress bar, and what it says. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

enum { PROGRESS_LINE_BYTES = 80 };

/* Times are in seconds. A job may make several passes, each of which counts from 0. */
typedef struct {
    double job_start, pass_start, last_update, next_line;
    size_t done, total;
} progress_meter;

progress_meter progress_start(double now);

/* True, with the text in `line`, when it is time to draw. `total` is SIZE_MAX if unknown. */
bool progress_update(progress_meter *meter, double now, size_t done, size_t total,
                     char line[PROGRESS_LINE_BYTES]);

#endif
