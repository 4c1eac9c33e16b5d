#ifndef CLI_COMMANDS_TRANSFORM_H
#define CLI_COMMANDS_TRANSFORM_H

#include "cli/command.h"

enum { FOURIER_COMMAND_COUNT = 18 };

extern const command fourier_commands[FOURIER_COMMAND_COUNT];
extern const command fftshift_command, ifftshift_command;
extern const command fftfreq_command, rfftfreq_command;

#endif
