/* A tensor that is read in blocks, whatever its format.
 *
 * A source has applied every option in its request: what it describes and delivers is the tensor
 * that the command works on. Elements come in stored order, converted to the type asked for. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "base/resources.h"
#include "base/time_unit.h"
#include "io/format.h"
#include "tensor/layout.h"

/* What becomes of the rows and cells that a table lacks. A recording that lost samples is read
 * only with GAPS_KEEP. */
typedef enum { GAPS_KEEP, GAPS_FILL } gap_rule;

/* All zero means: work it out, and read everything. The strings must outlive the source. */
typedef struct {
    const char *format; /* --from, as typed: a format's or an IQ type's name */

    const char *member; /* which array of an archive */

    size_t rank;            /* raw input */
    size_t shape[MAX_RANK]; /* one length may be LENGTH_UNKNOWN */
    size_t offset;
    size_t interleaved;
    dtype type;
    byte_order bytes;
    storage_order order;
    /* Or NULL. Gives the type and the shape of raw input that comes with no type. Binary input of
     * no known format is then taken to be raw. */
    bool (*describe_raw)(void *context, layout *tensor);
    void *describe_context;
    bool has_type;
    bool has_shape;

    bool must_be_archive; /* no other input could be meant by `member` */
    bool pairs;           /* any input */
    bool mono;
    bool has_duration;
    bool needs_one_center; /* so a stretch in which the radio was retuned is refused */

    bool decimal_comma; /* text input */
    bool rows;
    const char *separator;
    const char *time_column;
    const char *time_format; /* a pattern for strptime */
    time_unit time_unit;
    gap_rule gaps;
    bool skip_bad_lines;
    bool keeps_labels;      /* a table is written with its names, and a time that starts at 0 */
    bool takes_frequencies; /* a first column of them is expected, and is no overlooked time */

    const char *channels; /* --channel, as typed */
    double rate;          /* overrides the input's own */
    double start;
    double duration;
} source_request;

typedef struct {
    const char *name; /* for messages: the path, or "standard input" */
    file_format format;
    const char *format_name;
    layout layout;   /* the outermost stored length may be LENGTH_UNKNOWN */
    dtype file_type; /* as the file holds it, before --mono and pairs: audio's encoding */
    double rate;     /* 0 if unknown */
    double center_frequency;
    double start_time; /* of the first sample delivered, in seconds */
    /* These are as text_clean leaves them. */
    const char *const *signal_names; /* one for each signal, or NULL */
    const char *const *signal_units; /* likewise, and empty where a signal has none */
} source_info;

typedef struct source source;

/* A path of NULL or "-" is standard input. */
bool source_open(const char *path, const source_request *request, const resources *limits,
                 source **opened);

/* Takes NULL. It also closes the stages that wrap the source, and the source that they wrap. */
void source_close(source *input);

const resources *source_limits(const source *input);

/* Stays valid, and up to date, until the source is closed. */
const source_info *source_describe(const source *input);

/* Waits for the next `count` elements. *got is less only at the end, where the length becomes
 * known. A length that was known is kept to: an input that ends before it is an error. */
bool source_read(source *input, dtype type, void *elements, size_t count, size_t *got);

/* Reads and drops `count` elements, or all that are left if they are fewer. */
bool source_skip(source *input, size_t count);

/* The elements that a live pipe has delivered so far, which source_read gives without waiting.
 * Very many for any other input. */
size_t source_ready(const source *input);

/* Whether source_read_at works. Such a source knows its length. */
bool source_is_seekable(const source *input);

/* Many threads may call this at once. */
bool source_read_at(source *input, dtype type, void *elements, size_t first, size_t count);

/* Reads all of a fresh source, in stored order, into memory that the caller frees. */
bool source_load(source *input, dtype type, void **elements);

/* The rest are for a source that nothing has read yet. */

/* Makes the source seekable, by spooling it if need be. */
bool source_settle(source *input);

/* The same, but only if its length is unknown. */
bool source_learn_shape(source *input);

/* Waits until a stream has this many steps of its outermost axis, or has ended: its length is then
 * known. Nothing is consumed. */
bool source_look_ahead(source *input, size_t steps);

/* Makes the source deliver in `order`. Free where the order does not matter; otherwise it may have
 * to hold or spool the tensor. */
bool source_reorder(source *input, storage_order order);

/* The same elements, as they are stored, under the shape and order of `tensor`. */
bool source_reshape(source *input, const layout *tensor);

/* At most `length` places of the last axis, from `start` on. */
bool source_cut(source *input, size_t start, size_t length);

/* Repeats the source to fill `tensor`, which has its order and a working type. A stream must keep
 * its outermost axis, and be read in whole steps of it. */
bool source_broadcast(source *input, const layout *tensor);

/* Reverses the last axis and conjugates, in a working type. */
bool source_run_backward(source *input, dtype type);

#endif
