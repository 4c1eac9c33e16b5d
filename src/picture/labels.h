/* The names that --labels gives. */
#ifndef PICTURE_LABELS_H
#define PICTURE_LABELS_H

#include "base/report.h"

/* Splits `list` at its commas, where "\," is a comma in a name, and drops the spaces that follow
 * them. Refuses any number of names but `count`, which counts `things`, such as "curves". *names
 * is one block, which the caller frees. */
bool labels_split(const char *list, size_t count, const char *things, report *problems,
                  const char ***names);

#endif
