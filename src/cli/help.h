/* --help and --version, on standard output. main checks the stream as it closes it. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"
#include "fft/isa.h"

void help_overview(void);
void help_command(const command *which);
void help_version(isa in_use);

#endif
