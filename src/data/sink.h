/* A tensor that is written in blocks, whatever its format.
 *
 * The command says in which layout it will deliver, and the sink does the rest of what was asked:
 * the part, the type, pairs and the order. The file appears at sink_commit or not at all. */
#ifndef DATA_SINK_H
#define DATA_SINK_H

#include "base/resources.h"
#include "data/format.h"
#include "data/stream.h"
#include "tensor/layout.h"
#include "tensor/part.h"

typedef struct {
    const file_format *format;
    bool has_type;        /* otherwise the delivered type, or the format's default */
    bool type_is_implied; /* by the format's name: only --dtype allows much clipping */
    dtype type;
    byte_order bytes;
    bool is_cast; /* `type` may drop an imaginary part, and an integer one cuts toward zero */
    complex_part part;
    bool pairs;
    storage_order order; /* of .npy and raw */
    double rate;         /* of audio and SigMF, where the labels have none */
    bool is_signal;      /* WAV then holds a complex tensor as pairs, and keeps its precision */
    bool is_results;     /* a table of them, as in ops/table.h */
    bool is_for_fftk;    /* it goes down a pipe, in a format that the user did not name */
    bool has_encoding;   /* of audio: from --like, where `type` is not given */
    scalar_type encoding;
    const option_values *values; /* or NULL: for the options of the format */
} sink_request;

typedef struct sink sink;

/* A path of NULL or "-" is standard output. The sink takes its labels and limits from `source`, and
 * blocks will have the layout of that. */
bool sink_open(const char *path, const sink_request *request, const stream *source, sink **opened);

/* A sink that hands each block to `put`, as it is. That takes them in any order and from many
 * threads, unless the length is unknown. */
typedef bool sink_function(void *context, const void *elements, size_t first, size_t count);
bool sink_open_function(sink_function *put, void *context, const stream *source, sink **opened);

/* The elements that it has been given. */
size_t sink_received(const sink *output);

/* Whether the format could hold the stream as signals along its last axis. */
bool sink_fits_signal(const sink_request *request, const stream *source);

/* The order in which the file holds a tensor: delivering in it spares a copy. */
storage_order sink_file_order(const sink_request *request);

/* Before the first write: refuses a job whose own spools of `spool_bytes` would not fit on the disk
 * beside all that the sink will put there. */
bool sink_check_room(const sink *output, size_t spool_bytes);

/* Advice, for a thread to take while others work: see output_allocate. */
void sink_allocate(const sink *output);

/* Advice, before the first write: see output_allocate_on_disk. */
void sink_allocate_on_disk(const sink *output);

/* Appends. Raw output is not held back, so a live pipe sees each block at once. */
bool sink_write(sink *output, const void *elements, size_t count);

/* Whether sink_write_at works. One sink takes one kind of write only. */
bool sink_is_seekable(const sink *output);

/* Before the first write of a tensor whose shape is known. An output that cannot seek then gets
 * the tensor from a spool, at the commit. */
bool sink_make_seekable(sink *output);

/* Many threads may call this at once. Each element is written once. */
bool sink_write_at(sink *output, const void *elements, size_t first, size_t count);

/* Completes the file and gives it its name. Both free the sink; sink_abandon takes NULL. */
bool sink_commit(sink *output);
void sink_abandon(sink *output);

/* The first if all is `well`, and otherwise the second. */
bool sink_finish(sink *output, bool well);

#endif
