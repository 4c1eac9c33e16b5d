/* Keeps a job's output from destroying what the job reads.
 *
 * Files are known by device and inode, so no path or link hides one. A refusal goes to the job's
 * own report, and an output is neither opened nor committed once that has a failure. */
#ifndef DATA_FILES_OVERWRITE_H
#define DATA_FILES_OVERWRITE_H

#include <sys/stat.h>

#include "base/report.h"
#include "data/format.h"

enum { MOST_OUTPUT_FILES = 2 };

typedef struct {
    dev_t device;
    ino_t inode;
    bool in_place; /* it is written through a descriptor, with no draft */
} overwritten_file;

typedef struct overwrite {
    report *report;
    const char *result; /* such as "a picture", for what replaces no input; NULL for a tensor */
    const char *option; /* the one that names the output */
    bool keeps_tables;  /* it is text, with the names and the coordinates of what has them */
    overwritten_file *files; /* the caller's, with room for MOST_OUTPUT_FILES of each output */
    size_t count;
} overwrite;

/* Notes those of an output's files that exist and are regular. After the last, sort them. */
bool overwrite_add(overwrite *plan, const char *path, const file_format *format);
void overwrite_sort(overwrite *plan);

/* For each file that is opened to be read. False if an output is that file, and may not be. The
 * plan may be NULL. */
bool overwrite_admit(const overwrite *plan, const char *name, const struct stat *input,
                     bool *is_replaced);

/* Fails the job, since the input that it would replace holds `what`, and the output will not. */
void overwrite_refuse_loss(const overwrite *plan, const char *name, const char *what);

#endif
