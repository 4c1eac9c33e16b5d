/* How to read a file, and what the reader of each format is given. */
#ifndef DATA_READING_H
#define DATA_READING_H

#include "data/files/input.h"
#include "data/format.h"
#include "data/views/selection.h"

/* Which of a command's inputs it is, and so which options apply to it. */
typedef enum {
    ROLE_FIRST,    /* all of them */
    ROLE_SELECTED, /* those that select, but not those that describe raw input */
    ROLE_OTHER,
    ROLE_SIDE, /* a file that an option names */
} input_role;

/* All zero means: work it out, and read everything. The strings must outlive the stream. */
typedef struct {
    const char *format;          /* --from, as typed: a format's or an IQ type's name */
    const option_values *values; /* or NULL: for the options of the format */
    input_role role;
    selection select;
    double resampled_rate; /* or 0: that of --resample, which the op applies */

    bool is_alone;          /* no other input could be meant by an option such as --member */
    bool fills_gaps;        /* unless --gaps says otherwise */
    bool can_fit;           /* so rows that would suffer from that come with their own times */
    bool takes_empty_cells; /* as NaN, where gaps are kept */
    bool takes_any_order;   /* so a first column of frequencies is an axis even if it is unsorted */
    bool needs_one_center;  /* so a stretch in which the radio was retuned is refused */

    /* Or NULL. Gives the type and the shape of raw input that comes with no type. Binary input of
     * no known format is then taken to be raw. */
    bool (*describe_raw)(void *context, layout *tensor);
    void *describe_context;

    /* Or NULL. A file of several arrays, of which none was asked for, then tells this of each and
     * opens no stream, though nothing has failed. `type` and `shape` may be NULL. */
    void (*list_member)(void *context, const stream *file, const char *name, const char *type,
                        const layout *shape);
    void *list_context;
} read_request;

/* It lasts as long as the job, and its stream closes the input. */
typedef struct opened_file {
    const read_request *request;
    const resources *limits;
    const char *path; /* NULL or "-" is standard input; it lacks an extension such as .gz */
    input_file input;
    stream *tensor;
    file_form form;

    char *data_path;         /* if the samples are in another file than the one named */
    bool has_final_checksum; /* so it is read to its end, however little the job needs */
} opened_file;

/* The first member of the state of a stream that reads a file. */
typedef struct {
    input_file *input;
    stream *tensor; /* the one to describe, until a view wraps it */
    size_t offset;  /* of elements that lie in the input as they are: see file_ready */
} file_reader;

/* As stream_wrap, of from->tensor. The access is that of a pipe, until the reader raises it. */
void *file_wrap(opened_file *from, const stream_methods *methods, size_t state_bytes);

/* A `ready` for such elements, so that a live pipe can be measured. */
size_t file_ready(const stream *self);

#endif
