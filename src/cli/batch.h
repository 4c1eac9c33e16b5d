/* --out-dir: one command on many files, spread over the threads. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/command.h"

/* Runs a copy of `model` on each input. The failure of one is printed at once and the rest go on,
 * so this may give false with nothing in the model's report. */
bool batch_run(const invocation *model, const char *const *inputs, size_t count);

#endif
