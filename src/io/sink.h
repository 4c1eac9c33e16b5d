/* A tensor that is written in blocks, whatever its format.
 *
 * The command says in which layout it will deliver, and the sink does the rest of what was asked:
 * the part, the type, pairs and the order. The file appears at sink_commit or not at all. */
#ifndef IO_SINK_H
#define IO_SINK_H

#include "base/resources.h"
#include "io/source.h"
#include "tensor/layout.h"
#include "tensor/part.h"

typedef struct {
    file_format format;
    bool has_type;        /* otherwise the delivered type, or the format's default */
    bool type_is_implied; /* by the format's name: only --dtype allows much clipping */
    dtype type;
    byte_order bytes;
    bool may_drop_imaginary; /* cast */
    bool cuts_fractions;     /* cast: toward zero, where others round to an integer type */
    complex_part part;
    bool pairs;
    storage_order order;             /* of .npy and raw */
    bool rows;                       /* of text */
    const char *const *column_names; /* a header for text, or NULL */
    double rate;                     /* of audio and SigMF */
    double center_frequency;         /* of SigMF, where there is no `signal` */
    const source_info *signal; /* or NULL: what WAV is to say of the signal in fftk's own chunk */
    bool has_encoding;         /* of audio: from --like, where `type` is not given */
    scalar_type encoding;

    /* Or NULL. In place of a file, the commit leaves a source here, for the next job to read and
     * close. It has the delivered layout, and the rest of its description from `signal`. Of the
     * other fields only `part` counts, which may be PART_CONJ. */
    source **into;
} sink_request;

/* Where a job's result goes. */
typedef struct {
    const char *path;
    sink_request request;
    bool as_json, for_terminal; /* of a table of results */
} destination;

typedef struct sink sink;

/* A path of NULL or "-" is standard output. Blocks will have the type and the stored order of
 * `delivered`, whose outermost stored length may be LENGTH_UNKNOWN. */
bool sink_open(const char *path, const sink_request *request, const layout *delivered,
               const resources *limits, sink **opened);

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
