/* Giving a finished, nameless file its name in one step. */
#ifndef IO_FILES_PUBLISH_H
#define IO_FILES_PUBLISH_H

#include <limits.h>

#include "io/files/descriptor.h"

typedef struct {
    char path[PATH_MAX]; /* with symbolic links followed, also one that leads nowhere yet */
    char directory[PATH_MAX];
} destination;

/* False, with errno set, on failure. */
bool destination_find(const char *path, destination *found);

/* Replaces any older file, whose permissions and owner it takes over. */
bool publish(const descriptor *file, size_t bytes, const destination *place);

#endif
