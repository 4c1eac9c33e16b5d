/* The processors that the process may use, which may be more than the calling thread may. */
#ifndef BASE_PROCESSORS_H
#define BASE_PROCESSORS_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

#include "base/private.h"

typedef struct {
    unsigned count;
#ifdef __linux__
    bool is_wider; /* than the caller's own set, which a new thread inherits */
    cpu_set_t set;
#endif
} processors;

processors processors_of_process(void) PRIVATE(processors_of_process);

/* Lets a thread that the same caller has started run on them all. */
void processors_allow(pthread_t thread, const processors *allowed) PRIVATE(processors_allow);

#endif
