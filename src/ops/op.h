/* A command, and one run of it. */
#ifndef OPS_OP_H
#define OPS_OP_H

#include "data/format.h"
#include "data/options.h"
#include "data/reading.h"
#include "data/stream.h"
#include "picture/request.h"

enum { MOST_OPERANDS = 2 };

typedef struct op op;

/* What --like found; all zero without it. */
typedef struct {
    const char *name;
    double rate;
    size_t length; /* along its time, or else its last axis */
    bool has_encoding;
    scalar_type encoding;
} like_info;

/* What only the program at the top may do. */
typedef struct {
    /* Prints the failure of one input among many. */
    void (*complain)(const char *subject, const char *line);
    /* The view with the size that standard output's window has now, if it tells one. */
    terminal_view (*measure_screen)(terminal_view view);
    /* From here on, a signal that ends or stops the process first writes this. NULL ends that. */
    void (*guard_screen)(const char *farewell);
} front_end;

/* With --out-dir, several run at once on different threads. */
typedef struct invocation {
    const op *op;
    const choice *kind;          /* of an op that has kinds */
    const void *options;         /* the struct of the op's own set */
    const option_values *values; /* all the sets, that one too */
    const char *const *inputs;   /* at least one; NULL or "-" is standard input */
    size_t input_count;
    /* NULL unless a folder was named: how much of each path is that folder, or 0. */
    const size_t *folder_lengths;
    like_info like;
    resources limits;
    const front_end *front;

    /* In a chain, all but the last link have the format that a pipe would have, and no output. */
    const char *output;        /* NULL or "-" is standard output */
    const file_format *format; /* one that the op writes */
    bool is_last;
    bool names_format;     /* by --to or by an extension; otherwise it is the default */
    bool prints_to_screen; /* the output is a terminal */
    bool writes_to_pipe;

    /* The op may set these. */
    storage_order usual_order; /* of its result, if not ORDER_C */
    bool is_cast;              /* see sink_request */
    bool differs;              /* for exit status 1 */

    /* The rest is private. */
    stream *previous; /* the result of the link before, which stands for standard input */
    const struct file_form *previous_form;
    /* Or NULL. It gives the inputs, in place of their files. */
    stream *(*supply)(struct invocation *call, const char *path, const read_request *request);
    void *supplier;
    bool has_bad_input; /* among many; it has been reported, and the job fails at its end */
    struct opened_input *opened;
    size_t time_axis; /* where the first input had it */
} invocation;

/* It decides the formats and the output options that are allowed, and the default format. */
typedef enum {
    WRITES_TENSOR,   /* .npy, or text on a terminal; images, but no pictures */
    WRITES_SIGNAL,   /* the same, but WAV where the result fits one */
    WRITES_TABLE,    /* CSV; .npy, raw or text */
    WRITES_SPECTRUM, /* the same, or a picture */
    WRITES_PIXELS,   /* PNG; any picture, .npy, raw or text */
    WRITES_PICTURE,  /* PNG; any picture */
    WRITES_REPORT,   /* text for a person, or JSON, to a file of any name */
} output_kind;

struct op {
    const char *name;
    const char *summary;     /* one short line, in lower case */
    const char *description; /* for --help, with the defaults: lines of up to 80 columns, or NULL */
    const char *const *examples; /* whole command lines */

    const choice *kinds; /* or NULL: one of these words must come before the inputs */
    const char *operands[MOST_OPERANDS]; /* {"INPUT"}, {"A", "B"} or none */
    bool takes_many;                     /* its last operand may be repeated */
    bool joins_inputs;   /* it takes several, and their tables become one: see several.h */
    bool takes_one_too;  /* in place of its two inputs: one that holds both signals */
    bool takes_numbers;  /* in place of inputs, negative ones too */
    bool takes_signals;  /* it takes --axis, and its inputs come with that axis last */
    bool selects_all;    /* --channel, --start and --duration apply to the later inputs too */
    bool works_in_hertz; /* so it fills the gaps of a table by default */
    bool keeps_rate;     /* its result always has one, so --out-dir writes WAV by default */
    bool is_shared;      /* fftk-mpi can share it among ranks */
    output_kind writes;

    /* The options for reading and writing follow from `operands` and `writes`. */
    const option_set *options; /* its own, or NULL. It takes those that `own` names, or else all */
    const char *own;
    const option_use *shared; /* or NULL: sets that other ops have too. It ends with no set */
    const void *variant;      /* for ops that share their functions */

    /* Either may be NULL. After a failure the cause is in call->limits.report. What they open lasts
     * until the job ends. */

    /* Gives the result, or NULL. As far as it can, it leaves the work to whoever reads that. */
    stream *(*open)(invocation *call);
    /* Writes a picture or a report. It runs where the op has no `open`, or a picture is asked for.
     */
    bool (*show)(invocation *call);
};

#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SHARED(...) ((const option_use[]){__VA_ARGS__, {NULL, NULL}})

/* Whether the command line has set this field of one of the call's structs of options. */
static inline bool given(const invocation *call, const void *field) {
    return option_given(call->values, field) != NULL;
}

#define call_fail(call, ...) report_fail((call)->limits.report, __VA_ARGS__)

/* The same for a function that gives a stream. */
#define call_failure(call, ...) (report_record((call)->limits.report, __VA_ARGS__), (stream *)NULL)

/* Fails with "--NAME why" if one of `names`, which are set apart by spaces, was given. */
static inline bool call_refuse(const invocation *call, const char *names, const char *why) {
    const option_row *row = option_given_among(call->values, names);
    return row == NULL || call_fail(call, "--%s %s", row->name, why);
}

#endif
