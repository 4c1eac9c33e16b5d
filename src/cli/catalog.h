/* All the commands, in their groups. */
#ifndef CLI_CATALOG_H
#define CLI_CATALOG_H

#include "cli/command.h"

typedef struct {
    const char *title;
    const command *const *commands;
} command_group;

enum { GROUP_COUNT = 4 };
extern const command_group command_groups[GROUP_COUNT];

/* Counts through all groups, and gives NULL past the end. */
const command *catalog_at(size_t index);

/* NULL, with a suggestion in the report, if there is none of that name. */
const command *catalog_find(const char *name, report *problems);

#endif
