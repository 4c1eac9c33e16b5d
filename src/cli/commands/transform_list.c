#include "cli/commands/transform.h"

#define FAMILY(first)                                                                              \
    &fourier_commands[first], &fourier_commands[(first) + 1], &fourier_commands[(first) + 2]

const command *const transform_commands[] = {
    FAMILY(0),  FAMILY(3),         FAMILY(6),          FAMILY(9),        FAMILY(12),
    FAMILY(15), &fftshift_command, &ifftshift_command, &fftfreq_command, &rfftfreq_command,
    NULL,
};
