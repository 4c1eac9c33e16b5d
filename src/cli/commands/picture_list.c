#include "cli/command.h"

const command *const picture_commands[] = {NULL};
