#include "cli/command.h"

const command *const tensor_commands[] = {NULL};
