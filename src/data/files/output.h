/* A file of bytes that appears whole or not at all.
 *
 * An older file survives until the commit, a symbolic link is followed, and a FIFO or device is
 * written in place. A file that is a mount is overwritten at the commit. */
#ifndef DATA_FILES_OUTPUT_H
#define DATA_FILES_OUTPUT_H

#include "base/resources.h"

typedef struct output_file output_file;

/* NULL, "-" and "/dev/stdout" stand for standard output. */
bool output_is_standard(const char *path);

/* Those, and /dev/fd/N: even a regular file behind such a name is written in place. */
bool output_is_descriptor(const char *path);

/* Neither this nor a commit succeeds once the report has a failure. */
bool output_open(const char *path, report *problems, output_file **opened);

/* The same for all ranks of a group. They must meet after their writes and before the commit, which
 * only that of rank 0 carries out. */
bool output_open_shared(const char *path, const resources *limits, output_file **opened);

bool output_write(output_file *file, const void *bytes, size_t count);

/* Refuses an output that the disk cannot hold. */
bool output_expect(output_file *file, size_t bytes);

/* Advice: takes the room for the expected bytes now, which on a tmpfs is most of the time that
 * writing them would take. */
void output_allocate(const output_file *file);

/* For a job that writes while it computes. A disk gives the room at once, and is then written
 * faster; a tmpfs would only keep the threads waiting. */
void output_allocate_on_disk(const output_file *file);

/* Whether its bytes take room on the file system of TMPDIR. */
bool output_shares_spool_disk(const output_file *file);

/* Whether output_write_at works at any offset, and from many threads at once. Otherwise each
 * write must start where the last one ended. */
bool output_is_seekable(const output_file *file);
bool output_write_at(output_file *file, const void *bytes, size_t offset, size_t count);

/* Before the first write: lets one thread write at any offset, by spooling until the commit if
 * need be. */
bool output_allow_patching(output_file *file, const resources *limits);

/* The same, and it makes the output private. */
bool output_keep_private(output_file *file, const resources *limits);

/* Whether nobody sees the bytes before the commit. Only then does output_read_at work. */
bool output_is_private(const output_file *file);
bool output_read_at(const output_file *file, void *bytes, size_t offset, size_t count);

/* Where the furthest write ended. */
size_t output_size(const output_file *file);

/* For messages: the path, or "standard output". */
const char *output_name(const output_file *file);

/* For files that belong together: neither is published until all that can fail is done for both.
 * It frees them. */
bool output_commit_both(output_file *first, output_file *second);

/* Both free the file; output_abandon takes NULL. */
bool output_commit(output_file *file);
void output_abandon(output_file *file);

#endif
