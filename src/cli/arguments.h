/* Reading the words that follow a command's name. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

typedef struct {
    settings options;
    const choice *kind;    /* of a command that has kinds */
    const char **operands; /* the caller gives room for `argc` */
    size_t operand_count;
} arguments;

bool command_accepts(const command *which, option_id option);
size_t command_operand_count(const command *which);

/* argv[0] is skipped. Unless --help or --version is given, the operands suit the command. */
bool arguments_parse(const command *which, int argc, char **argv, arguments *parsed,
                     report *problems);

#endif
