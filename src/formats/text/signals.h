/* The signals of a table whose columns have their roles, as the start of a source's chain. */
#ifndef FORMATS_TEXT_SIGNALS_H
#define FORMATS_TEXT_SIGNALS_H

#include "formats/text/table.h"

/* Applies --column, names the signals, and takes over the cells. */
bool table_give_signals(table *in, bool *may_have_nans);

#endif
