/* Shell completion scripts, made from the tables of commands and options. */
#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include "base/report.h"

/* `shell` is "bash" or "zsh". Prints to standard output. */
bool completion_print(const char *shell, report *problems);

#endif
