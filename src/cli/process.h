/* The start and the end of the process: signals and the standard streams. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/report.h"
#include "fft/isa.h"

/* From here on, a fatal signal removes the temporary files that were made under `problems`. */
bool process_begin(report *problems);

/* The widest instruction set, or the one that FFTK_ISA names. */
bool process_select_isa(isa *in_use, report *problems);

/* Closes standard output, whose last write may fail only now. */
bool process_end(report *problems);

#endif
