/* All the commands, in their groups. */
#ifndef CLI_CATALOG_H
#define CLI_CATALOG_H

#include "ops/op.h"

/* A heading or a command. The last row is neither. */
typedef struct {
    const char *heading;
    const op *op;
} catalog_row;

extern const catalog_row catalog[];

/* Counts through the commands, and gives NULL past the end. */
const op *catalog_at(size_t index);

/* NULL, with a suggestion in the report, if there is none of that name. */
const op *catalog_find(const char *name, report *problems);

#endif
