/* Options as rows of a table. A command or a format keeps its rows beside the code that uses them,
 * and parsing, --help and the shell completions all come from those rows. */
#ifndef DATA_OPTIONS_H
#define DATA_OPTIONS_H

#include <stddef.h>

#include "tensor/layout.h"

/* How a value is written, and so the type of its field. */
typedef enum {
    VALUE_NONE,        /* bool */
    VALUE_TEXT,        /* const char * */
    VALUE_PATH,        /* const char *, not empty */
    VALUE_INPUT,       /* the same, of a tensor to read, where "-" is standard input */
    VALUE_CHOICE,      /* an enum */
    VALUE_COUNT,       /* size_t */
    VALUE_SPAN,        /* time_span */
    VALUE_SPAN_OR_ALL, /* time_span, where "all" is SIZE_MAX samples */
    VALUE_FRACTION,    /* size_t, from 1/N or N */
    VALUE_BYTES,       /* size_t */
    VALUE_NUMBER,      /* double */
    VALUE_OR_AUTO,     /* double, where "auto" is NaN */
    VALUE_AMPLITUDE,   /* double, which may be written in decibels */
    VALUE_FREQUENCY,   /* double */
    VALUE_FREQUENCIES, /* frequency_list, which grows each time it is given */
    VALUE_BAND,        /* band_list, likewise */
    VALUE_TIME,        /* double */
    VALUE_AXES,        /* axis_list */
    VALUE_LENGTHS,     /* length_list */
    VALUE_TYPE,        /* stored_type */
    VALUE_OPERANDS,    /* unsigned, a bit for each; the value may be left out */
} value_kind;

typedef enum { SIGN_ANY, SIGN_NOT_NEGATIVE, SIGN_POSITIVE } value_sign;

typedef struct {
    const char *name;
    int value;
} choice;

/* Negative ones count from the end, and none means the default. */
typedef struct {
    size_t count;
    ptrdiff_t values[MAX_RANK];
} axis_list;

/* A -1 is LENGTH_UNKNOWN. */
typedef struct {
    size_t count;
    size_t values[MAX_RANK];
} length_list;

typedef struct {
    dtype type;
    byte_order bytes;
} stored_type;

/* A count of samples, or a time that stands for one. */
typedef struct {
    size_t samples;
    double seconds;
} time_span;

typedef struct {
    const char *name;
    const char *placeholder; /* for the value in --help; NULL for none, or to list the choices */
    const char *help;
    value_kind kind;
    value_sign sign;
    size_t field;          /* an offset into the set's struct */
    size_t most;           /* of a count; 0 for no limit of its own */
    const choice *choices; /* ends with a NULL name */
    const char *hints;     /* words for completion to offer, where there are no choices */
    void (*list_hints)(char *words, size_t size); /* the same, if they are not known ahead */
    const char *letters;                          /* short forms, or NULL */
    const char *alias;
} option_row;

/* A row is one of these in braces, followed by any other fields:
 *
 *     {POSITIVE("count", "K", VALUE_COUNT, peaks_options, count, "how many"), .letters = "k"} */
#define VALUE(long_name, value_name, how, type, member, text)                                      \
    .name = (long_name), .placeholder = (value_name), .help = (text), .kind = (how),               \
    .field = offsetof(type, member)
#define POSITIVE(...) VALUE(__VA_ARGS__), .sign = SIGN_POSITIVE
#define NOT_NEGATIVE(...) VALUE(__VA_ARGS__), .sign = SIGN_NOT_NEGATIVE
#define FLAG(name, type, member, help) VALUE(name, NULL, VALUE_NONE, type, member, help)
#define CHOICE(name, list, type, member, help)                                                     \
    VALUE(name, NULL, VALUE_CHOICE, type, member, help), .choices = (list)

/* Rows that fill one struct. */
typedef struct {
    const option_row *rows;
    size_t count;
    size_t size;
    const void *defaults;
} option_set;

/* From an array of rows, their struct, and its fields as they are where no option is given. */
#define OPTION_SET(row_array, type, ...)                                                           \
    {                                                                                              \
        (row_array), sizeof(row_array) / sizeof *(row_array), sizeof(type), &(const type) {        \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* The rows of a set that `names` lists, with spaces between; or all, if that is NULL. */
typedef struct {
    const option_set *set;
    const char *names;
} option_use;

/* What a command line has made of one set. */
typedef struct {
    const option_set *set;
    void *fields;
    bool *given; /* for each row */
} filled_set;

typedef struct {
    size_t count;
    filled_set *sets;
} option_values;

/* The struct of a set. It holds the defaults if `values` is NULL, or lacks the set. */
const void *options_of(const option_values *values, const option_set *set);

/* The row that has given a field of such a struct its value, or NULL if it has its default. */
const option_row *option_given(const option_values *values, const void *field);

/* The first option that was given among `names`, which are set apart by spaces; or NULL. */
const option_row *option_given_among(const option_values *values, const char *names);

/* Counts through the options that were given and name a file to read. NULL past the last. */
const option_row *option_input_at(const option_values *values, size_t index, const char **path);

/* Whether `name` is one of `names`, which are set apart by spaces, in any letter case. */
bool name_is_listed(const char *name, const char *names);

#endif
