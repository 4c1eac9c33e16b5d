/* The options that make the command's tensor out of the file's: --rate, --channel, --in-pairs,
 * --mono, --start and --duration. */
#ifndef IO_SELECTION_H
#define IO_SELECTION_H

#include "io/origin.h"

/* Also completes from->info. */
bool selection_apply(origin *from);

#endif
