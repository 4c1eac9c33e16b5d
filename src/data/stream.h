/* A labelled tensor, and a way to get its elements in blocks.
 *
 * A file is a stream, and so is each view of one and each result of a command. A stream changes in
 * place: after stream_wrap, the same pointer stands for the new tensor, and `inner` for the old.
 * Elements come in stored order. A stream lasts until its job ends, unless it is closed before. */
#ifndef DATA_STREAM_H
#define DATA_STREAM_H

#include "base/resources.h"
#include "data/labels.h"
#include "tensor/layout.h"

/* Views work in pieces of this size, which stay in cache. */
enum { CHUNK_BYTES = 1 << 16 };

typedef struct stream stream;
struct sink;

/* How the elements may be asked for. Each kind allows all that the ones before it do. */
typedef enum {
    ACCESS_POURED,   /* only all at once, by `pour` */
    ACCESS_IN_ORDER, /* by one thread at a time, which may skip ahead, as from a pipe */
    ACCESS_NEARBY,   /* by many threads; they are computed in blocks, so jumping about is slow */
    ACCESS_ANYWHERE, /* by many threads, as from a file */
} stream_access;

/* Any of them may be NULL. A function that fails has put the cause in the report. */
typedef struct {
    /* Elements of layout.type. *got is less only at the end of a stream of unknown length. */
    bool (*fetch)(stream *self, void *elements, size_t first, size_t count, size_t *got);
    /* See stream_ready. NULL: as many steps of the outermost axis as the inner stream has. */
    size_t (*ready)(const stream *self);
    /* Writes all the elements, more quickly than fetching them would. */
    bool (*pour)(stream *self, struct sink *output);
    /* Once the elements have been read: warns of what they showed, or fails. */
    bool (*finish)(stream *self);
    /* Frees what the state points to. */
    void (*release)(void *state);
} stream_methods;

/* The file that the elements came from. */
typedef struct {
    const struct file_format *format; /* never NULL */
    const char *format_name;
    dtype type; /* as the file holds them, before --mono and pairs: audio's encoding */
    storage_order order;
} stream_origin;

struct stream {
    const char *name; /* for messages: the path, or "standard input" */
    layout layout;    /* of a pipe, the outermost stored length may be LENGTH_UNKNOWN */
    tensor_labels labels;
    stream_origin origin;
    stream_access access;
    const resources *limits;
    bool is_spoilt; /* by a NaN or an infinity, of which a warning has told */

    const stream_methods *methods;
    void *state;   /* it may point to `inner`, which stays where it is, but not to the stream */
    stream *inner; /* or NULL */

    /* The rest is private. */
    struct stream_list *others;
    size_t position; /* after the last element given in order */
    bool is_finished;
};

/* Making streams. These give NULL or false, with the cause in the report, if they fail. */

/* With no elements and no labels yet: wrap it. `limits` must last as long as it does. */
stream *stream_create(const char *name, const resources *limits);

/* Moves what `self` is to self->inner, and leaves a copy of its description for the caller to
 * change. Gives the new, zeroed state. An inner stream that can only be poured is settled first. */
void *stream_wrap(stream *self, const stream_methods *methods, size_t state_bytes);

/* For a stream that also reads `other`: it finishes and closes that too. */
bool stream_keep(stream *self, stream *other);

/* Another stream of the same elements, which can change or close without the first. If that is not
 * seekable, only one of the two may be read. */
stream *stream_share(stream *shared);

/* Finishes and closes `self`, which then takes over the elements and the layout of a settled one.
 */
bool stream_become(stream *self, stream *settled);

/* Frees what it holds before the job ends. It takes NULL, and a stream that is closed. */
void stream_close(stream *self);

/* Reading. Elements are converted to the `type` asked for. */

/* *got is less than `count` only at the end. */
bool stream_fetch(stream *self, dtype type, void *elements, size_t first, size_t count,
                  size_t *got);

/* The same for a known length, where an early end is a failure. */
bool stream_read_at(stream *self, dtype type, void *elements, size_t first, size_t count);

/* Waits for the next `count` elements. At the end, the length becomes known. */
bool stream_read(stream *self, dtype type, void *elements, size_t count, size_t *got);

/* Reads and drops `count` elements, or all that are left if they are fewer. */
bool stream_skip(stream *self, size_t count);

/* The elements that a live pipe has delivered so far, which stream_read gives without waiting.
 * Very many for any other input. */
size_t stream_ready(const stream *self);

/* Such a stream knows its length, and serves many threads at once. */
static inline bool stream_is_seekable(const stream *self) {
    return self->access >= ACCESS_NEARBY;
}

/* Runs each `finish` within the stream that has not run, from the inside out. */
bool stream_finish(stream *self);

/* Room for a piece that is too large for a small stack. The caller frees it. */
void *stream_chunk(const resources *limits, size_t bytes);

/* Records "NAME: cause", and is false. */
#define stream_fail(self, ...) (stream_record(self, __VA_ARGS__), false)
void stream_record(const stream *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
