/* The last stage of a sink: elements in their final type and order become a file's bytes. */
#ifndef DATA_WRITER_H
#define DATA_WRITER_H

#include "data/files/output.h"
#include "data/sink.h"

/* The first member of each kind of writer. */
typedef struct writer writer;
struct writer {
    /* In order, unless the writer is seekable: then from many threads at once. */
    bool (*put)(writer *self, const void *elements, size_t first, size_t count);
    bool (*finish)(writer *self);  /* `layout` has its final length by then */
    void (*release)(writer *self); /* may be NULL */
    bool is_seekable;

    layout layout; /* as in the file, where pairs are reals */
    layout delivered;
    const tensor_labels *labels; /* of the tensor as it was delivered */
    bool splits_pairs;
    const sink_request *request;
    output_file *output;
    const resources *limits;
};

/* For a format's `create`: a zeroed writer of `size` bytes, or NULL. */
void *writer_create(const writer *model, size_t size, writer **opened);

void writer_close(writer *self);

#endif
