/* The writer of a sink whose result goes `into` a source. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "io/writer.h"

/* It holds the result in memory if that is a small part of the budget, and otherwise spools it. */
bool temporary_writer_open(const writer *model, writer **opened);

#endif
