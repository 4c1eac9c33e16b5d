/* How the layers below the command line tell of a failure, a doubt or progress: none prints. */
#ifndef BASE_REPORT_H
#define BASE_REPORT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { REPORT_LINE_BYTES = 1024 };

/* Starts zeroed. Any thread may call the functions below. */
typedef struct {
    void (*warn)(void *context, const char *line);              /* may be NULL */
    void (*progress)(void *context, size_t done, size_t total); /* may be NULL */
    void (*reserve)(void *context, size_t bytes);               /* may be NULL */
    void *context;
    struct temporary_list *temporaries; /* may be NULL; see data/files/temporary.h */
    atomic_bool failed;
    bool is_unanswered;            /* see report_mark_unanswered */
    char cause[REPORT_LINE_BYTES]; /* the first failure; read it once all threads have ended */
} report;

/* Records "FILE: cause" or "cause", unless a failure came before. */
void report_record(report *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same as an expression that is false, for `return report_fail(...)`. */
#define report_fail(to, ...) (report_record(to, __VA_ARGS__), false)

/* Records "NAME: " and the text of errno. */
void report_record_errno(report *to, const char *name);
#define report_errno(to, name) (report_record_errno(to, name), false)

#define report_no_memory(to) report_fail(to, "out of memory")

/* For a failure that only says that good input has no answer, as silence has no tone. Among
 * many stretches or files, that gives empty cells. */
static inline void report_mark_unanswered(report *to) {
    to->is_unanswered = true;
}

void report_warn(report *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* `total` is SIZE_MAX while it is unknown. */
void report_progress(report *to, size_t done, size_t total);

/* A job calls this before it fills large buffers, with all that it will then hold. Where several
 * jobs share the budget, the call waits until there is room. It never changes what a job does. */
void report_reserve(report *to, size_t bytes);

#endif
