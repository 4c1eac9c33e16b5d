/* A draft is a file that nobody sees until it takes the place of its destination. */
#ifndef DATA_FILES_PUBLISH_H
#define DATA_FILES_PUBLISH_H

#include "data/files/descriptor.h"
#include "data/files/temporary.h"

/* Starts zeroed, and must not move. */
typedef struct {
    char path[PATH_MAX]; /* with symbolic links followed, also one that leads nowhere yet */
    char directory[PATH_MAX];
    temporary_name draft; /* where the draft cannot do without a name */
    bool is_mount;        /* so it cannot be replaced, only overwritten */
} draft_place;

/* Opens the draft as `file`. False, with errno set, on failure. */
bool draft_open(descriptor *file, const char *path, draft_place *place);

/* Optional: leaves draft_publish only a file to rename. */
bool draft_prepare(const descriptor *file, size_t bytes, draft_place *place);

/* Replaces any older file, whose permissions and owner it takes over. */
bool draft_publish(const descriptor *file, size_t bytes, draft_place *place);

/* Also after draft_publish, or a failed draft_open. */
void draft_close(descriptor *file, draft_place *place);

#endif
