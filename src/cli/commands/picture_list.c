#include "cli/commands/picture_list.h"

const command *const picture_commands[] = {&spectrogram_command, &plot_command, NULL};
