/* The one table of options. Parsing, --help and the shell completions all come from it. */
#ifndef OPS_OLD_OPTIONS_H
#define OPS_OLD_OPTIONS_H

#include "data/options.h"
#include "ops/old/settings.h"

extern const option_row option_table[OPTION_COUNT];

extern const option_set old_option_set;

#endif
