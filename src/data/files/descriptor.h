/* Whole reads and writes on a file descriptor. A failure is reported under the file's name. */
#ifndef DATA_FILES_DESCRIPTOR_H
#define DATA_FILES_DESCRIPTOR_H

#include "base/report.h"

/* Copies from one file to another go in pieces of this size. */
enum { COPY_BYTES = 1 << 16 };

typedef struct {
    int number; /* negative while there is none */
    const char *name;
    report *report;
} descriptor;

/* Waits for `least` bytes, and takes up to `most`. *got is below `least` only at the end.
 * The wait ends with false if the report takes a failure from any thread. */
bool descriptor_read(const descriptor *file, void *bytes, size_t least, size_t most, size_t *got);

/* The bytes were there when the file was opened, so its end is a failure. */
bool descriptor_read_at(const descriptor *file, void *bytes, size_t offset, size_t count);

bool descriptor_write(const descriptor *file, const void *bytes, size_t count);
bool descriptor_write_at(const descriptor *file, const void *bytes, size_t offset, size_t count);

/* Fails if the file system has no room for `bytes` more. */
bool descriptor_check_room(const descriptor *file, size_t bytes);

/* Advice: gives the file the room for its first `bytes`, but not the length. */
void descriptor_allocate(const descriptor *file, size_t bytes);

/* Whether the file is known to lie on a tmpfs. */
bool descriptor_is_in_memory(const descriptor *file);

/* Gives both a number, which no other program inherits. */
bool descriptor_open_pipe(descriptor *reading, descriptor *writing);

/* A larger buffer means fewer switches between the two ends. Harmless on anything but a pipe. */
void descriptor_enlarge_pipe(int number);

/* For files whose contents no longer matter. */
void descriptor_discard(descriptor *file);

#endif
