/* A library's work on one file, done in a process of its own.
 *
 * The libraries of scientific formats keep global state, so they are not safe for threads. On a
 * damaged file they may print, crash, loop or ask for any amount of memory. Here none of that
 * reaches the job. The process is a fork, so the task sees a copy of all that its caller had. */
#ifndef FORMATS_SCIENCE_ISOLATED_H
#define FORMATS_SCIENCE_ISOLATED_H

#include <sys/types.h>

#include "data/files/input.h"
#include "data/files/temporary.h"

enum { ISOLATED_FILE = 0, ISOLATED_SHARED_BYTES = 1 << 20 };

typedef struct {
    /* The caller sets these. */
    const resources *limits;
    const char *name;  /* of the file */
    const char *crash; /* the cause, should the task end without one */
    size_t bytes;      /* of the file: a greater one is given more time */

    void *shared; /* ISOLATED_SHARED_BYTES that both sides see */

    /* The rest is private. */
    pid_t child;
    int socket;
    char *cause;
} isolated;

/* The task has `file` as the descriptor ISOLATED_FILE, and no other. Its failure goes to the report
 * as usual, and comes out when the caller next receives. */
typedef bool isolated_task(isolated *self, void *context);
bool isolated_start(isolated *self, int file, isolated_task *task, void *context);

/* The same for a task that reads a file, at `path`, and must send something once that is open. The
 * input becomes seekable. A library never sees its name, which it might take for an order or a URL.
 */
typedef struct {
    char path[PATH_MAX];
} isolated_path;
bool isolated_start_reading(isolated *self, input_file *input, isolated_path *path,
                            isolated_task *task, void *context);

/* For the task, once its file is open: it can then open no other. */
bool isolated_shut_in(void);

/* For the task: ends its process at once, so that the cause is `crash`. */
_Noreturn void isolated_give_up(void);

/* For either side. */
bool isolated_send(const isolated *self, const void *bytes, size_t count);
bool isolated_receive(const isolated *self, void *bytes, size_t count);

/* It takes one that has not started, or has been stopped. */
void isolated_stop(isolated *self);

#endif
