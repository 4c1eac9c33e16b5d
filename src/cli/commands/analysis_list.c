#include "cli/commands/analysis.h"

const command *const analysis_commands[] = {
    &stft_command,  &istft_command,    &mel_command,       &spectrum_command,
    &peaks_command, &convolve_command, &correlate_command, NULL};
