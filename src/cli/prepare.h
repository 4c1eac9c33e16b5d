/* Working out what a command needs before it runs: its limits, --like and the output's format. */
#ifndef CLI_PREPARE_H
#define CLI_PREPARE_H

#include "cli/arguments.h"

bool invocation_prepare(const command *which, const arguments *parsed, report *problems,
                        invocation *call);

bool prints_to_terminal(const settings *options);

#endif
