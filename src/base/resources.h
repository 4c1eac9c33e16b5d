/* What a source, a sink or a job may use. */
#ifndef BASE_RESOURCES_H
#define BASE_RESOURCES_H

#include "base/report.h"

typedef struct {
    unsigned threads;
    size_t memory;                      /* bytes; what does not fit goes through unlinked files */
    report *report;                     /* takes the cause whenever a function returns false */
    struct group *group;                /* or NULL: the processes that share the job */
    const struct overwrite *overwrites; /* or NULL: the files that the output will replace */
    struct arena *arena;                /* what lasts until the job ends */
    struct memo *tables;                /* or NULL: see base/memo.h */
} resources;

#endif
