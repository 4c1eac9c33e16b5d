/* The one table of options. Parsing, --help and the shell completions all come from it. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/settings.h"

/* How a value is written, and so the type of its field in the settings. */
typedef enum {
    VALUE_NONE,        /* bool */
    VALUE_TEXT,        /* const char * */
    VALUE_PATH,        /* const char *, not empty */
    VALUE_CHOICE,      /* an enum */
    VALUE_COUNT,       /* size_t */
    VALUE_SPAN,        /* time_span */
    VALUE_SPAN_OR_ALL, /* time_span */
    VALUE_FRACTION,    /* size_t, from 1/N or N */
    VALUE_BYTES,       /* size_t */
    VALUE_NUMBER,      /* double */
    VALUE_FREQUENCY,   /* double */
    VALUE_FREQUENCIES, /* frequency_list, which grows each time it is given */
    VALUE_BAND,        /* band_list, likewise */
    VALUE_TIME,        /* double */
    VALUE_AXES,        /* axis_list */
    VALUE_LENGTHS,     /* length_list */
    VALUE_TYPE,        /* stored_type */
    VALUE_OPERANDS,    /* unsigned; the value may be left out */
} value_kind;

typedef enum { SIGN_ANY, SIGN_NOT_NEGATIVE, SIGN_POSITIVE } value_sign;

typedef struct {
    const char *name;
    int value;
} choice;

typedef struct {
    const char *name;
    const char *placeholder; /* for the value in --help; NULL for none, or to list the choices */
    const char *help;
    value_kind kind;
    value_sign sign;
    size_t field;          /* an offset into the settings */
    size_t most;           /* of a count; 0 for no limit of its own */
    const choice *choices; /* ends with a NULL name */
    const char *hints;     /* words for completion to offer, where there are no choices */
    const char *letters;   /* short forms, or NULL */
    const char *alias;
} option_row;

extern const option_row option_table[OPTION_COUNT];

#endif
