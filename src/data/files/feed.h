/* An input whose bytes are made from those of another, on a thread of its own. The maker runs a
 * little ahead of the reader, and a failure reaches the reader after all that came before it. */
#ifndef DATA_FILES_FEED_H
#define DATA_FILES_FEED_H

#include <pthread.h>

#include "data/files/input.h"

/* The first member of each kind. */
typedef struct feed feed;
struct feed {
    unpacker base;
    input_file source;
    descriptor made; /* the pipe that the bytes go into */

    /* The rest is private. */
    bool (*make)(feed *self);
    descriptor taken;
    report problems;
    pthread_t thread;
    bool is_running, is_whole;
};

/* Moves the input to `source` of a zeroed feed of `size` bytes, which stands in for it, and closes
 * with it. NULL if there is no memory. */
void *feed_create(input_file *input, size_t size);

/* `make` writes all the bytes. It tells of a failure through `source`. */
bool feed_start(feed *self, bool (*make)(feed *self));

/* Puts a feed that only copies before an input that is slow to unpack. */
bool feed_read_ahead(input_file *input);

/* Also false once nobody reads. */
static inline bool feed_write(const feed *self, const void *bytes, size_t count) {
    return descriptor_write(&self->made, bytes, count);
}

/* Refuses a small input that would keep the job busy for long, or fill the disk. */
bool feed_check_growth(const input_file *source, size_t packed, size_t unpacked,
                       const char *way_out);

#endif
