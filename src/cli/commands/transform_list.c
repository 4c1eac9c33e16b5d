#include "cli/command.h"

const command *const transform_commands[] = {NULL};
