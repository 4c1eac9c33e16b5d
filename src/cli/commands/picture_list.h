#ifndef CLI_COMMANDS_PICTURE_LIST_H
#define CLI_COMMANDS_PICTURE_LIST_H

#include "cli/command.h"

extern const command spectrogram_command, plot_command;

#endif
