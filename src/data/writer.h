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

/* The writers of the table of formats. */
bool npy_writer_open(const writer *model, writer **opened);
bool raw_writer_open(const writer *model, writer **opened);
bool wav_writer_open(const writer *model, writer **opened);
bool flac_writer_open(const writer *model, writer **opened);
bool aiff_writer_open(const writer *model, writer **opened);
bool png_writer_open(const writer *model, writer **opened);
bool tiff_writer_open(const writer *model, writer **opened);
bool sigmf_describe(const writer *data, output_file *description);
bool cfl_describe(const writer *data, output_file *description);

/* Other programs use the extension .hdr too. Fails if a file at `path` is not BART's. */
bool cfl_check_older_header(const char *path, const resources *limits);

/* For those: a zeroed writer of `size` bytes, or NULL. */
void *writer_create(const writer *model, size_t size, writer **opened);

void writer_close(writer *self);

#endif
