/* --out-dir: one command or chain on many files, spread over the threads. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/job.h"

/* Runs the plan on each operand of its first link. The failure of one is printed at once and the
 * rest go on, so this may give false with nothing in the plan's report. */
bool batch_run(const job_plan *plan, const char *directory, bool *differs);

#endif
