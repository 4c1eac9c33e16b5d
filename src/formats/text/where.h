/* The rows that --where keeps. */
#ifndef FORMATS_TEXT_WHERE_H
#define FORMATS_TEXT_WHERE_H

#include "formats/text/table.h"

/* Fills in->conditions. */
bool where_read(table *in);
bool where_keeps(const table *in, text_span row);

#endif
