/* A file of bytes that appears whole or not at all.
 *
 * An older file survives until the commit, a symbolic link is followed, and a FIFO or device is
 * written in place. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/report.h"

typedef struct output_file output_file;

/* A path of NULL or "-" is standard output. */
bool output_open(const char *path, report *problems, output_file **opened);
bool output_write(output_file *file, const void *bytes, size_t count);

/* Both free the file; output_abandon takes NULL. */
bool output_commit(output_file *file);
void output_abandon(output_file *file);

#endif
