/* The numbers of a table so far: float64, until one is complex and all become complex128. */
#ifndef IO_TEXT_VALUES_H
#define IO_TEXT_VALUES_H

#include "io/reader.h"
#include "io/text/fields.h"

enum { HELD_VALUES = CHUNK_BYTES / sizeof(double) };

typedef struct {
    const resources *limits;
    dtype type;
    spool *store; /* complete after a flush; the caller closes it */
    size_t held_count;
    double held[HELD_VALUES];
} table_values;

/* *values starts zeroed. */
bool values_open(table_values *values, const resources *limits);
bool values_add(table_values *values, const text_number *number);
bool values_flush(table_values *values);

#endif
