#include "cli/command.h"

extern const command cast_command, mul_command, matmul_command, diff_command, info_command;

const command *const tensor_commands[] = {&cast_command, &mul_command,  &matmul_command,
                                          &diff_command, &info_command, NULL};
