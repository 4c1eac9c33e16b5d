#include "base/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* A file name or a quoted field may hold control characters, and a message is one line. */
__attribute__((format(printf, 2, 0))) static void format_line(char *line, const char *format,
                                                              va_list arguments) {
    (void)vsnprintf(line, REPORT_LINE_BYTES, format, arguments); /* a longer line is cut */
    text_mask(line);
}

void report_record(report *to, const char *format, ...) {
    if (!atomic_exchange(&to->failed, true)) {
        va_list arguments;
        va_start(arguments, format);
        format_line(to->cause, format, arguments);
        va_end(arguments);
    }
}

void report_record_errno(report *to, const char *name) {
    report_record(to, "%s: %s", name, strerror(errno));
}

void report_warn(report *to, const char *format, ...) {
    if (to->warn != NULL) {
        char line[REPORT_LINE_BYTES];
        va_list arguments;
        va_start(arguments, format);
        format_line(line, format, arguments);
        va_end(arguments);
        to->warn(to->context, line);
    }
}

void report_progress(report *to, size_t done, size_t total) {
    if (to->progress != NULL) {
        to->progress(to->context, done, total);
    }
}

void report_reserve(report *to, size_t bytes) {
    if (to->reserve != NULL) {
        to->reserve(to->context, bytes);
    }
}
