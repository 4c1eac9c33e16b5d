/* The start and the end of the process: signals and the standard streams. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/report.h"

bool process_begin(report *problems);

/* Closes standard output, whose last write may fail only now. */
bool process_end(report *problems);

#endif
