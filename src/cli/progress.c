#include "cli/progress.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>

static const double quiet_seconds = 1, seconds_between_lines = 0.2;
static const char filled[] = "##############################";

progress_meter progress_start(double now) {
    return (progress_meter){.job_start = now, .last_update = now, .next_line = now + quiet_seconds};
}

typedef struct {
    char text[16];
} clock_text;

static clock_text clock_of(double seconds) {
    const unsigned whole = (unsigned)fmin(seconds, 1000 * 3600 - 1);
    clock_text clock;
    if (whole < 3600) {
        (void)snprintf(clock.text, sizeof clock.text, "%u:%02u", whole / 60, whole % 60);
    } else {
        (void)snprintf(clock.text, sizeof clock.text, "%u:%02u:%02u", whole / 3600, whole / 60 % 60,
                       whole % 60);
    }
    return clock;
}

bool progress_update(progress_meter *meter, double now, size_t done, size_t total,
                     char line[PROGRESS_LINE_BYTES]) {
    if (total != meter->total || meter->done >= total) {
        meter->pass_start = meter->last_update;
    }
    meter->last_update = now;
    meter->done = done;
    meter->total = total;
    if (now < meter->next_line || done == 0 || done >= total) {
        return false;
    }
    meter->next_line = now + seconds_between_lines;
    if (total == SIZE_MAX) {
        const clock_text spent = clock_of(now - meter->job_start);
        (void)snprintf(line, PROGRESS_LINE_BYTES, "working, %s so far", spent.text);
        return true;
    }
    const double share = (double)done / (double)total;
    const clock_text left = clock_of(ceil((now - meter->pass_start) * (1 / share - 1)));
    const int width = sizeof filled - 1;
    (void)snprintf(line, PROGRESS_LINE_BYTES, "[%-*.*s] %2d%%, %s left", width,
                   (int)(share * width), filled, (int)(100 * share), left.text);
    return true;
}
