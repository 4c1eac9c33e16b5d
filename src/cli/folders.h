/* A folder as an input stands for the files below it. */
#ifndef CLI_FOLDERS_H
#define CLI_FOLDERS_H

#include "ops/op.h"

/* Replaces each folder among the call's inputs by its files of known formats, in sorted order.
 * Those below `out_dir`, which may be NULL, are left out. */
bool folders_expand(invocation *call, const char *out_dir);

#endif
