/* --help and --version, on standard output. main checks the stream as it closes it. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "fft/isa.h"
#include "ops/op.h"

/* Whether a word in place of the command asks for help. */
bool help_is_asked(const char *word);

void help_overview(void);
void help_command(const op *which);
void help_version(isa in_use);

#endif
