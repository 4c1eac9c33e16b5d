/* The options that a command takes, gathered from its own rows and the sets that it shares. */
#ifndef CLI_ACCEPTED_H
#define CLI_ACCEPTED_H

#include "ops/op.h"

/* Those of every command. */
typedef struct {
    const char *output, *out_dir;
    size_t threads, memory;
    bool quiet, help, version;
} general_options;

extern const option_set general_option_set;

/* In the order of --help. */
typedef enum { HEADING_OWN, HEADING_INPUT, HEADING_OUTPUT, HEADING_GENERAL } option_heading;

typedef struct {
    const option_set *set;
    const option_row *row;
    option_heading heading;
} accepted_option;

enum { MOST_ACCEPTED = 128 };

/* No two have one name: the command's own row comes first, and hides a shared one. */
typedef struct {
    size_t count;
    accepted_option all[MOST_ACCEPTED];
} accepted_options;

void accepted_options_of(const op *which, accepted_options *found);

size_t op_operand_count(const op *which);

#endif
