#include "cli/command.h"

const command *const analysis_commands[] = {NULL};
