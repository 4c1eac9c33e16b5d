/* A command, and one run of it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/resources.h"
#include "cli/options.h"
#include "cli/settings.h"
#include "io/files/overwrite.h"

enum { MOST_OPERANDS = 2 };

typedef struct command command;

/* What --like found; all zero without it. */
typedef struct {
    const char *name;
    double rate;
    size_t length; /* of the last axis */
    bool has_encoding;
    scalar_type encoding;
} like_info;

/* With --out-dir, several run at once on different threads. */
typedef struct {
    const command *command;
    const settings *options;
    const choice *kind;
    const char *inputs[MOST_OPERANDS]; /* NULL or "-" is standard input */
    const char *const *all_inputs;     /* for `takes_many`: at least one, the first of `inputs` */
    size_t input_count;
    const char *output; /* NULL or "-" is standard output */
    file_format format; /* of the output, and one that the command writes */
    bool to_terminal;   /* no format was named, and the output is a terminal */
    like_info like;
    overwrite overwrites; /* `limits` points here */
    overwritten_file overwritten[MOST_OUTPUT_FILES];
    resources limits;
    bool differs; /* set by diff, for exit status 1 */
} invocation;

/* It decides the formats that are allowed, and the default. */
typedef enum {
    WRITES_TENSOR,   /* .npy, or text on a terminal; images, but no pictures */
    WRITES_TABLE,    /* CSV; .npy, raw or text */
    WRITES_SPECTRUM, /* the same, or a picture */
    WRITES_PIXELS,   /* PNG; any picture, .npy, raw or text */
    WRITES_PICTURE,  /* PNG; any picture */
    WRITES_REPORT,   /* text for a person, or JSON, to a file of any name */
} output_kind;

struct command {
    const char *name;
    const char *summary;     /* one short line, in lower case */
    const char *description; /* for --help, with the defaults: lines of up to 80 columns, or NULL */
    const choice *kinds;     /* or NULL: one of these words must come before the inputs */
    const char *operands[MOST_OPERANDS]; /* {"INPUT"}, {"A", "B"} or none */
    bool takes_many;     /* its one operand may be repeated, and all go into one output */
    bool takes_one_too;  /* in place of its two inputs: one that holds both signals */
    bool takes_numbers;  /* in place of inputs, negative ones too */
    bool selects_both;   /* --channel, --start and --duration apply to the second input too */
    bool works_in_hertz; /* so it takes --resample, and fills the gaps of a table by default */
    bool keeps_rate;     /* its result always has one, so --out-dir writes WAV by default */
    output_kind writes;
    const option_id *options;      /* besides -o, --out-dir, -j, --memory, -q, -h and --version */
    const char *const *examples;   /* whole command lines */
    const void *variant;           /* for commands that share one `run` */
    bool (*run)(invocation *call); /* false with the cause in call->limits.report */
};

#define OPTIONS(...) ((const option_id[]){__VA_ARGS__, OPTION_END})
#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* All that describes or selects input, but for OPTION_IN_PAIRS. */
#define INPUT_OPTIONS                                                                              \
    OPTION_FROM, OPTION_MEMBER, OPTION_IN_DTYPE, OPTION_SHAPE, OPTION_OFFSET, OPTION_IN_ORDER,     \
        OPTION_INTERLEAVED, OPTION_CHANNEL, OPTION_MONO, OPTION_START, OPTION_DURATION,            \
        OPTION_RATE, OPTION_LIKE, OPTION_SEPARATOR, OPTION_DECIMAL_COMMA, OPTION_TIME_COLUMN,      \
        OPTION_TIME_UNIT, OPTION_TIME_FORMAT, OPTION_GAPS, OPTION_SKIP_BAD_LINES, OPTION_ROWS
#define PAIRS_INPUT_OPTIONS INPUT_OPTIONS, OPTION_IN_PAIRS, OPTION_PAIRS
#define OUTPUT_OPTIONS                                                                             \
    OPTION_TO, OPTION_DTYPE, OPTION_ORDER, OPTION_PART, OPTION_OUT_PAIRS, OPTION_ROWS
/* Those of a command that computes a tensor from tensors. */
#define TENSOR_OPTIONS PAIRS_INPUT_OPTIONS, OUTPUT_OPTIONS, OPTION_PRECISION

static inline bool given(const invocation *call, option_id option) {
    return call->options->given[option] != 0;
}

#endif
