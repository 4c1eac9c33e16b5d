/* One link of a source: a file's elements, or a view of the link inside it. */
#ifndef IO_READER_H
#define IO_READER_H

#include "io/files/input.h"
#include "tensor/copy.h"

/* Work is done in pieces of this size, which stay in cache. */
enum { CHUNK_BYTES = 1 << 16 };

/* Room for such a piece, which is too large for a small stack. The caller frees it. NULL, with the
 * cause in the report, if there is no memory. */
void *reader_chunk(const resources *limits, size_t bytes);

/* to[i · to_stride] = from[i · from_stride] */
static inline void copy_spaced(void *to, size_t to_stride, const void *from, size_t from_stride,
                               size_t count, size_t size) {
    copy_strided(to, &to_stride, from, &from_stride, 1, &count, size);
}

/* The first member of each kind of reader. */
typedef struct reader reader;
struct reader {
    /* Elements of layout.type, in stored order. *got is less only at the end of a stream of unknown
     * length. A reader that is not seekable may skip ahead but not go back; one that is serves many
     * threads at once. */
    bool (*fetch)(reader *self, void *elements, size_t first, size_t count, size_t *got);
    void (*release)(reader *self); /* may be NULL */
    reader *inner;
    input_file *input;
    layout layout;
    bool is_seekable;
};

/* A zeroed reader of `size` bytes. It replaces *chain and starts as a copy of its description, so
 * closing the chain is all that a failure needs. NULL if there is no memory. */
void *reader_push(reader **chain, input_file *input, size_t size);
void reader_close(reader *chain);

/* `fetch`, kept within a known length, and converted to `type`. */
bool reader_read(reader *from, dtype type, void *elements, size_t first, size_t count, size_t *got);

/* For a known length, where an early end is a failure. */
bool reader_read_all(reader *from, dtype type, void *elements, size_t first, size_t count);

/* Makes the stored elements of `store`, which it takes over, the end of the chain. */
bool reader_push_spool(reader **chain, input_file *input, spool *store, const layout *tensor);

/* Makes a fresh chain seekable. */
bool reader_settle(reader **chain);

/* Holds the first `steps` of a fresh stream's outermost axis, and settles it if it has no more. */
bool reader_look_ahead(reader **chain, size_t steps);

/* Gives the outermost stored axis the length that `elements` make. */
void settle_length(layout *tensor, size_t elements);

#endif
