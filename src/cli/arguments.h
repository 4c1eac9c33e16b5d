/* Reading the words of one command. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/accepted.h"

typedef struct {
    const op *op;
    option_values values;
    const choice *kind; /* of a command that has kinds */
    const char **operands;
    size_t operand_count;
    int word_count; /* that it took, with the command's name; a lone ':' ends them */
} arguments;

/* argv[0] is skipped. What it gives lies in the arena. */
bool arguments_parse(const op *which, int argc, char **argv, const resources *limits,
                     arguments *parsed);

/* The first option that names standard input as a file to read, or NULL. */
const option_row *arguments_standard_option(const arguments *parsed);

static inline const general_options *arguments_general(const arguments *parsed) {
    return options_of(&parsed->values, &general_option_set);
}

#endif
