/* The options that make the command's tensor out of the file's: --rate, --channel, --in-pairs,
 * --mono, --start and --duration. */
#ifndef IO_VIEWS_SELECTION_H
#define IO_VIEWS_SELECTION_H

#include "io/source_file.h"

/* Also completes from->info. */
bool selection_apply(source_file *from);

#endif
